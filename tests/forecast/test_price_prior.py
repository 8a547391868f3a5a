from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.markets.bars import Bar
from mechsight_core.markets.fundamentals import Earnings, Quote
from mechsight_core.markets.history import Jump, Live, NoData, Split
from prediction_sentence_embedding.specialists.prices.market import Unread
from support.price_priors import NOW, SPIKE, history, prior

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def test_below_between_and_above_add_up():
    claims = ("below $95", "between $95 and $105", "above $105")
    parts = [prior(f"Will Tesla close {claim} on March 20?").p_yes for claim in claims]
    assert sum(parts) == pytest.approx(1, abs=0.001)
    assert min(parts) > 0.1


def test_a_level_already_touched_settles_only_a_window_known_to_be_open():
    assert prior("Will Tesla reach $125 in March?").p_yes == 0.999
    assert prior("Will Tesla reach $125 by March 31?", rules="Any time since March 2.").settled
    assert prior("Will Tesla reach $125 by March 31?").p_yes < 0.1
    assert prior("Will Tesla reach $125 in March?", rules="Any time since March 4.").p_yes < 0.1
    assert not prior("Will Tesla close above $125 on any day in March?").settled


def test_a_window_still_to_come_does_not_count_todays_price():
    assert prior("Will Tesla reach $99 by April 30?").p_yes == 0.999
    assert 0.5 < prior("Will Tesla reach $99 in April?").p_yes < 0.95


def test_a_level_just_crossed_keeps_its_prior():
    *earlier, last = history().bars
    prices = history(bars=(*earlier, Bar(last.day, 102, 120, 102, 120, 1)))
    assert prior("Will Tesla reach $110 by June?", prices).p_yes == 0.999


def test_staying_is_never_touching():
    stays, dips = (prior(f"Will Tesla {c} $95 until May 1?") for c in ("stay above", "dip to"))
    assert stays.p_yes == pytest.approx(1 - dips.p_yes, abs=0.001)


def test_an_all_time_high_is_the_highest_trade_before_the_window():
    assert prior("Will Tesla hit a new all-time high in March?").p_yes == 0.999
    coming = prior("Will Tesla hit a new all-time high by June?")
    assert coming.p_yes == prior("Will Tesla reach $130 by June?").p_yes < 0.5


def test_a_past_deadline_is_settled_by_its_own_close():
    assert prior("Will Tesla close above $101 on March 9, 2026?").p_yes == 0.999
    assert prior("Will Tesla close above $101 on March 10, 2026?").p_yes == 0.001


def test_shares_rest_at_weekends_and_on_holidays_but_coins_do_not():
    assert prior("Will Tesla close above $99 on April 7?").trading_days == 19  # Good Friday
    assert prior("Will Bitcoin be above $99 on April 7?", history("BTC-USD")).trading_days == 28


def test_a_live_price_and_an_early_end_leave_only_hours():
    now = NOW + timedelta(hours=12)
    live = Live(Bar(now.date(), 100, 110, 100, 110, 1), now)
    prices, end = history("BTC-USD", live=live), now + 3 * HOUR
    found = prior("Will Bitcoin be above $105 on March 11?", prices, now, closes_at=end)
    assert (found.spot, found.trading_days) == (110, pytest.approx(0.125, abs=0.01))
    assert found.p_yes > 0.99


def test_a_split_is_no_crash_and_a_level_from_before_it_is_restated():
    plain, split = history(), Split(date(2026, 3, 5), 10)
    bars = tuple(bar.scaled(10, 1) if bar.day < split.day else bar for bar in plain.bars)
    prices, expected = (
        replace(plain, bars=bars, splits=(split,)),
        prior("Will Tesla reach $135 in March?"),
    )
    for level in ("$135", "$1,350"):
        assert prior(f"Will Tesla reach {level} in March?", prices) == expected


def test_pounds_are_set_against_pence():
    found = prior("Will HSBC close above £9 on March 20?", history("HSBA.L", 900))
    assert found.p_yes == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("text", "prices", "complaint"),
    [
        ("Will Tesla reach $110 by June?", history(last=date(2026, 2, 2)), "end on 2026-02-02"),
        ("Will Tesla reach $110 by June?", history(bars=history().bars[-5:]), "too few"),
        ("Will Tesla reach $110 by June?", history(currency="EUR"), "not priced in USD"),
        ("Will Tesla reach 500k by June?", history(), "too far from"),
        ("Will Tesla be above $20 on June 3?", history(), "too far from"),
        ("Will Tesla reach $110 by 2090?", history(), "too far off"),
        ("Will Tesla reach $110 by March 2, 2026?", history(), "window"),
        ("Will Tesla stock rise over $20 by June?", history(), "already past"),
        ("Will Tesla stock rise over $20 in March?", history(), "already past"),
        ("Will Tesla reach $90 by June?", history(), "already past"),
        ("Will Tesla dip to $110 by June?", history(), "already past"),
        ("Will Tesla close at a record high on April 7?", history(), "record to beat"),
    ],
)
def test_prices_that_cannot_answer_give_no_prior(text, prices, complaint):
    with pytest.raises(NoData, match=complaint):
        prior(text, prices)


def test_a_level_passed_on_friday_can_be_lost_by_mondays_open():
    assert 0.6 < prior("Will Tesla (TSLA) hit (HIGH) $99.50 Week of March 16 2026?").p_yes < 0.95


def test_up_or_down_is_even_until_the_day_begins_and_settled_once_it_ends():
    assert prior("Tesla Up or Down on March 13?").p_yes == pytest.approx(0.5, abs=0.03)
    assert prior("Tesla Up or Down on March 9, 2026?").p_yes == 0.999
    assert prior("Tesla Up or Down on March 10?").p_yes == 0.001
    assert prior("Tesla Up or Down on March 10?", outcomes=("Down", "Up")).p_yes == 0.999


def test_a_day_under_way_is_measured_from_the_last_close():
    now = NOW + 19 * HOUR
    prices = history(live=Live(Bar(now.date(), 99, 103, 99, 103, 1), now))
    closes = prior("Tesla Up or Down on March 11?", prices, now)
    assert (closes.p_yes > 0.97, closes.settled, closes.trust) == (True, False, 1)
    assert prior("Tesla Opens Up or Down on March 11?", prices, now).p_yes == 0.001


def test_a_coins_price_at_noon_is_only_guessed_from_its_closes():
    found = prior("Bitcoin Up or Down on March 11?", history("BTC-USD"), platform="polymarket")
    assert 0.25 < found.p_yes < 0.48  # it fell all day, so noon was probably higher than now
    assert found.trust < 1


def test_a_coins_touch_before_new_yorks_midnight_is_not_sure_to_count():
    text, prices = "Will Bitcoin reach $125 March 3-15?", history("BTC-USD")
    assert prior(text, prices).settled
    found = prior(text, prices, platform="polymarket")
    assert (found.p_yes, found.trust) == (pytest.approx(19 / 24, abs=0.01), 0.5)


def test_a_big_day_is_settled_by_one_close_and_likelier_in_a_longer_window():
    assert prior("Will Tesla stock lose at least 1.5% on any day in March?").p_yes == 0.999
    month, year = (
        prior(f"Will Tesla stock lose 8% in one day in {end}?") for end in ("March", 2026)
    )
    assert 0.01 < month.p_yes < year.p_yes < 0.95


def test_a_price_after_hours_moves_the_spot_but_touches_nothing():
    quote = Quote(111, NOW - HOUR, "post")
    assert prior("Will Tesla close above $106 on March 11?").p_yes < 0.05
    assert 0.8 < prior("Will Tesla close above $106 on March 11?", quote=quote).p_yes < 0.97
    assert 0.5 < prior("Will Tesla reach $110 on March 11?", quote=quote).p_yes < 0.9
    assert prior("Will Tesla close above $106 on March 10?", quote=quote).p_yes == 0.001


def test_earnings_widen_only_a_window_that_holds_them():
    *earlier, last = history().bars
    earlier[20] = earlier[20]._replace(open=88)
    prices, at = history(bars=(*earlier, last)), NOW + DAY - 4 * HOUR + timedelta(seconds=1)
    report = Earnings(at, at.date(), at.date(), is_estimate=False)  # at Wednesday's close
    before, after = (f"Will Tesla close above $110 on March {day}?" for day in (11, 12))
    assert prior(before, prices, earnings=report) == prior(before, prices)
    found = prior(after, prices, earnings=report)
    assert prior(after, prices).p_yes < 0.02 < 0.15 < found.p_yes
    assert found.trust < 1
    assert "earnings due on 2026-03-11" in found.note()
    unsure = prior(after, prices, earnings=replace(report, is_estimate=True))
    assert 0.02 < unsure.p_yes < found.p_yes


def test_trust_falls_as_the_session_goes_on_unseen():
    text = "Will Tesla close above $101 on March 11?"
    night, morning, afternoon = (prior(text, now=NOW + n * HOUR).trust for n in (0, 12, 19))
    assert 1 == night > morning > afternoon


def test_spot_gold_is_not_settled_by_its_future_just_getting_there():
    prices = history("GC=F")
    assert prior("Will Gold (GC) hit (HIGH) $129.50 in March?", prices).settled
    spot = prior("Will Gold (XAUUSD) hit (HIGH) $129.50 in March?", prices)
    assert (spot.p_yes, spot.trust) == (pytest.approx(0.5, abs=0.05), 0.5)


CLAIMS = [
    "close above $101 on March {}",
    "be above $101 at 11am ET on March {}",
    "reach $103 on March {}",
    "reach $103 by March {}",
    "close below $99 on any day from March 5 to March {}",
    "stay above $99 through March {}",
    "Up or Down on March {}",
    "Opens Up or Down on March {}",
    "lose 3% on any day from March 5 to March {}",
]


@given(
    st.sampled_from(["TSLA", "BTC-USD", "GC=F", "EURUSD=X", "HSBA.L", "7203.T"]),
    st.sampled_from(CLAIMS),
    st.integers(6, 16),
    st.integers(-120, 72),
    st.sampled_from(["omen", "polymarket"]),
    st.booleans(),
)
def test_any_hour_gives_a_probability_or_a_reason(symbol, claim, day, hours, platform, is_live):
    prices, now = history(symbol), NOW + hours * HOUR
    today = prices.exchange.day_at(now)
    if is_live and not (prices.exchange.day_off(today) or prices.exchange.has_closed(today, now)):
        prices = replace(prices, live=Live(Bar(today, 100, 104, 99.5, 101, 1), now))
    text = f"Will ${symbol} {claim.format(day).replace('$', '')}, 2026?"
    report = Earnings(now + 5 * HOUR, today, today, is_estimate=not is_live)
    with suppress(NoData, Unread):
        found = prior(text, prices, now, platform=platform, earnings=report)
        assert 0 < found.p_yes < 1
        assert 0 < found.trust <= 1
        assert not found.settled or found.p_yes in (0.001, 0.999)


def without(*days):
    return history(bars=tuple(bar for bar in history().bars if bar.day not in days))


CLOSES = history(bars=tuple(bar._replace(high=None, low=None) for bar in history().bars))


@pytest.mark.parametrize(
    ("text", "prices", "complaint"),
    [
        ("Will Tesla reach $106 in March?", without(SPIKE), "lack some days"),
        ("Will Tesla reach $106 in March?", CLOSES, "no highs and lows"),
        ("Will Tesla close above $101 on March 3, 2026?", without(SPIKE), "no price for"),
        ("Tesla Up or Down on March 4, 2026?", without(SPIKE), "no price for"),
        (
            "Will Tesla reach $106 by June?",
            history(days=400, bars=history(days=400).bars[::-5][::-1]),
            "not daily",
        ),
        ("Will Tesla reach $106 in March?", history(jumps=(Jump(SPIKE, 2),)), "split"),
        ("Will Tesla close above $190 on May 4?", history(splits=None), "records no splits"),
        ("Will Tesla close above $195 on March 13?", history(listed_on=None), "after its last"),
        (
            "Will Tesla close above $104 on March 13?",
            history(dividend_adjusted=True, dividends=None),
            "dividends",
        ),
        ("Will Tesla hit an all-time high by 2027?", history(listed_on=None), "too late to show"),
    ],
)
def test_a_poor_file_gives_no_prior_where_it_could_mislead(text, prices, complaint):
    with pytest.raises(NoData, match=complaint):
        prior(text, prices, saved_by=date(2028, 1, 1))


@pytest.mark.parametrize(
    ("text", "prices"),
    [
        ("Will Tesla reach $160 in March?", without(SPIKE)),
        ("Will Tesla reach $101 in March?", CLOSES),
        ("Will Tesla reach $106 by June?", CLOSES),
        ("Will Tesla close above $190 on May 4?", history(splits=None)),
        (
            "Will Tesla close above $104 on March 13?",
            history(dividend_adjusted=True, dividends=None),
        ),
        ("Will Tesla hit an all-time high by March 13?", history(listed_on=None)),
    ],
)
def test_a_flaw_that_cannot_matter_costs_nothing(text, prices):
    found = prior(text, prices)
    assert (found.p_yes, found.trust) == (pytest.approx(prior(text).p_yes, abs=0.01), 1)
