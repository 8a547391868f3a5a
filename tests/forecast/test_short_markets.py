import pytest

from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists.prices import is_short_market


@pytest.mark.parametrize(
    "text",
    [
        "Cardano Up or Down - 3:15PM-3:20PM ET",
        "Cardano Up or Down - June 9, 8:00AM-12:00PM ET",
        "Cardano Up or Down - June 9, 7PM ET",
        "ETH up/down 15m",
        "Will Bitcoin go up in the next 15 minutes?",
        "Will the price of Ethereum be above $3,000 in an hour?",
    ],
)
def test_a_move_over_minutes_or_hours_is_short(text):
    assert is_short_market(Question(text))


@pytest.mark.parametrize(
    "text",
    [
        "Cardano Up or Down on June 9?",
        "Tesla Up or Down on June 9 at 4PM ET?",
        "Cardano Up or Down - June 9, 12PM ET to June 10, 12PM ET",
        "Bitcoin up or down in 48 hours?",
        "Cardano above 2 on June 9, 7PM ET?",
        "Will Bitcoin go up in the next 48 hours?",
        "Will the bridge fall in the next hour?",
        "Will Tesla's launch event last over 2 hours?",
    ],
)
def test_a_day_a_level_at_an_hour_or_news_is_not(text):
    assert not is_short_market(Question(text))


def test_the_rules_can_show_that_it_is_one_candle():
    rules = "Up if the close is at least the open price for the ADA/USDT 1 hour candle that begins."
    assert is_short_market(Question("Cardano Up or Down on June 9 at 7PM ET", rules=rules))
