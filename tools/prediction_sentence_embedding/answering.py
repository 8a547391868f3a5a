"""One request, set up from the operator's settings and answered."""

from dataclasses import dataclass, replace
from typing import Any

from mechsight_core.request import Request
from mechsight_core.serve import Metadata, serve
from prediction_sentence_embedding.forecast import forecast
from prediction_sentence_embedding.models.choice import choose_forecaster
from prediction_sentence_embedding.pages.dates import iso
from prediction_sentence_embedding.pooling.calibration import load_calibration
from prediction_sentence_embedding.question import read_question
from prediction_sentence_embedding.research import choose_research
from prediction_sentence_embedding.result import Forecast
from prediction_sentence_embedding.specialists.prices import price_prior
from prediction_sentence_embedding.variants import VARIANTS

SPECIALISTS = {"price_prior": price_prior}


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
        made.append(_forecast(request, metadata))
        return made[0].to_json(), made[0].opinion.prompt

    result, prompt, metadata = serve(recipe, list(VARIANTS), kwargs)
    return Answer(made[0] if metadata["status"] == "ok" else None, result, prompt, metadata)


def _forecast(request: Request, metadata: Metadata) -> Forecast:
    question = read_question(request)
    if not VARIANTS[request.tool].uses_price:
        question = replace(question, market_prob=None)
    metadata.update(question=question.text, deadline=iso(question.deadline))
    metadata.update(queries=[], sources=[], samples=[], price_prior=None, timings={})
    # A fault in the operator's settings shows before anything is paid for.
    model = choose_forecaster(request)
    return forecast(
        question,
        request,
        metadata,
        model=model,
        calibration=load_calibration(request.settings, model.model),
        research=choose_research(request),
        specialists=SPECIALISTS,
    )
