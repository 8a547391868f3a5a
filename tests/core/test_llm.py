import itertools
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from mechsight_core.deadline import Deadline, start
from mechsight_core.errors import DeadlineExceeded, ServiceError, ToolError
from mechsight_core.keychain import KeyChain
from mechsight_core.llm import ChatModel
from mechsight_core.llm_errors import BadReply
from mechsight_core.llm_replies import parse_reply
from mechsight_core.models import choose_model, public_name
from mechsight_core.settings import Settings
from mechsight_core.usage import Usage
from support.json_values import json_values
from support.loopback import Response, closed_url, serve, trickle
from support.openai_server import KEY, completion, failure, openai_settings


class Colour(BaseModel):
    name: str


RED = completion({"name": "red"})


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("mechsight_core.retry.PAUSES_S", (0.01, 0.01))


def ask(settings, model="gpt-6-luna", seconds=20, usage=None):
    settings = settings if isinstance(settings, Settings) else Settings(settings)
    chat = ChatModel(model, settings, Deadline(seconds), usage or Usage())
    return chat.ask("Be brief.", "A colour?", Colour, max_tokens=50, temperature=0.7)


def in_turn(*responses):
    remaining = iter(responses)
    return serve(lambda call: next(remaining))


def test_a_reply_is_parsed_and_its_tokens_are_priced():
    usage = Usage()
    with in_turn(RED) as server:
        assert ask(openai_settings(server), usage=usage).name == "red"
    assert usage.summary()["cost_usd"] == pytest.approx(0.00015)
    assert server.calls[0].json["response_format"]["json_schema"]["strict"] is True


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("gpt-6-luna", {"reasoning_effort": "none"}),
        ("openai/gpt-6.2-sol", {"reasoning_effort": "low"}),
        ("llama3.3", {"temperature": 0.7}),
    ],
)
def test_a_temperature_goes_only_to_models_that_accept_one(model, options):
    with in_turn(RED) as server:
        ask(openai_settings(server), model)
    sent = server.calls[0].json
    assert {k: sent[k] for k in ("temperature", "reasoning_effort", "n") if k in sent} == options


def test_rejected_options_are_dropped_but_the_output_limit_stays():
    rejections = [failure(400, param=name) for name in ("temperature", "max_tokens")]
    with in_turn(*rejections, RED) as server:
        ask(openai_settings(server), "llama3.3")
    assert "temperature" not in server.calls[-1].json
    assert server.calls[-1].json["max_completion_tokens"] == 50


def test_calls_side_by_side_move_past_a_limited_key_only_once():
    all_arrived = threading.Barrier(3, timeout=10)

    def respond(call):
        if call.headers["Authorization"] == "Bearer first":
            all_arrived.wait()
            return failure(429, code="rate_limit_exceeded")
        return RED

    with serve(respond) as server:
        keychain = KeyChain({**openai_settings(server), "openai": ["first", "second", "third"]})
        settings = Settings(keychain)
        replies = [start(ask, settings) for _ in range(3)]
        assert [reply.result().name for reply in replies] == ["red"] * 3
    assert keychain.get("openai", None) == "second"


def test_a_busy_server_is_tried_again():
    with in_turn(failure(503), failure(429, retry_after="0.01"), RED) as server:
        assert ask(openai_settings(server)).name == "red"


@pytest.mark.parametrize(
    ("response", "words", "tries"),
    [
        (failure(401, code="invalid_api_key"), "refused the key", 1),
        (failure(404, code="model_not_found"), "gpt-6-luna is unknown or retired", 1),
        (failure(429, type="insufficient_quota"), "out of credit", 1),
        (failure(429, code="project_spend_limit_exceeded"), "out of credit", 1),
        (failure(200, code=402), "out of credit", 1),
        (failure(429, retry_after="3600"), "limiting requests", 1),
        (failure(500, type="exceed_context_size_error"), "too long", 1),
        (failure(400, param="response_format"), "rejected the request", 3),
        (failure(403, message="Your input was flagged"), "Reword", 1),
        (failure(400, code="invalid_prompt"), "Reword", 1),
        (failure(503), "status 503", 3),
        (Response("<html>Hello</html>", content_type="text/html"), "unreadable", 3),
        (Response('{"choices": [{"mess'), "unreadable", 3),
        (completion(None, refusal="I cannot."), "refusal", 1),
        (completion('{"name": "re', "length"), "cut off", 2),
        (completion({"colour": "red"}), "not in the form", 1),
        (Response(itertools.repeat(b" " * 65536)), "far too long", 1),
    ],
)
def test_a_failure_is_explained_in_our_words(response, words, tries):
    with serve(lambda call: response) as server, pytest.raises(ToolError, match=words) as caught:
        ask(openai_settings(server))
    assert KEY not in str(caught.value)
    assert len(server.calls) == tries


def test_an_unreachable_server_is_reported():
    with pytest.raises(ServiceError, match="could not be reached"):
        ask({"openai_base_url": closed_url()})


def test_a_trickling_reply_is_abandoned_and_its_connection_closed():
    client_left = threading.Event()

    def body():
        try:
            yield from trickle(chunks=2000)
        finally:
            client_left.set()

    with serve(lambda call: Response(body())) as server:
        with pytest.raises(DeadlineExceeded, match="language model"):
            ask(openai_settings(server), seconds=1)
        assert client_left.wait(20)


def test_thinking_and_code_fences_round_the_json_are_ignored():
    content = '<think>{"name": "blue"}?</think>\n```json\n{"name": "red"}\n```'
    assert parse_reply(completion(content).body, Colour).name == "red"


@given(json_values | st.builds(lambda value: [{"message": {"content": value}}], json_values))
def test_any_other_reply_is_a_bad_reply(choices):
    with pytest.raises(BadReply):
        parse_reply({"choices": choices}, Colour)


def test_a_requesters_model_counts_only_if_the_operator_lists_it():
    settings = Settings({"allowed_models": "small, medium"})
    assert choose_model(settings, "medium", "small") == "medium"
    assert choose_model(settings, "huge", "small") == "small"
    assert choose_model(Settings(), "huge", "small") == "small"


@pytest.mark.parametrize("folder", ["/srv/models/tiny", "~/tiny", "../tiny", "C:\\models\\tiny"])
def test_a_models_folder_is_not_made_public(folder):
    assert public_name(folder) == "tiny"
    assert public_name("maker/tiny") == "maker/tiny"
