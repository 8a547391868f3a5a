"""`mechsight stock` and `mechsight chat`."""

import json
import re
from pathlib import Path

from typer.testing import CliRunner

from mechsight.cli import app
from mechsight.stock_view.page import chart_page
from stock_price_chat import Answer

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
