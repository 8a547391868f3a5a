"""From the model's samples, a computed prior and the market's price to one probability.

Each step is monotone in the model's view, so a higher sample never lowers the forecast.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from statistics import fmean, median
from typing import Any

from prediction_sentence_embedding.estimate import Estimate
from prediction_sentence_embedding.pooling.calibration import SHIPPED, Calibration
from prediction_sentence_embedding.question import Platform, Question
from prediction_sentence_embedding.question.kinds import Kind

LEAST = 0.005  # no probability is taken, or delivered, nearer than this to 0 or 1

# These are judgement, not fitted: the recorded forecasts come with no spread and few priors.
LIQUID_USD = 5_000
TIGHT_SPREAD, EMPTY_SPREAD = 0.05, 0.40
OPENING_PRICE = 0.5  # where Omen opens a market, before anyone has traded
CREDIBLE_MARKET = 0.5  # the trust from which a market can overturn a prior
MODEL_WEIGHT_AGAINST_PRIOR = 0.2
PRIOR_WEIGHT_AGAINST_MARKET = 0.5
NEAR = 0.10  # a prior within this of the price needs no model
CONTRADICTED_FROM, OVERTURNED_FROM = 0.20, 0.40  # gaps between a prior and the price
MOST_EDGE_PER_GAP = 3.0  # so a model within 0.01 of the price never shows a trader 0.03

NOT_PROBABILITIES = "Pooling needs at least one sample, and probabilities from 0 to 1."


@dataclass(frozen=True, slots=True)
class Pooled:
    p_yes: float
    model: float | None  # the samples, averaged in log-odds; None when no model was asked
    calibrated: float | None
    price_prior: float | None
    prior_trust: float | None
    without_market: float | None  # what would be delivered if there were no price
    market_prob: float | None
    liquidity_usd: float | None
    spread: float | None
    market_trust: float  # 0 for no market or an empty one, 1 for a liquid one
    platform: Platform
    kind: Kind
    is_weak: bool
    model_weight: float  # for this platform and kind
    calibration: Calibration

    def parts(self) -> dict[str, Any]:
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return {**parts, "calibration": self.calibration.coefficients()}


def weigh(estimates: Sequence[Estimate], question: Question, calibration: Calibration) -> Pooled:
    """Pool the estimates, if there are any, with the market's price."""
    prior = _prior(estimates)
    return pool(
        [each.p_yes for each in estimates if each.role in ("model", "base_rate")],
        calibration=calibration,
        market_prob=question.market_prob,
        liquidity_usd=question.liquidity_usd,
        spread=question.spread,
        price_prior=prior.p_yes if prior else None,
        prior_trust=prior.trust if prior else 1.0,
        platform=question.platform,
        kind=question.kind,
        is_weak=any(each.role == "base_rate" for each in estimates),
    )


def needs_no_model(estimates: Sequence[Estimate], question: Question) -> bool:
    """Whether a sound prior covers the question, and a traded price is near it."""
    prior, price = _prior(estimates), question.market_prob
    if prior is None or prior.trust < 1 or price is None:
        return False
    trust = market_trust(price, question.liquidity_usd, question.spread, question.platform)
    return trust > 0 and abs(prior.p_yes - price) <= NEAR


def pool_forecasts(samples: Sequence[float], market_prob: float | None = None) -> float:
    """The probability delivered for these samples on a news event, as shipped."""
    if len(samples) == 0:
        raise ValueError(NOT_PROBABILITIES)
    return pool(samples, market_prob=market_prob).p_yes


def pool(
    samples: Sequence[float],
    *,
    calibration: Calibration = SHIPPED,
    market_prob: float | None = None,
    liquidity_usd: float | None = None,
    spread: float | None = None,
    price_prior: float | None = None,
    prior_trust: float = 1.0,
    platform: Platform = "other",
    kind: Kind = "event",
    is_weak: bool = False,
) -> Pooled:
    """A weak model never moves a price or a prior, and the shipped slope is not for it."""
    stated = [p for p in (*samples, market_prob, price_prior) if p is not None]
    if not stated or not all(0 <= p <= 1 for p in stated):
        raise ValueError(NOT_PROBABILITIES)
    if is_weak and calibration is SHIPPED:
        calibration = Calibration(slope=1.0, intercept=0.0, model_weight=0.0)

    model = calibrated = None
    if len(samples):
        odds = fmean(map(log_odds, samples))
        model = probability(odds)
        calibrated = probability(calibration.slope * odds + calibration.intercept)
    view = None if is_weak else calibrated  # what may be held against a price or a prior

    without_market = (
        calibrated if price_prior is None else _with_view(price_prior, prior_trust, view)
    )
    p_yes = without_market or LEAST  # where there is neither, there is a price
    trust, weight = 0.0, 0.0 if view is None else calibration.weight(platform, kind)
    if market_prob is not None:
        price, trust = (
            _bounded(market_prob),
            market_trust(market_prob, liquidity_usd, spread, platform),
        )
        if price_prior is not None:
            own = _with_view(_given_way(price_prior, price, trust, view), prior_trust, view)
            p_yes = _between(own, price, trust * (1 - PRIOR_WEIGHT_AGAINST_MARKET * prior_trust))
        elif view is None:
            p_yes, trust = price, 1.0
        else:
            informed = _challenge(price, view, weight)
            p_yes = probability(_between(log_odds(view), log_odds(informed), trust))
        # An untraded price is nobody's opinion, so there is nothing to agree with.
        if trust or market_prob != OPENING_PRICE:
            p_yes = _without_invented_edge(p_yes, price, (model, price_prior))

    return Pooled(
        p_yes=_bounded(p_yes),
        model=model,
        calibrated=calibrated,
        price_prior=price_prior,
        prior_trust=None if price_prior is None else prior_trust,
        without_market=without_market,
        market_prob=market_prob,
        liquidity_usd=liquidity_usd,
        spread=spread,
        market_trust=round(trust, 4),
        platform=platform,
        kind=kind,
        is_weak=is_weak,
        model_weight=weight,
        calibration=calibration,
    )


def market_trust(
    market_prob: float, liquidity_usd: float | None, spread: float | None, platform: Platform
) -> float:
    """A market that says nothing of its depth is taken as liquid, unless it looks new."""
    is_opening = market_prob == OPENING_PRICE
    if platform == "omen":  # its pools hold a few dollars, and yet its prices beat a model's
        return float(not is_opening)
    depth = 1.0 if liquidity_usd is None else math.sqrt(_share(liquidity_usd, 0, LIQUID_USD))
    if is_opening and (liquidity_usd is None or depth < CREDIBLE_MARKET):
        return 0.0
    return depth if spread is None else depth * _share(spread, EMPTY_SPREAD, TIGHT_SPREAD)


def log_odds(p: float) -> float:
    p = _clamp(p, LEAST, 1 - LEAST)
    return math.log(p / (1 - p))


def probability(odds: float) -> float:
    return _bounded(1 / (1 + math.exp(-odds)))


def _prior(estimates: Sequence[Estimate]) -> Estimate | None:
    return next((each for each in estimates if each.role == "specialist"), None)


def _challenge(anchor: float, view: float, weight: float) -> float:
    """Move a well-informed probability, in log-odds, by as much of the view as contradicts it.

    A model that knows little says 0.5, and an average would turn a price of 0.05 into a bet. So
    a view between even odds and the anchor moves nothing: only a bolder or an opposite one does.
    """
    held, odds = log_odds(anchor), log_odds(view)
    return probability(held + weight * (odds - _clamp(odds, min(held, 0), max(held, 0))))


def _with_view(prior: float, trust: float, view: float | None) -> float:
    """The less a prior is trusted to know the news, the more the model may move it."""
    weight = _between(1.0, MODEL_WEIGHT_AGAINST_PRIOR, trust)
    return _bounded(prior) if view is None else _challenge(prior, view, weight)


def _given_way(prior: float, price: float, trust: float, view: float | None) -> float:
    """A prior far from the price has probably missed some news, unless the model bears it out.

    It moves to the nearer of the two where both lie on one side of it.
    """
    doubt = _share(abs(prior - price), CONTRADICTED_FROM, OVERTURNED_FROM)
    nearer = price if view is None else median((prior, price, view))
    return _between(prior, nearer, doubt * _share(trust, 0, CREDIBLE_MARKET))


def _without_invented_edge(p_yes: float, price: float, views: Sequence[float | None]) -> float:
    """A trader bets on any gap from the price, so one opens only towards a raw view."""
    gaps = [0.0, *(view - price for view in views if view is not None)]
    return _clamp(
        p_yes, price + MOST_EDGE_PER_GAP * min(gaps), price + MOST_EDGE_PER_GAP * max(gaps)
    )


def _between(start: float, end: float, share: float) -> float:
    return start + share * (end - start)


def _share(value: float, none_at: float, all_at: float) -> float:
    return _clamp((value - none_at) / (all_at - none_at), 0, 1)


def _bounded(p: float) -> float:
    return _clamp(round(p, 6), LEAST, 1 - LEAST)


def _clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
