"""Daily bars: rows for looking up a day, and numpy columns for arithmetic."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

UNIX_ORDINAL = date(1970, 1, 1).toordinal()


class Bar(NamedTuple):
    """None means unknown. A tuple, since these are made by the hundred thousand."""

    day: date  # at the exchange
    open: float | None
    high: float | None
    low: float | None
    close: float
    volume: float | None

    def scaled(self, prices: float, volume: float) -> "Bar":
        return Bar(
            self.day,
            self.open and self.open * prices,
            self.high and self.high * prices,
            self.low and self.low * prices,
            self.close * prices,
            self.volume and self.volume * volume,
        )


class Arrays(NamedTuple):
    """One element a bar. NaN means unknown."""

    days: "NDArray[np.datetime64]"
    open: "NDArray[np.float64]"
    high: "NDArray[np.float64]"
    low: "NDArray[np.float64]"
    close: "NDArray[np.float64]"
    volume: "NDArray[np.float64]"


class Bars(tuple[Bar, ...]):
    """Oldest first. Their table is built once, and shared with the bars that are cut from them."""

    _cut_from: "tuple[Bars, int] | None" = None

    def cut(self, count: int, then: Iterable[Bar] = ()) -> "Bars":
        """The first `count`, and `then` some more."""
        bars = Bars(self[:count] + tuple(then))
        bars._cut_from = self, count
        return bars

    @cached_property
    def table(self) -> "NDArray[np.float64]":
        """A row for each field of `Bar`, the first in days since 1970. It must not be changed."""
        import numpy as np

        whole, count = self._cut_from or (self, 0)
        days, *others = zip(*self[count:], strict=True) if len(self) > count else [()] * 6
        table = np.array([list(map(date.toordinal, days)), *others], dtype=float)
        table[0] -= UNIX_ORDINAL
        return np.hstack([whole.table[:, :count], table]) if count else table
