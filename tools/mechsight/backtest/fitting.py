"""Fit the pooling's coefficients, and forecast each row from a fit that never saw its event."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

import numpy as np

from mechsight.backtest.observations import Observation
from mechsight.backtest.scores import Floats, Score, log_losses, score
from mechsight_core.errors import BadRequest
from prediction_sentence_embedding.pooling import log_odds
from prediction_sentence_embedding.pooling.calibration import GROUPS, RANGES, SHIPPED, Calibration

FOLDS = 5
LEAST_EVENTS, LEAST_OF_EACH_OUTCOME = 50, 5
ROUNDS = 200
WEIGHT_STEPS = 20
MOST_ROWS_FOR_WEIGHT = 10_000  # so few numbers need no more, and pooling them is the slow part
# Judgement: how far the common weight, and an offset, is expected to lie from where it starts.
WEIGHT_SPREAD, OFFSET_SPREAD = 0.3, 0.1

Fit = Callable[[Sequence[Observation]], Calibration]


@dataclass(frozen=True, slots=True)
class Trial:
    calibration: Calibration  # fitted on every row
    events: int
    fitted: Score  # on rows that the fit did not see; each gain below is over this
    current: Score  # the better of what was delivered and what the shipped pooling gives
    base_rate: Score

    @property
    def helps(self) -> bool:
        """By more than luck would explain."""
        gain = self.current.gain
        return gain is not None and gain.low is not None and gain.low > 0


def try_calibration(rows: Sequence[Observation]) -> Trial:
    outcomes, events = [row.outcome for row in rows], [row.event for row in rows]
    yes, no = (len({row.event for row in rows if row.outcome == side}) for side in (True, False))
    if len(set(events)) < LEAST_EVENTS or min(yes, no) < LEAST_OF_EACH_OUTCOME:
        raise BadRequest(
            f"A fit needs forecasts on {LEAST_EVENTS} markets of different events, "
            f"{LEAST_OF_EACH_OUTCOME} of each outcome. These have {len(set(events))} events, "
            f"{yes} with a Yes and {no} with a No. Backtest more questions."
        )
    unseen = [row.pooled(held) for row, held in zip(rows, held_out_fits(rows, fit), strict=True)]
    # Old results were delivered by an old pooling, and beating that is not enough.
    shipped = [row.pooled(SHIPPED) for row in rows]
    delivered = [
        p if row.delivered is None else row.delivered for row, p in zip(rows, shipped, strict=True)
    ]
    current = min(
        shipped, delivered, key=lambda each: float(np.square(np.subtract(each, outcomes)).sum())
    )
    return Trial(
        calibration=fit(rows),
        events=len(set(events)),
        fitted=score("Fitted (unseen)", unseen, outcomes, events),
        current=score("Current", current, outcomes, events, unseen),
        base_rate=score("Base rate", [fmean(outcomes)] * len(rows), outcomes, events, unseen),
    )


def held_out_fits(rows: Sequence[Observation], fit_on: Fit) -> list[Calibration]:
    """For each row, a calibration fitted without any row of its event."""
    events = list(dict.fromkeys(row.event for row in rows))
    random.Random(0).shuffle(events)
    fold_of = {event: number % FOLDS for number, event in enumerate(events)}
    fits = [fit_on([row for row in rows if fold_of[row.event] != fold]) for fold in range(FOLDS)]
    return [fits[fold_of[row.event]] for row in rows]


def fit(rows: Sequence[Observation]) -> Calibration:
    """First the model against the outcomes, then its weights against the market."""
    slope, intercept = fit_model(rows)
    return fit_weights(rows, replace(SHIPPED, slope=slope, intercept=intercept))


def fit_model(rows: Sequence[Observation], *, with_intercept: bool = True) -> tuple[float, float]:
    return fit_logistic(
        np.array([fmean(map(log_odds, row.samples)) for row in rows]),
        np.array([row.outcome for row in rows], dtype=float),
        _event_weights(rows),
        with_intercept=with_intercept,
    )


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


def fit_weights(rows: Sequence[Observation], start: Calibration) -> Calibration:
    """The common weight and each group's offset, held near `start`'s where events are few.

    Coordinate descent over whole steps of weight, on the log loss plus a normal prior.
    """
    losses = _losses_by_weight(rows, start)
    first = {"": start.model_weight, **{group: start.offsets.get(group, 0.0) for group in GROUPS}}
    steps = {name: round(value * WEIGHT_STEPS) for name, value in first.items()}

    def loss(name: str, step: int) -> float:
        tried = {**steps, name: step}
        spread = OFFSET_SPREAD if name else WEIGHT_SPREAD
        return ((step / WEIGHT_STEPS - first[name]) / spread) ** 2 / 2 + sum(
            float(curve[min(max(sum(tried[each] for each in groups), 0), WEIGHT_STEPS)])
            for groups, curve in losses.items()
            if name in groups
        )

    for _ in range(ROUNDS):
        before = dict(steps)
        for name in steps:
            choices = range(-WEIGHT_STEPS if name else 0, WEIGHT_STEPS + 1)
            steps[name] = min(choices, key=partial(loss, name))
        if steps == before:
            break
    offsets = {group: steps[group] / WEIGHT_STEPS for group in GROUPS if steps[group]}
    return replace(start, model_weight=steps[""] / WEIGHT_STEPS, offsets=offsets)


def _losses_by_weight(
    rows: Sequence[Observation], start: Calibration
) -> dict[frozenset[str], Floats]:
    """The loss at each step of weight, for each platform and kind. "" is the group of all rows."""
    priced = [row for row in rows if row.market_prob is not None and row.price_prior is None]
    priced = random.Random(0).sample(priced, min(len(priced), MOST_ROWS_FOR_WEIGHT))
    ends = [replace(start, model_weight=weight, offsets={}) for weight in (0.0, 1.0)]
    losses: dict[frozenset[str], Floats] = defaultdict(lambda: np.zeros(WEIGHT_STEPS + 1))
    # Short of the pooling's bounds, its log-odds are linear in the weight.
    odds = np.array([[log_odds(row.pooled(end)) for row in priced] for end in ends])
    forecasts = 1 / (1 + np.exp(-np.linspace(odds[0], odds[1], WEIGHT_STEPS + 1)))
    curves = log_losses(forecasts, np.array([row.outcome for row in priced], float))
    for row, curve in zip(priced, (curves * _event_weights(priced)).T, strict=True):
        losses[frozenset({"", row.platform, row.kind})] += curve
    return losses


def _event_weights(rows: Sequence[Observation]) -> Floats:
    """Each event weighs the same, so that one asked about a thousand times does not set the fit."""
    times_asked = Counter(row.event for row in rows)
    return np.array([1 / times_asked[row.event] for row in rows])
