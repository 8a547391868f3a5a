"""A computed probability for questions about a price level.

wording and rules -> market -> prices -> walk -> prior
"""

from datetime import datetime, timedelta, timezone

from mechsight_core.deadline import Deadline
from mechsight_core.markets.source import price_source
from mechsight_core.request import Request
from prediction_sentence_embedding.estimate import Estimate
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists.prices.market import Touch
from prediction_sentence_embedding.specialists.prices.prior import compute_prior
from prediction_sentence_embedding.specialists.prices.short import is_short_market
from prediction_sentence_embedding.specialists.prices.wording import read_market

__all__ = ["is_short_market", "price_prior"]

LOOK_BACK = timedelta(days=750)  # some 500 trading days


def price_prior(question: Question, request: Request, within: Deadline) -> Estimate | None:
    if (market := read_market(question, request.as_of.date())) is None:
        return None
    first = min(request.as_of.date(), market.deadline) - LOOK_BACK
    is_record = False
    if isinstance(market.event, Touch):
        is_record = market.event.level is None
        first = min(first, (market.event.opens or first) - timedelta(days=7))
    source = price_source(request.settings, within)
    history = source.history(market.listing.symbol, None if is_record else first)
    # A live price is stamped a moment after an undated request began.
    now = request.as_of if request.is_dated else datetime.now(timezone.utc)
    prior = compute_prior(market, history.known_at(now), now, question.closes_at)
    return Estimate(
        "price_prior", "specialist", prior.p_yes, note=prior.note(), details=prior.report()
    )
