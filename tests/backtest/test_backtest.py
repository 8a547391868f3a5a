"""The command, through the real forecaster, against a loopback model."""

import json
import os
import signal
import threading
from pathlib import Path

import pytest

from mechsight.commands.backtest import backtest
from mechsight_core.errors import ToolError
from support.bench import DOLLAR_A_CALL, PAGE
from support.forecast_replies import forecast_reply, sample
from support.loopback import serve
from support.openai_server import completion, failure

EXAMPLES = Path(__file__).parents[2] / "examples/resolved_questions.jsonl"


def test_scores_stand_beside_the_market_the_log_and_the_base_rate(bench):
    bench.write(12, market_prob=0.6, p_yes=0.9)

    summary = bench.run(tool="prediction-sentence-embedding-bold")

    briers = {score["name"]: score["brier"]["value"] for score in summary["scores"]}
    assert briers["Forecaster"] == pytest.approx((0.2**2 + 0.3**2) / 2, abs=0.015)
    assert briers["Market"] == pytest.approx(0.26)
    assert briers["Logged forecast"] == pytest.approx(0.41)
    assert briers["Base rate"] == 0.25
    assert summary["spent_usd"] == pytest.approx(12 * 0.00015)
    assert "reaches 2026-05-18, past the dates of 12 of 12" in summary["warnings"][0]
    assert not any(row["used_price"] for row in bench.results())


def test_every_score_and_the_profit_are_split(bench):
    bench.write(24, market_prob=0.6, p_yes=0.85)
    rows = [json.loads(line) for line in bench.file.read_text().splitlines()]
    for number, row in enumerate(rows):
        is_even = number % 2 == 0
        row["platform"], row["tool_name"] = ("Omen", "<b>one") if is_even else ("polymarket", "two")
        row["market_close_at"] = "2026-03-03" if number < 4 else None
        row["question"] += " By 20 March 2026." if number >= 20 else ""
        row["kind"] = "ferry" if number == 0 else None
        row["event_id"] = "shared" if is_even else None
    bench.file.write_text("\n".join(map(json.dumps, rows)))

    summary = bench.run(tool="prediction-sentence-embedding-bold")

    splits = {
        title: {part["name"]: part for part in parts} for title, parts in summary["splits"].items()
    }
    sizes = {
        t: {n: p["scores"][0]["rows"] for n, p in parts.items()} for t, parts in splits.items()
    }
    assert sizes == {
        "Platform": {"omen": 12, "polymarket": 12},
        "Kind": {"event": 23, "ferry": 1},
        "Days left": {"1 to 4": 4, "10 to 30": 4, "unknown": 16},
        "Logged tool": {"<b>one": 12, "two": 12},
    }
    omen, polymarket = splits["Platform"]["omen"], splits["Platform"]["polymarket"]
    assert omen["scores"][3]["brier"] == {"value": pytest.approx(0.0225), "low": None, "high": None}
    assert polymarket["scores"][3]["brier"]["low"] == pytest.approx(0.7225)
    assert polymarket["profits"][2]["at_price"]["roi"]["value"] == -1
    assert summary["profits"][2]["at_price"]["profit"] == pytest.approx(12 * 2.5 * (1 / 0.6 - 2))
    assert "Running profit" in bench.page()
    assert "<b>one" not in bench.page()


def test_answers_that_need_no_model_cost_nothing_and_do_not_lift_the_cap(bench):
    bench.write(1, question="Bitcoin Up or Down - March 1, 6:30PM-6:45PM ET", market_prob=0.55)
    assert bench.run(max_usd=31, price=DOLLAR_A_CALL)["spent_usd"] == 0
    assert bench.run(out=bench.folder / "again", replay=bench.out)["failed"] == 0

    bench.write(40)
    with pytest.raises(ToolError, match="Raise --max-usd"):
        bench.run(max_usd=3, price=DOLLAR_A_CALL, workers=8)
    assert len(bench.asked) <= 3


def test_the_model_is_told_the_date_and_never_the_price(bench):
    bench.write(1, market_prob=0.6123, as_of="2026-06-09")

    assert not any("knowledge" in warning for warning in bench.run()["warnings"])
    assert "2026" in bench.server.calls[-1].body.decode()
    assert "6123" not in bench.server.calls[-1].body.decode()
    assert bench.results()[0]["used_price"]


def test_a_rerun_asks_only_what_is_new_and_takes_corrected_outcomes(bench):
    bench.write(4)
    bench.run(limit=2)
    bench.run()
    bench.write(5, outcome=False)

    assert bench.run()["yes_rate"] == 0
    assert sorted(bench.asked) == [0, 1, 2, 3, 4]


def test_the_cap_counts_calls_in_flight_and_earlier_runs(bench):
    bench.write(40)
    for cap in (32, 32, 36):
        with pytest.raises(ToolError, match="Raise --max-usd"):
            bench.run(max_usd=cap, price=DOLLAR_A_CALL, workers=8)
        assert len(bench.asked) == cap - 1  # a dollar is left, and the next might cost two
    assert len(bench.results()) == 35


def test_a_model_of_unknown_price_is_not_called_until_it_has_one(bench):
    bench.write(1)
    bench.configure(forecast_model="mystery-1")

    with pytest.raises(ToolError, match="price of mystery-1 is not known"):
        bench.run()
    assert bench.server.calls == []

    summary = bench.run(price=(2, 10))
    assert summary["spent_usd"] == pytest.approx(0.003)
    assert "cut-off of mystery-1 is not known" in summary["warnings"][0]


def test_a_server_that_counts_no_tokens_cannot_slip_the_cap(bench):
    reply = completion(sample())
    del reply.body["usage"]
    bench.write(10)
    bench.intercept = lambda number: reply

    with pytest.raises(ToolError, match="Raise --max-usd"):
        bench.run(max_usd=100, price=DOLLAR_A_CALL)
    assert len(bench.asked) <= 3


@pytest.mark.parametrize("options", [{"max_usd": float("nan")}, {"price": (-1, 0)}])
def test_an_amount_that_would_lift_the_cap_is_refused(bench, options):
    bench.write(1)
    with pytest.raises(ToolError, match="0 or more"):
        bench.run(**options)


def test_no_more_than_the_workers_ask_at_once(bench):
    three_at_once, busy, most = threading.Barrier(3, timeout=20), [], []

    def count(number):
        busy.append(number)
        three_at_once.wait()
        most.append(len(busy))
        three_at_once.wait()
        busy.remove(number)

    bench.write(9)
    bench.intercept = count

    assert bench.run(workers=3)["failed"] == 0
    assert max(most) == 3


def test_a_journal_is_not_mixed_across_models_tools_or_evidence(bench):
    bench.write(1)
    bench.run()

    with pytest.raises(ToolError, match="whose tool was"):
        bench.run(tool="prediction-sentence-embedding-bold")
    with pytest.raises(ToolError, match="whose evidence was found, and now it is none"):
        bench.run(no_evidence=True)
    bench.configure(forecast_model="gpt-6-sol")
    with pytest.raises(ToolError, match="whose model was gpt-6-luna"):
        bench.run()
    assert bench.asked == [0]


def test_failures_are_counted_not_scored_and_retried_on_request(bench):
    bench.write(4)
    bench.intercept = lambda number: completion("no JSON") if number == 1 else None

    summary = bench.run()
    assert (summary["failed"], summary["scores"][0]["rows"]) == (1, 3)

    bench.intercept = lambda number: None
    bench.asked.clear()
    assert bench.run()["failed"] == 1
    assert bench.run(retry_failed=True)["failed"] == 0
    assert bench.asked == [1]


def test_a_refused_key_stops_the_run_and_spoils_no_question(bench):
    bench.write(5)
    bench.intercept = lambda number: failure(401)

    with pytest.raises(ToolError, match="key"):
        bench.run(workers=1)
    assert len(bench.asked) == 1

    bench.intercept = lambda number: None
    assert bench.run()["failed"] == 0


def test_an_outage_stops_the_run(bench):
    bench.write(20)
    bench.intercept = lambda number: completion("no JSON")

    with pytest.raises(ToolError, match="10 failures in a row"):
        bench.run(workers=1)
    assert len(bench.results()) == 10


def search_one_saved_page(bench):
    pages = bench.folder / "pages"
    pages.mkdir()
    (pages / "bridge.html").write_text(
        '<html><head><meta property="article:published_time" content="2026-02-20"></head>'
        f"<body><article><h1>Harbour bridge</h1><p>{PAGE}</p></article></body></html>"
    )
    bench.write(1, source_content=None)
    bench.configure(pages_dir=str(pages))
    return pages / "bridge.html"


def test_a_retry_reuses_the_evidence_that_was_paid_for(bench):
    page = search_one_saved_page(bench)
    bench.intercept = lambda number: completion("no JSON")
    with pytest.raises(ToolError, match="Every question failed"):
        bench.run()

    page.unlink()
    bench.intercept = lambda number: None
    assert bench.run(retry_failed=True)["failed"] == 0
    assert PAGE in str(bench.server.calls[-1].json["messages"])


def test_a_replay_gives_the_model_the_same_prompt_with_no_search(bench):
    page = search_one_saved_page(bench)
    bench.run()
    searched = bench.server.calls[-1].json["messages"]

    page.unlink()
    bench.run(out=bench.folder / "again", replay=bench.out)
    assert bench.server.calls[-1].json["messages"] == searched
    assert PAGE in str(searched)

    bench.run(out=bench.folder / "blind", no_evidence=True)
    assert PAGE not in bench.server.calls[-1].body.decode()


def test_the_report_keeps_users_text_as_text(bench):
    bench.write(1, question="Will bridge no. 0 <script>alert(1)</script> {{ 7 * 7 }} open?")
    bench.run()

    page = bench.page()
    assert "&lt;script&gt;alert(1)&lt;/script&gt; {{ 7 * 7 }}" in page
    assert "<script" not in page
    assert "http:" not in page.replace("http-equiv", "")
    assert "<circle" in page


def test_the_example_file_runs(bench, capsys):
    with serve(forecast_reply) as bench.server:
        bench.configure()
        backtest(EXAMPLES, out=bench.out, keys=bench.keys)

    assert "Failed        0 (0.0%)" in capsys.readouterr().out


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("kind", "asked_twice"), [("SIGINT", 0), ("SIGKILL", 1)])
def test_a_stopped_run_keeps_finished_work_and_continues(bench, kind, asked_twice):
    def stop_during_the_third(number):
        if len(bench.asked) == 3:
            process.send_signal(getattr(signal, kind))

    bench.write(6)
    bench.intercept = stop_during_the_third
    with bench.start("backtest", bench.file) as process:
        assert process.wait(timeout=120) != 0
    assert len(bench.asked) == 3

    summary = bench.run()
    assert (summary["asked"], summary["failed"]) == (6, 0)
    assert len(bench.asked) == 6 + asked_twice
    # The call that the kill cut off may have been billed, so what was set aside for it counts.
    assert summary["spent_usd"] == pytest.approx((6 + 2 * asked_twice) * 0.00015)
