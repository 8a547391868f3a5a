"""Score the price prior on made-up levels and real prices, and fit its coefficients.

    python benchmarks/price_prior.py PRICES_DIR [--fit]

PRICES_DIR is a `prices_dir` with an index.json. With --fit, each case is also scored by
coefficients that were fitted without its symbol, and without its period.
"""

import argparse
import json
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from statistics import fmean, median_low

from mechsight_core.markets.folder import PriceFolder
from mechsight_core.markets.history import Bar
from prediction_sentence_embedding.specialists.prices.prior import extreme
from prediction_sentence_embedding.specialists.prices.walk import (
    FITTED,
    Coefficients,
    Volatility,
    Walk,
)

LOGNORMAL = Coefficients(scale=1, recent_weight=0.5, uncertainty=0, drift=0, skew=0, gap=0)
PAST_DAYS, MOST_DAYS = 260, 60
LEVEL_SPREAD = 0.02  # of a level's distance from the price, for each root of a day
BINS = 10
# Symbols that are famous today are those that rose, so a free fit would overstate the drift.
MOST_DRIFT = 0.4


@dataclass(frozen=True, slots=True)
class Case:
    symbol: str
    asked: date
    volatility: Volatility
    days: int
    distance: float
    is_touch: bool
    outcome: bool

    def forecast(self, coefficients: Coefficients) -> float:
        walk = Walk(self.volatility, self.days, coefficients)
        if self.is_touch:
            return walk.touches(self.distance, upward=self.distance > 0)
        return walk.ends_above(self.distance)


def make_cases(symbol: str, bars: Sequence[Bar], rng: random.Random) -> Iterator[Case]:
    """One for every third day, so that a long history counts for more."""
    closes = [bar.close for bar in bars]
    for now in range(PAST_DAYS, len(bars) - MOST_DAYS, 3):
        days, is_touch = rng.randint(1, MOST_DAYS), rng.random() < 0.5
        distance = rng.gauss(0, LEVEL_SPREAD * math.sqrt(days))
        level, ahead = closes[now] * math.exp(distance), bars[now + 1 : now + days + 1]
        if not is_touch:
            outcome = ahead[-1].close > level
        elif distance > 0:
            outcome = any(extreme(bar, upward=True) >= level for bar in ahead)
        else:
            outcome = any(extreme(bar, upward=False) <= level for bar in ahead)
        volatility = Volatility.of(closes[: now + 1])
        yield Case(symbol, bars[now].day, volatility, days, distance, is_touch, outcome)


def fit(cases: Sequence[Case]) -> Coefficients:
    """The least Brier score is a least-squares fit."""
    from scipy.optimize import least_squares

    def errors(values: Sequence[float]) -> list[float]:
        coefficients = Coefficients(*map(float, values))
        return [case.forecast(coefficients) - case.outcome for case in cases]

    guess, most = [1, 0.5, 0.3, 0.1, 0.1, 0.1], [2, 1, 1, MOST_DRIFT, 2, 1]
    found = least_squares(errors, guess, bounds=(0, most), ftol=1e-4)
    return Coefficients(*(round(float(value), 2) for value in found.x))


def held_out(cases: Sequence[Case], half: Callable[[Case], bool]) -> list[float]:
    """Each half is forecast with the other's coefficients."""
    fits = {side: fit([case for case in cases if half(case) != side]) for side in (False, True)}
    return [case.forecast(fits[half(case)]) for case in cases]


def report(name: str, cases: Sequence[Case], forecasts: Sequence[float]) -> None:
    errors = [p - case.outcome for p, case in zip(forecasts, cases, strict=True)]
    by_bin: defaultdict[int, float] = defaultdict(float)
    for p, error in zip(forecasts, errors, strict=True):
        by_bin[min(int(p * BINS), BINS - 1)] += error
    brier, rate = fmean(error**2 for error in errors), fmean(case.outcome for case in cases)
    print(
        f"{name:<26} Brier {brier:.4f}, {1 - brier / (rate * (1 - rate)):.1%} below the base "
        f"rate's; calibration error {sum(map(abs, by_bin.values())) / len(cases):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prices_dir", type=Path)
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    symbols = sorted(json.loads((options.prices_dir / "index.json").read_text()))
    rng, source = random.Random(0), PriceFolder(options.prices_dir)
    cases: list[Case] = []
    for symbol in symbols:
        bars = [bar for bar in source.history(symbol).adjusted() if bar.close > 0]
        cases += make_cases(symbol, bars, rng)
    print(f"{len(cases):,} cases from {len(symbols)} symbols")
    report("one lognormal", cases, [case.forecast(LOGNORMAL) for case in cases])
    report("shipped", cases, [case.forecast(FITTED) for case in cases])
    if options.fit:
        middle = median_low(case.asked for case in cases)
        report("other symbols", cases, held_out(cases, lambda case: case.symbol in symbols[::2]))
        report(f"other side of {middle}", cases, held_out(cases, lambda case: case.asked > middle))
        print(fit(cases))


if __name__ == "__main__":
    main()
