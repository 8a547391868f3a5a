"""Daily prices held by column, as they are read, put right and kept."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate
from math import inf
from operator import mul, truediv
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Values = list[float | None]
LARGE_MOVE = 1.2  # a 5-for-4 split, on a day when the price rose


@dataclass(frozen=True)
class Columns:
    days: list[date]  # oldest first, each once
    open: Values
    high: Values
    low: Values
    close: list[float]
    volume: Values

    @classmethod
    def of(cls, bars: Iterable[Sequence[Any]]) -> "Columns":
        return cls(*map(list, list(zip(*bars, strict=True)) or [()] * 6))

    def keep(self, rows: Iterable[int]) -> "Columns":
        rows = list(rows)
        return Columns(*([column[row] for row in rows] for column in self.fields))

    @property
    def fields(self) -> tuple[list[Any], ...]:
        return self.days, *self.prices, self.volume

    @property
    def prices(self) -> tuple[list[Any], ...]:
        return self.open, self.high, self.low, self.close

    @cached_property
    def large_moves(self) -> list[int]:
        """The rows whose close lies far from the one before, up or down."""
        ratios = enumerate(map(truediv, self.close, self.close[1:]), start=1)
        least, most = 1 / LARGE_MOVE, LARGE_MOVE
        return [row for row, ratio in ratios if not least < ratio < most and 0 < ratio < inf]

    @cached_property
    def table(self) -> "NDArray[np.float64]":
        """A row for each field, the first being the days' ordinals. NaN means unknown."""
        import numpy as np

        return np.array([list(map(date.toordinal, self.days)), *self.fields[1:]], dtype=float)

    def reversed(self) -> "Columns":
        return Columns(*(column[::-1] for column in self.fields))

    def scaled(self, steps: Mapping[date, float], *, volume: bool = True) -> "Columns":
        """Multiply the prices before each day by its step, and divide the volumes."""
        if not steps:
            return self
        days = sorted(steps)
        stops = [bisect_left(self.days, day) for day in days]
        factors = list(accumulate((steps[day] for day in reversed(days)), mul))[::-1]

        def times(column: list[Any], power: int) -> list[Any]:
            result: list[Any] = []
            for stop, factor in zip(stops, factors, strict=True):
                by = factor**power
                result += [one and one * by for one in column[len(result) : stop]]
            return result + column[len(result) :]

        opens, highs, lows, closes = (times(column, 1) for column in self.prices)
        volumes = times(self.volume, -1) if volume else self.volume
        return Columns(self.days, opens, highs, lows, closes, volumes)
