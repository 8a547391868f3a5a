"""A Yes/No question in, a probability out, from web evidence.

question -> queries -> search -> fetch -> read -> select evidence -> prompt -> samples -> pool
"""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from mechsight_core.deadline import start
from mechsight_core.models import public_name
from mechsight_core.request import Request
from mechsight_core.serve import Metadata, Reply, serve
from prediction_sentence_embedding.calibration import load_calibration
from prediction_sentence_embedding.evidence import embedder_for, select_evidence, warm_up
from prediction_sentence_embedding.forecaster import Forecaster, choose_forecaster
from prediction_sentence_embedding.gather import gather_pages
from prediction_sentence_embedding.opinion import weigh, write_result
from prediction_sentence_embedding.page import Gathered, Page
from prediction_sentence_embedding.page_dates import iso
from prediction_sentence_embedding.pooling import pool_forecasts
from prediction_sentence_embedding.price_markets import start_price_prior
from prediction_sentence_embedding.question import Question, read_question
from prediction_sentence_embedding.read import read_page
from prediction_sentence_embedding.source_content import supplied_pages
from prediction_sentence_embedding.variants import VARIANTS

__all__ = ["ALLOWED_TOOLS", "Page", "pool_forecasts", "read_page", "run", "select_evidence"]

ALLOWED_TOOLS = list(VARIANTS)

log = logging.getLogger("mechsight")


def run(**kwargs: Any) -> Reply:
    """Return the forecast as JSON text, the model's prompt and the metadata. Never raises.

    On failure the result is a plain sentence, and the metadata's status is "error".
    """
    return serve(_forecast, ALLOWED_TOOLS, kwargs)


def _forecast(request: Request, metadata: Metadata) -> tuple[str, str]:
    question = read_question(request)
    if not VARIANTS[request.tool].uses_price:
        question = replace(question, market_prob=None)
    metadata.update(question=question.text, deadline=iso(question.deadline))
    metadata.update(queries=[], sources=[], samples=[], price_prior=None, timings={})

    # A fault in the operator's settings shows before anything is paid for.
    forecaster = choose_forecaster(request)
    calibration, embedder = load_calibration(request.settings), embedder_for(request.settings)
    metadata["model"] = public_name(forecaster.model)

    with _step("search", "Gathering pages", metadata):
        finish_price_prior = start_price_prior(question, request, metadata)
        gathered = supplied_pages(request) or _search(question, forecaster, request)
        prior = finish_price_prior()
    metadata.update(queries=gathered.queries, price_prior=prior and prior.report())
    if gathered.source_content:
        metadata["source_content"] = gathered.source_content
    price_note = prior.note() if prior else ""

    with _step("evidence", "Selecting evidence", metadata):
        evidence = select_evidence(
            question.text,
            gathered.pages,
            as_of=request.as_of,
            max_tokens=forecaster.evidence_tokens(question, price_note),
            queries=gathered.queries,
            rules=question.rules,
            deadline=question.deadline,
            embedder=embedder,
        )
    metadata["sources"] = evidence.report()

    with _step("forecast", f"Asking {metadata['model']}", metadata):
        opinion = forecaster.forecast(question, str(evidence), price_note)
    pooled = weigh(opinion, question, calibration, prior.p_yes if prior else None)
    metadata.update(opinion.report(evidence), pooling=pooled.parts())
    return write_result(pooled, opinion, evidence), opinion.prompt


def _search(question: Question, forecaster: Forecaster, request: Request) -> Gathered:
    """Queries are written, and libraries loaded, while the first search is under way."""

    def load() -> None:
        warm_up(request.settings)
        forecaster.warm_up()

    queries, loading = start(forecaster.write_queries, question), start(load)
    gathered = gather_pages(question, queries, request)
    # What failed to load fails again when it is used, and says why.
    wait([loading], timeout=request.deadline.remaining() / 2)
    return gathered


@contextmanager
def _step(name: str, progress: str, metadata: Metadata) -> Iterator[None]:
    log.info("%s...", progress)
    started = time.perf_counter()
    yield
    metadata["timings"][name] = round(time.perf_counter() - started, 3)
