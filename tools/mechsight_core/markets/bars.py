"""Daily bars: rows for looking up a day, and numpy columns for arithmetic."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple, overload

from mechsight_core.markets.columns import Columns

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


class Bars(Sequence[Bar]):
    """A run of rows of some columns, oldest first. A `Bar` is made only when one is read."""

    __slots__ = ("_columns", "_rows")

    def __init__(self, columns: Columns, rows: range | None = None) -> None:
        self._columns, self._rows = columns, range(len(columns.days)) if rows is None else rows

    @classmethod
    def of(cls, bars: Iterable[Bar]) -> "Bars":
        return bars if isinstance(bars, Bars) else cls(Columns.of(bars))

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Bar: ...
    @overload
    def __getitem__(self, at: slice) -> "Bars": ...
    def __getitem__(self, at: int | slice) -> "Bar | Bars":
        if not isinstance(at, slice):
            row = self._rows[at]
            return Bar(*[column[row] for column in self._columns.fields])
        rows = self._rows[at]
        return Bars(self._columns, rows) if rows.step == 1 else Bars(self._columns.keep(rows))

    def __iter__(self) -> Iterator[Bar]:
        # `Bar(*row)` takes three times as long.
        return map(tuple.__new__, repeat(Bar), zip(*self.columns().fields, strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bars | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Bars({len(self)} days)"

    def columns(self) -> Columns:
        return Columns(*(one[self._rows.start : self._rows.stop] for one in self._columns.fields))

    def between(self, first: date, last: date) -> "Bars":
        days, rows = self._columns.days, self._rows
        start = bisect_left(days, first, rows.start, rows.start + len(rows))
        stop = bisect_right(days, last, start, rows.start + len(rows))
        return Bars(self._columns, range(start, stop))

    def then(self, bar: Bar) -> "Bars":
        """With one more. A running day is already the next row of its columns."""
        whole, rows = Bars(self._columns), self._rows
        longer = whole[rows.start : rows.stop + 1]
        return longer if longer[len(rows) :] == (bar,) else Bars.of((*self, bar))

    def table(self) -> "NDArray[np.float64]":
        """The caller's own copy of `Columns.table`, for these rows."""
        return self._columns.table[:, self._rows.start : self._rows.stop].copy()
