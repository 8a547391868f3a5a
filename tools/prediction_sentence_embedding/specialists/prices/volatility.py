"""How far a price usually moves: on a day, and on a day of earnings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from mechsight_core.markets.history import Bar

RECENT_HALF_LIFE = 10
USUAL_DAYS = 500
LEAST_VOLATILITY = 1e-4
DEVIATION_PER_MEAN_MOVE = math.sqrt(math.pi / 2)
LONG_WEEKEND = 4  # days from one close to the next; any more, and some are missing
QUARTER, QUARTERS = 63, 8


@dataclass(frozen=True, slots=True)
class Volatility:
    """Deviations of a day's log return."""

    recent: float
    usual: float

    @classmethod
    def of(cls, bars: Sequence[Bar]) -> "Volatility":
        """From mean absolute returns, which one crash or bad tick sways less than squares."""
        moves = [_move(*pair) for pair in pairwise(bars[-USUAL_DAYS - 1 :])]
        weights = [0.5 ** (age / RECENT_HALF_LIFE) for age in reversed(range(len(moves)))]
        weighted = sum(move * weight for move, weight in zip(moves, weights, strict=True))
        means = weighted / sum(weights), fmean(moves)
        return cls(*(max(LEAST_VOLATILITY, DEVIATION_PER_MEAN_MOVE * mean) for mean in means))


def earnings_move(bars: Sequence[Bar]) -> float:
    """The deviation of the move on a report, taking each quarter's largest gap for one."""
    pairs = pairwise(bars[-QUARTER * QUARTERS - 1 :])
    gaps = [math.log((after.open or after.close) / before.close) ** 2 for before, after in pairs]
    return math.sqrt(fmean(max(gaps[at : at + QUARTER]) for at in range(0, len(gaps), QUARTER)))


def _move(before: Bar, after: Bar) -> float:
    apart = (after.day - before.day).days
    days = 1 if apart <= LONG_WEEKEND else apart * 5 / 7
    return abs(math.log(after.close / before.close)) / math.sqrt(days)
