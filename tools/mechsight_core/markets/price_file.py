"""A CSV file of daily prices, as a data site, a broker, a library or a spreadsheet saves it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import compress, groupby
from operator import ge, le, sub
from typing import cast

from mechsight_core.errors import SetupError, quoted
from mechsight_core.markets.cells import (
    BadCell,
    Figures,
    read_numbers,
)
from mechsight_core.markets.columns import Columns, Values
from mechsight_core.markets.day_cells import read_days
from mechsight_core.markets.decimal_mark import decimal_mark_of
from mechsight_core.markets.exchanges import EVERY_DAY, Exchange
from mechsight_core.markets.history import DAY
from mechsight_core.markets.price_index import Entry
from mechsight_core.markets.sheet import Sheet, read_sheet
from mechsight_core.markets.splits import MOST_SPLITS
from mechsight_core.markets.units import currency_meant, whole_currency

NUMBERS = ("close", "open", "high", "low", "volume")
LONG_STEPS = {"week": range(5, 11), "month": range(26, 36), "quarter": range(87, 96)}
LEAST_LONG_STEPS = 3
SPLIT_TERMS = re.compile(r"\s*(\d+(?:\.\d+)?)\s*(?::|/|-?for-?)\s*([1-9]\d*(?:\.\d+)?)\s*")


@dataclass(frozen=True, slots=True)
class PriceFile:
    columns: Columns  # never empty
    currency: str | None
    splits: dict[date, float] | None  # None when the column is missing or empty
    dividends: dict[date, float] | None
    capital_gains: dict[date, float]
    dividend_currency: str | None
    adjusted: Callable[[date], float | None] | None  # a day's Adj Close, which is seldom needed
    is_as_traded: bool  # from a source that does not restate for splits
    adjusts_by_default: bool  # from one whose Close allows for dividends, unless told otherwise


def read_price_file(text: str, name: str, entry: Entry) -> PriceFile:
    sheet = _own_rows(read_sheet(text, name, entry.symbol), entry.symbol, name)
    try:
        file = _read(sheet, entry, name) if sheet.lines else None
    except BadCell as bad:
        line = sheet.lines[bad.row]
        raise SetupError(f"{name}, line {line}: {quoted(bad.text)} {bad.problem}") from None
    if not file or not file.columns.days:
        raise SetupError(f"{name} has no row with a date and a close. Download it again.")
    return file


def _read(sheet: Sheet, entry: Entry, name: str) -> PriceFile:
    cells, headings = dict(sheet.cells), dict(sheet.headings)
    is_coin = entry.exchange.calendar == EVERY_DAY
    if is_coin and "money_volume" in cells:  # a coin's volume is given in money
        cells["volume"], headings["volume"] = cells["money_volume"], headings["money_volume"]
    figures = {column: Figures(cells[column]) for column in NUMBERS if column in cells}
    currency = _currency(sheet, figures["close"].unit, entry, name)
    mark = entry.decimal_mark or decimal_mark_of(sheet, figures, currency)
    values = {
        column: read_numbers(one, mark, headings[column].scale) for column, one in figures.items()
    }
    if is_coin and "money_volume" not in cells and _counts_coins(values):
        del values["volume"]
    days = _days(sheet, entry, name)
    splits, amount = cells.get("splits") or cells.get("traded_splits"), partial(_amount, mark=mark)
    paid = set(cells.get("dividends", ()))
    paid_in = next(filter(None, (Figures([cell]).unit for cell in sorted(paid))), None)
    has_adjusted = any(cells.get("adjusted", ()))

    def adjusted(day: date) -> float | None:
        with suppress(BadCell):
            return amount(cells["adjusted"][days.index(day)])
        return None

    return PriceFile(
        columns=_daily(_columns(days, values), entry.exchange, name),
        currency=currency,
        splits=_splits(splits, days, mark),
        dividends=_events(cells.get("dividends"), days, amount),
        capital_gains=_events(cells.get("capital_gains"), days, amount) or {},
        dividend_currency=paid_in and currency_meant(paid_in, currency),
        adjusted=adjusted if has_adjusted else None,
        is_as_traded="traded_splits" in cells,
        adjusts_by_default=not has_adjusted and _adjusts_by_default(sheet.header),
    )


def _adjusts_by_default(header: Sequence[str]) -> bool:
    """By the headers of yfinance's `history` and `download`, and of Stooq's archive."""
    names = ",".join(header).lower()
    return bool(re.search("stock splits|^price,|,close,high,low,open,|<per>", names))


def _splits(cells: Sequence[str] | None, days: list[date], mark: str) -> dict[date, float] | None:
    splits = _events(cells, days, partial(_ratio, mark=mark))
    real = [day for day, ratio in (splits or {}).items() if ratio != 1]
    if cells and len(real) > min(3 + len(days) / 20, MOST_SPLITS):
        row = days.index(real[-1])
        problem = "is one of too many splits. Give each ratio on the day of its split alone."
        raise BadCell(row, cells[row], problem)
    return splits


def _own_rows(sheet: Sheet, symbol: str, name: str) -> Sheet:
    """A file of several symbols names one in each row."""
    symbols = [cell.strip().upper() for cell in sheet.cells.get("symbol", ())]
    if len(set(symbols) - {""}) < 2:
        return sheet
    if not (rows := [row for row, one in enumerate(symbols) if one == symbol]):
        raise SetupError(f"{name} holds several symbols, but not {symbol}. Save one symbol a file.")
    cells = {column: [one[row] for row in rows] for column, one in sheet.cells.items()}
    return replace(sheet, cells=cells, lines=[sheet.lines[row] for row in rows])


def _currency(sheet: Sheet, in_cells: str | None, entry: Entry, name: str) -> str | None:
    usual = entry.currency or entry.exchange.currency
    stated = next(filter(None, map(str.strip, sheet.cells.get("currency", ()))), "")
    is_code = re.fullmatch("[A-Za-z]{3}", stated)
    if not (written := in_cells or sheet.headings["close"].unit or (is_code and stated)):
        return usual
    meant = currency_meant(written, usual)
    if entry.currency and whole_currency(meant)[0] != whole_currency(entry.currency)[0]:
        raise SetupError(f"{name} is in {meant}, but index.json says {usual}. Make them agree.")
    return meant


def _counts_coins(values: Mapping[str, Values]) -> bool:
    """One venue's volume in coins, which would pass for money: under a hundred coins' worth."""
    volumes, closes = (sum(filter(None, values.get(name, ()))) for name in ("volume", "close"))
    return 0 < volumes < 100 * closes


def _days(sheet: Sheet, entry: Entry, name: str) -> list[date]:
    exchange = entry.exchange
    cells = sheet.dates
    days, has_times = read_days(cells, entry.date_order, exchange)
    if "date" not in sheet.cells:  # CoinGecko's price at midnight closes the day before
        return [
            day - DAY if "00:00" in cell or len(cell) < 11 else day
            for day, cell in zip(days, cells, strict=True)
        ]
    sample = days[-30:]
    if (
        not exchange.calendar
        or len(sample) < (5 if has_times else 10)
        or not any(map(exchange.is_weekend, sample))
    ):
        return days
    # A session that opens the evening before, or a time in another zone, puts a day on the weekend.
    is_whole_week = len({day.weekday() for day in sample}) == 5
    for shift in (DAY, -DAY):
        if is_whole_week and not any(exchange.is_weekend(day + shift) for day in sample):
            if has_times:
                return [day + shift for day in days]
            raise SetupError(
                f"{name} has a row every weekend, so its dates are a day out. Save the "
                "exchange's own dates, or set timezone in index.json."
            )
    return days


def _columns(days: list[date], values: Mapping[str, Values]) -> Columns:
    unknown: Values = [None] * len(days)
    opens, highs, lows = (
        [price or None for price in column] if not all(column) else column  # 0 is a price they lack
        for column in (values.get(name, unknown) for name in ("open", "high", "low"))
    )
    closes = values["close"]
    columns = Columns(
        days, opens, highs, lows, cast(list[float], closes), values.get("volume", unknown)
    )
    if all(closes) and not any(map(ge, days, days[1:])):
        return columns
    if all(closes) and not any(map(le, days, days[1:])):
        return columns.reversed()
    rows: dict[date, int] = {}
    for row, (day, close) in enumerate(zip(days, closes, strict=True)):
        if close and closes[rows.setdefault(day, row)] != close:
            raise BadCell(row, day.isoformat(), "has two different closes. Keep one row a day.")
    return columns.keep(rows[day] for day in sorted(rows))


def _daily(columns: Columns, exchange: Exchange, name: str) -> Columns:
    """Without the rows that are no day's trading: a week's or a month's, or a weekend filled in."""
    days, closes, unwanted = columns.days, columns.close, set[int]()
    ordinals = list(map(date.toordinal, days))
    steps = list(map(sub, ordinals[1:], ordinals))
    counts = Counter(steps)
    for period, lengths in LONG_STEPS.items():
        count = sum(counts[length] for length in lengths)
        if count >= max(LEAST_LONG_STEPS, 0.7 * len(steps)):
            raise SetupError(f"{name} has a row a {period}. Download daily prices.")
        row = 0
        for is_long, run in groupby(
            steps if count > LEAST_LONG_STEPS else (), lengths.__contains__
        ):
            size = len(list(run))
            unwanted.update(range(row, row + size) if is_long and size > LEAST_LONG_STEPS else ())
            row += size
    if counts[1] > 0.9 * len(steps) and exchange.calendar != EVERY_DAY:
        unwanted.update(
            row
            for row in range(1, len(days))
            if closes[row] == closes[row - 1] and exchange.day_off(days[row])
        )
    return columns.keep(sorted(set(range(len(days))) - unwanted)) if unwanted else columns


def _events(
    cells: Sequence[str] | None, days: list[date], read: Callable[[str], float | None]
) -> dict[date, float] | None:
    """None if the column is missing or empty. Most cells are alike, so each is read once."""
    values = {}
    for cell in dict.fromkeys(cells := cells or ()):
        try:
            values[cell] = read(cell)
        except BadCell as bad:
            raise BadCell(cells.index(cell), cell, bad.problem) from None
    if all(value is None for value in values.values()):
        return None
    events = {cell: value for cell, value in values.items() if value and value > 0}
    rows = compress(range(len(cells)), map(events.__contains__, cells)) if events else ()
    return {days[row]: events[cells[row]] for row in rows}


def _amount(cell: str, mark: str) -> float | None:
    return read_numbers(Figures([cell]), mark)[0]


def _ratio(cell: str, mark: str) -> float | None:
    """From 4 or 4:1."""
    with suppress(BadCell):
        terms = SPLIT_TERMS.fullmatch(cell)
        ratio = float(terms[1]) / float(terms[2]) if terms else _amount(cell, mark)
        if not ratio or 1e-6 < ratio < 1e6:
            return ratio
    raise BadCell(0, cell, "is not a split. Write it like 4 or 4:1.")
