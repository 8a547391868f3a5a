"""Columns of dates and numbers, in whatever way a spreadsheet spelled them."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone

UNKNOWN = {"", "-", "--", "—", "–", "null", "none", "nan", "na", "n/a", "#n/a"}
ORNAMENTS = re.compile(r"[\s$€£¥₹'’]|\b(?:USD|EUR|GBP|JPY)\b")
SCALES = {"K": 1e3, "M": 1e6, "B": 1e9}
# A mark is surely the decimal one if it follows the other, or cannot be grouping thousands.
DECIMAL_MARK = re.compile(r"(?:(?<=[.,]\d{3})|(?<=\d{4})|(?<=\b0))[.,]\d+$|[.,](?!\d{3}$)\d+$")
NUMBER = re.compile(r"[+-]?(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d*)?(?:[eE][+-]?\d+)?")
YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?:[ T].*)?")
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?:[ T,].*)?")
SPREADSHEET_EPOCH = date(1899, 12, 30)


class BadCell(Exception):
    def __init__(self, row: int, text: str, problem: str) -> None:
        self.row, self.text, self.problem = row, text, problem


def has_decimal_comma(columns: Iterable[Sequence[str]]) -> bool:
    """The first cell that can be read only one way decides for the file."""
    doubt = None
    for column in columns:
        for row, text in enumerate(column):
            bare = ORNAMENTS.sub("", text).strip("()KMB")
            if bare.count(".") > 1 or bare.count(",") > 1:
                return bare.count(".") > 1
            if found := DECIMAL_MARK.search(bare):
                return "," in found[0]
            if "," in bare and not doubt:
                doubt = BadCell(row, text, "could be thousands or decimals. Write it like 1234.5.")
    if doubt:
        raise doubt
    return False


def read_numbers(texts: Sequence[str], decimal_comma: bool) -> list[float | None]:
    if not decimal_comma:
        with suppress(ValueError):  # plain numbers, read at speed
            values: list[float | None] = [float(text) if text else None for text in texts]
            if math.isfinite(sum(filter(None, values))):
                return values
    return [_number(row, text, decimal_comma) for row, text in enumerate(texts)]


def _number(row: int, text: str, decimal_comma: bool) -> float | None:
    bare = ORNAMENTS.sub("", text).replace("−", "-")
    if bare.lower() in UNKNOWN:
        return None
    if bare.startswith("(") and bare.endswith(")"):
        bare = f"-{bare[1:-1]}"
    if decimal_comma:
        bare = bare.translate({ord(","): ".", ord("."): ","})
    scale = SCALES.get(bare[-1], 1)
    digits = bare if scale == 1 else bare[:-1]
    with suppress(ValueError):
        if NUMBER.fullmatch(digits) and math.isfinite(value := float(digits.replace(",", ""))):
            return value * scale
    raise BadCell(row, text, "is not a number like the others. Mend it or leave the cell empty.")


def read_days(texts: Sequence[str], order: str | None) -> list[date]:
    """`order` settles whether 03/04/2022 is "day-first" or "month-first"."""
    with suppress(ValueError):
        return list(map(date.fromisoformat, texts))
    texts = [text.strip() for text in texts]
    day_first = order == "day-first" if order else _is_day_first(texts)
    days = []
    for row, text in enumerate(texts):
        try:
            days.append(_day(text, day_first))
        except (ValueError, OverflowError):
            raise BadCell(row, text, "is not a date. Write it like 2024-03-15.") from None
    return days


def _is_day_first(texts: Sequence[str]) -> bool:
    matches = [
        (row, found) for row, text in enumerate(texts) if (found := YEAR_LAST.fullmatch(text))
    ]
    for _, found in matches:
        if max(int(found[1]), int(found[2])) > 12:
            return int(found[1]) > 12
    for row, found in matches:
        if int(found[1]) != int(found[2]):
            raise BadCell(
                row,
                found[0],
                "could be day-first or month-first. Write dates like 2024-03-15, or set "
                "date_order in index.json.",
            )
    return False


def _day(text: str, day_first: bool) -> date:
    if found := YEAR_FIRST.fullmatch(text):
        return date(*(int(part) for part in found.groups() if part))
    if found := YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        return _in_the_past(date(year, *((second, first) if day_first else (first, second))))
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(float(text)))
    if re.fullmatch(r"\d{9,10}(000)?", text):
        seconds = int(text[:-3] if len(text) > 10 else text)
        return datetime.fromtimestamp(seconds, timezone.utc).date()
    return _named_month(text)


def _in_the_past(day: date) -> date:
    """A two-digit year is the latest that has come."""
    if day.year >= 100:
        return day
    return day.replace(year=day.year + (2000 if day.year + 2000 <= date.today().year else 1900))


def _named_month(text: str) -> date:
    from dateutil.parser import parse

    # A missing part is filled from the default, so two defaults show that one was missing.
    one: date
    one, other = (
        parse(text, default=datetime(2000 + n, n, n), ignoretz=True).date() for n in (1, 3)
    )
    if one != other:
        raise ValueError(text)
    return one if one.year <= date.today().year else one.replace(year=one.year - 100)
