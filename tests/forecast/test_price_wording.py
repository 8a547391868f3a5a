from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists.prices.market import Close, Touch
from prediction_sentence_embedding.specialists.prices.wording import read_market

TODAY, MARCH_1 = date(2027, 3, 2), date(2027, 3, 1)


def market(text, rules=""):
    return read_market(Question(text, rules=rules), TODAY)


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
    ],
)
def test_the_subject_is_a_listing(subject, symbol):
    assert market(f"Will {subject} reach $310 by June?").listing.symbol == symbol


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
        "Will Tesla be above $300 at 10am ET on March 12?",
        "Will the S&P 500 hit 7000 by noon on March 12?",
        "Will HSBC close above £9 at 4pm ET on March 12?",
    ],
)
def test_anything_in_doubt_is_no_price_market(text):
    assert market(text) is None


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
    assert market("Will Tesla reach $900 by June?", "Yes if its market cap in billions...") is None
    assert market("Will Apple reach $90 by June?", "Yes if any APPLE/USDT candle...") is None
    assert market("Will oil reach $90 by June?", "Yes if Brent trades there.") is None


@given(st.decimals("0.01", "9999999", places=2))
def test_a_level_is_read_to_the_cent(level):
    assert market(f"Will Tesla close above ${level:,} on March 12?").event.above == float(level)


PARTS = "Bitcoin Tesla (TSLA) close hit stay at above between $ $5 1,2 9k - and % ath in March 2099"


@given(st.lists(st.sampled_from(PARTS.split()) | st.text(max_size=3), max_size=9), st.text())
def test_any_wording_gives_positive_levels_or_no_market(words, rules):
    event = getattr(market(f"Will {' '.join(words)} by June?", rules), "event", None)
    levels = [getattr(event, name, None) for name in ("above", "below", "level")]
    assert all(level > 0 for level in levels if level is not None)
