"""From a file's rows to one row for each day of trading, oldest first."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import compress, groupby
from operator import eq, sub
from typing import cast

from mechsight_core.errors import SetupError
from mechsight_core.markets.cells import BadCell
from mechsight_core.markets.columns import Columns, Values
from mechsight_core.markets.day_cells import not_a_date
from mechsight_core.markets.exchanges import EVERY_DAY, Exchange

YEARS = range(1790, 2200)
LONG_STEPS = {
    "week": range(5, 11),
    "month": range(26, 36),
    "quarter": range(87, 96),
    "year": range(360, 371),
}
LEAST_LONG_STEPS = 3
ROWS_TRIED = 5
MONTH_DAYS = 27
DAYS_WITH_A_HOLIDAY = 250


def daily_columns(
    days: list[date],
    values: Mapping[str, Values],
    dates: Sequence[str],
    exchange: Exchange,
    name: str,
) -> Columns:
    """`dates` are the cells that `days` were read from."""
    columns, steps = _columns(days, values), _steps(days)
    lengths, is_priced = set(steps), all(columns.close)
    if not is_priced or min(lengths, default=1) < 1:
        if min(lengths, default=0) < -MONTH_DAYS and max(lengths) > MONTH_DAYS:
            _refuse_swapped(days, exchange)
        is_newest_first = is_priced and max(lengths) < 0
        columns = columns.reversed() if is_newest_first else _sorted(columns)
        steps = _steps(columns.days)
    for day in columns.days[:1] + columns.days[-1:]:
        if day.year not in YEARS:
            raise not_a_date(dates, days.index(day))
    unwanted = _longer_rows(columns, steps, name) | _filled_in(columns, steps, exchange)
    return columns.keep(sorted(set(range(len(steps) + 1)) - unwanted)) if unwanted else columns


def _columns(days: list[date], values: Mapping[str, Values]) -> Columns:
    unknown: Values = [None] * len(days)
    opens, highs, lows = (
        [price or None for price in column] if not all(column) else column  # 0 is a price they lack
        for column in (values.get(name, unknown) for name in ("open", "high", "low"))
    )
    closes = cast(list[float], values["close"])
    return Columns(days, opens, highs, lows, closes, values.get("volume", unknown))


def _steps(days: Sequence[date]) -> list[int]:
    ordinals = list(map(date.toordinal, days))
    return list(map(sub, ordinals[1:], ordinals))


def _refuse_swapped(days: list[date], exchange: Exchange) -> None:
    """A spreadsheet of another country swaps day and month where it can, so up to the 12th."""
    weekends = [day for day in days if exchange.is_weekend(day)]
    if len(weekends) > 2 and all(day.day <= 12 for day in weekends):
        problem = "is no trading day: some days and months are swapped. Write them like 2024-03-15."
        raise BadCell(days.index(weekends[0]), weekends[0].isoformat(), problem)


def _sorted(columns: Columns) -> Columns:
    """Without the rows that are repeated or have no close."""
    rows: dict[date, int] = {}
    for row, (day, close) in enumerate(zip(columns.days, columns.close, strict=True)):
        if close and columns.close[rows.setdefault(day, row)] != close:
            raise BadCell(row, day.isoformat(), "has two different closes. Keep one row a day.")
    return columns.keep(rows[day] for day in sorted(rows))


def _longer_rows(columns: Columns, steps: list[int], name: str) -> set[int]:
    """Those that stand for a week or more, as the early years of some downloads do."""
    rows: set[int] = set()
    lengths = set(steps)
    if len(lengths) == 1 and 1 < steps[0] < 5 and len(steps) > ROWS_TRIED:
        raise SetupError(f"{name} has a row every {steps[0]} days. Download daily prices.")
    for period, long in LONG_STEPS.items():
        count = sum(map(steps.count, lengths.intersection(long)))
        # A few closes may be typed in by hand, but rows with highs were downloaded.
        if count >= max(LEAST_LONG_STEPS - any(columns.high[:1]), 0.7 * len(steps)):
            raise SetupError(f"{name} has a row a {period}. Download daily prices.")
        row = 0
        for is_long, run in groupby(steps if count > LEAST_LONG_STEPS else (), long.__contains__):
            size = len(list(run))
            rows.update(range(row, row + size) if is_long and size > LEAST_LONG_STEPS else ())
            row += size
    return rows


def _filled_in(columns: Columns, steps: list[int], exchange: Exchange) -> set[int]:
    """Days off that have a row, in a file that skips no holiday or no weekend."""
    days, closes, latest = columns.days, columns.close, steps[-DAYS_WITH_A_HOLIDAY:]
    if exchange.calendar == EVERY_DAY:
        return set()
    # One weekend session does happen, as for India's budget.
    if exchange.currency and sum(map(exchange.is_weekend, days[-30:])) > 3:
        return {row for row, day in enumerate(days) if exchange.day_off(day)}
    if set(latest) - {1, 3}:
        return set()
    repeats = compress(range(1, len(days)), map(eq, closes, closes[1:]))
    return {row for row in repeats if exchange.day_off(days[row])}
