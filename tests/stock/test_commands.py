"""`mechsight stock` and `mechsight chat`."""

import json
import logging
import re
from dataclasses import replace
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from mechsight.cli import app
from mechsight.commands.chat import chat
from mechsight.commands.stock import Planner
from mechsight.stock_view.page import chart_page
from mechsight.stock_view.terminal import show_details
from mechsight_core.markets.listing import Listing
from stock_price_chat import Answer, ask
from support.asks import answered, ask_for
from support.prices import flat, history, period

PRICES = Path(__file__).parents[2] / "examples" / "prices"


def mechsight(*arguments, typed=None):
    options = ["--prices-dir", str(PRICES), "--date", "2013-03-01", "--planner", "rules"]
    return CliRunner().invoke(app, [*arguments, *options], input=typed)


def chart_data(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def test_the_answer_goes_to_stdout_as_text_or_json():
    done = mechsight("stock", "Apple", "price")
    assert done.exit_code == 0 and "$430.47" in done.stdout
    assert json.loads(mechsight("stock", "AAPL", "--json").stdout)["answers"][0]["value"] == 430.47


def test_no_figure_exits_non_zero():
    failed = mechsight("stock", "Intel price")
    assert (failed.exit_code, failed.stdout) == (1, "") and "no price file" in failed.stderr
    assert mechsight("stock", "Should I buy Apple?").exit_code == 1


def test_a_range_is_a_table_with_a_chart():
    shown = mechsight("stock", "Apple price history in February 2013").stdout
    assert "█" in shown and len(re.findall(r"^ 2013-02-\d\d ", shown, re.MULTILINE)) == 19
    assert re.search(
        r"IBM .*191.55.*[▁-█]{24}", mechsight("stock", "Apple vs IBM return in 2012").stdout
    )


def test_the_chart_file_is_offline_and_shows_no_fall_at_a_split(tmp_path):
    mechsight("stock", "Apple return in 2005", "--chart", str(tmp_path / "chart.html"))
    page = (tmp_path / "chart.html").read_text(encoding="utf-8")
    (line,) = chart_data(page)["panels"][0]["lines"]
    closes = dict(zip(line["days"], line["values"], strict=True))
    assert (closes["2005-02-24"], closes["2005-03-01"]) == (44.47, 44.5)
    assert "http" not in page


def test_a_question_stays_text_in_the_chart_file():
    question = "</script><b>$chart_data"
    assert chart_data(chart_page(Answer("", question, {}, ())))["question"] == question


def test_chat_follows_up_until_told_to_start_over():
    typed = "Apple's low on 15 March 2012\n\nand IBM?\nnew\nIBM price\nquit\nApple\n"
    replies = map(json.loads, mechsight("chat", "--json", typed=typed).stdout.splitlines())
    assert [(*one["symbols"], one["metric"]) for one in replies] == [
        ("AAPL", "low"),
        ("IBM", "low"),
        ("IBM", "close"),
    ]


@pytest.mark.parametrize(
    ("follow_ups", "symbol", "day"),
    [
        (["and IBM?", "thanks", "and Microsoft?"] * 5, "MSFT", "2012-03-30"),
        (["the day before"] * 16, "AAPL", "2012-03-14"),
    ],
)
def test_a_chat_past_the_limit_of_turns_keeps_its_subject_measure_and_day(
    follow_ups, symbol, day, monkeypatch
):
    for module in ("options", "long_chat"):
        monkeypatch.setattr(f"stock_price_chat.{module}.MOST_TURNS", 6)
    typed = "\n".join(["Apple's volume on 30 March 2012", *follow_ups])
    last = json.loads(mechsight("chat", "--json", typed=typed).stdout.splitlines()[-1])
    assert (last["symbols"], last["metric"], last["end"]) == ([symbol], "volume", day)


def test_tables_of_several_listings_stand_side_by_side():
    shown = mechsight("stock", "Apple and IBM return for each year from 2010 to 2012").stdout
    assert re.search(r"^ 2012 +\+31.40% +\+4.17%", shown, re.MULTILINE)


@pytest.mark.parametrize(
    ("question", "names", "is_log"),
    [
        ("Apple's drawdown in 2008", ["AAPL drawdown"], False),
        ("Apple's 200-day moving average", ["AAPL close", "AAPL 200-day moving average"], False),
        ("$500 in Apple in 2005, worth now?", ["AAPL holding value", "AAPL sum put in"], True),
        ("Apple vs IBM return since 2010", ["AAPL close", "IBM close"], False),
        ("When did IBM first close above $150 in 2011?", ["IBM close", "IBM level"], False),
    ],
)
def test_the_chart_draws_what_was_asked(question, names, is_log, tmp_path):
    mechsight("stock", question, "--chart", str(tmp_path / "chart.html"))
    (panel,) = chart_data((tmp_path / "chart.html").read_text(encoding="utf-8"))["panels"]
    assert ([line["name"] for line in panel["lines"]], panel["log"]) == (names, is_log)


def test_a_name_from_the_data_neither_drives_the_terminal_nor_is_markup(capsys):
    name = "\x1b[2J[bold]"
    prices = history(flat("2024-01-02", "2024-12-31", 5))
    table = ask_for("return", Listing("ACME", name), per="quarter", when=period("2024-04-01"))
    got = answered(table, replace(prices, currency=name))
    show_details(answered(replace(table, derive=None), replace(prices, currency=name)).whole)
    shown = capsys.readouterr().out
    assert "\x1b" not in got.text + shown and "[bold]" in shown


@pytest.mark.parametrize(("planner", "loads"), [("auto", 1), ("rules", 0)])
def test_chat_at_a_terminal_loads_the_model_before_the_first_question(planner, loads, monkeypatch):
    started = []
    monkeypatch.setattr("stock_price_chat.local.preload", started.append)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: "quit")
    with pytest.raises(typer.Exit):
        chat(planner=Planner(planner))
    assert len(started) == loads


def test_a_wait_is_told_on_stderr(monkeypatch):
    def slow(**request):
        logging.getLogger("mechsight").info("Loading the stock model...")
        return ask(**request)

    monkeypatch.setattr("stock_price_chat.ask", slow)
    done = mechsight("stock", "Apple price")
    assert "Loading" in done.stderr and "Loading" not in done.stdout
