"""The cells of a price file that matter: its header found, and its dated rows cut into columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from mechsight_core.errors import SetupError, quoted
from mechsight_core.markets.headings import FIGURES, Heading, is_named, read_header, says_adjusted

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 30
MOST_ROWS = 100_000  # every day of 270 years
MOST_COLUMNS = 20_000  # a spreadsheet has 16,384
HAS_DIGITS = re.compile(r"\d\d").search  # every spelling of a date has two in a row
# Yahoo's page gives each a row of its own, as in "0.25 Dividend" or "10:1 Stock Splits".
EVENT = re.compile(
    r"\s*([\d.,:/]+)\s*(?:(divid)|(capital gain)|(?:stock |aktien)?split"
    r"|(?:(?<=:[1-9] )|(?<=:[1-9]\d ))[^\W\d]{4})",  # words after 10:1 say so in any language
    re.I,
)
EVENTS = {1: "splits", 2: "dividends", 3: "capital_gains"}
NAMED_TICKERS = re.compile(r"(?m)^\W?(?:(?:Ticker|Symbol|Security)\W|(?:NYSE|NASDAQ):)(.*)")
CLOCK_HEADING = re.compile(r"(?:open.?)?time(?:stamp)?|unix.*", re.I)
ROWS_COMPARED = 10
END_CHARS = 400
ROW_END = "\x1e"  # a cell of its own, in a block that is cut up at one go


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str  # the lines above the header
    tickers: set[str]  # those that the lines around the header name
    header: Sequence[str]
    separator: str
    headings: Mapping[str, Heading]
    cells: Mapping[str, Sequence[str]]  # by column; an event's row has only a date and the event
    lines: Sequence[int]  # of each row, for messages

    @property
    def dates(self) -> Sequence[str]:
        return self.cells.get("date") or self.cells["snapped"]

    @property
    def is_by_clock(self) -> bool:
        return "date" in self.headings and bool(CLOCK_HEADING.fullmatch(self.headings["date"].text))


def read_sheet(text: str, name: str, symbol: str) -> Sheet:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        line, separator, header, found = _find_header(text, name, symbol)
        if len(found["close"]) > 1 and (row := _ticker_row(text, line, separator)):
            found = {column: _own(alike, row, symbol) for column, alike in found.items()}
        for column, alike in found.items():
            if len(alike) > 1 and column in ("open", "high", "low", "close"):
                raise SetupError(
                    f"{name} has several {column} columns. Keep one, and one symbol a file."
                )
        headings = {column: alike[0][1] for column, alike in found.items()}
        places = {column: alike[0][0] for column, alike in found.items()}
        body = _Body(places, len(header), separator, name)
        body.read(text[line.end() :], text.count("\n", 0, line.start()) + 2)
    except csv.Error:
        raise SetupError(f"{name} is not valid CSV. Save it again as CSV.") from None
    title = text[: line.start()]
    named = NAMED_TICKERS.findall(title + text[line.end() : line.end() + END_CHARS])
    tickers = {cell.strip() for cell in re.split(r'[,;\t|"]| US\b', ",".join(named))} - {""}
    return Sheet(title, tickers, header, separator, headings, body.columns(), body.lines)


def _find_header(
    text: str, name: str, symbol: str
) -> tuple[re.Match[str], str, list[str], dict[str, list[tuple[int, Heading]]]]:
    """The first line that, cut at some separator, names a date and a close."""
    cause = (
        "has no header with a Date and a Close column. Save it as UTF-8, starting with a line "
        "like Date,Open,High,Low,Close,Volume."
    )
    for line in islice(re.finditer(r".+\n?", text), MOST_TITLE_ROWS):
        for separator in SEPARATORS:
            if not 0 < line[0].count(separator) < MOST_COLUMNS:
                continue
            cells = next(csv.reader([line[0]], delimiter=separator, skipinitialspace=True))
            found = read_header(cells, symbol)
            if "date" in found or "snapped" in found:
                is_adjusted = "adjusted" not in found and says_adjusted(text[: line.start()])
                if "close" in found and not is_adjusted:
                    return line, separator, cells, found
                if "close" in found or "adjusted" in found:
                    cause = "has only an adjusted close, which is not a traded price. Add Close."
                elif any(map(str.isalpha, line[0])) and not HAS_DIGITS(cells[-1][:2]):
                    cause = (
                        f"has no heading that surely means the close, in {quoted(line[0].strip())}"
                        ". Head the column of traded closes Close."
                    )
    raise SetupError(f"{name} {cause}")


def _ticker_row(text: str, header: re.Match[str], separator: str) -> list[str] | None:
    """yfinance's `download` names each column's symbol in a row above or below the header."""
    around = text[: header.start()].splitlines()[-1:] + text[header.end() :].split("\n", 1)[:1]
    return next((one.split(separator) for one in around if one.startswith("Ticker")), None)


def _own(
    alike: list[tuple[int, Heading]], tickers: Sequence[str], symbol: str
) -> list[tuple[int, Heading]]:
    own = [pair for pair in alike if is_named("".join(tickers[pair[0] : pair[0] + 1]), symbol)]
    return own or alike


class _Body:
    """Keeps only the cells that are used, so that a wide row costs no more than itself."""

    def __init__(self, places: Mapping[str, int], width: int, separator: str, name: str) -> None:
        self.places, self.width, self.separator, self.name = places, width, separator, name
        self.dated = places.get("date", places.get("snapped", 0))
        self.beside = min(self.dated + 1, width - 1)  # where an event's row has its words
        self.cells: dict[str, list[str]] = {column: [] for column in places}
        self.lines: list[int] = []
        self.events: dict[str, dict[int, str]] = {}

    def read(self, text: str, line: int) -> None:
        """Odd rows gather at the ends. Between them, most files can be cut up at one go."""
        ends = re.match(r"(?:.*\n){3}", text)
        start, stop = ends.end() if ends else 0, text.rfind("\n", 0, -END_CHARS) + 1
        if ends and start < stop and not text.count('"', 0, start) % 2:
            self._read_rows(text[:start], line)
            count = self._read_block(text[start:stop], line + 3)
            text, line = text[stop if count else start :], line + 3 + count
        self._read_rows(text, line)

    def columns(self) -> dict[str, Sequence[str]]:
        table: dict[str, Sequence[str]] = dict(self.cells)
        for column in EVENTS.values() if self.events else ():
            events = self.events.get(column, {})
            if events or column != "dividends":  # their rows may be in words that we do not know
                table.setdefault(column, [events.get(line, "0") for line in self.lines])
        return table

    def _read_block(self, text: str, line: int) -> int:
        """Returns the count of rows, which is 0 unless each is a full row of prices."""
        step, separator, is_quoted = self.width + 1, self.separator, '"' in text
        joined = text.replace("\n", f"{separator}{ROW_END}{separator}")
        count = (len(joined) - len(text)) // 2
        size = count * step
        if count > MOST_ROWS or "#" in text or (is_quoted and text.count(separator) > 2 * size):
            return 0
        cells = next(self._reader([joined])) if is_quoted else joined.split(separator, size)
        if len(cells) != size + 1 or cells[self.width :: step].count(ROW_END) != count:
            return 0
        block = {column: cells[place:-1:step] for column, place in self.places.items()}
        dates, beside = cells[self.dated : -1 : step], cells[self.beside : -1 : step]
        is_dated = "0" < min(dates) <= max(dates) < ":" or all(map(HAS_DIGITS, dates))
        if not is_dated or "" in block["close"] or "i" in "".join(beside).lower():  # as in "Split"
            return 0
        for column, more in block.items():
            self.cells[column] += more
        self.lines += range(line, line + count)
        return count

    def _read_rows(self, text: str, first_line: int) -> None:
        """Leave out empty rows, further headers, totals and footnotes."""
        unended, last_line = text[text.rfind("\n") + 1 :], first_line + text.count("\n")
        dated, beside, size = self.dated, self.beside, 0
        for line, row in enumerate(self._reader(io.StringIO(text)), first_line):
            if len(row) <= dated or not HAS_DIGITS(row[dated]) or row[0][:1] == "#":
                continue
            if len(row) - row.count("") < 2:
                continue
            if "".join(row[self.width :]).strip():
                raise SetupError(
                    f"{self.name}, line {line} has more cells than the header. Put numbers that "
                    "hold the separator in quotes."
                )
            is_short, size = len(row) < min(size, self.width), len(row)
            if size > beside and (event := EVENT.match(row[beside])):
                self.events.setdefault(EVENTS[event.lastindex or 1], {})[line] = event[1]
                row = [""] * dated + [row[dated]]
            elif line == last_line and (is_short or unended.count('"') % 2):
                continue  # a download stopped in this row
            elif is_short or line == last_line:
                self._drop_cut_cell(row)
            for column, place in self.places.items():
                self.cells[column].append(row[place] if place < len(row) else "")
            self.lines.append(line)
            if len(self.lines) > MOST_ROWS:
                raise SetupError(f"{self.name} has over {MOST_ROWS:,} rows. Keep one row a day.")

    def _drop_cut_cell(self, row: list[str]) -> None:
        for column in FIGURES:
            if self.places.get(column) == len(row) - 1:
                above = list(filter(None, self.cells[column][-ROWS_COMPARED:]))
                row[-1] = "" if _has_lost_digits(row[-1], above) else row[-1]

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True)


def _has_lost_digits(cell: str, above: Sequence[str]) -> bool:
    """As "17" or "170.1" have under 179.66, 175.10 and others that all have two decimals."""
    if len(above) < 3:
        return False
    decimals = {len(found[0]) if (found := re.search(r"[.,]\d*$", one)) else 0 for one in above}
    own = len(found[0]) if (found := re.search(r"[.,]\d*$", cell)) else 0
    if len(above) == ROWS_COMPARED and own < min(decimals) and (len(decimals) == 1 or not own):
        return True
    wholes = [int(found[0][:20]) for one in above if (found := re.match(r"\d+", one))]
    return own == 1 or (cell.isdecimal() and 5 * int(cell[:20]) < min(wholes, default=0))
