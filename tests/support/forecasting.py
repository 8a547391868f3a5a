"""Run the forecaster against a loopback model."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from prediction_sentence_embedding import run
from support.forecast_replies import forecast_reply
from support.loopback import Call, Response, serve
from support.openai_server import openai_settings, schema_name

TOOL = "prediction-sentence-embedding"
QUESTION = "Will the Port Avel bridge open by 30 June 2026?"
NO_PAGES: dict[str, Any] = {"pages": {}}


@dataclass(frozen=True)
class Outcome:
    result: str
    prompt: str
    metadata: dict[str, Any]
    calls: list[Call]

    @property
    def forecast(self) -> dict[str, float]:
        assert self.metadata["status"] == "ok", self.result
        return json.loads(self.result)

    def bodies(self, schema: str) -> list[dict[str, Any]]:
        return [call.json for call in self.calls if schema_name(call) == schema]


def forecast(
    prompt: Any = QUESTION,
    *,
    model_server: Callable[[Call], Response] = forecast_reply,
    settings: dict[str, Any] | None = None,
    **kwargs: Any,
) -> Outcome:
    """By default on 10 March 2026, with no search and no evidence."""
    request = {"tool": TOOL, "context_date": "2026-03-10", "source_content": NO_PAGES, **kwargs}
    with serve(model_server) as server:
        keys = {**openai_settings(server), **(settings or {})}
        return Outcome(*run(prompt=prompt, api_keys=keys, **request), server.calls)


def in_template(question: str, yes: str = "Yes", no: str = "No") -> str:
    return (
        f'With the given question "{question}" and the `yes` option represented by `{yes}` and '
        f"the `no` option represented by `{no}`, what are the respective probabilities of `p_yes` "
        "and `p_no` occurring?"
    )
