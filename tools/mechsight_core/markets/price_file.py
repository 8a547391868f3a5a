"""A CSV file of daily prices, as a data site, a broker, a library or a spreadsheet saves it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import compress

from mechsight_core.errors import SetupError, quoted
from mechsight_core.markets.catalog import catalog
from mechsight_core.markets.cells import BadCell, Figures, read_number, read_numbers
from mechsight_core.markets.columns import Columns
from mechsight_core.markets.daily import daily_columns
from mechsight_core.markets.day_cells import read_days
from mechsight_core.markets.decimal_mark import decimal_mark_of
from mechsight_core.markets.exchanges import EVERY_DAY
from mechsight_core.markets.headings import FIGURES, currency_in_title, is_named
from mechsight_core.markets.history import DAY
from mechsight_core.markets.plausible import require_plausible
from mechsight_core.markets.price_index import Entry
from mechsight_core.markets.sheet import Sheet, read_sheet
from mechsight_core.markets.splits import MOST_SPLITS
from mechsight_core.markets.symbols import has_shares
from mechsight_core.markets.units import currency_meant, whole_currency
from mechsight_core.markets.volumes import known_volumes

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
    is_quoted: bool  # in the exchange's own steps, as a valuation or a converted price is not


def read_price_file(text: str, name: str, entry: Entry) -> PriceFile:
    sheet = _own_rows(read_sheet(text, name, entry.symbol), entry.symbol, name)
    try:
        file = _read(sheet, entry, name) if sheet.lines else None
    except BadCell as bad:
        line = sheet.lines[bad.row]
        raise SetupError(f"{name}, line {line}: {quoted(bad.text)} {bad.problem}") from None
    if not file or not file.columns.days:
        raise SetupError(f"{name} has no row with a date and a close. Download it again.")
    require_plausible(file.columns, file.currency, name, is_share=has_shares(entry.symbol))
    return file


def _read(sheet: Sheet, entry: Entry, name: str) -> PriceFile:
    cells, headings = dict(sheet.cells), dict(sheet.headings)
    is_coin = entry.exchange.calendar == EVERY_DAY
    if is_coin and "money_volume" in cells:  # a coin's volume is given in money
        cells["volume"], headings["volume"] = cells["money_volume"], headings["money_volume"]
    figures = {column: Figures(cells[column]) for column in FIGURES if column in cells}
    currency = _currency(sheet, figures["close"].unit, entry, name)
    mark = entry.decimal_mark or decimal_mark_of(sheet, figures, entry.symbol, currency)
    values = {
        column: read_numbers(one, mark, headings[column].scale) for column, one in figures.items()
    }
    if "volume" in values:
        values["volume"] = known_volumes(sheet, values, mark, currency, is_coin=is_coin)
    days = _days(sheet, entry, name)
    splits, amount = (
        cells.get("splits") or cells.get("traded_splits"),
        partial(read_number, mark=mark),
    )
    paid = set(cells.get("dividends", ()))
    paid_in = next(filter(None, (Figures([cell]).unit for cell in sorted(paid))), None)
    has_adjusted = any(cells.get("adjusted", ()))

    def adjusted(day: date) -> float | None:
        with suppress(BadCell):
            return amount(cells["adjusted"][days.index(day)])
        return None

    return PriceFile(
        columns=daily_columns(days, values, sheet.dates, entry.exchange, name),
        currency=currency,
        splits=_splits(splits, days, mark),
        dividends=_events(cells.get("dividends"), days, amount),
        capital_gains=_events(cells.get("capital_gains"), days, amount) or {},
        dividend_currency=paid_in and currency_meant(paid_in, currency),
        adjusted=adjusted if has_adjusted else None,
        is_as_traded="traded_splits" in cells,
        adjusts_by_default=not has_adjusted and _adjusts_by_default(sheet.header),
        is_quoted=currency == entry.exchange.currency
        and "nav" not in headings["close"].text.lower(),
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
    symbols = sheet.cells.get("symbol", ())
    named = {cell.strip().upper() for cell in set(symbols)} - {""} or sheet.tickers
    if len(named) < 2 or not symbols:
        is_own = any(is_named(one, symbol) for one in named)
        for other in () if is_own else sorted(named):
            if _is_another_company(other, symbol):
                raise SetupError(f"{name} holds the prices of {other}, not {symbol}. Rename it.")
        return sheet
    own = {cell for cell in set(symbols) if is_named(cell, symbol)}
    if not (rows := [row for row, one in enumerate(symbols) if one in own]):
        raise SetupError(f"{name} holds several symbols, but not {symbol}. Save one symbol a file.")
    cells = {column: [one[row] for row in rows] for column, one in sheet.cells.items()}
    return replace(sheet, cells=cells, lines=[sheet.lines[row] for row in rows])


def _is_another_company(ticker: str, symbol: str) -> bool:
    """Sources have codes of their own, above all outside the US, so only a known one counts."""
    known = catalog().tickers.get(ticker) if symbol.isalpha() else None
    return known is not None and known.kind == "stock" and symbol not in (known.symbol, ticker)


def _currency(sheet: Sheet, in_cells: str | None, entry: Entry, name: str) -> str | None:
    usual = entry.currency or entry.exchange.currency
    stated = next(filter(None, map(str.strip, sheet.cells.get("currency", ()))), "")
    is_code = re.fullmatch("[A-Za-z]{3}", stated)
    written = in_cells or sheet.headings["close"].unit or (is_code and stated)
    if not (written := written or currency_in_title(sheet.title)):
        return usual
    meant = currency_meant(written, usual)
    if entry.currency and whole_currency(meant)[0] != whole_currency(entry.currency)[0]:
        raise SetupError(f"{name} is in {meant}, but index.json says {usual}. Make them agree.")
    return meant


def _days(sheet: Sheet, entry: Entry, name: str) -> list[date]:
    exchange = entry.exchange
    cells = sheet.dates
    days, has_times = read_days(cells, entry.date_order, exchange)
    if "date" not in sheet.cells:  # CoinGecko's price at midnight closes the day before
        return [
            day - DAY if "00:00" in cell or len(cell) < 11 else day
            for day, cell in zip(days, cells, strict=True)
        ]
    is_lone_price = "open" not in sheet.cells and sheet.headings["close"].text.lower() == "price"
    if exchange.calendar == EVERY_DAY and is_lone_price and sheet.is_by_clock:
        raise SetupError(
            f"{name} gives a price at a time, which could open that day or close it. Save each "
            "day's Date and Close."
        )
    sample = days[-30:]
    if (
        not (exchange.calendar or exchange.currency)  # so its weekend is not known
        or len(sample) < (5 if has_times else 10)
        or not any(map(exchange.is_weekend, sample))
    ):
        return days
    # A session that opens the evening before, or a time in another zone, puts a day on the weekend.
    if len({day.weekday() for day in sample}) != 5:
        return days
    shifts = [by for by in (DAY, -DAY) if not any(exchange.is_weekend(day + by) for day in sample)]
    if shifts and has_times:
        return [day + shifts[0] for day in days]
    if shifts or sum(map(exchange.is_weekend, sample)) > len(sample) / 4:
        raise SetupError(
            f"{name} has a row every weekend, so its dates are a day out, or more. Save the "
            "exchange's own dates, like 2024-03-15, or set timezone in index.json."
        )
    return days


def _events(
    cells: Sequence[str] | None, days: list[date], read: Callable[[str], float | None]
) -> dict[date, float] | None:
    """None if the column is missing or empty. Most cells are alike, so each is read once."""
    values = {}
    for cell in sorted(set(cells := cells or ())):
        try:
            values[cell] = read(cell)
        except BadCell as bad:
            raise BadCell(cells.index(cell), cell, bad.problem) from None
    if all(value is None for value in values.values()):
        return None
    events = {cell: value for cell, value in values.items() if value and value > 0}
    rows = compress(range(len(cells)), map(events.__contains__, cells)) if events else ()
    return {days[row]: events[cells[row]] for row in rows}


def _ratio(cell: str, mark: str) -> float | None:
    """From 4 or 4:1."""
    with suppress(BadCell):
        terms = SPLIT_TERMS.fullmatch(cell)
        ratio = float(terms[1]) / float(terms[2]) if terms else read_number(cell, mark)
        if not ratio or 1e-6 < ratio < 1e6:
            return ratio
    raise BadCell(0, cell, "is not a split. Write it like 4 or 4:1.")
