"""What release 0.1.0 wrote still opens. The fixtures are its own output: never regenerate them."""

import json
import shutil
from pathlib import Path

import pytest

from mechsight.backtest.observations import read_observations
from mechsight.cli import main
from mechsight_core.errors import ToolError
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pooling.calibration import Calibration, load_calibration
from support.forecast_replies import forecast_reply


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def old(bench):
    """Four of six questions were backtested, by two samples of 0.85, and two of three requests."""
    folder = shutil.copytree(Path(__file__).parent / "release_0_1_0", bench.folder / "old")
    bench.file, bench.out = folder / "questions.jsonl", folder / "backtest"
    bench.respond = lambda call: forecast_reply(call, 0.85)
    bench.configure(samples=2)
    return folder


def test_a_calibration_opens_whole(old):
    settings = Settings({"calibration": str(old / "calibration.json")})
    assert load_calibration(settings, "gpt-6-luna") == Calibration(0.2, -1.663, 0.45)


def test_calibrate_reads_the_results(old):
    observations, model = read_observations(old / "backtest")
    written = rows(old / "backtest/results.jsonl")

    assert model == "gpt-6-luna"
    assert [(o.samples, o.outcome, o.market_prob, o.delivered) for o in observations] == [
        ((0.85, 0.85), row["outcome"], row["market_prob"], row["p_yes"]) for row in written
    ]
    with pytest.raises(SystemExit, match="These have 4 events"):
        main(["calibrate", str(old / "backtest")])


def test_a_backtest_continues_with_no_call_paid_twice_and_under_one_pooling(bench, old):
    journal, first = (old / "backtest/journal.jsonl").read_bytes(), bench.results()

    summary = bench.run()
    assert (summary["asked"], len(bench.server.calls)) == (6, 2 * 2)
    assert summary["spent_usd"] == pytest.approx(6 * 0.0003)
    assert "pooled again from their samples" in summary["warnings"][0]
    assert (old / "backtest/journal.jsonl").read_bytes().startswith(journal)
    assert bench.run() == summary

    continued, bench.out = bench.results(), old / "afresh"
    bench.run()
    assert [row["p_yes"] for row in continued] == [row["p_yes"] for row in bench.results()]
    assert [row["p_yes"] for row in continued[:4]] != [row["p_yes"] for row in first]
    unchanged = first[0].keys() - {"version", "p_yes", "p_without_market"}
    assert all(continued[0][name] == first[0][name] for name in unchanged)


def test_a_backtests_evidence_replays(bench, old):
    assert bench.run(out=old / "replayed", replay=bench.out)["asked"] == 4
    assert "Varga reaches the semi-final" in str([call.body for call in bench.server.calls])


def test_a_journal_that_a_later_release_continued_is_refused(bench, old):
    with (old / "backtest/journal.jsonl").open("a") as journal:
        journal.write('{"format": "mechsight-backtest-journal", "version": 99}\n')
    with pytest.raises(ToolError, match="Upgrade mechsight"):
        bench.run()


def test_dispatch_continues_its_output(bench, old):
    out = old / "deliveries.jsonl"
    before = rows(out)

    with pytest.raises(SystemExit) as stop:
        main(
            ["dispatch", str(old / "requests.jsonl"), "--out", str(out), "--keys", str(bench.keys)]
        )

    assert (stop.value.code, rows(out)[:-1], len(bench.server.calls)) == (0, before, 2)
    assert "2027 Harbor Open" in rows(out)[-1]["prompt"]
