"""Structured answers from any OpenAI-compatible server, within the request's deadline."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ServiceError, SetupError
from mechsight_core.llm_errors import ABOUT_FORMAT, TOO_LARGE, BadReply, Rejected, diagnose
from mechsight_core.llm_replies import CutOff, Shape, parse_reply
from mechsight_core.models import (
    OPENAI_URL,
    ModelSetting,
    choose_model,
    is_openai_model,
    named_model,
    options_for,
    public_name,
)
from mechsight_core.request import Request
from mechsight_core.retry import Fault, with_retries
from mechsight_core.settings import Settings
from mechsight_core.usage import ModelCall, Usage

if TYPE_CHECKING:
    import openai
    from pydantic import BaseModel

Body = dict[str, Any]

MOST_REPLY_BYTES = 2_000_000
ROOMY_REPLY_TOKENS = 16_000  # for the second try of a reply that was cut off
CAPS = ("max_tokens", "max_completion_tokens")
WAITING_FOR = "the language model"


def hosted_model(request: Request, setting: ModelSetting) -> "ChatModel":
    """The model for one job. A requester may choose an allowed one, except to write queries."""
    name, source = named_model(request.settings, setting)
    requested = None if setting == "query_model" else request.model
    if (chosen := choose_model(request.settings, requested, name)) != name:
        name, source = chosen, "allowed_models"
    return ChatModel(name, request.settings, request.deadline, request.usage, source)


@dataclass(frozen=True, slots=True)
class ChatModel:
    name: str
    settings: Settings
    deadline: Deadline
    usage: Usage
    setting: str = "forecast_model"  # the one that named this model, for error messages

    def within(self, seconds: float) -> "ChatModel":
        return replace(self, deadline=self.deadline.within(seconds))

    def ask(
        self,
        system: str,
        user: str,
        shape: type[Shape],
        *,
        max_tokens: int,
        temperature: float,
        effort: str = "none",
    ) -> Shape:
        """Raise BadReply for a refused, cut-off or malformed reply, else a ToolError.

        Strict output needs a `shape` with no defaults and `extra="forbid"`.
        `max_tokens` includes hidden reasoning.
        """
        schema = {"name": shape.__name__, "strict": True, "schema": _schema(shape)}
        body = {
            "model": self.name,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "response_format": {"type": "json_schema", "json_schema": schema},
            **options_for(self.name, max_tokens, temperature, effort),
        }
        if not is_openai_model(self.name):
            # Its server may ignore the schema, or enforce it without showing it to the model.
            _spell_out(body, shape)
        return self.deadline.call(lambda: self._answer(body, shape, max_tokens), WAITING_FOR)

    def _answer(self, body: Body, shape: type[Shape], max_tokens: int) -> Shape:
        completion = self._complete(body, shape)
        try:
            return parse_reply(completion, shape)
        except CutOff as cut_off:
            # Where the server gives no count, three characters a token errs on the safe side.
            used = _tokens(completion)[0] or len(json.dumps(body["messages"])) // 3
            context = int(self.settings.number("context_tokens"))
            room = min(max(ROOMY_REPLY_TOKENS, 2 * max_tokens), context - used)
            if room <= max_tokens:
                raise
            body |= {cap: room for cap in CAPS if cap in body}
            try:
                return parse_reply(self._complete(body, shape), shape)
            except SetupError:  # the model has less room than that
                raise cut_off from None

    def _complete(self, body: Body, shape: "type[BaseModel]") -> Body:
        """Make `body` plainer until the server takes it."""
        swapped = False
        while True:
            keys = self.settings.keys_in_turn("openai")
            try:
                completion = with_retries(lambda key: self._send(body, key), keys, self.deadline)
            except Rejected as rejection:
                options = (*CAPS[: 0 if swapped else 2], "temperature", "reasoning_effort")
                option = _option_named(rejection.complaint, [o for o in options if o in body])
                if option in CAPS and not TOO_LARGE.search(rejection.complaint):
                    body[CAPS[1 - CAPS.index(option)]], swapped = body.pop(option), True
                elif option:  # a cap above the model's own leaves that one in force
                    del body[option]
                elif not _loosen_format(body, shape):
                    raise
            else:
                if any(tokens := _tokens(completion)):
                    self.usage.calls.append(ModelCall(public_name(self.name), *tokens))
                return completion

    def _send(self, body: Body, key: str) -> Body | Fault:
        client = shared_client().with_options(
            api_key=key or "unused",  # a self-hosted server may need none, but the SDK does
            base_url=self.settings.get("openai_base_url") or OPENAI_URL,
            timeout=self.deadline.check(WAITING_FOR),
        )
        from openai import APIStatusError

        try:
            with client.chat.completions.with_streaming_response.create(**body) as response:
                completion = json.loads(self._read(response.iter_bytes()))
        except APIStatusError as error:
            retry_after = error.response.headers.get("retry-after", "")
            return diagnose(self.name, self.setting, error.status_code, error.body, retry_after)
        except ServiceError:
            raise
        except (json.JSONDecodeError, RecursionError):
            completion = None
        except Exception:  # noqa: BLE001 - a broken stream raises the HTTP library's own errors
            self.deadline.check(WAITING_FOR)
            return diagnose(self.name, self.setting, None, None)
        if isinstance(completion, dict) and completion.get("choices"):
            return completion
        return diagnose(self.name, self.setting, 200, completion)

    def _read(self, chunks: Iterable[bytes]) -> str:
        """The SDK's timeout is for each read, so a trickling reply would never meet it."""
        body = bytearray()
        for chunk in chunks:
            self.deadline.check(WAITING_FOR)
            body += chunk
            if len(body) > MOST_REPLY_BYTES:
                raise BadReply("The language model's reply was far too long. Try again later.")
        return body.decode(errors="replace")


@cache
def shared_client() -> "openai.OpenAI":
    """One connection pool for the worker's life. Retries are ours, so they keep the deadline."""
    import openai

    client = openai.OpenAI(api_key="unused", max_retries=0)
    client.chat.completions  # noqa: B018 - the SDK imports this part on first use
    return client


@cache
def _schema(shape: "type[BaseModel]") -> Body:
    return shape.model_json_schema()


def schema_note(shape: "type[BaseModel]") -> str:
    """What `ask` may add to the system message. Count it against the context."""
    schema = json.dumps(_schema(shape), separators=(",", ":"), ensure_ascii=False)
    return f"\n\nReply with one JSON object, and nothing else, that fits this schema: {schema}"


def _spell_out(body: Body, shape: "type[BaseModel]") -> None:
    system, note = body["messages"][0], schema_note(shape)
    system["content"] = system["content"].removesuffix(note) + note


def _option_named(complaint: str, options: list[str]) -> str | None:
    if ABOUT_FORMAT.search(complaint):
        return None
    return next((option for option in options if option.replace("_", " ") in complaint), None)


def _loosen_format(body: Body, shape: "type[BaseModel]") -> bool:
    """From a schema to any JSON, and from that to free text. False when there is no step left."""
    if (strictest := body.pop("response_format", None)) is None:
        return False
    if strictest["type"] == "json_schema":
        body["response_format"] = {"type": "json_object"}
    _spell_out(body, shape)
    return True


def _tokens(completion: Body) -> tuple[int, int]:
    usage = completion.get("usage")
    counts = usage if isinstance(usage, dict) else {}
    sent, written = counts.get("prompt_tokens"), counts.get("completion_tokens")
    return sent if isinstance(sent, int) else 0, written if isinstance(written, int) else 0
