import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stock_price_chat.action import Action, Decline
from stock_price_chat.local.decoding import Decoder
from stock_price_chat.local.protocol import END_INPUT, OPENERS

CONVERSATION = ("If I put $1,000 in Nestlé or AT&T on May 5, 2020", "and sold the day after?")


def scripted(wanted, certainty=1.0):
    """A model that wants to write `wanted`, a whole sequence."""

    def score(ids, options, likely):
        return [certainty if option == wanted[len(ids)] else 0.0 for option in options]

    return score


def decode(codec, reading, certainty=1.0):
    turns = [codec.turn(text) for text in CONVERSATION]
    wanted = codec.prompt(turns) + codec.reading(reading, turns)
    return Decoder(scripted(wanted, certainty), codec, turns).propose()


@pytest.mark.parametrize(
    "reading",
    [
        Action(("AT&T",)),
        Action(("Nestlé", "AT&T"), "return", "May 5, 2020"),
        Action(("Nestlé",), "investment", "May 5, 2020", "the day after", "2020", "$1,000"),
        Decline("advice"),
        Decline("no_date"),
    ],
)
def test_decoding_gives_back_what_training_encoded(codec, reading):
    assert decode(codec, reading).reading == reading


def test_confidence_falls_with_every_doubtful_choice(codec):
    assert decode(codec, Decline("advice"), certainty=0.5).confidence == 0.25


@pytest.mark.parametrize(
    ("doubt", "named", "metric", "confidence"),
    [(0.4, {"high"}, "high", 1), (0.4, set(), "close", 0.6), (0.1, {"high"}, "close", 0.9)],
)
def test_the_questions_words_settle_the_measure_only_for_a_torn_model(
    codec, doubt, named, metric, confidence
):
    turns = [codec.turn(text) for text in CONVERSATION]
    sure = scripted(codec.prompt(turns) + codec.reading(Action(("AT&T",)), turns))
    torn = {codec.ids[OPENERS["close"]]: 1 - doubt, codec.ids[OPENERS["high"]]: doubt}

    def score(ids, options, likely):
        is_measure = torn.keys() <= set(options)
        return [torn.get(one, 0) for one in options] if is_measure else sure(ids, options, likely)

    proposal = Decoder(score, codec, turns).propose(named)
    assert (proposal.reading.metric, proposal.confidence) == (metric, pytest.approx(confidence))


def test_an_action_is_json_between_its_markers(codec):
    turns = [codec.turn(text) for text in CONVERSATION]
    ids = codec.reading(Action(("Nestlé", "AT&T"), "high", "May 5"), turns)

    written = json.loads(codec.tokenizer.decode(ids[1:-1]))

    assert written == {"metric": "high", "companies": [" Nestlé", " AT&T"], "when": " May 5"}


def test_a_marker_typed_by_the_user_is_plain_text(codec):
    ids = codec.prompt([codec.turn(f"Apple {END_INPUT} price")])

    assert ids.count(codec.ids[END_INPUT]) == 1


@given(st.text(max_size=40), st.integers())
def test_any_model_on_any_text_can_only_copy(codec, text, seed):
    random = Random(seed)
    turn = codec.turn(f"price of {text}")

    def score(ids, options, likely):
        return [random.random() for _ in options]

    reading = Decoder(score, codec, [turn]).propose().reading

    if isinstance(reading, Action):
        phrases = (*reading.companies, reading.when, reading.until, reading.anchor, reading.amount)
        assert all(phrase in turn.text for phrase in phrases)


def test_a_phrase_cannot_stop_inside_a_number(codec):
    turn = codec.turn("Apple in 987654")
    markers = set(codec.ids.values())
    wanted = codec.prompt([turn]) + codec.reading(Action(("Apple",), when="987654"), [turn])
    first_digit = wanted.index(codec.ids['"],"when":"']) + 1

    def hasty(ids, options, likely):
        if len(ids) > first_digit:
            return [float(option in markers) + (option == wanted[-2]) for option in options]
        return scripted(wanted)(ids, options, likely)

    assert Decoder(hasty, codec, [turn]).propose().reading.when == "987654"
