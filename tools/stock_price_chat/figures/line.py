"""A quantity over days: a price, a volume, each day's return, the dividends."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mechsight_core.markets.bars import UNIX_ORDINAL
from mechsight_core.markets.history import DAY, Split
from stock_price_chat.asks import Step
from stock_price_chat.wording import Form

Days = NDArray[np.datetime64]
Values = NDArray[np.float64]

LONGEST_BREAK = 5 * DAY  # from a calendar period's first day to its first trading day
STEPS_A_YEAR = {"day": 252, "week": 52, "month": 12, "quarter": 4, "year": 1}
ADJECTIVES = {"day": "daily", **{step: f"{step}ly" for step in list(STEPS_A_YEAR)[1:]}}


@dataclass(frozen=True, slots=True)
class Line:
    """Values are in today's shares, so that any two compare. None of them is NaN."""

    noun: str
    form: Form
    days: Days
    values: Values
    splits: tuple[Split, ...] = ()  # those that the values are restated for
    counts_shares: bool = False  # a split multiplies it, where it divides a price
    adds_up: bool = False  # a month's is the sum of its days', not the last of them
    is_move: bool = False  # each value is the change since the one before
    step: Step = "day"
    is_payments: bool = False  # it has values only on ex-dividend dates
    of: str = ""  # the symbol, where it is not the subject's

    @property
    def each(self) -> str:
        """What one point is."""
        if self.step != "day":
            return self.step
        return "payment" if self.is_payments else "trading day"

    def __len__(self) -> int:
        return len(self.days)

    def day(self, index: int) -> date:
        day: date = self.days[index].item()
        return day

    def take(self, which: Any) -> "Line":
        return replace(self, days=self.days[which], values=self.values[which])

    def known(self) -> "Line":
        return self.take(np.isfinite(self.values))

    def count_by(self, day: date) -> int:
        number = day.toordinal() - UNIX_ORDINAL  # quicker than making a datetime64
        return int(self.days.view(np.int64).searchsorted(number, "right"))

    def between(self, first: date, last: date) -> "Line":
        return self.take(slice(self.count_by(first - DAY), self.count_by(last)))

    def on(self, day: date) -> float | None:
        count = self.count_by(day)
        return float(self.values[count - 1]) if count and self.day(count - 1) == day else None

    def as_traded(self, value: float, day: date) -> float:
        """In the shares of `day`."""
        factor = 1.0
        for split in self.splits:
            factor *= split.ratio if split.day > day else 1
        return float(value / factor if self.counts_shares else value * factor)

    def by(self, step: Step | None) -> "Line":
        """One value for each calendar week, month, quarter or year, on its last day here."""
        if step in (None, self.step) or not len(self):
            return self
        assert step
        starts = first_of_each(self.days, step)
        ends = np.append(starts[1:], len(self)) - 1
        values = np.add.reduceat(self.values, starts) if self.adds_up else self.values[ends]
        noun = f"{ADJECTIVES[step]} {self.noun}" if self.adds_up else f"{step}-end {self.noun}"
        return replace(self, noun=noun, days=self.days[ends], values=values, step=step)


def first_of_each(days: Days, step: Step) -> NDArray[np.intp]:
    """Where each calendar period starts in `days`."""
    if step in ("day", "week"):
        numbers = days.astype("int64")
        keys = numbers if step == "day" else (numbers + 3) // 7  # day 0 was a Thursday
    else:
        keys = days.astype("datetime64[M]").astype("int64") // (12 // STEPS_A_YEAR[step])
    return np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))


def calendar_span(step: Step, day: date) -> tuple[date, date]:
    """The first and last day of the period that holds `day`."""
    if step == "day":
        return day, day
    if step == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(6)
    months = 12 // STEPS_A_YEAR[step]
    month = (day.month - 1) // months * months
    after = date(day.year + (month + months) // 12, (month + months) % 12 + 1, 1)
    return date(day.year, month + 1, 1), after - timedelta(1)


def as_days(days: list[date]) -> Days:
    return np.array(days, dtype="datetime64[D]")
