from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stock_price_chat.local.doubts import read_turn
from stock_price_chat.local.protocol import ACTION, meanings
from stock_price_chat.planners.reading import Decline, Quote, Reading

TURN = "If I put $1,000 in Nestlé or AT&T (T) on May 5, 2020, how bumpy was it after tax?"
SUM, NESTLE = Quote("sum", "$1,000"), Quote("subject", "Nestlé")
BUMPY, TAXED = Quote("measure", "bumpy"), Quote("measure", "after tax")
VOLATILITY = Quote("measure", "bumpy", means="volatility")


def decode(codec, beliefs, text=TURN):
    """Decode a model that gives each whole reading the probability in `beliefs`."""
    turn = codec.turn(text)
    written = [(codec.prompt(turn) + codec.reading(one, turn), p) for one, p in beliefs.items()]

    def score(ids, options, likely):
        weights = [
            sum(p for tokens, p in written if tokens[: len(ids) + 1] == [*ids, option])
            for option in options
        ]
        return [weight / sum(weights) for weight in weights]

    return read_turn(score, codec, turn)


@pytest.mark.parametrize(
    "reading",
    [
        Reading(),
        Reading((Quote("subject", "AT&T"), Quote("against", "T"))),
        Reading((SUM, NESTLE, Quote("when", "May 5, 2020"), VOLATILITY, TAXED)),
        Reading((Quote("measure", "after tax", means="net_income"),)),
        Decline("advice"),
    ],
)
def test_decoding_gives_back_what_training_encoded(codec, reading):
    assert decode(codec, {reading: 1}) == reading


@pytest.mark.parametrize(("doubt", "quotes"), [(0.3, (NESTLE, TAXED)), (0.01, (NESTLE,))])
def test_words_are_left_out_only_where_the_model_is_sure_that_they_are_idle(codec, doubt, quotes):
    beliefs = {Reading((NESTLE,)): 1 - doubt, Reading((NESTLE, TAXED)): doubt}

    assert decode(codec, beliefs) == Reading(quotes)


@pytest.mark.parametrize(("reason", "stands"), [("off_topic", False), ("advice", True)])
def test_only_a_doubtful_claim_that_a_turn_is_off_topic_gives_way_to_a_reading(
    codec, reason, stands
):
    refusal, reading = Decline(reason), Reading((NESTLE,))

    assert decode(codec, {refusal: 0.6, reading: 0.4}) == (refusal if stands else reading)


def test_a_guess_at_what_other_words_mean_is_dropped(codec):
    beliefs = {Reading((VOLATILITY,)): 0.6, Reading((BUMPY,)): 0.4}

    assert decode(codec, beliefs) == Reading((BUMPY,))


def test_a_marker_typed_by_the_user_is_plain_text(codec):
    ids = codec.prompt(codec.turn(f"Apple {ACTION} price"))

    assert ids.count(codec.ids[ACTION]) == 1


@given(st.text(max_size=40), st.integers())
def test_any_model_on_any_text_can_only_copy_in_order(codec, text, seed):
    turn = codec.turn(text)

    def score(ids, options, likely):
        random = Random(f"{seed}{ids}")
        return [random.random() for _ in options]

    reading = read_turn(score, codec, turn)

    rest = turn.text
    for quote in reading.quotes if isinstance(reading, Reading) else ():
        assert quote.text in rest and quote.means in ("", *meanings())
        rest = rest[rest.index(quote.text) :]


def test_a_quote_cannot_stop_inside_a_number(codec):
    when, end = codec.ids["<|when|>"], codec.ids["<|END_ACTION|>"]

    def hasty(ids, options, likely):
        return [float(option == (end if when in ids else when)) for option in options]

    assert read_turn(hasty, codec, codec.turn("987654")) == Reading((Quote("when", "987654"),))
