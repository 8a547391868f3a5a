"""From the model's samples, a computed price prior and the market's price to one probability."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from prediction_sentence_embedding.estimate import Estimate
from prediction_sentence_embedding.pooling.calibration import SHIPPED, Calibration
from prediction_sentence_embedding.question import Question

LEAST = 0.005  # no probability is taken, or delivered, nearer than this to 0 or 1

# These are judgement, not fitted: the public forecasts come with no liquidity, spread or prior.
LIQUID_USD = 5_000
TIGHT_SPREAD, EMPTY_SPREAD = 0.05, 0.40
OPENING_PRICE, OPENING_TRUST = 0.5, 0.2  # where Omen opens a market, before anyone has traded
MODEL_WEIGHT_AGAINST_PRIOR = 0.2
PRIOR_WEIGHT_AGAINST_MARKET = 0.5
MOST_EDGE_PER_GAP = 3.0  # so a model within 0.01 of the price never shows a trader 0.03

SHRUNK = Calibration(slope=1.0, intercept=0.0, model_weight=0.0)  # for a weak model's sample


@dataclass(frozen=True, slots=True)
class Pooled:
    p_yes: float
    model: float  # the samples, averaged in log-odds
    calibrated: float
    price_prior: float | None
    without_market: float  # what would be delivered if there were no price
    market_prob: float | None
    liquidity_usd: float | None
    spread: float | None
    market_trust: float  # 0 for no market or an empty one, 1 for a liquid one
    calibration: Calibration

    def parts(self) -> dict[str, Any]:
        return asdict(self)


def weigh(estimates: Sequence[Estimate], question: Question, calibration: Calibration) -> Pooled:
    """Pool the estimates with the market's price."""
    prior = next((each.p_yes for each in estimates if each.role == "specialist"), None)
    liquidity_usd, spread = question.liquidity_usd, question.spread
    if any(each.role == "base_rate" for each in estimates):
        # The embedded model has shown no skill beyond any traded price, however thin the market.
        calibration = SHRUNK if calibration is SHIPPED else calibration
        if prior is None:
            liquidity_usd, spread = LIQUID_USD, None
    return pool(
        [each.p_yes for each in estimates if each.role != "specialist"],
        calibration=calibration,
        market_prob=question.market_prob,
        liquidity_usd=liquidity_usd,
        spread=spread,
        price_prior=prior,
    )


def pool_forecasts(samples: Sequence[float], market_prob: float | None = None) -> float:
    """The probability delivered for these samples, under the shipped calibration."""
    return pool(samples, market_prob=market_prob).p_yes


def pool(
    samples: Sequence[float],
    *,
    calibration: Calibration = SHIPPED,
    market_prob: float | None = None,
    liquidity_usd: float | None = None,
    spread: float | None = None,
    price_prior: float | None = None,
) -> Pooled:
    stated = [p for p in (*samples, market_prob, price_prior) if p is not None]
    if len(samples) == 0 or not all(0 <= p <= 1 for p in stated):
        raise ValueError("Pooling needs at least one sample, and probabilities from 0 to 1.")

    model = fmean(log_odds(sample) for sample in samples)
    own = calibrated = calibration.slope * model + calibration.intercept
    if price_prior is not None:
        own = _challenge(log_odds(price_prior), calibrated, MODEL_WEIGHT_AGAINST_PRIOR)

    p_yes, trust = probability(own), 0.0
    if market_prob is not None:
        market, trust = log_odds(market_prob), market_trust(market_prob, liquidity_usd, spread)
        if price_prior is None:
            informed = _challenge(market, own, calibration.model_weight)
        else:
            informed = _between(market, own, PRIOR_WEIGHT_AGAINST_MARKET)
        views = [probability(model)] if price_prior is None else [probability(model), price_prior]
        p_yes = _without_invented_edge(
            probability(_between(own, informed, trust)), probability(market), views
        )

    return Pooled(
        p_yes=p_yes,
        model=probability(model),
        calibrated=probability(calibrated),
        price_prior=price_prior,
        without_market=probability(own),
        market_prob=market_prob,
        liquidity_usd=liquidity_usd,
        spread=spread,
        market_trust=round(trust, 4),
        calibration=calibration,
    )


def market_trust(market_prob: float, liquidity_usd: float | None, spread: float | None) -> float:
    """A market that says nothing of its depth is taken as liquid, unless it looks new."""
    if liquidity_usd is None:
        depth = OPENING_TRUST if market_prob == OPENING_PRICE else 1.0
    else:
        depth = math.sqrt(_clamp(liquidity_usd / LIQUID_USD, 0, 1))
    if spread is None:
        return depth
    return depth * _clamp((EMPTY_SPREAD - spread) / (EMPTY_SPREAD - TIGHT_SPREAD), 0, 1)


def log_odds(p: float) -> float:
    p = _clamp(p, LEAST, 1 - LEAST)
    return math.log(p / (1 - p))


def probability(odds: float) -> float:
    return _clamp(round(1 / (1 + math.exp(-odds)), 6), LEAST, 1 - LEAST)


def _challenge(anchor: float, view: float, weight: float) -> float:
    """Move well-informed log-odds by as much of the model's view as contradicts them.

    A model that knows little says 0.5, and an average would turn a price of 0.05 into a bet. So
    a view between even odds and the anchor moves nothing: only a bolder or an opposite one does.
    """
    return anchor + weight * (view - _clamp(view, min(anchor, 0), max(anchor, 0)))


def _without_invented_edge(p_yes: float, price: float, views: Sequence[float]) -> float:
    """Calibration alone must not open a gap from the price: a trader would bet on it."""
    reach = MOST_EDGE_PER_GAP * max(abs(view - price) for view in views)
    return round(_clamp(p_yes, price - reach, price + reach), 6)


def _between(start: float, end: float, share: float) -> float:
    return start + share * (end - start)


def _clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
