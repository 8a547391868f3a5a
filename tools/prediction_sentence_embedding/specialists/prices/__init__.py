"""A computed probability for questions about a price.

wording and rules -> market -> what the source knew -> outlook -> chance -> prior
"""

from dataclasses import replace
from datetime import date, datetime, timedelta, timezone

from mechsight_core.deadline import Deadline, start
from mechsight_core.markets.source import freshest_price, next_earnings, price_source
from mechsight_core.request import Request
from prediction_sentence_embedding.estimate import Estimate
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists.prices.market import (
    BigDay,
    Change,
    PriceMarket,
    Touch,
)
from prediction_sentence_embedding.specialists.prices.outlook import Known
from prediction_sentence_embedding.specialists.prices.prior import PricePrior, compute_prior
from prediction_sentence_embedding.specialists.prices.short import is_short_market
from prediction_sentence_embedding.specialists.prices.wording import read_market

__all__ = ["is_short_market", "price_prior"]

LOOK_BACK = timedelta(days=750)  # some 500 trading days
LEAD_IN = timedelta(days=14)  # for the closes just before a window
QUOTE_SHARE = 0.6  # of the time, so that a slow quote never costs the prior
STILL_OPEN_BELOW = 0.9


def price_prior(question: Question, request: Request, within: Deadline) -> Estimate | None:
    if (market := read_market(question, request.as_of)) is None:
        return None
    known = _look_up(market, request, within)
    prior = compute_prior(market, known)
    if prior.settled:
        prior = _if_made_later(prior, market, known, question)
    return Estimate(
        "price_prior", "specialist", prior.p_yes, prior.trust, prior.note(), prior.report()
    )


def _look_up(market: PriceMarket, request: Request, within: Deadline) -> Known:
    symbol, kind = market.listing.symbol, market.listing.kind
    quotes = price_source(request.settings, within.within(within.remaining() * QUOTE_SHARE))
    earnings = start(next_earnings, quotes, symbol, request.as_of) if kind == "stock" else None
    history = price_source(request.settings, within).history(symbol, _first_day(market, request))
    report = earnings.result() if earnings else None
    # A live price is stamped a moment after an undated request began.
    present = datetime.now(timezone.utc)
    now = request.as_of if request.is_dated else present
    history = history.known_at(now)
    quote = freshest_price(quotes, history, now) if kind in ("stock", "etf") else None
    return Known(
        history, now, quote, report, present.date() if now.date() < present.date() else None
    )


def _first_day(market: PriceMarket, request: Request) -> date | None:
    first = min(request.as_of.date(), market.deadline) - LOOK_BACK
    match market.event:
        case Touch(level=None):
            return None
        case Touch(opens=date() as day) | BigDay(opens=date() as day) | Change(since=day):
            return min(first, day - LEAD_IN)
    return first


def _if_made_later(
    prior: PricePrior, market: PriceMarket, known: Known, question: Question
) -> PricePrior:
    """Polymarket adds levels in mid-window, and closes a market as soon as its level is touched.

    So one that still trades in earnest counts only the prices since it was made.
    """
    event, price = market.event, question.market_prob
    is_trading = (
        question.platform == "polymarket" and price is not None and price < STILL_OPEN_BELOW
    )
    if not (is_trading and isinstance(event, Touch) and prior.p_yes > 0.5) or event.never:
        return prior
    if market.deadline < known.history.exchange.day_at(known.now):
        return prior
    from_now = compute_prior(replace(market, event=replace(event, opens=None)), known)
    return from_now.in_doubt(
        "It got there earlier in the window, perhaps before this market began."
    )
