"""A CSV file of daily prices, as Yahoo, yfinance, Nasdaq or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice, pairwise, zip_longest

from mechsight_core.errors import SetupError, quoted
from mechsight_core.markets.cells import BadCell, has_decimal_comma, read_days, read_numbers
from mechsight_core.markets.history import Bar

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 30
DIGITS = re.compile(r"\d\d")  # every spelling of a date has two in a row
# Headers in lower case, without spaces, marks or anything in brackets.
COLUMNS = {
    "date": ("date", "datetime", "day", "timestamp", "time", "tradedate"),
    "open": ("open", "openprice"),
    "high": ("high", "highprice"),
    "low": ("low", "lowprice"),
    "close": ("close", "closelast", "closeprice", "closingprice", "last", "price"),
    "adjusted": ("adjclose", "adjustedclose"),
    "volume": ("volume", "vol"),
    "dividends": ("dividends", "dividend"),
    "splits": ("stocksplits", "splits", "split"),
}

Row = tuple[int, list[str]]  # with its line number


@dataclass(frozen=True, slots=True)
class PriceFile:
    bars: list[Bar]  # oldest first, never empty
    splits: dict[date, float] | None  # None when the column is missing or empty
    dividends: dict[date, float] | None
    may_be_dividend_adjusted: bool


def read_price_file(text: str, name: str, date_order: str | None = None) -> PriceFile:
    try:
        header, rows = _header_and_rows(text, name)
        stacked = _is_stacked(header)
        places = _places(header, stacked, name)
        body = list(_dated_rows(rows, places["date"], len(header), name))
    except csv.Error:
        raise SetupError(f"{name} is not valid CSV. Save it again as CSV.") from None
    table = list(zip_longest(*(row for _, row in body), fillvalue=""))
    has_adjusted = places.pop("adjusted", None) is not None
    cells = {column: table[place] for column, place in places.items() if place < len(table)}
    try:
        days = read_days(cells.pop("date", ()), date_order)
        comma = has_decimal_comma(cells.values())
        values = {column: read_numbers(texts, comma) for column, texts in cells.items()}
        bars = _bars(days, values)
    except BadCell as bad:
        line = body[bad.row][0]
        raise SetupError(f"{name}, line {line}: {quoted(bad.text)} {bad.problem}") from None
    if not bars:
        raise SetupError(f"{name} has no row with a date and a close. Download it again.")
    if _is_weekly_or_monthly([bar.day for bar in bars]):
        raise SetupError(f"{name} has a row a week or a month. Download daily prices.")
    dividends = _events(days, values.get("dividends", []))
    # By default yfinance adjusts Close for dividends, and then leaves Adj Close out.
    pays = stacked if dividends is None else bool(dividends)
    splits = _events(days, values.get("splits", []))
    return PriceFile(bars, splits, dividends, pays and not has_adjusted)


def _plain(heading: str) -> str:
    return re.sub(r"\([^()]*\)|[^a-z]", "", heading.lower())


def _header_and_rows(text: str, name: str) -> tuple[list[str], list[Row]]:
    """The header is the first line that, cut at some separator, names a close."""
    lines = text.splitlines()
    for number, line in enumerate(islice(lines, MOST_TITLE_ROWS), start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            header = [_plain(cell) for cell in cells]
            if len(header) > 1 and set(header) & set(COLUMNS["close"]):
                rows = csv.reader(lines[number:], delimiter=separator, skipinitialspace=True)
                return header, list(enumerate(rows, start=number + 1))
    raise SetupError(
        f"{name} has no header with a Date and a Close column. Start it with a line like "
        "Date,Open,High,Low,Close,Volume. Adj Close alone is not a traded price."
    )


def _is_stacked(header: list[str]) -> bool:
    """`yfinance.download` stacks Price, Ticker and Date rows, with the dates under Price."""
    return header[0] in ("price", "") and not set(header) & set(COLUMNS["date"])


def _places(header: list[str], stacked: bool, name: str) -> dict[str, int]:
    header = ["date", *header[1:]] if stacked else header
    places = {}
    for column, headings in COLUMNS.items():
        if heading := next((one for one in headings if one in header), None):
            if header.count(heading) > 1:
                raise SetupError(f"{name} has several {column} columns. Save one symbol a file.")
            places[column] = header.index(heading)
    if not {"date", "close"} <= places.keys():
        raise SetupError(f"{name} needs a Date and a Close column. Name them in its header.")
    return places


def _dated_rows(rows: list[Row], place: int, width: int, name: str) -> Iterator[Row]:
    """Leave out empty rows, further headers, totals and footnotes."""
    for line, row in rows:
        filled = len(row) - row.count("")
        if filled < 2 or len(row) <= place or not DIGITS.search(row[place]) or row[0][:1] == "#":
            continue
        if len(row) > width and "".join(row[width:]).strip():
            raise SetupError(
                f"{name}, line {line} has more cells than the header. Put numbers that hold the "
                "separator in quotes."
            )
        yield line, row


def _bars(days: list[date], values: dict[str, list[float | None]]) -> list[Bar]:
    unknown = [None] * len(days)
    columns = (values.get(name, unknown) for name in ("open", "high", "low", "close", "volume"))
    bars: dict[date, Bar] = {}
    for row, (day, opening, high, low, close, volume) in enumerate(
        zip(days, *columns, strict=True)
    ):
        if not close:  # exports write 0 for a price they lack
            continue
        bar = Bar(day, opening or None, high or None, low or None, close, volume)
        if bars.setdefault(day, bar).close != close:
            raise BadCell(row, day.isoformat(), "has two different closes. Keep one row a day.")
    return [bars[day] for day in sorted(bars)]


def _is_weekly_or_monthly(days: list[date]) -> bool:
    """Such a row bears its first day's date and its last day's close."""
    whole = days[:-1]  # the last can be the day of download
    weekly = all((later - earlier).days == 7 for earlier, later in pairwise(whole))
    return len(whole) >= 5 and (weekly or all(day.day == 1 for day in whole))


def _events(days: list[date], values: list[float | None]) -> dict[date, float] | None:
    if all(value is None for value in values):
        return None
    return {day: value for day, value in zip(days, values, strict=True) if value and value > 0}
