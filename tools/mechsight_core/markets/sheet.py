"""The cells of a price file that matter: its header found, and its dated rows cut into columns."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from mechsight_core.errors import SetupError
from mechsight_core.markets.headings import Heading, read_header

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 30
MOST_ROWS = 100_000  # every day of 270 years
MOST_COLUMNS = 20_000  # a spreadsheet has 16,384
HAS_DIGITS = re.compile(r"\d\d").search  # every spelling of a date has two in a row
# Yahoo's page gives each a row of its own, as in "0.25 Dividend" or "10:1 Stock Splits".
EVENT = re.compile(r"\s*([\d.,:/]+)\s*(?:(divid)|(capital gain)|(?:stock |aktien)?split)", re.I)
EVENTS = {1: "splits", 2: "dividends", 3: "capital_gains"}
ROWS_COMPARED = 10


@dataclass(frozen=True, slots=True)
class Sheet:
    header: Sequence[str]
    separator: str
    headings: Mapping[str, Heading]
    cells: Mapping[str, Sequence[str]]  # by column; an event's row has only a date and the event
    lines: Sequence[int]  # of each row, for messages


def read_sheet(text: str, name: str, symbol: str) -> Sheet:
    stream = io.StringIO(text, newline=None)
    try:
        above, separator, header, found = _find_header(stream, name, symbol)
        for column, places in found.items():
            if len(places) > 1 and column in ("open", "high", "low", "close"):
                raise SetupError(f"{name} has several {column} columns. Save one symbol a file.")
        headings = {column: places[0][1] for column, places in found.items()}
        places = {column: one[0][0] for column, one in found.items()}
        rows = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        body = _Body(places, len(header), name)
        body.read(enumerate(rows, above + 1), unended=text[text.rfind("\n") + 1 :])
    except csv.Error:
        raise SetupError(f"{name} is not valid CSV. Save it again as CSV.") from None
    return Sheet(header, separator, headings, body.columns(), body.lines)


def _find_header(
    lines: Iterator[str], name: str, symbol: str
) -> tuple[int, str, list[str], dict[str, list[tuple[int, Heading]]]]:
    """The first line that, cut at some separator, names a date and a close."""
    cause = (
        "has no header with a Date and a Close column. Save it as UTF-8, starting with a line "
        "like Date,Open,High,Low,Close,Volume."
    )
    for number, line in enumerate(islice(lines, MOST_TITLE_ROWS), start=1):
        for separator in SEPARATORS:
            if not 0 < line.count(separator) < MOST_COLUMNS:
                continue
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            found = read_header(cells, symbol)
            if "date" in found or "snapped" in found:
                if "close" in found:
                    return number, separator, cells, found
                if "adjusted" in found:
                    cause = "has only an adjusted close, which is not a traded price. Add Close."
    raise SetupError(f"{name} {cause}")


class _Body:
    """Keeps only the cells that are used, so that a wide row costs no more than itself."""

    def __init__(self, places: Mapping[str, int], width: int, name: str) -> None:
        self.places, self.width, self.name = places, width, name
        self.rows: list[Sequence[str]] = []
        self.lines: list[int] = []
        self.events: dict[str, dict[int, str]] = {}

    def read(self, rows: Iterator[tuple[int, list[str]]], unended: str) -> None:
        """Leave out empty rows, further headers, totals and footnotes."""
        pick, width = itemgetter(*self.places.values()), self.width
        dated = self.places.get("date", self.places.get("snapped", 0))
        beside = dated + 1 if dated + 1 < width else dated
        kept, lines, size, size_before = self.rows, self.lines, 0, 0
        for line, row in rows:
            if len(row) <= dated or not HAS_DIGITS(row[dated]) or row[0][:1] == "#":
                continue
            if len(row) - row.count("") < 2:
                continue
            size_before, size = size, len(row)
            if size > beside and row[beside][-1:].isalpha() and (event := EVENT.match(row[beside])):
                self.events.setdefault(EVENTS[event.lastindex or 1], {})[len(kept)] = event[1]
                kept.append([row[dated] * (place == dated) for place in self.places.values()])
            else:
                kept.append(pick(row) if size == width else self._ragged(row, line, size_before))
            lines.append(line)
            if len(kept) > MOST_ROWS:
                raise SetupError(f"{self.name} has over {MOST_ROWS:,} rows. Keep one row a day.")
        if unended and lines and lines[-1] == line:  # a download may have stopped in this row
            kept.pop()
            if size < size_before or unended.count('"') % 2:
                lines.pop()
            else:
                kept.append(self._whole_cells(row))

    def columns(self) -> dict[str, Sequence[str]]:
        if not self.rows:
            return {}
        table: dict[str, Sequence[str]] = dict(
            zip(self.places, zip(*self.rows, strict=True), strict=True)
        )
        for column in EVENTS.values() if self.events else ():
            if column not in table:
                events = self.events.get(column, {})
                table[column] = [events.get(row, "0") for row in range(len(self.rows))]
        return table

    def _ragged(self, row: list[str], line: int, size_before: int) -> list[str]:
        if "".join(row[self.width :]).strip():
            raise SetupError(
                f"{self.name}, line {line} has more cells than the header. Put numbers that hold "
                "the separator in quotes."
            )
        return self._whole_cells(row) if len(row) < size_before else self._cells(row)

    def _cells(self, row: list[str]) -> list[str]:
        return [row[place] if place < len(row) else "" for place in self.places.values()]

    def _whole_cells(self, row: list[str]) -> list[str]:
        """Without its last, if that has lost digits."""
        cells = self._cells(row)
        for at, (column, place) in enumerate(self.places.items()):
            if place == len(row) - 1 and column in ("open", "high", "low", "close", "volume"):
                above = [one[at] for one in self.rows[-ROWS_COMPARED:] if one[at]]
                cells[at] = "" if _has_lost_digits(cells[at], above) else cells[at]
        return cells


def _has_lost_digits(cell: str, above: Sequence[str]) -> bool:
    """As "17" or "170.1" have under 179.66, 175.10 and others that all have two decimals."""
    if len(above) < 3:
        return False
    decimals = {len(found[0]) if (found := re.search(r"[.,]\d*$", one)) else 0 for one in above}
    own = len(found[0]) if (found := re.search(r"[.,]\d*$", cell)) else 0
    if len(above) == ROWS_COMPARED and len(decimals) == 1 and own < min(decimals):
        return True
    wholes = [int(found[0][:20]) for one in above if (found := re.match(r"\d+", one))]
    return own == 1 or (cell.isdecimal() and 5 * int(cell[:20]) < min(wholes, default=0))
