"""Polymarket's addresses and replies, and `predict` on them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight.cli import main
from mechsight.polymarket.address import Address, read_address
from mechsight.polymarket.event import MOST_OUTCOMES, summing_to_one
from mechsight.polymarket.market import read_event, read_market
from mechsight_core import retry
from mechsight_core.errors import BadRequest
from support.loopback import Response
from support.openai_server import completion
from support.polymarket_server import UNFUNDED, market, settled


@pytest.fixture
def predict(bench):
    def run(*arguments):
        """The exit code or message, and stdout."""
        with pytest.raises(SystemExit) as stop:
            main(["predict", *arguments, "--keys", str(bench.keys)])
        return stop.value.code, bench.capsys.readouterr().out

    return run


def listed(predict, address, *options):
    outcomes = json.loads(predict(address, "--json", *options)[1])["outcomes"]
    return {each["outcome"]: each["p_yes"] for each in outcomes}


@pytest.mark.parametrize(
    ("text", "slugs"),
    [
        ("https://polymarket.com/event/a-1?tid=17#top", ("a-1", None)),
        ("www.Polymarket.com/fr/event/a-1/b-2/ ", ("a-1", "b-2")),
        ("polymarket.com/market/b-2", (None, "b-2")),
    ],
)
def test_an_address_is_read_as_people_copy_it(text, slugs):
    assert read_address(text) == Address(*slugs)


@pytest.mark.parametrize(
    "text", ["polymarket.com/", "https://example.org/event/a", "polymarket.com/event/../tags"]
)
def test_any_other_address_is_refused(text):
    with pytest.raises(BadRequest, match="no address of a Polymarket event"):
        read_address(text)


def test_prices_are_those_of_yes_wherever_it_is_listed():
    found = read_market(market(1, 0.7, outcomes='["No", "Yes"]', bestBid=0.68, bestAsk=0.71))
    assert (found.price, found.bid, found.ask, found.is_yes_no) == (0.3, 0.29, 0.32, True)


@given(
    name=st.sampled_from([*market(1), "resolutionSource", "umaResolutionStatus", "events"]),
    value=st.none() | st.floats() | st.text() | st.lists(st.integers() | st.text() | st.none()),
)
def test_any_field_may_hold_anything(name, value):
    for found in read_event({"markets": [market(1, **{name: value})], name: value}).markets:
        assert 0 <= found.context().get("market_prob", 0) <= 1
        assert found.payout is None


def test_a_market_brings_its_question_rules_price_and_closing_time(bench, predict):
    fields = market(0, endDate="2099-06-30T12:00:00Z", resolutionSource="The harbour master")
    address = bench.polymarket.add(fields, market(1))

    for form in (f"{address}/bridge-0", "https://polymarket.com/market/bridge-0"):
        code, out = predict(form, "--variant", "bold")
        assert code == 0
        assert "Yes 82.2%   price 60.0%" in out
        assert "Closes    2099-06-30 12:00 UTC" in out
        assert "bid 59.9%, ask 60.1%" in out
    told = bench.server.calls[-1].body.decode()
    assert "Only cars count." in told
    assert "The harbour master" in told


def test_a_two_sided_market_names_the_side_and_strangers_text_stays_text(bench, predict):
    fields = market(0, outcomes='["Lions", "Bears"]', question="Who wins bridge no. 0 \x1b[2J?")
    _, out = predict(bench.polymarket.add(fields))

    assert "\nLions 6" in out
    assert "\x1b" not in out
    assert 'Yes means \\"Lions\\"' in bench.server.calls[-1].body.decode()


def test_an_event_is_researched_once_and_its_outcomes_sum_to_one(bench, predict):
    field = [market(0, 0.5), market(1, 0.3), market(3, 0.21)]
    unlisted = [market(4, **UNFUNDED), market(5, active=False), market(6, **settled(0))]
    address = bench.polymarket.add(*unlisted, *field, negRisk=True)

    found = listed(predict, address, "--variant", "bold")

    assert list(found) == ["Bridge 0", "Bridge 1", "Bridge 3"]
    assert sum(found.values()) == pytest.approx(1)
    assert found["Bridge 1"] == found["Bridge 3"] < 0.3
    searched = {call.json["q"] for call in bench.web.searches}
    assert "Which harbour bridge opens first?" in searched
    assert not any("no. " in query for query in searched)
    assert len(bench.web.fetched) == 1
    assert "Engineers lowered the last span" in bench.server.calls[-1].body.decode()


def test_outcomes_that_are_not_listed_keep_their_share(bench, predict):
    address = bench.polymarket.add(market(1, 0.3), market(3, 0.2), negRisk=True)

    assert listed(predict, address) == {"Bridge 1": 0.3, "Bridge 3": 0.2, "Any other": 0.5}
    assert "Bridge 1      30.0%     30.0%     29.9%     30.1%" in predict(address)[1]


def test_outcomes_that_may_all_happen_are_left_as_they_are(bench, predict):
    address = bench.polymarket.add(market(0, 0.9), market(2, 0.85))
    assert listed(predict, address) == {"Bridge 0": 0.9, "Bridge 2": 0.85}


def test_past_the_limit_long_shots_are_not_paid_for_and_take_nothing_off_the_favourite(
    bench, predict
):
    long_shots = [market(2 * number + 1, 0.002) for number in range(25)]
    found = listed(predict, bench.polymarket.add(*long_shots, market(0, 0.95), negRisk=True))

    assert len(bench.asked) == MOST_OUTCOMES
    assert (found["Bridge 0"], found["Any other"]) == pytest.approx((0.95, 0.012), abs=0.001)


def test_an_outcome_that_fails_gives_nothing_to_the_others(bench, predict):
    address = bench.polymarket.add(market(0, 0.8), market(1, 0.2), negRisk=True)
    bench.intercept = lambda number: completion("no JSON") if number == 0 else None

    assert listed(predict, address) == {"Bridge 1": 0.2, "Bridge 0": None, "Any other": 0.8}
    assert "1 of 2 outcomes failed" in predict(address)[0]


@given(st.lists(st.floats(0, 1), min_size=2, max_size=21))
def test_agreeing_keeps_the_order_and_sums_to_one(views):
    shares = summing_to_one(sorted(views))

    assert sum(shares) == pytest.approx(1)
    assert all(0 <= share <= 1 for share in shares)
    assert shares == pytest.approx(sorted(shares), abs=0.002)


def test_what_cannot_be_forecast_is_refused_before_anything_is_paid(bench, predict):
    add = bench.polymarket.add
    won = add(market(0, **settled(1)), market(1), negRisk=True)

    assert "Bridge 0 won" in predict(won)[0]
    assert "is closed" in predict(add(market(2, **settled(0))))[0]
    assert "no market named 'gone'" in predict("polymarket.com/event/gone")[0]
    assert "no other words, --date" in predict(add(market(3)), "--date", "2026-01-01")[0]
    assert bench.server.calls == bench.web.calls == []


def test_a_busy_polymarket_is_tried_again_and_a_broken_one_named(bench, predict, monkeypatch):
    monkeypatch.setattr(retry, "PAUSES_S", (0,))
    address = bench.polymarket.add(market(0))

    bench.gamma_fault = lambda call: Response({}, 429) if len(bench.gamma.calls) == 1 else None
    assert predict(address)[0] == 0
    bench.gamma_fault = lambda call: Response("<html>")
    assert "Polymarket sent a reply that could not be read" in predict(address)[0]
