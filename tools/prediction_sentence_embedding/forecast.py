"""The recipe: consult the specialists, search, select, ask, and pool."""

import logging
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import wait
from contextlib import contextmanager

from mechsight_core.deadline import start
from mechsight_core.models import public_name
from mechsight_core.request import Request
from mechsight_core.serve import Metadata
from prediction_sentence_embedding.evidence import embedder_for, select_evidence, warm_up
from prediction_sentence_embedding.models.choice import Forecaster
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pooling import weigh
from prediction_sentence_embedding.pooling.calibration import Calibration
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.research import Research
from prediction_sentence_embedding.result import Forecast, advice_report
from prediction_sentence_embedding.specialists import Consultation, Specialist

SEARCH_SHARE = 0.45  # the model keeps at least half of the time

log = logging.getLogger("mechsight")


def forecast(
    question: Question,
    request: Request,
    metadata: Metadata,
    *,
    research: Research,
    model: Forecaster,
    specialists: Mapping[str, Specialist],
    calibration: Calibration,
) -> Forecast:
    """`metadata` is filled in step by step, so that a failure still shows what was learnt."""
    embedder = embedder_for(request.settings)
    metadata["model"] = public_name(model.model)

    with _step("search", "Gathering pages", metadata):
        consultation = Consultation(specialists, question, request)
        pages = _search(question, request, research, model)
        advice = consultation.advice
    metadata.update(research.report(), **advice_report(advice))

    with _step("evidence", "Selecting evidence", metadata):
        evidence = select_evidence(
            question.text,
            pages,
            as_of=request.as_of,
            max_tokens=model.evidence_tokens(question, advice.notes),
            queries=research.queries,
            rules=question.rules,
            deadline=question.deadline,
            embedder=embedder,
        )
    metadata["sources"] = evidence.report()

    with _step("forecast", f"Asking {metadata['model']}", metadata):
        opinion = model.forecast(question, evidence, advice.notes)
    estimates = (*opinion.estimates(model.model), *advice.estimates)
    pooled = weigh(estimates, question, calibration)
    metadata.update(opinion.report(evidence), pooling=pooled.parts())
    return Forecast(question, pooled, estimates, opinion, evidence)


def _search(
    question: Question, request: Request, research: Research, model: Forecaster
) -> list[Page]:
    """Queries are written, and libraries loaded, while the first search is under way."""
    within = request.deadline.within(request.deadline.remaining() * SEARCH_SHARE)
    if not research.takes_queries:
        return research.search([], within)

    def load() -> None:
        warm_up(request.settings)
        model.warm_up()

    queries, loading = start(model.write_queries, question), start(load)
    pages = research.search([question.text], within, later=queries)
    # What failed to load fails again when it is used, and says why.
    wait([loading], timeout=request.deadline.remaining() / 2)
    return pages


@contextmanager
def _step(name: str, progress: str, metadata: Metadata) -> Iterator[None]:
    log.info("%s...", progress)
    started = time.perf_counter()
    yield
    metadata["timings"][name] = round(time.perf_counter() - started, 3)
