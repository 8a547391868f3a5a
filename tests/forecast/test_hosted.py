from itertools import cycle

import pytest

from prediction_sentence_embedding.evidence.tokens import count_tokens
from prediction_sentence_embedding.models.hosted import summarise
from prediction_sentence_embedding.models.replies import Sample
from support.forecast_replies import sample
from support.forecasting import forecast, in_template
from support.openai_server import completion


def wanted(*wishes):
    replies = [sample(needs_search=bool(wish), queries=wish or ["unasked"]) for wish in wishes]
    return summarise("", [Sample(**reply) for reply in replies]).wanted


def test_a_second_search_needs_most_samples_to_ask():
    assert wanted(["tolls"], None, None) == wanted(["tolls"], None) == []
    assert wanted(["tolls"], ["strike"], None) == ["tolls", "strike"]


def test_at_most_three_different_queries_are_wanted_and_each_sample_is_heard():
    assert wanted(["a", "b", "c", "d"], [" a\n", ""], ["e\x1b"]) == ["a", "e", "b"]


def test_a_reply_cut_off_twice_is_not_paid_for_again():
    replies = cycle([completion('{"base_rate": "Ab', finish_reason="length")])
    outcome = forecast(model_server=lambda call: next(replies), settings={"samples": "1"})
    assert (outcome.metadata["status"], len(outcome.calls)) == ("error", 2)


@pytest.mark.parametrize("letter", ["𓀀", "語", "#1"])
def test_what_a_requester_makes_the_model_read_is_bounded_in_tokens(letter):
    outcome = forecast(
        in_template(f"Will {letter * 300} open?", letter * 90, letter * 80),
        request_context={"description": letter * 10_000},
    )
    assert outcome.forecast
    assert count_tokens(outcome.prompt) < 6_000


@pytest.mark.parametrize("words", ["𓀀" * 3_000, "#1" * 1_900], ids=["bytes", "tokens"])
def test_a_question_of_too_many_tokens_is_refused(words):
    outcome = forecast(f"Will {words} open?")
    assert ("Send a shorter one" in outcome.result, outcome.calls) == (True, [])


def test_the_schema_counts_against_a_self_hosted_models_context():
    text = "\n".join(f"Span {n} of the Port Avel bridge passed test {n * 7}." for n in range(400))
    (body, *_) = forecast(
        settings={"context_tokens": "2048", "forecast_model": "llama"},
        request_context={"description": "Only a full opening counts. " * 300},
        source_content={"pages": {"https://example.org/a": text}},
    ).bodies("Sample")
    sent = "".join(message["content"] for message in body["messages"])
    assert "passed test" in sent
    assert count_tokens(sent) + body["max_tokens"] <= 2048
