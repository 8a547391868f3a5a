from contextlib import suppress
from datetime import date, datetime, time, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.kinds import read_kind
from prediction_sentence_embedding.specialists.prices.market import (
    BigDay,
    Change,
    Close,
    Touch,
    Unread,
)
from prediction_sentence_embedding.specialists.prices.wording import read_market

NOW, MARCH_1 = (
    datetime(2027, 3, 2, 15, tzinfo=timezone.utc),
    date(2027, 3, 1),
)  # a Tuesday, a Monday
MARCH_8, MARCH_11, MARCH_12 = (date(2027, 3, day) for day in (8, 11, 12))


def market(text, rules="", **more):
    return read_market(Question(text, rules=rules, kind=read_kind(text), **more), NOW)


def market_if_any(text, rules=""):
    with suppress(Unread):
        return market(text, rules)
    return None


@pytest.mark.parametrize(
    ("subject", "symbol"),
    [
        ("Tesla (TSLA)", "TSLA"),
        ("Alphabet (GOOG)", "GOOG"),
        ("Nvidia's stock price", "NVDA"),
        ("the price of Ethereum", "ETH-USD"),
        ("Crude Oil (CL)", "CL=F"),
        ("crude oil (Brent)", "BZ=F"),
        ("Gold (GC)", "GC=F"),
        ("oil prices", "CL=F"),
        ("the S&P 500", "^GSPC"),
        ("S&P 500 (SPY)", "SPY"),
        ("Disney", "DIS"),
        ("Google", "GOOGL"),
        ("Dell", "DELL"),
        ("Ford Motor Company (F)", "F"),
        ("Strategy (MicroStrategy) (MSTR)", "MSTR"),
        ("Japan ETF (EWJ)", "EWJ"),
        ("Natural Gas (NG)", "NG=F"),
        ("the official closing price of Intel (NASDAQ: INTC) stock", "INTC"),
        ("the WTI crude oil front-month settlement price", "CL=F"),
        ("the front-month ICE Brent crude futures contract", "BZ=F"),
        ("West Texas Intermediate (WTI) crude oil", "CL=F"),
        ("the price of an ounce of silver", "SI=F"),
        ("S&P 500 futures", "ES=F"),
        ("ETH/USDT", "ETH-USD"),
    ],
)
def test_the_subject_is_a_listing(subject, symbol):
    assert market(f"Will {subject} reach $310 by June?").listing.symbol == symbol


@pytest.mark.parametrize(
    "text",
    [
        "According to Nasdaq, will Tesla close above $310 on March 12?",
        "Will Tesla's stock price, as reported by Nasdaq, close above $310 on March 12?",
        "Will Tesla close above $310 on March 12 based on Nasdaq data?",
        "Will Tesla have a closing price of at least $310 on March 12?",
        "Will Tesla close above $310 ten days from now?",
    ],
)
def test_the_source_and_the_day_may_be_put_in_many_ways(text):
    read = market(text)
    assert (read.listing.symbol, read.event, read.deadline) == ("TSLA", Close(above=310), MARCH_12)


def test_the_currency_picks_the_listing():
    assert market("Will HSBC close above £9 on March 12?").listing.symbol == "HSBA.L"


@pytest.mark.parametrize(
    ("words", "event"),
    [
        ("close above $300 on March 12", Close(above=300)),
        ("be less than $2,000.50 on March 12 at 5PM ET", Close(below=2000.5)),
        ("be between $90k and $92.5k on Friday", Close(90_000, 92_500)),
        ("close at $100–105k in 2027", Close(100_000, 105_000)),
        ("close at $61,000 or more at the end of March", Close(above=61_000)),
        ("end the year below 80k", Close(below=80_000)),
        ("be above $85,000 on April 16, 2027, according to Meridian Wire", Close(above=85_000)),
        ("dip to $71,000 by June", Touch(71_000, False)),
        ("reach $1M before 2030", Touch(1e6, True)),
        ("hit $99k in March", Touch(99_000, None, MARCH_1)),
        ("hit (LOW) $50,000 by end of June", Touch(50_000, False)),
        ("exceed 99,000 USD March 1-7", Touch(99_000, True, MARCH_1)),
        ("close above $99k by June 3", Touch(99_000, True, closes_only=True)),
        ("be below $50k at any time in March", Touch(50_000, False, MARCH_1)),
        ("stay above $50k through May", Touch(50_000, False, never=True)),
        ("set a new all-time high by June", Touch(None, True)),
        ("hit $99k again in March", Touch(99_000, None)),
        ("be worth $99k or more before June 3", Touch(99_000, True)),
        ("be above 75k and less than or equal to 76k on Friday", Close(75_000, 76_000)),
        ("still be above $90,000 on March 12, per the latest CoinGecko data", Close(above=90_000)),
        ("be at or below USD 90,000, as reported by Meridian Wire, on March 12", Close(below=9e4)),
        ("exceed $90k on March 12, based on its closing price", Close(above=90_000)),
        ("exceed $90k on March 12", Touch(90_000, True, MARCH_12)),
        ("exceed $90k at market close on March 12", Close(above=90_000)),
        ("be above $90k (front-month settlement) on March 12", Close(above=90_000)),
        ("hit 50,000 (LOW) in March", Touch(50_000, False, MARCH_1)),
        ("settle at $90k+ in March", Close(above=90_000)),
        ("finish March above $90k", Close(above=90_000)),
    ],
)
def test_the_claim_is_a_close_or_a_touch(words, event):
    assert market(f"Will Bitcoin {words}?").event == event


@pytest.mark.parametrize(
    ("rules", "event"),
    [
        (
            "Yes if the low price is under it between 3 Feb '27 and March 31.",
            Touch(9e4, False, date(2027, 2, 3)),
        ),
        (
            "Yes if the high price is there from February 3, 2027, 14:00 ET.",
            Touch(9e4, True, date(2027, 2, 4)),
        ),
        ("Yes on any trade from the creation of this market.", Touch(9e4, None)),
        ("Yes if any candle's high/low price is there.", Touch(9e4, None, MARCH_1)),
        ("Yes if the settlement price gets there.", Touch(9e4, None, MARCH_1, closes_only=True)),
    ],
)
def test_the_rules_say_which_prices_count(rules, event):
    assert market("Will Bitcoin hit $90k in March?", rules).event == event


@pytest.mark.parametrize(
    "text",
    [
        "Will Nvidia Q2 revenue be above $85 on March 12?",
        "Will Nvidia reach $5T by June?",
        "Will the iPhone be above $1000 on March 12?",
        "Will Netflix prices exceed $25 by June?",
        "Will Disney+ reach $20 by June?",
        "Will gas hit $4 by June?",
        "Will Tesla drop 20% in March?",
        "Will Tesla drop $20 in March?",
        "Will Tesla fall more than $20 in March?",
        "Will Manchester United reach 60 points by May?",
        "Will Apple (MSFT) close above $300 on March 12?",
        "Will Bitcoin hit $100k before $80k?",
        "Will Bitcoin not reach $100k by June?",
        "Will Bitcoin or Ethereum reach $5000 by June?",
        "Will Bitcoin close above $100k for 5 days in March?",
        "Will Bitcoin close above $100k on March 12 and March 13?",
        "Will Bitcoin close above $100k in March?",
        "Will Bitcoin hit $100k after March 12?",
        "Will Bitcoin dip to $0 by June?",
        "Will gold reach $100 per gram by June?",
        "Will the yen fall to 170 by June?",
        "Will the rupee rise to 80 by June?",
        "Will the yen against the dollar be below 160 on March 12?",
        "Will the pound rise to €1.20 by June?",
        "Will crude oil be above $85 on April 16, according to ICE Brent futures?",
        "Will natural gas be above $9 on April 16, according to Dutch TTF?",
        "Will Tesla be above $300 at 7am ET on March 12?",
        "Will Tesla (TSLA) revenue be above $85 on March 12?",
        "Will the value of Tesla be above $900 on March 12?",
        "Will Bitcoin be above $90k on March 12, per CoinGecko, and then fall?",
        "Will Brent be above $80 on March 12, according to the weekly average?",
        "Will the yen go up in March?",
        "Will Facebook be down on March 12?",
        "Will Solana go down in March?",
        "Will Bitcoin crash in March?",
        "Will coffee be above $9 on March 12, according to the Bureau of Labor Statistics?",
    ],
)
def test_anything_in_doubt_is_no_price_market(text):
    assert market_if_any(text) is None


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Will Norvexa (NVXQ) close above $30 on March 12?", "not one listing"),
        ("Will Bitcoin close above $100k in March?", "last price, or any"),
        ("Will Tesla drop 20% in March?", "from which price"),
        ("Will Bitcoin hit $100k before $80k?", "not just a day"),
        ("Will Bitcoin hit $100k?", "no deadline"),
        ("Will Tesla's stock price double by June?", "wording"),
        ("Will Brent's spot price be above $80 on March 12?", "spot price"),
    ],
)
def test_an_unread_price_market_says_why(text, why):
    with pytest.raises(Unread, match=why):
        market(text)


@pytest.mark.parametrize(
    "text",
    [
        "Will the Port Avel bridge open by June?",
        "Will Apple drop its lawsuit by June?",
        "Will Nvidia Q2 revenue be above $85B?",
        "Will Norvex raise over $400 million by June?",
    ],
)
def test_news_is_passed_over_in_silence(text):
    assert market(text) is None


@pytest.mark.parametrize(
    ("words", "event"),
    [
        ("finish week of March 8 above $30", Close(above=30)),
        ("hit (HIGH) $30 Week of March 8 2027", Touch(30, True, MARCH_8)),
        (
            "close at <$30 on the final day of trading of the week of Mar 8 – Mar 12",
            Close(below=30),
        ),
        ("close above $30 on the final trading day of the week of March 8", Close(above=30)),
        ("close on March 12 above $30", Close(above=30)),
        ("close higher on March 12 than on March 8", Change(MARCH_8, True)),
        ("close lower on March 12 than the previous day", Change(MARCH_11, False)),
        ("Up or Down on March 12", Change(MARCH_11, True)),
        ("Opens Up or Down on March 12", Change(MARCH_11, True, at_open=True)),
        ("lose at least 7% on any day from March 8 to March 12", BigDay(-0.07, MARCH_8)),
    ],
)
def test_weeks_and_directions_end_on_their_friday(words, event):
    found = market(
        f"Will Intel (INTC) {words}?", closes_at=datetime(2027, 3, 12, 21, tzinfo=timezone.utc)
    )
    assert (found.event, found.deadline) == (event, MARCH_12)


def test_the_first_outcome_is_yes():
    assert not market("Gold Up or Down on March 12?", outcomes=("Down", "Up")).event.upward


def test_a_coins_hour_comes_from_the_title_the_rules_or_the_platform():
    text = "Will Bitcoin be above $90k on March 12?"
    assert market(text).hour is None
    assert market(text, platform="polymarket").hour == time(12)
    assert market(text, "Yes if the 12:00 ET (noon) candle closes higher.").hour == time(12)
    assert market("Bitcoin above 90,000 on March 12, 7PM ET?").hour == time(19)
    assert market(f"{text[:-1]}, according to CoinGecko at 08:00 UTC?").hour == time(8)


@pytest.mark.parametrize(
    ("text", "background"),
    [
        ("Will Nvidia close above $300 on March 12?", "Its market cap and revenue have soared."),
        ("Will Coinbase close above $300 on March 12?", "It lists every token that Binance does."),
        ("Will WTI be above $80 on March 12?", "Brent has risen for three consecutive weeks."),
        ("Will Bitcoin hit $90k by June?", "It has not had a low price since March 1, 2027."),
    ],
)
def test_the_background_of_the_rules_changes_nothing(text, background):
    terms = "This resolves Yes if the price, not the market cap, gets there."
    assert market(text, f"{background} {terms} {background}") == market(text)
    assert market(text)


@pytest.mark.parametrize(
    ("words", "event"),
    [
        ("USD/JPY rise to 170 by June", Touch(170, True)),
        ("the yen hit 170 by June", Touch(170, None)),
        ("the euro fall below $1.10 by June", Touch(1.1, False)),
        ("Tesla be above $300 at 4:00 PM ET on March 12", Close(above=300)),
        ("Tesla reach $300 by March 12 at 11:59 PM ET", Touch(300, True)),
    ],
)
def test_a_clear_direction_or_closing_hour_is_read(words, event):
    assert market(f"Will {words}?").event == event


def test_the_rules_can_show_that_it_is_something_else():
    assert (
        market_if_any("Will Tesla reach $900 by June?", "Yes if its market cap in billions...")
        is None
    )
    assert market_if_any("Will Apple reach $90 by June?", "Yes if any APPLE/USDT candle...") is None
    assert market_if_any("Will oil reach $90 by June?", "Yes if Brent trades there.") is None


@given(st.decimals("0.01", "9999999", places=2))
def test_a_level_is_read_to_the_cent(level):
    assert market(f"Will Tesla close above ${level:,} on March 12?").event.above == float(level)


PARTS = (
    "Bitcoin Tesla (TSLA) close hit stay at above between $ $5 1,2 9k - and % ath in March 2099 "
    "up per than"
)


@given(st.lists(st.sampled_from(PARTS.split()) | st.text(max_size=3), max_size=9), st.text())
def test_any_wording_gives_positive_levels_or_no_market(words, rules):
    event = getattr(market_if_any(f"Will {' '.join(words)} by June?", rules), "event", None)
    levels = [getattr(event, name, None) for name in ("above", "below", "level")]
    assert all(level > 0 for level in levels if level is not None)
