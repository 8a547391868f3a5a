"""Proper scores, and intervals that count an event once however often it was asked about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from prediction_sentence_embedding.pooling import LEAST

Floats = NDArray[np.float64]

RESAMPLES, AT_ONCE = 1000, 50
LEAST_EVENTS = 10  # a bootstrap of fewer looks surer than it is
BANDS = 10


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float | None  # the 95% interval; None with too few events
    high: float | None

    def __str__(self) -> str:
        interval = "" if self.low is None else f" ({self.low:.3f} to {self.high:.3f})"
        return f"{self.value:.3f}{interval}".replace("-0.000", "0.000")

    def as_percent(self) -> str:
        interval = "" if self.low is None else f" ({self.low:+.1%} to {self.high:+.1%})"
        return f"{self.value:+.1%}{interval}"


@dataclass(frozen=True, slots=True)
class Score:
    name: str
    rows: int
    brier: Estimate
    log_loss: Estimate
    auc: Estimate | None  # None if every outcome is the same
    gain: Estimate | None  # this Brier less the reference's on the same rows


@dataclass(frozen=True, slots=True)
class Band:
    """Forecasts of about the same size: one point of a reliability diagram."""

    rows: int
    said: float
    happened: float
    low: float
    high: float


def score(
    name: str,
    forecasts: Sequence[float],
    outcomes: Sequence[bool],
    events: Sequence[str],
    reference: Sequence[float] | None = None,
) -> Score:
    p, y = np.array(forecasts, dtype=float), np.array(outcomes, dtype=float)
    errors = (p - y) ** 2
    gains = errors - (np.array(forecasts if reference is None else reference) - y) ** 2
    has_both = bool(0 < y.mean() < 1)
    placed = _placements(p, y) if has_both else y
    rows, *sums, yes, yes_placed, no_placed = _totals(
        [np.ones(len(p)), errors, log_losses(p, y), gains, y, placed * y, placed * (1 - y)], events
    )
    brier, log_loss, gain = (_estimate(total / rows) for total in sums)
    auc = None
    if has_both:
        # Each side's mean placement is the AUC, and to first order their errors add (DeLong 1988).
        among_yes, among_no = _divide(yes_placed, yes), _divide(no_placed, rows - yes)
        auc = _estimate(np.clip(among_yes + among_no - among_yes[0], 0, 1))
    return Score(name, len(p), brier, log_loss, auc, None if reference is None else gain)


def ratio(above: Sequence[float], below: Sequence[float], events: Sequence[str]) -> Estimate:
    """One total over another, as profit over stakes."""
    return _estimate(_divide(*_totals([np.array(above), np.array(below)], events)))


def log_losses(p: Floats, y: Floats) -> Floats:
    """Clipped as our own forecasts are, so that one price of 0 does not score infinity."""
    given_to_outcome: Floats = np.clip(np.where(y == 1, p, 1 - p), LEAST, 1 - LEAST)
    return -np.log(given_to_outcome)


def reliability(
    forecasts: Sequence[float], outcomes: Sequence[bool], events: Sequence[str]
) -> list[Band]:
    p, y = np.array(forecasts, dtype=float), np.array(outcomes, dtype=float)
    event = _numbered(events)
    band = np.minimum(p * BANDS, BANDS - 1).astype(int)
    bands = []
    for number in np.unique(band):
        rows = band == number
        times_asked = np.bincount(event[rows])
        # Kish's effective sample size: an event asked 100 times is not 100 observations.
        independent = times_asked.sum() ** 2 / (times_asked**2).sum()
        happened = float(y[rows].mean())
        low, high = _wilson(happened, float(independent))
        bands.append(Band(int(rows.sum()), float(p[rows].mean()), happened, low, high))
    return bands


def _numbered(events: Sequence[str]) -> NDArray[np.intp]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(event, len(numbers)) for event in events], np.intp)


def _wilson(share: float, count: float) -> tuple[float, float]:
    spread = 1.96**2 / count
    half = (spread * share * (1 - share) + spread**2 / 4) ** 0.5
    return (share + spread / 2 - half) / (1 + spread), (share + spread / 2 + half) / (1 + spread)


def _placements(p: Floats, y: Floats) -> Floats:
    """For a Yes, the share of Noes forecast lower; for a No, of Yeses higher. Ties count half."""
    rank = np.unique(p, return_inverse=True)[1]
    yes, no = np.bincount(rank, y) / y.sum(), np.bincount(rank, 1 - y) / (1 - y).sum()
    lower, higher = no.cumsum() - no / 2, 1 - yes.cumsum() + yes / 2
    placements: Floats = np.where(y == 1, lower[rank], higher[rank])
    return placements


def _totals(columns: Sequence[Floats], events: Sequence[str]) -> list[Floats]:
    """Each column's total, followed by its totals in resamples of whole events."""
    event = _numbered(events)
    by_event = np.array([np.bincount(event, column) for column in columns]).T
    draws = _times_drawn(len(by_event)) if len(by_event) >= LEAST_EVENTS else []
    return list(np.vstack([by_event.sum(axis=0), *(times @ by_event for times in draws)]).T)


@lru_cache(maxsize=3)
def _times_drawn(count: int) -> list[NDArray[np.uint8]]:
    """Seeded, so that the same results give the same report. In blocks, to bound the memory."""
    random, starts = np.random.default_rng(0), np.arange(AT_ONCE)[:, None] * count
    blocks = (random.integers(count, size=(AT_ONCE, count)) for _ in range(RESAMPLES // AT_ONCE))
    return [
        np.bincount((drawn + starts).ravel(), minlength=drawn.size)
        .astype(np.uint8)
        .reshape(drawn.shape)
        for drawn in blocks
    ]


def _divide(above: Floats, below: Floats) -> Floats:
    quotients: Floats = above / np.where(below == 0, np.nan, below)
    return quotients


def _estimate(values: Floats) -> Estimate:
    """From a value followed by its resamples."""
    if len(values) == 1:
        return Estimate(float(values[0]), None, None)
    low, high = np.nanpercentile(values[1:], [2.5, 97.5])
    return Estimate(float(values[0]), float(low), float(high))
