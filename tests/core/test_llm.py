import itertools
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from mechsight_core.deadline import Deadline, start
from mechsight_core.errors import DeadlineExceeded, ServiceError, ToolError
from mechsight_core.keychain import KeyChain
from mechsight_core.llm import ChatModel, hosted_model
from mechsight_core.llm_errors import BadReply
from mechsight_core.llm_replies import parse_reply
from mechsight_core.models import public_name
from mechsight_core.request import read_request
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


def test_a_cap_above_the_models_own_gives_way_to_it():
    too_large = Response({"error": {"message": "max_tokens must be at most 40"}}, 400)
    with in_turn(too_large, RED) as server:
        assert ask(openai_settings(server), "llama3.3").name == "red"
    assert not [name for name in server.calls[-1].json if "tokens" in name]


@pytest.mark.parametrize(("ending", "cause"), [("", "credit"), (" Retry in 9s.", "limiting")])
def test_a_spent_quota_is_told_from_a_minutes_limit_by_its_words(ending, cause):
    words = {"error": {"message": f"You exceeded your current quota.{ending}"}}
    with (
        serve(lambda _: Response(words, 429, headers={"Retry-After": "99"})) as server,
        pytest.raises(ToolError, match=cause),
    ):
        ask(openai_settings(server))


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
        (Response([{"error": {"code": 400, "message": "API key not valid."}}], 400), "the key", 1),
        (failure(400, message="Incorrect API key provided"), "refused the key", 1),
        (failure(500, type="authentication_error"), "refused the key", 1),
        (Response({"error": "invalid api key"}), "refused the key", 1),
        (failure(400, message="Your credit balance is too low"), "out of credit", 1),
        (failure(403, message="Your team doesn't have any credits yet"), "out of credit", 1),
        (failure(429, message="Insufficient Balance"), "out of credit", 1),
        (failure(400, code="model_decommissioned"), "retired.* forecast_model", 1),
        (failure(403, code="model_not_found"), "retired.* forecast_model", 1),
        (Response({"error": "model 'x' not found"}, 500), "retired.* forecast_model", 1),
        (failure(429, message="Rate limit reached. Add billing details"), "limiting requests", 3),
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


@pytest.mark.parametrize(
    ("model", "cap"), [("llama3.2", "max_tokens"), ("gpt-6-luna", "max_completion_tokens")]
)
def test_the_reply_cap_has_the_name_that_the_models_server_reads(model, cap):
    with in_turn(RED) as server:
        ask(openai_settings(server), model)
    assert {name: n for name, n in server.calls[0].json.items() if "tokens" in name} == {cap: 50}


@pytest.mark.parametrize("model", ["deepseek-chat", "gpt-6-luna"])
@pytest.mark.parametrize("formats", [{"json_object", None}, {None}])
@pytest.mark.parametrize("status", [400, 422, 500])
def test_a_server_without_json_schema_is_told_the_fields_in_words(model, formats, status):
    def respond(call):
        if call.json.get("response_format", {}).get("type") not in formats:
            return failure(status, message="This response_format type is unavailable")
        return RED if '"name"' in call.json["messages"][0]["content"] else completion("Red!")

    with serve(respond) as server:
        assert ask(openai_settings(server), model).name == "red"
    assert len(server.calls) == 4 - len(formats)


def test_a_server_that_ignores_the_schema_is_told_the_fields_at_once():
    with in_turn(RED) as server:
        ask(openai_settings(server), "claude-sonnet-4-6")
    assert '"name"' in server.calls[0].json["messages"][0]["content"]


@pytest.mark.parametrize(("context", "room"), [(200_000, 16_000), (4096, 3096)])
def test_a_cut_off_reply_gets_the_room_that_the_context_has_and_both_are_paid_for(context, room):
    usage = Usage()
    with in_turn(completion('<think>{"name": "blue"}', "length"), RED) as server:
        settings = {**openai_settings(server), "context_tokens": context}
        assert ask(settings, usage=usage).name == "red"
    assert server.calls[1].json["max_completion_tokens"] == room
    assert len(usage.calls) == 2


def test_a_reply_stays_cut_off_when_the_model_has_no_more_room():
    replies = completion("{", "length"), failure(400, code="context_length_exceeded")
    with in_turn(*replies) as server, pytest.raises(BadReply, match="cut off"):
        ask(openai_settings(server))


DRAFT, FINAL = '{"name": "blue"}', '{"name": "red"}'


@pytest.mark.parametrize(
    "content",
    [
        f"<think>{DRAFT}?</think>\n```json\n{FINAL}\n```",
        f"<thinking>Draft: {DRAFT}, but no.</thinking>{FINAL}",
        f"[THINK]{DRAFT}[/THINK]{FINAL}",
        f"Perhaps {DRAFT}.</think>{FINAL}",
        f"{FINAL}<reasoning>Not {DRAFT}.</reasoning>",
        f"First thought: {DRAFT}. Final answer: {FINAL}",
        f'From the set {{red, blue}} I pick {FINAL} {{as asked}}, see {{"page": 2}}.',
        f'{{"answer": {FINAL}}}',
        '{"name": "red", "why": "a } in words"} Done.',
        [{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": FINAL}],
    ],
)
def test_reasoning_and_braces_round_the_json_are_passed_over(content):
    assert parse_reply(completion(content).body, Colour).name == "red"


@pytest.mark.parametrize(
    ("content", "ending"),
    [
        (f"<think>{DRAFT}</think>I cannot say.", "stop"),
        (f"<think>{DRAFT} or", "stop"),
        (f'{DRAFT} No: {{"name": 7}}', "stop"),
        (f'{DRAFT} No: {{"name": "re', "stop"),
        (f"{DRAFT} But wait,", "length"),
    ],
)
def test_a_draft_never_stands_in_for_a_missing_answer(content, ending):
    with pytest.raises(BadReply):
        parse_reply(completion(content, ending).body, Colour)


@given(st.text('{}[]",: a\\\n'), st.text())
def test_any_answer_survives_any_thinking(thinking, name):
    content = f"<think>{thinking}</think>{Colour(name=name).model_dump_json()}"
    assert parse_reply(completion(content).body, Colour).name == name


@given(json_values | st.builds(lambda value: [{"message": {"content": value}}], json_values))
def test_any_other_reply_is_a_bad_reply(choices):
    with pytest.raises(BadReply):
        parse_reply({"choices": choices}, Colour)


def model_for(setting, settings, requested=None):
    asked = {"tool": "tool", "prompt": "Hi", "model": requested}
    return hosted_model(read_request(asked, ["tool"], Settings(settings), Deadline(20)), setting)


ELSEWHERE = {"openai_base_url": "http://localhost:11434/v1"}


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({}, ["gpt-6.2-sol", "gpt-6-luna", "gpt-6-luna"]),
        ({"forecast_model": "big"}, ["big", "gpt-6-luna", "gpt-6-luna"]),
        ({"forecast_model": "big", **ELSEWHERE}, ["big", "big", "big"]),
        ({"forecast_model": "big", "stock_model": "own", **ELSEWHERE}, ["big", "big", "own"]),
    ],
)
def test_on_another_server_every_model_falls_back_to_the_forecast_model(settings, names):
    jobs = "strong_model", "query_model", "stock_model"
    assert [model_for(job, settings).name for job in jobs] == names


@pytest.mark.parametrize("setting", ["forecast_model", "stock_model"])
def test_a_retired_model_names_the_setting_that_chose_it(setting):
    with in_turn(failure(404)) as server, pytest.raises(ToolError, match=f"old is .* {setting}"):
        model = model_for("stock_model", {**openai_settings(server), setting: "old"})
        model.ask("Be brief.", "A colour?", Colour, max_tokens=50, temperature=0)


def test_a_requesters_model_counts_only_if_the_operator_lists_it():
    settings = {"forecast_model": "small", "allowed_models": "small, medium"}
    assert model_for("forecast_model", settings, "medium").name == "medium"
    assert model_for("forecast_model", settings, "huge").name == "small"
    assert model_for("query_model", settings, "medium").name == "gpt-6-luna"


@pytest.mark.parametrize("folder", ["/srv/models/tiny", "~/tiny", "../tiny", "C:\\models\\tiny"])
def test_a_models_folder_is_not_made_public(folder):
    assert public_name(folder) == "tiny"
    assert public_name("maker/tiny") == "maker/tiny"
