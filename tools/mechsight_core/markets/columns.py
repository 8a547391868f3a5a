"""Bars as a source gives them, held by column while they are put right."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import repeat

from mechsight_core.markets.bars import Bar, Bars

Values = list[float | None]


@dataclass(slots=True)
class Columns:
    days: list[date]  # oldest first, each once
    open: Values
    high: Values
    low: Values
    close: list[float]
    volume: Values

    @classmethod
    def of(cls, bars: Iterable[Bar]) -> "Columns":
        return cls(*map(list, list(zip(*bars, strict=True)) or [()] * 6))

    def keep(self, rows: Iterable[int]) -> "Columns":
        rows = list(rows)
        return Columns(*([column[row] for row in rows] for column in self._all()))  # type: ignore[arg-type]

    def scaled(self, steps: Mapping[date, float], *, volume: bool = True) -> "Columns":
        """Multiply the prices before each day by its step, and divide the volumes."""
        if not steps:
            return self
        days, factors = sorted(steps), []  # type: list[date], list[float]
        for at, day in enumerate(days):
            factor = math.prod(steps[later] for later in days[at:])
            factors += [factor] * (bisect_left(self.days, day) - len(factors))
        count = len(factors)
        opens, highs, lows = (
            [price and price * by for price, by in zip(column, factors, strict=False)]
            + column[count:]
            for column in (self.open, self.high, self.low)
        )
        closes = [price * by for price, by in zip(self.close, factors, strict=False)]
        volumes = [one and one / by for one, by in zip(self.volume, factors * volume, strict=False)]
        closes, volumes = closes + self.close[count:], volumes + self.volume[len(volumes) :]
        return Columns(self.days, opens, highs, lows, closes, volumes)

    def bars(self) -> Bars:
        # `Bar(*row)` takes three times as long.
        return Bars(map(tuple.__new__, repeat(Bar), zip(*self._all(), strict=True)))

    def _all(self) -> tuple[list[date], Values, Values, Values, list[float], Values]:
        return self.days, self.open, self.high, self.low, self.close, self.volume
