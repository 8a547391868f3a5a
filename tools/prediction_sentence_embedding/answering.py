"""One request in, and out the typed forecast beside the reply that a Mech delivers."""

from dataclasses import dataclass
from typing import Any

from mechsight_core.request import Request
from mechsight_core.serve import Metadata, serve
from prediction_sentence_embedding.delivery import fitted
from prediction_sentence_embedding.forecast import forecast
from prediction_sentence_embedding.question import read_question
from prediction_sentence_embedding.result import Forecast, opening_report
from prediction_sentence_embedding.variants import VARIANTS


@dataclass(frozen=True, slots=True)
class Answer:
    forecast: Forecast | None  # None after a failure, which `result` then explains
    result: str
    prompt: str
    metadata: Metadata


def answer(**kwargs: Any) -> Answer:
    """Like `run`, with the typed forecast beside its text. Never raises."""
    made: list[Forecast] = []

    def recipe(request: Request, metadata: Metadata) -> tuple[str, str]:
        question = read_question(request)
        metadata.update(opening_report(question))
        made.append(forecast(question, request, metadata))
        metadata.update(made[0].report())
        return made[0].to_json(), made[0].prompt

    result, prompt, metadata = serve(recipe, list(VARIANTS), kwargs)
    is_ok = metadata["status"] == "ok"
    return Answer(made[0] if is_ok else None, result, *fitted(prompt, metadata))
