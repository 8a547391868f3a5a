"""The forecast of an event: one search, each outcome asked on its pages, and then made to agree."""

import logging
import math
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from mechsight.polymarket.market import Event, Market
from mechsight_core.deadline import start
from mechsight_core.errors import BadRequest, SetupError, ToolError, quoted
from mechsight_core.request import Request
from mechsight_core.serve import Metadata, serve
from mechsight_core.settings import Settings
from prediction_sentence_embedding.answering import Answer, answer
from prediction_sentence_embedding.models.choice import NoModel, choose_forecaster
from prediction_sentence_embedding.pooling import LEAST
from prediction_sentence_embedding.question import Question, with_context, with_deadline
from prediction_sentence_embedding.research import choose_research
from prediction_sentence_embedding.specialists import Consultation
from prediction_sentence_embedding.study import Study
from prediction_sentence_embedding.variants import VARIANTS

MOST_OUTCOMES = 20
AT_ONCE = 5
NAMED_IN_SEARCH = 8
# Prices of a whole field miss 1 by about this much. A wider gap is an outcome that is not listed.
USUAL_SLACK = 0.05
TINY = 1e-4

log = logging.getLogger("mechsight")


@dataclass(frozen=True, slots=True)
class Outcome:
    market: Market
    answer: Answer
    p_yes: float | None  # made to agree with the others; None after a failure


@dataclass(frozen=True, slots=True)
class EventForecast:
    outcomes: list[Outcome]  # likeliest first
    left_out: int  # open markets past the limit
    # Where one outcome wins: our probability, and the market's, that it is none that we forecast.
    rest: tuple[float, float] | None
    research: Metadata


def open_markets(event: Event) -> list[Market]:
    """Highest price first. Unfunded ones are placeholders, unless there are no others."""
    winners = [market for market in event.markets if market.payout == 1]
    if event.has_one_winner and winners:
        raise BadRequest(f"This event has settled: {winners[0].label} won. Name an open one.")
    if not (markets := [market for market in event.markets if market.is_open]):
        raise BadRequest(
            f"{quoted(event.title)} is closed, not yet open or being resolved. Name an open market."
        )
    funded = [market for market in markets if market.price is not None]
    return sorted(funded or markets, key=lambda market: market.price or 0, reverse=True)


def forecast_event(
    event: Event, markets: Sequence[Market], tool: str, settings: Settings
) -> EventForecast:
    """`settings` must have return_source_content on."""
    chosen, left_out = markets[:MOST_OUTCOMES], markets[MOST_OUTCOMES:]
    research = _research(event, chosen, tool, settings)
    pages = research.pop("source_content", None)
    answers = _ask_each(chosen, tool=tool, api_keys=settings, source_content=pages)
    own = [_own_view(market, each) for market, each in zip(chosen, answers, strict=True)]

    rest = None
    if event.has_one_winner and all(market.price is not None for market in chosen):
        priced = sum(m.price or 0 for m, p in zip(chosen, own, strict=True) if p is not None)
        others = sum(market.price or 0 for market in markets) - priced
        rest_price = max(others, 1 - priced)
        has_rest = bool(left_out) or None in own or rest_price > USUAL_SLACK
        *own, rest_p = summing_to_one([*own, rest_price if has_rest else None])
        rest = None if rest_p is None else (rest_p, round(rest_price, 4))
    elif event.has_one_winner and None not in own and not left_out:
        own = summing_to_one(own)
    outcomes = sorted(map(Outcome, chosen, answers, own), key=lambda each: -(each.p_yes or 0))
    return EventForecast(outcomes, len(left_out), rest, research)


def summing_to_one(views: Sequence[float | None]) -> list[float | None]:
    """Multiply all odds alike. Dividing by the sum would charge a favourite for the long shots."""
    bounded = {at: min(max(p, TINY), 1 - TINY) for at, p in enumerate(views) if p is not None}
    low, high, shifted = -30.0, 30.0, {}
    for _ in range(50):
        middle = (low + high) / 2
        shifted = {at: 1 / (1 + (1 - p) / p / math.exp(middle)) for at, p in bounded.items()}
        low, high = (middle, high) if sum(shifted.values()) < 1 else (low, middle)
    rounded = {at: round(p, 4) for at, p in shifted.items()}
    if rounded:
        top = max(rounded, key=lambda at: rounded[at])
        rounded[top] = round(rounded[top] + 1 - sum(rounded.values()), 4)
    return [rounded.get(at) for at in range(len(views))]


def _own_view(market: Market, given: Answer) -> float | None:
    """No single forecast goes below LEAST, which over many long shots would add up."""
    if given.forecast is None:
        return None
    p_yes = given.forecast.p_yes
    return min(p_yes, market.price or p_yes) if p_yes <= LEAST else p_yes


def _ask_each(markets: Sequence[Market], **request: Any) -> list[Answer]:
    answers: list[Answer] = []
    level = log.level
    # The first goes alone, so that a fault in the set-up shows after one question.
    batches = [markets[:1], *(markets[at : at + AT_ONCE] for at in range(1, len(markets), AT_ONCE))]
    for batch in batches:
        log.info("Forecasting %s...", ", ".join(market.label for market in batch))
        log.setLevel(logging.WARNING)  # or each step would be logged for every outcome
        try:
            calls: list[Future[Answer]] = [
                start(answer, prompt=market.prompt(), request_context=market.context(), **request)
                for market in batch
            ]
            answers += [call.result() for call in calls]
        finally:
            log.setLevel(level)
        if answers[0].metadata.get("error") == SetupError.__name__:
            raise ToolError(answers[0].result)
    return answers


def _research(event: Event, markets: Sequence[Market], tool: str, settings: Settings) -> Metadata:
    """The title is searched for, since one outcome's question would find only its own news."""
    names = "; ".join(market.label for market in markets[:NAMED_IN_SEARCH])
    context = {
        **markets[0].context(),
        "description": f"Outcomes: {names}\n\n{event.rules or markets[0].rules}",
        "market_prob": None,
    }

    def search(request: Request, metadata: Metadata) -> tuple[str, str]:
        question = with_deadline(with_context(Question(request.prompt), context), request.as_of)
        metadata["timings"] = {}
        research, nobody = (
            choose_research(request, question.rules),
            Consultation({}, question, request),
        )
        study = Study(question, request, research, choose_forecaster(request), nobody, metadata)
        metadata.update(study.search().report())
        return "", ""

    request = {"tool": tool, "prompt": event.title or markets[0].question, "api_keys": settings}
    result, _, metadata = serve(search, list(VARIANTS), request)
    # Price markets can be forecast with no model, and then need no pages.
    if metadata["status"] != "ok" and metadata["error"] != NoModel.__name__:
        raise ToolError(result)
    return metadata
