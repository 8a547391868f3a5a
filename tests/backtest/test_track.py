"""`track`, through the real forecaster, against a loopback Polymarket, search and model."""

import json
import os
import signal

import pytest

from mechsight.backtest import repooling
from mechsight.commands.calibrate import calibrate
from mechsight_core.errors import ToolError
from prediction_sentence_embedding.pooling.calibration import Calibration
from support.bench import DOLLAR_A_CALL, PAGE
from support.forecast_replies import sample
from support.loopback import Response
from support.openai_server import completion
from support.polymarket_server import UNFUNDED, in_days, market, prices, settled

BOLD = "prediction-sentence-embedding-bold"


def open_markets(bench, count, **changes):
    for number in range(count):
        bench.polymarket.add(market(number, **changes))


def by_number(bench):
    return {int(row["market_id"], 16): row for row in bench.results()}


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_from_open_markets_through_a_kill_to_a_settled_report_and_a_calibration(bench):
    def sure_of_everything(number):
        if len(bench.asked) == 3:
            process.send_signal(signal.SIGKILL)
        return completion(sample(0.97 if number % 5 == 0 else 0.9))

    open_markets(bench, 55, price=0.4)
    bench.intercept = sure_of_everything
    with bench.start("track", "--tool", BOLD) as process:
        assert process.wait(timeout=120) == -signal.SIGKILL

    waiting = bench.track(tool=BOLD)
    assert (waiting["unsettled"], waiting["scores"]) == (55, [])
    assert len(bench.asked) == 56  # only the call that the kill cut off is made again
    assert "Not yet settled" in bench.page()

    for number, each in bench.polymarket.markets.items():
        each.update(settled(number % 5 == 0))
    summary = bench.track(tool=BOLD)
    assert (summary["settled"], summary["yes_rate"], summary["warnings"]) == (55, 0.2, [])
    assert summary["scores"][2]["brier"]["value"] == pytest.approx(0.2 * 0.6**2 + 0.8 * 0.4**2)
    assert len(bench.asked) == 56
    assert "Largest misses" in bench.page()

    calibrate(bench.out, bench.folder / "calibration.json")
    assert json.loads((bench.folder / "calibration.json").read_text())["intercept"] < 0


def test_only_open_funded_markets_of_the_traders_choice_are_forecast(bench):
    add = bench.polymarket.add
    add(market(0), market(1, **UNFUNDED), market(2, active=False), market(3, **settled(1)))
    add(market(4), tags=("weather", "science"))
    add(market(5), tags=("weather", "hide-from-new"))
    add(market(6), tags=("sports",))
    add(market(7, endDate=in_days(5)))
    add(market(8, umaResolutionStatus="proposed"), market(9, endDate=in_days(-1)))
    add(market(10, outcomes='["Lions", "Bears"]'), market(11, acceptingOrders=False))

    assert "Markets passed over as unfunded: 1." in bench.track()["warnings"]
    assert sorted(bench.asked) == [0, 4]

    bench.track(category=["Sports", "politics"], days=6, limit=1)
    assert len(bench.asked) == 3
    bench.track(category=["Sports", "politics"], days=6)
    assert sorted(bench.asked) == [0, 4, 6, 7]


def test_each_market_is_read_again_just_before_it_is_asked(bench):
    def news_breaks(number):
        others = [each for other, each in bench.polymarket.markets.items() if other != number]
        if len(bench.asked) == 1:
            others[0].update(settled(1))
            others[1].update(prices(0.97))

    open_markets(bench, 3)
    bench.intercept = news_breaks
    bench.track(workers=1)

    assert sorted(row["market_prob"] for row in bench.results()) == [0.6, 0.97]


def test_a_forecast_is_never_remade_not_even_by_a_new_pooling(bench, monkeypatch):
    address = bench.polymarket.add(market(0))
    bench.track(address)
    (first,) = bench.results()

    bench.polymarket.markets[0].update(prices(0.9), question="Will bridge no. 0 fall?")
    monkeypatch.setattr(repooling, "SHIPPED", Calibration(2.0, 0.0, 1.0))
    summary = bench.track(address, retry_failed=True)

    assert (bench.results(), bench.asked) == ([first], [0])
    assert "another release's pooling: 1" in summary["warnings"][0]


def test_a_failure_is_tried_again_only_while_its_market_is_open(bench):
    open_markets(bench, 2)
    bench.intercept = lambda number: completion("no JSON")
    with pytest.raises(ToolError, match="Every question failed"):
        bench.track()

    bench.intercept, bench.asked = lambda number: None, []
    bench.polymarket.markets[0].update(settled(1))
    assert bench.track(retry_failed=True)["failed"] == 1
    assert bench.asked == [1]


def test_only_a_final_resolution_settles(bench):
    open_markets(bench, 8)
    bench.track(tool=BOLD)
    markets = bench.polymarket.markets
    markets[0].update(settled(0.5))
    markets[1].update(settled(1, "disputed"))
    markets[2].update(settled(1, "proposed"))
    markets[3].update(settled(0.99))
    markets[4].update(settled(0), slug="renamed")
    markets[5].update(settled(0), outcomes='["No", "Yes"]')
    markets[6].update(settled(1), conditionId="0xffff")

    summary = bench.track(settle_only=True)

    payouts = {n: row["payout"] for n, row in by_number(bench).items() if row["payout"] is not None}
    assert payouts == {0: 0.5, 4: 0, 5: 1}
    assert (summary["settled_50_50"], summary["scores"][0]["rows"]) == (1, 2)
    # Yes was bought on 0 and 4, at the ask.
    assert summary["profits"][0]["at_price"]["bets"] == 2
    assert summary["profits"][0]["at_price"]["profit"] == pytest.approx(2.5 * (0.5 / 0.601 - 2))
    notes = " ".join(summary["warnings"])
    assert "in dispute, so not yet settled: 1" in notes
    assert "no longer listed, so not settled: 1" in notes
    assert "settled before their closing time: 3" in notes


def test_the_markets_of_an_event_count_as_one_and_are_each_researched(bench):
    same = market(0)["question"]
    address = bench.polymarket.add(*(market(number, question=same) for number in range(12)))
    bench.track(address, workers=1)
    for each in bench.polymarket.markets.values():
        each.update(settled(0))

    summary = bench.track(address)
    assert (summary["events"], summary["scores"][0]["brier"]["low"]) == (1, None)
    assert len(bench.asked) == 12


def test_the_cap_leaves_room_for_second_rounds_in_flight(bench):
    def cheap_then_dear(number):
        if number == bench.asked[0]:
            return None
        wants_more = sample(needs_search=True, queries=["inspectors cracks"])
        return completion("no JSON" if bench.asked.count(number) % 2 else wants_more)

    (pages := bench.folder / "pages").mkdir()
    (pages / "first.txt").write_text(PAGE)
    (pages / "second.txt").write_text("Inspectors found cracks in two of the piers last week.")
    bench.configure(pages_dir=str(pages))
    open_markets(bench, 30)
    bench.intercept = cheap_then_dear
    with pytest.raises(ToolError, match="Raise --max-usd"):
        bench.track(max_usd=65, price=DOLLAR_A_CALL, workers=16)

    assert {row["cost_usd"] for row in bench.results()} == {2, 5}
    assert len(bench.server.calls) <= 65


def test_a_second_run_on_the_folder_is_refused_before_it_pays(bench):
    def run_another(number):
        if len(bench.asked) == 1:
            codes.append(bench.start("track").wait(timeout=100))

    open_markets(bench, 1)
    bench.intercept, codes = run_another, []
    bench.track()

    assert (codes, bench.asked) == ([1], [0])


def test_what_has_settled_is_reported_though_the_model_has_changed_or_gone(bench):
    open_markets(bench, 1)
    bench.track()
    bench.polymarket.markets[0].update(settled(1))

    bench.configure(forecast_model="gpt-6-sol")
    with pytest.raises(ToolError, match="whose model was gpt-6-luna"):
        bench.track()
    assert bench.results()[0]["outcome"] is True

    bench.configure(openai="", openai_base_url="", forecaster="openai")
    assert bench.track(settle_only=True)["settled"] == 1


def test_an_outage_at_polymarket_costs_nothing_and_loses_nothing(bench):
    open_markets(bench, 20)
    bench.track(limit=10)
    before = bench.results()

    bench.gamma_fault = lambda call: Response("<html>Blocked</html>", 403)
    with pytest.raises(ToolError, match="Polymarket answered with status 403"):
        bench.track()
    assert (bench.results(), len(bench.asked)) == (before, 10)


def test_one_market_that_cannot_be_looked_up_holds_up_no_other(bench):
    open_markets(bench, 2)
    bench.track()
    bench.polymarket.markets[1].update(settled(0))
    bench.polymarket.add(market(2))

    bench.gamma_fault = lambda call: Response({}, 422) if call.path.endswith("bridge-0") else None
    with pytest.raises(ToolError, match="Not every market was looked up"):
        bench.track()
    assert {n: row["payout"] for n, row in by_number(bench).items()} == {0: None, 1: 0, 2: None}


def test_a_backtest_and_a_track_record_never_share_a_folder(bench):
    with pytest.raises(ToolError, match="holds no track record"):
        bench.track(settle_only=True)
    bench.write(1)
    bench.run()
    with pytest.raises(ToolError, match="holds a backtest"):
        bench.track(settle_only=True)

    open_markets(bench, 1)
    bench.track(out=bench.folder / "record")
    with pytest.raises(ToolError, match="whose evidence was live"):
        bench.run(out=bench.folder / "record")


def test_with_nothing_open_it_says_why(bench):
    with pytest.raises(ToolError, match="Markets passed over as closed"):
        bench.track(bench.polymarket.add(market(0, **settled(1))))
