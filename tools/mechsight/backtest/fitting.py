"""Fit the pooling's coefficients, and forecast each row from a fit that never saw its market."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

import numpy as np

from mechsight.backtest.observations import Observation
from mechsight.backtest.scores import Floats, Score, log_losses, score
from mechsight_core.errors import BadRequest
from prediction_sentence_embedding.pooling import log_odds
from prediction_sentence_embedding.pooling.calibration import RANGES, SHIPPED, Calibration

FOLDS = 5
LEAST_MARKETS, LEAST_OF_EACH_OUTCOME = 50, 5
ROUNDS = 200
WEIGHT_STEPS = 20
MOST_ROWS_FOR_WEIGHT = 4000  # one coefficient needs no more, and pooling them is the slow part

Fit = Callable[[Sequence[Observation]], Calibration]


@dataclass(frozen=True, slots=True)
class Trial:
    calibration: Calibration  # fitted on every row
    markets: int
    fitted: Score  # on rows that the fit did not see; each gain below is over this
    current: Score  # what was delivered or, where a row does not say, would have been
    base_rate: Score

    @property
    def helps(self) -> bool:
        """By more than luck would explain."""
        gain = self.current.gain
        return gain is not None and gain.low is not None and gain.low > 0


def try_calibration(rows: Sequence[Observation]) -> Trial:
    outcomes, markets = [row.outcome for row in rows], [row.event for row in rows]
    yes = len({row.event for row in rows if row.outcome})
    no = len(set(markets)) - yes
    if yes + no < LEAST_MARKETS or min(yes, no) < LEAST_OF_EACH_OUTCOME:
        raise BadRequest(
            f"A fit needs forecasts on {LEAST_MARKETS} markets, {LEAST_OF_EACH_OUTCOME} of each "
            f"outcome. These have {yes} Yes and {no} No. Backtest more questions."
        )
    unseen = [row.pooled(held) for row, held in zip(rows, held_out_fits(rows, fit), strict=True)]
    current = [row.pooled(SHIPPED) if row.delivered is None else row.delivered for row in rows]
    return Trial(
        calibration=fit(rows),
        markets=yes + no,
        fitted=score("Fitted (unseen)", unseen, outcomes, markets),
        current=score("Current", current, outcomes, markets, unseen),
        base_rate=score("Base rate", [fmean(outcomes)] * len(rows), outcomes, markets, unseen),
    )


def held_out_fits(rows: Sequence[Observation], fit_on: Fit) -> list[Calibration]:
    """For each row, a calibration fitted without any row of its market."""
    markets = list(dict.fromkeys(row.event for row in rows))
    random.Random(0).shuffle(markets)
    fold_of = {market: number % FOLDS for number, market in enumerate(markets)}
    fits = [fit_on([row for row in rows if fold_of[row.event] != fold]) for fold in range(FOLDS)]
    return [fits[fold_of[row.event]] for row in rows]


def fit(rows: Sequence[Observation], *, with_intercept: bool = True) -> Calibration:
    """First the model against the outcomes, then its weight against the market."""
    slope, intercept = fit_logistic(
        np.array([fmean(map(log_odds, row.samples)) for row in rows]),
        np.array([row.outcome for row in rows], dtype=float),
        _market_weights(rows),
        with_intercept=with_intercept,
    )
    return _with_model_weight(rows, replace(SHIPPED, slope=slope, intercept=intercept))


def fit_logistic(
    x: Floats, y: Floats, weights: Floats, *, with_intercept: bool = True
) -> tuple[float, float]:
    """The slope and intercept of least log loss, within the ranges a calibration allows.

    Coordinate descent. The loss curves by at most 1/4, so steps of this size cannot overshoot.
    """
    columns = {"slope": x, "intercept": np.full_like(x, float(with_intercept))}
    found = dict.fromkeys(columns, 0.0)
    for _ in range(ROUNDS):
        for name, column in columns.items():
            if curvature := (weights * column**2).sum() / 4:
                p = 1 / (1 + np.exp(-(found["slope"] * x + found["intercept"])))
                step = (weights * column * (y - p)).sum() / curvature
                found[name] = float(np.clip(found[name] + step, *RANGES[name]))
    return round(found["slope"], 3), round(found["intercept"], 3)


def _with_model_weight(rows: Sequence[Observation], calibration: Calibration) -> Calibration:
    priced = [row for row in rows if row.market_prob is not None and row.price_prior is None]
    if len({row.event for row in priced}) < LEAST_MARKETS // 2:
        return calibration
    priced = random.Random(0).sample(priced, min(len(priced), MOST_ROWS_FOR_WEIGHT))
    outcomes, weights = np.array([row.outcome for row in priced], float), _market_weights(priced)

    @cache
    def loss(step: int) -> float:
        candidate = replace(calibration, model_weight=step / WEIGHT_STEPS)
        forecasts = np.array([row.pooled(candidate) for row in priced])
        return float((weights * log_losses(forecasts, outcomes)).sum())

    # The loss falls and then rises, so look for the first step after which it falls no more.
    best = bisect_left(range(WEIGHT_STEPS), True, key=lambda step: loss(step + 1) >= loss(step))
    return replace(calibration, model_weight=best / WEIGHT_STEPS)


def _market_weights(rows: Sequence[Observation]) -> Floats:
    """Each market weighs the same, so that one asked a thousand times does not set the fit."""
    times_asked = Counter(row.event for row in rows)
    return np.array([1 / times_asked[row.event] for row in rows])
