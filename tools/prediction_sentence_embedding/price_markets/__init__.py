"""A computed probability for questions about a price level.

wording and rules -> market -> prices -> walk -> prior
"""

from collections.abc import Callable
from datetime import datetime, timedelta, timezone

from mechsight_core.deadline import Deadline, start
from mechsight_core.markets.source import price_source
from mechsight_core.request import Request
from mechsight_core.serve import Metadata, explain
from prediction_sentence_embedding.price_markets.market import Touch
from prediction_sentence_embedding.price_markets.prior import PricePrior, compute_prior
from prediction_sentence_embedding.price_markets.wording import read_market
from prediction_sentence_embedding.question import Question

__all__ = ["PricePrior", "start_price_prior"]

MOST_WAIT_S = 6.0  # from the request's start, so the search hides most of it
DEADLINE_SHARE = 0.25
LOOK_BACK = timedelta(days=750)  # some 500 trading days


def start_price_prior(
    question: Question, request: Request, metadata: Metadata
) -> Callable[[], PricePrior | None]:
    """Work in the background. The function returned waits briefly, and never raises."""
    whole = request.deadline
    deadline = whole.within(min(MOST_WAIT_S, whole.remaining() * DEADLINE_SHARE))
    future = start(_price_prior, question, request, deadline)

    def finish() -> PricePrior | None:
        try:
            return deadline.result(future, "the prices")
        except Exception as error:  # noqa: BLE001 - the forecast goes on without it
            metadata["no_price_prior"] = explain(error)
            return None

    return finish


def _price_prior(question: Question, request: Request, deadline: Deadline) -> PricePrior | None:
    if (market := read_market(question, request.as_of.date())) is None:
        return None
    first = min(request.as_of.date(), market.deadline) - LOOK_BACK
    is_record = False
    if isinstance(market.event, Touch):
        is_record = market.event.level is None
        first = min(first, (market.event.opens or first) - timedelta(days=7))
    source = price_source(request.settings, deadline)
    history = source.history(market.listing.symbol, None if is_record else first)
    # A live price is stamped a moment after an undated request began.
    now = request.as_of if request.is_dated else datetime.now(timezone.utc)
    return compute_prior(market, history.known_at(now), now, question.closes_at)
