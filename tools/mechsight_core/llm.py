"""Structured answers from any OpenAI-compatible server, within the request's deadline."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import openai
from pydantic import BaseModel, ValidationError

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ServiceError
from mechsight_core.llm_errors import BadReply, Fault, diagnose
from mechsight_core.models import public_name, sampling_options
from mechsight_core.settings import Settings
from mechsight_core.usage import ModelCall, Usage

Shape = TypeVar("Shape", bound=BaseModel)

OPENAI_URL = "https://api.openai.com/v1"
MOST_REPLY_BYTES = 2_000_000
PAUSES_S = (0.5, 2.0)  # before each further try of a busy or unreachable server
WAITING_FOR = "the language model"


@dataclass(frozen=True, slots=True)
class ChatModel:
    name: str
    settings: Settings
    deadline: Deadline
    usage: Usage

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
        schema = {"name": shape.__name__, "strict": True, "schema": shape.model_json_schema()}
        body = {
            "model": self.name,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "max_completion_tokens": max_tokens,
            **sampling_options(self.name, temperature, effort),
        }
        completion = self.deadline.call(lambda: self._complete(body), WAITING_FOR)
        self._count(completion.get("usage"))
        return parse_reply(completion, shape)

    def _complete(self, body: dict[str, Any]) -> dict[str, Any]:
        """Mend what can be mended: a rejected option, a spent key, a busy server."""
        keys, pauses = self.settings.keys_in_turn("openai"), iter(PAUSES_S)
        key = next(keys)
        while True:
            outcome = self._send(body, key)
            if not isinstance(outcome, Fault):
                return outcome
            if outcome.rejected_option in body:
                value = body.pop(outcome.rejected_option)
                if outcome.rejected_option == "max_completion_tokens":
                    body["max_tokens"] = value
            elif outcome.another_key_helps and (next_key := next(keys, None)):
                key = next_key
            elif outcome.waiting_helps and (pause := next(pauses, None)):
                pause = outcome.retry_after_s or pause
                if pause >= self.deadline.remaining():
                    raise outcome.error
                time.sleep(pause)
            else:
                raise outcome.error

    def _send(self, body: dict[str, Any], key: str) -> dict[str, Any] | Fault:
        client = shared_client().with_options(
            api_key=key or "unused",  # a self-hosted server may need none, but the SDK does
            base_url=self.settings.get("openai_base_url") or OPENAI_URL,
            timeout=self.deadline.check(WAITING_FOR),
        )
        try:
            with client.chat.completions.with_streaming_response.create(**body) as response:
                completion = json.loads(self._read(response.iter_bytes()))
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("retry-after", "")
            return diagnose(self.name, error.status_code, error.body, retry_after)
        except ServiceError:
            raise
        except (json.JSONDecodeError, RecursionError):
            completion = None
        except Exception:  # noqa: BLE001 - a broken stream raises the HTTP library's own errors
            self.deadline.check(WAITING_FOR)
            return diagnose(self.name, None, None)
        if isinstance(completion, dict) and completion.get("choices"):
            return completion
        return diagnose(
            self.name, 200, completion.get("error") if type(completion) is dict else None
        )

    def _read(self, chunks: Iterable[bytes]) -> str:
        """The SDK's timeout is for each read, so a trickling reply would never meet it."""
        body = bytearray()
        for chunk in chunks:
            self.deadline.check(WAITING_FOR)
            body += chunk
            if len(body) > MOST_REPLY_BYTES:
                raise BadReply("The language model's reply was far too long. Try again later.")
        return body.decode(errors="replace")

    def _count(self, usage: object) -> None:
        if isinstance(usage, dict):
            counts = (usage.get("prompt_tokens"), usage.get("completion_tokens"))
            tokens = [count if isinstance(count, int) else 0 for count in counts]
            self.usage.calls.append(ModelCall(public_name(self.name), *tokens))


@cache
def shared_client() -> openai.OpenAI:
    """One connection pool for the worker's life. Retries are ours, so they keep the deadline."""
    client = openai.OpenAI(api_key="unused", max_retries=0)
    client.chat.completions  # noqa: B018 - the SDK imports this part on first use
    return client


def parse_reply(completion: dict[str, Any], shape: type[Shape]) -> Shape:
    match completion.get("choices"):
        case [{"finish_reason": "length"}, *_]:
            problem = "was cut off"
        case [
            {"finish_reason": "content_filter"} | {"message": {"refusal": str(), "content": None}},
            *_,
        ]:
            problem = "was a refusal"
        case [{"message": {"content": str(content)}}, *_]:
            # Compatible servers may put their thinking or a code fence round the JSON.
            answer = content.rpartition("</think>")[2]
            try:
                return shape.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
            except ValidationError:
                problem = "was not in the form asked for"
        case _:
            problem = "was empty"
    raise BadReply(f"The language model's reply {problem}. Try again, or reword the question.")
