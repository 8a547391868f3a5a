from dataclasses import replace
from datetime import date, datetime, timedelta, timezone

import pytest

from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.history import Bar, History, Live, NoData, Split
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists.prices.prior import compute_prior
from prediction_sentence_embedding.specialists.prices.wording import read_market
from support.forecasting import forecast
from support.loopback import Response, serve
from support.yahoo_server import FakeYahoo

NOW = datetime(2026, 3, 10, 23, 59, 59, tzinfo=timezone.utc)  # a Tuesday
SPIKE = date(2026, 3, 3)


def history(symbol="TSLA", price=100.0, last=date(2026, 3, 10), **changes):
    """Invented prices that swing by 2% a day, and once traded 30% higher."""
    exchange = exchange_of(symbol)
    days = [day for n in range(120) if not exchange.day_off(day := last - timedelta(n))]
    closes = {day: price * (1.02 if n % 2 else 1) for n, day in enumerate(days)}
    bars = [
        Bar(day, close, price * 1.3 if day == SPIKE else close, close, close, 1)
        for day, close in sorted(closes.items())
    ]
    return replace(History(symbol, exchange, exchange.currency, tuple(bars), (), ()), **changes)


def prior(text, prices=None, now=NOW, rules="", closes_at=None):
    market = read_market(Question(text, rules=rules), now.date())
    return compute_prior(market, (prices or history()).known_at(now), now, closes_at)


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
    prices, end = history("BTC-USD", live=live), now + timedelta(hours=3)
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
    ],
)
def test_prices_that_cannot_answer_give_no_prior(text, prices, complaint):
    with pytest.raises(NoData, match=complaint):
        prior(text, prices)


def test_the_prior_reaches_the_prompt_and_outweighs_the_model(tmp_path):
    rows = [f"{bar.day},{bar.close}" for bar in history().bars] + ["2026-03-11,500"]
    (tmp_path / "TSLA.csv").write_text("\n".join(["Date,Close", *rows]))
    question = "Will Tesla close above $90 on March 13?"
    outcome = forecast(question, settings={"prices_dir": tmp_path})
    assert outcome.metadata["price_prior"]["spot"] == 100
    assert "TSLA was at 100.00 on 2026-03-10" in outcome.prompt
    assert outcome.metadata["samples"][0] < 0.5 < 0.9 < outcome.forecast["p_yes"]


def test_yahoo_serves_when_there_is_no_folder():
    with serve(FakeYahoo()) as yahoo:
        outcome = forecast(
            "Will Nvidia reach $400 in March?", settings={"yahoo_base_url": yahoo.url}
        )
    assert outcome.metadata["price_prior"]["spot_day"] == "2026-03-10"


def test_missing_prices_never_fail_the_request(tmp_path):
    outcome = forecast("Will Tesla reach $110 by June?", settings={"prices_dir": tmp_path})
    assert outcome.forecast["p_yes"] < 0.5
    assert outcome.metadata["price_prior"] is None
    assert "no price file for TSLA" in outcome.metadata["no_price_prior"]


def test_a_hanging_price_service_never_fails_the_request():
    with serve(lambda call: Response(delay_s=60)) as yahoo:
        settings = {"yahoo_base_url": yahoo.url, "deadline_s": "4"}
        outcome = forecast("Will Tesla reach $110 by June?", settings=settings)
    assert (outcome.metadata["status"], outcome.metadata["price_prior"]) == ("ok", None)
