"""Columns of numbers, in whatever way a spreadsheet spelled them.

Each step works on a whole column as one text, a cell a line, which is several times quicker.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import cast

from mechsight_core.markets.units import UNIT

UNKNOWN = {
    "", "-", "--", "---", "—", "–", ".", "null", "none", "nan", "na", "n/a", "n/d", "#n/a", "#nv",
}  # fmt: skip
SCALES = {
    "k": 1e3, "tsd": 1e3, "m": 1e6, "mio": 1e6, "b": 1e9, "bn": 1e9, "mrd": 1e9, "t": 1e12,
    "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8, "만": 1e4, "억": 1e8,
    "mn": 1e6, "mln": 1e6, "тыс": 1e3, "млн": 1e6, "млрд": 1e9,
}  # fmt: skip
SCALE_LETTERS = "".join(SCALES)
DIGITS_AND_MARKS = str.maketrans("", "", "0123456789.,-\n")
SPACES = str.maketrans("−", "-", " \t'’")
SHAPE = str.maketrans("123456789", "0" * 9)
SWAP_MARKS = str.maketrans(",.", ".,")
MISPLACED_COMMA = re.compile(
    r",(?:(?<!\d,)|(?<=\d{4},)|(?<=\.\d,)|(?<=\.\d\d,)|(?<=\.\d{3},)|(?!\d{3}(?!\d)|\d\d,))"
)


class BadCell(Exception):
    def __init__(self, row: int, text: str, problem: str) -> None:
        self.row, self.text, self.problem = row, text, problem


class Figures:
    """A column's cells, and what is left of them without spaces and currency."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells

    @property
    def text(self) -> str:
        return self._bare[0]

    @property
    def unit(self) -> str | None:
        """The currency's sign or code."""
        return self._bare[1]

    @cached_property
    def _bare(self) -> tuple[str, str | None]:
        text = "\n".join(self.cells)
        if text.count("\n") >= len(self.cells):  # a line break inside quotes
            text = "\n".join(cell.replace("\n", " ") for cell in self.cells)
        if (others := set(text.translate(DIGITS_AND_MARKS))) <= {"$"}:
            return text.replace("$", ""), "$" if others else None
        text = unicodedata.normalize("NFKC", text).translate(SPACES)
        text = re.sub(r"(?<=[^\W\d])\.", "", text)  # as in Mio. and Rs.
        words = dict.fromkeys(re.findall(r"[^\d\n.,()+-]+", text))
        if not (units := [word for word in words if re.fullmatch(UNIT, word, re.IGNORECASE)]):
            return text, None
        if len(units) > 1:
            row = text.count("\n", 0, text.index(units[1]))
            raise BadCell(row, self.cells[row], f"is not in {units[0]}. Keep to one currency.")
        return re.sub(rf"(?<![^\W\d]){re.escape(units[0])}(?![^\W\d])", "", text), units[0]


def read_numbers(column: Figures, mark: str, scale: float = 1) -> list[float | None]:
    if mark == "." and scale == 1 and (plain := _plain_numbers(column.cells)):
        return plain
    text = column.text.translate(SWAP_MARKS) if mark == "," else column.text
    if "," in text:
        shapes = "\n".join(set(text.translate(SHAPE).split("\n")))  # few, so quick to search
        if MISPLACED_COMMA.search(shapes) and (found := MISPLACED_COMMA.search(text)):
            raise _not_a_number(column, text.count("\n", 0, found.start()))
        text = text.replace(",", "")
    cells = text.split("\n")
    if scale == 1 and (plain := _plain_numbers(cells)):
        return plain
    values: list[float | None] = []
    try:
        for cell in cells:
            values.append(_number(cell.lower(), scale))
    except ValueError:
        raise _not_a_number(column, len(values)) from None
    return values


def read_number(cell: str, mark: str) -> float | None:
    return read_numbers(Figures([cell]), mark)[0]


def _plain_numbers(cells: Sequence[str]) -> list[float | None] | None:
    with suppress(ValueError):
        values = list(map(float, cells))
        if math.isfinite(sum(values)):
            return cast(list[float | None], values)
    return None


def _number(cell: str, scale: float) -> float | None:
    if cell in UNKNOWN:
        return None
    if cell[0] == "(" and cell[-1] == ")":
        cell = f"-{cell[1:-1]}"
    digits = cell.rstrip(SCALE_LETTERS)
    if suffix := cell[len(digits) :]:
        scale = SCALES.get(suffix, math.nan)
    if not math.isfinite(value := float(digits) * scale):
        raise ValueError(cell)
    return value


def _not_a_number(column: Figures, row: int) -> BadCell:
    problem = "is not a number like the others. Mend it or leave the cell empty."
    return BadCell(row, column.cells[row], problem)
