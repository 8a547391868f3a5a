"""The rounds of a study, through `run`."""

import json
import threading

import pytest

from prediction_sentence_embedding import run
from prediction_sentence_embedding.models import samples
from support.forecast_replies import sample
from support.loopback import Response
from support.openai_server import completion, schema_name
from support.services import FORECAST, serve_everything
from support.web_server import Story

WANTED = "toll booths"
FRESH = Story("Tolls", "The Port Avel bridge will open once 6,305 toll tags have been posted.")


@pytest.fixture
def curious(services):
    """A model that always wants more, and is surer once it has read it."""

    def model(call):
        if schema_name(call) == "Queries":
            return None
        p_yes = 0.8 if "6,305" in json.dumps(call.json["messages"]) else 0.3
        return completion(sample(p_yes, needs_search=True, queries=[WANTED]))

    hit = {"title": FRESH.title, "link": f"{services.url}/page/fresh"}
    services.faults = {
        "model": model,
        "search": lambda call: Response({"news": [hit]}) if call.json["q"] == WANTED else None,
        "page": lambda call: (
            Response(FRESH.html, content_type="text/html") if "fresh" in call.path else None
        ),
    }
    return services


def ask(services, settings=None, **request):
    keys = {**services.settings, "return_source_content": "true", **(settings or {})}
    result, prompt, metadata = run(**FORECAST, context_date="2026-03-10", api_keys=keys, **request)
    assert metadata["status"] == "ok", result
    return result, prompt, metadata


def samples_drawn(services):
    return sum(schema_name(call) != "Queries" for call in services.calls_to("model"))


def test_a_model_that_lacks_something_gets_one_more_search_and_is_asked_again(curious):
    _, prompt, metadata = ask(curious)

    assert "6,305" in prompt and "Forty loaded lorries" in prompt
    assert (metadata["samples"], samples_drawn(curious)) == ([0.8] * 3, 6)
    assert metadata["queries"][-1] == WANTED
    assert metadata["second_search"] == {"queries": [WANTED], "asked_again": True}
    assert metadata["usage"]["search_calls"] == len(curious.calls_to("search"))


def test_the_operator_can_turn_the_second_search_off(curious):
    _, prompt, metadata = ask(curious, {"second_search": "false"})
    assert "6,305" not in prompt
    assert (metadata["second_search"], samples_drawn(curious)) == (None, 3)


def test_the_model_is_not_paid_again_when_nothing_new_is_found(curious):
    curious.faults["search"] = lambda call: (
        Response(status=400) if WANTED in call.json["q"] else None
    )
    metadata = ask(curious)[2]
    assert (metadata["second_search"]["asked_again"], samples_drawn(curious)) == (False, 3)
    assert metadata["failed_searches"][0]["query"] == WANTED


@pytest.mark.parametrize("second_answer_fails", [False, True])
def test_a_capture_replays_the_answer_that_was_delivered(curious, second_answer_fails):
    model = curious.faults["model"]
    if second_answer_fails:
        curious.faults["model"] = lambda call: (
            Response(status=400) if "6,305" in json.dumps(call.json) else model(call)
        )
    result, prompt, metadata = ask(curious)

    # A server of its own: a failed round's last call may still be on its way to the first.
    with serve_everything() as later:
        later.faults["model"] = model
        replay = ask(later, source_content=json.loads(json.dumps(metadata["source_content"])))

    assert ("error" in metadata["second_search"]) == second_answer_fails
    assert replay[:2] == (result, prompt)
    assert len(later.calls) == samples_drawn(later) == 3


def test_a_sample_that_was_left_behind_makes_no_call_after_the_reply(
    services, monkeypatch, our_threads_end
):
    monkeypatch.setattr(samples, "LEAST_GRACE_S", 0)
    first, replied = threading.Lock(), threading.Event()

    def model(call):
        if schema_name(call) != "Queries" and first.acquire(blocking=False):
            replied.wait(30)
            return Response(status=503, headers={"Retry-After": "0.01"})
        return None

    services.faults["model"] = model
    ask(services)
    replied.set()

    assert our_threads_end()
    assert samples_drawn(services) == 3
