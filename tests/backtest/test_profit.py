from datetime import datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight.backtest.cases import Case
from mechsight.backtest.profit import place_bet, profit, wager

NOW = datetime(2026, 3, 1, tzinfo=timezone.utc)


def case(price, payout=1.0, platform="polymarket", event="e", spread=0, **book):
    context = {"market_prob": price, "type": platform, "market_spread": spread}
    return Case("key", "Will it?", NOW, payout, "m", event, "event", context, **book)


@pytest.mark.parametrize(
    ("p_yes", "market", "stake", "won"),
    [
        (0.7, case(0.5), 2.5, 2.5),
        (0.7, case(0.5, payout=0.0), 2.5, -2.5),
        (0.1, case(0.2, payout=0.0), 2.5, 0.625),
        (0.511, case(0.5), 2.2, 2.2),
        (0.9, case(0.8, payout=0.5), 2.5, -0.9375),
        (0.9, case(0.2, platform="Omen"), 2.5, 10),
        (0.6, case(0.001, platform="omen"), 2.5, 247.5),
        (0.7, case(0.5, spread=0.1), 2.5, 2.5),
        (0.7, case(0.6, bid=0.575, ask=0.625), 2.5, 1.5),
        (0.3, case(0.4, payout=0.0, bid=0.375, ask=0.425), 2.5, 1.5),
    ],
)
def test_a_bet_is_staked_and_paid_by_the_traders_rules(p_yes, market, stake, won):
    bet = place_bet(market, p_yes)
    assert (bet.stake, bet.profit) == pytest.approx((stake, won))


@pytest.mark.parametrize(
    ("p_yes", "market"),
    [
        (0.55, case(0.54)),  # the least edge, exactly
        (0.8, case(0.5)),  # the most
        (0.53, case(0.5, platform="omen")),
        (0.4, case(0.2)),  # cheap, but not the favoured side
        (0.7, case(0.5, spread=0.11)),
        (0.63, case(0.6, bid=0.57, ask=0.63)),  # the edge is all in the spread
        (0.7, case(0.5, platform="metaculus")),
        (0.7, case(0.5, payout=None)),
    ],
)
def test_no_bet_is_placed_where_the_trader_would_place_none(p_yes, market):
    assert place_bet(market, p_yes) is None


def test_costs_raise_the_price_and_cancel_a_thin_edge():
    assert place_bet(case(0.42), 0.6, with_costs=True).profit == pytest.approx(2.5)
    assert place_bet(case(0.48, platform="omen"), 0.6, with_costs=True).profit == pytest.approx(2.5)
    assert place_bet(case(0.55), 0.6, with_costs=True) is None
    assert place_bet(case(0.5), 0.85, with_costs=True) is None


@given(
    p_yes=st.integers(0, 1000).map(lambda n: n / 1000),
    price=st.integers(0, 1000).map(lambda n: n / 1000),
    payout=st.sampled_from([0.0, 0.5, 1.0]),
    platform=st.sampled_from(["omen", "polymarket"]),
    with_costs=st.booleans(),
)
def test_yes_and_no_are_mirror_images_and_no_more_than_the_stake_is_lost(
    p_yes, price, payout, platform, with_costs
):
    bet = place_bet(case(price, payout, platform), p_yes, with_costs=with_costs)
    mirror = place_bet(case(1 - price, 1 - payout, platform), 1 - p_yes, with_costs=with_costs)

    assert (bet is None) == (mirror is None)
    if bet:
        assert bet.profit == pytest.approx(mirror.profit)
        assert 0 < bet.stake <= 2.5
        assert bet.profit >= -bet.stake


def test_the_return_is_profit_over_stakes_and_its_interval_counts_events():
    once = [wager(case(0.5, float(n % 4 > 0), event=str(n)), 0.7) for n in range(100)]
    roi, often = (profit("", bets).at_price.roi for bets in (once, once * 5))

    assert roi.value == pytest.approx(0.5)
    assert roi.high - roi.low == pytest.approx(2 * 1.96 * 0.0866, rel=0.1)
    assert (often.low, often.high) == pytest.approx((roi.low, roi.high))


def test_a_run_of_wins_on_favourites_is_given_no_interval():
    bets = [wager(case(0.95, event=str(number)), 0.99) for number in range(30)]
    assert profit("", bets).at_price.roi.low is None
