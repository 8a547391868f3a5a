"""Proper scores, and intervals that count a market once however often it was asked about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prediction_sentence_embedding.pooling import LEAST

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], float]  # of the rows' weights

RESAMPLES = 1000
LEAST_MARKETS = 10  # a bootstrap of fewer looks surer than it is
BANDS = 10


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float | None  # the 95% interval; None with too few markets
    high: float | None

    def __str__(self) -> str:
        interval = "" if self.low is None else f" ({self.low:.3f} to {self.high:.3f})"
        return f"{self.value:.3f}{interval}"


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
    markets: Sequence[str],
    reference: Sequence[float] | None = None,
) -> Score:
    p, y = np.array(forecasts, dtype=float), np.array(outcomes, dtype=float)
    statistics = {"brier": _mean((p - y) ** 2), "log_loss": _mean(log_losses(p, y))}
    if 0 < y.mean() < 1:
        statistics["auc"] = _auc(p, y)
    if reference is not None:
        statistics["gain"] = _mean((p - y) ** 2 - (np.array(reference) - y) ** 2)
    found = _bootstrap(statistics, markets)
    return Score(
        name, len(p), found["brier"], found["log_loss"], found.get("auc"), found.get("gain")
    )


def log_losses(p: Floats, y: Floats) -> Floats:
    """Clipped as our own forecasts are, so that one price of 0 does not score infinity."""
    given_to_outcome: Floats = np.clip(np.where(y == 1, p, 1 - p), LEAST, 1 - LEAST)
    return -np.log(given_to_outcome)


def reliability(
    forecasts: Sequence[float], outcomes: Sequence[bool], markets: Sequence[str]
) -> list[Band]:
    p, y = np.array(forecasts, dtype=float), np.array(outcomes, dtype=float)
    market = _numbered(markets)
    band = np.minimum(p * BANDS, BANDS - 1).astype(int)
    bands = []
    for number in np.unique(band):
        rows = band == number
        times_asked = np.bincount(market[rows])
        # Kish's effective sample size: a market asked 100 times is not 100 observations.
        independent = times_asked.sum() ** 2 / (times_asked**2).sum()
        happened = float(y[rows].mean())
        low, high = _wilson(happened, float(independent))
        bands.append(Band(int(rows.sum()), float(p[rows].mean()), happened, low, high))
    return bands


def _numbered(markets: Sequence[str]) -> NDArray[np.intp]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(market, len(numbers)) for market in markets], np.intp)


def _wilson(share: float, count: float) -> tuple[float, float]:
    spread = 1.96**2 / count
    half = (spread * share * (1 - share) + spread**2 / 4) ** 0.5
    return (share + spread / 2 - half) / (1 + spread), (share + spread / 2 + half) / (1 + spread)


def _mean(values: Floats) -> Statistic:
    return lambda weights: float((values * weights).sum() / weights.sum())


def _auc(p: Floats, y: Floats) -> Statistic:
    """The chance that a Yes was given a higher forecast than a No; a tie counts half."""
    rank = np.unique(p, return_inverse=True)[1]

    def auc(weights: Floats) -> float:
        yes, no = np.bincount(rank, weights * y), np.bincount(rank, weights * (1 - y))
        pairs = yes.sum() * no.sum()
        return float((yes * (no.cumsum() - no / 2)).sum() / pairs) if pairs else np.nan

    return auc


def _bootstrap(statistics: dict[str, Statistic], markets: Sequence[str]) -> dict[str, Estimate]:
    """Resample whole markets. Seeded, so that the same results give the same report."""
    market, count = _numbered(markets), len(set(markets))
    values = {name: statistic(np.ones(len(market))) for name, statistic in statistics.items()}
    if count < LEAST_MARKETS:
        return {name: Estimate(value, None, None) for name, value in values.items()}

    random, draws = np.random.default_rng(0), []
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(random.integers(count, size=count), minlength=count)
        weights = times_drawn[market].astype(float)
        draws.append([statistic(weights) for statistic in statistics.values()])
    lows, highs = np.nanpercentile(draws, [2.5, 97.5], axis=0)
    return {
        name: Estimate(value, float(low), float(high))
        for (name, value), low, high in zip(values.items(), lows, highs, strict=True)
    }
