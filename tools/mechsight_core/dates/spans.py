"""Stretches of the calendar, and arithmetic on them."""

from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from mechsight_core.dates.grammar import UnclearDate
from mechsight_core.period import Period

DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120}
MOST_CYCLES = 9  # 29 February can be eight years away

Length = tuple[int, str]  # a count and a unit, which may also be "session"


@dataclass(frozen=True, slots=True)
class Span:
    first: date
    last: date
    unit: str = "day"  # a key of DAYS_IN or MONTHS_IN, or "now", or "opening" (the start of a span)
    weekday: int | None = None  # the one that was written beside the date


@dataclass(frozen=True, slots=True)
class Recurring:
    """A date written without its year ("3 March"), month ("the 3rd") or week ("Friday")."""

    cycle: str
    within: Callable[[Span], Span]  # its occurrence in one year, month or week

    def occurrences(self, day: date, step: int) -> Iterator[Span]:
        """From the cycle that holds `day`, backwards (-1) or forwards (1)."""
        for count in range(MOST_CYCLES):
            with suppress(ValueError):
                yield self.within(holding(moved(day, count * step, self.cycle), self.cycle))
        raise UnclearDate("That date is not on the calendar. Which day do you mean?")

    def latest(self, day: date) -> Span:
        return next(span for span in self.occurrences(day, -1) if span.first <= day)

    def coming(self, day: date) -> Span:
        return next(span for span in self.occurrences(day, 1) if span.last >= day)


When = Span | Recurring


def is_weekday(day: date) -> bool:
    return day.weekday() < 5


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """What relative dates are relative to."""

    today: date
    anchor: Period | None = None  # the date that the talk was last about
    is_trading_day: Callable[[date], bool] = is_weekday

    def trading_day(self, day: date, step: int, skip: int = 0) -> date:
        """The first trading day from `day` on, going by `step`, after passing over `skip`."""
        while not self.is_trading_day(day) or (skip := skip - 1) >= 0:
            day += timedelta(step)
        return day

    def anchor_span(self) -> Span:
        if self.anchor is None:
            raise UnclearDate("Which day do you mean? No date has come up before this question.")
        if self.anchor.start is None:
            return one_day(self.trading_day(self.today, -1))
        first, last = self.anchor.start, self.anchor.end or self.today
        return Span(first, last, "day" if first == last else "month")


def one_day(day: date) -> Span:
    return Span(day, day)


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def moved(day: date, count: int, unit: str) -> date:
    if unit in DAYS_IN:
        return day + timedelta(count * DAYS_IN[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + count * MONTHS_IN[unit], 12)
    end = month_end(date(year, month + 1, 1))
    return end.replace(day=min(day.day, end.day))


def shifted(span: Span, count: int, unit: str) -> Span:
    """Whole months stay whole: February moved on by one month ends on 31 March."""
    first, last = moved(span.first, count, unit), moved(span.last, count, unit)
    whole_months = span.first.day == 1 and span.last == month_end(span.last) and unit in MONTHS_IN
    return Span(first, month_end(last) if whole_months else last, span.unit)


def holding(day: date, unit: str) -> Span:
    """The calendar week (from Monday), month, quarter or year that holds `day`."""
    if unit in DAYS_IN:
        first = day if unit == "day" else day - timedelta(day.weekday())
    else:
        months = day.year * 12 + day.month - 1
        year, month = divmod(months - months % MONTHS_IN[unit], 12)
        first = date(year, month + 1, 1)
    return Span(first, moved(first, 1, unit) - timedelta(1), unit)


def nth_weekday(span: Span, weekday: int, nth: int) -> date:
    """`nth` counts from 1, or is -1 for the last."""
    if nth < 0:
        return span.last - timedelta((span.last.weekday() - weekday) % 7)
    return span.first + timedelta((weekday - span.first.weekday()) % 7 + 7 * (nth - 1))


def changed(when: When, change: Callable[[Span], Span]) -> When:
    """Apply `change` now, or to whichever occurrence is picked later."""
    if isinstance(when, Span):
        return change(when)
    return Recurring(when.cycle, lambda cycle: change(when.within(cycle)))


def spelled(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"
