import json
import pickle
import threading
from datetime import date, datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import BadRequest, ServiceError
from mechsight_core.keychain import KeyChain
from mechsight_core.mech import for_mech
from mechsight_core.request import read_time
from mechsight_core.serve import serve
from mechsight_core.usage import ModelCall
from support.json_values import json_values


def echo(request, metadata):
    request.usage.calls.append(ModelCall("gpt-6-luna", 10, 2))
    return request.prompt, "the prompt"


def tool(recipe=echo):
    return lambda **kwargs: serve(recipe, ["echo"], {"tool": "echo", "prompt": "Hi", **kwargs})


def test_usage_reaches_the_cost_callback():
    calls = []
    tool()(counter_callback=lambda **call: calls.append(call))
    assert calls == [
        {"model": "gpt-6-luna", "token_counter": None, "input_tokens": 10, "output_tokens": 2}
    ]


def test_a_failing_cost_callback_does_not_cost_the_answer():
    def callback(**_):
        raise ValueError("Model not supported.")

    result, _, metadata = tool()(counter_callback=callback)
    assert (result, metadata["status"]) == ("Hi", "ok")


def test_a_failure_keeps_what_the_recipe_had_learnt():
    def recipe(request, metadata):
        metadata["symbols"] = ["AAPL"]
        raise ServiceError("Yahoo is down. Try again later.")

    result, _, metadata = tool(recipe)()
    assert result == "Yahoo is down. Try again later."
    assert (metadata["status"], metadata["symbols"]) == ("error", ["AAPL"])


def test_an_unexpected_error_shows_its_text_in_neither_reply_nor_log(caplog):
    def recipe(request, metadata):
        raise OSError("sk-secret")

    reply = tool(recipe)()
    assert "OSError" in caplog.text
    assert "sk-secret" not in json.dumps(reply) + caplog.text
    assert __file__ not in json.dumps(reply) + caplog.text


def test_a_stuck_recipe_is_answered_at_the_deadline():
    released = threading.Event()
    result, _, metadata = tool(lambda *_: released.wait(60))(api_keys={"deadline_s": "0.1"})
    released.set()
    assert (metadata["status"], result[:12]) == ("error", "Time ran out")


@pytest.mark.parametrize(
    ("kwargs", "words"),
    [
        ({"tool": "other"}, "one of: echo"),
        ({"prompt": None}, "as text"),
        ({"prompt": " \x00 "}, "empty"),
        ({"prompt": "é" * 50_001}, "100,000 bytes"),
        ({"context_date": "next week"}, "2026-03-15"),
        ({"api_keys": {"deadline_s": "soon"}}, "deadline_s"),
        ({"api_keys": "sk-secret"}, "KeyChain"),
    ],
)
def test_a_bad_request_is_told_the_remedy(kwargs, words):
    result, _, metadata = tool()(**kwargs)
    assert metadata["status"] == "error"
    assert words in result


def test_control_characters_and_lone_surrogates_are_blanked():
    assert tool()(prompt="a\x1b[0m\ud800b")[0] == "a [0m b"


@pytest.mark.parametrize("day", ["2026-03-15", date(2026, 3, 15)])
def test_a_date_means_the_end_of_that_day(day):
    assert read_time(day, "") == datetime(2026, 3, 15, 23, 59, 59, tzinfo=timezone.utc)


@given(st.datetimes(datetime(1900, 1, 1), datetime(2199, 1, 1)), st.sampled_from(["", "Z"]))
def test_an_iso_time_is_read_to_the_second_in_utc(moment, suffix):
    expected = moment.replace(microsecond=0, tzinfo=timezone.utc)
    assert read_time(moment.isoformat() + suffix, "") == expected


@given(json_values)
def test_anything_else_is_no_time(value):
    try:
        assert read_time(value, "").tzinfo
    except BadRequest as error:
        assert "Write it as" in str(error)


def test_a_mech_gets_six_slots_with_its_own_callback_and_keychain():
    keychain = KeyChain({})
    slots = for_mech(tool())(api_keys=keychain, counter_callback=len)
    assert slots[:4] == ("Hi", "the prompt", None, len)
    assert slots[4]["status"] == "ok"
    assert slots[5] is keychain


@pytest.mark.parametrize("value", [{1}, float("nan")])
def test_metadata_that_would_stop_a_mech_becomes_an_error(value):
    slots = for_mech(lambda **_: ("Hi", "", {"value": value}))()
    assert pickle.loads(pickle.dumps(slots))[4] == {"status": "error"}
