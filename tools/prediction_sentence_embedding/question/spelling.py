"""Shorthand for dates in market titles, and names that only look like dates."""

import math
import re
from datetime import date

from mechsight_core.dates import WrittenDate
from mechsight_core.dates.spans import moved
from mechsight_core.dates.words import MONTH_NAMES, MONTHS, SMALL_NUMBERS, TENS_NUMBERS

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
RESPELLINGS = (
    (re.compile(rf"\b({MONTH}) (\d\d?) (and|to|or) (\d\d?)\b(?!:| {MONTH}|-)"), r"\1 \2 \3 \1 \4"),
    (re.compile(rf"\b(between|from) (\d\d?) (and|to) (\d\d?) ({MONTH})"), r"\1 \2 \5 \3 \4 \5"),
    (re.compile(r"\b(first|second|third) (or|and) (\w+) (quarter|half)"), r"\1 \4 \2 \3 \4"),
    (
        re.compile(r"(?i)\b(?:in )?(\w+ (?:day|week|month|year)s?)(?: from now|['’] time)"),
        r"within \1",
    ),
    (re.compile(r"(?i)\beoy ?(?=\d{4})"), "end of "),
    (re.compile(r"(?i)\b(?:eoy|year.end|end of (?:the )?year)\b(?! \d{4})"), "end of this year"),
    (re.compile(r"(?i)\bend of (?:the )?(month|week|quarter)\b(?! of)"), r"end of this \1"),
)
DAYS_OF_A_MONTH = re.compile(rf"\b({MONTH}) (\d\d?) ?[-–] ?(\d\d?)\b(?![-:]| {MONTH})")
COUNTS = {"a": 1, "an": 1, **SMALL_NUMBERS, **TENS_NUMBERS}
FROM_NOW = re.compile(
    rf"(?i)\b(?:within(?! the)|(?:within|in|over|during) the (?:next|coming)) "
    rf"(?:(?P<count>\d{{1,3}}|{'|'.join(COUNTS)}) )?(?P<unit>hour|day|week|month|year)s?\b"
    r"(?: (?:from|of) (?:now|today)|(?! (?:of|from|after|before|following|or less of)\b))"
)
QUOTED = re.compile(r"[\"“][^\"“”]{1,120}[\"”]|(?<!\w)['‘][^'‘’]{1,120}['’](?!\w)")
NEXT_NAME = re.compile(r" (?!(?:Or|And|Meeting)\b)[A-Z][a-z]")
LAST_NAME = re.compile(r"\b[A-Z]\w* $")
UNCAPITALISED = re.compile(r"(?<!\S)(?!(?:the|and|for)\b)(?:[a-z]{3,}|be\b|go\b)")


def respelt(text: str, today: date) -> str:
    def as_a_deadline(span: re.Match[str]) -> str:
        written, unit = (span["count"] or "a").lower(), span["unit"].lower()
        count = COUNTS.get(written) or int(written)
        if unit == "hour":
            count, unit = math.ceil(count / 24), "day"
        return f"by {moved(today, count, unit)}"

    text = DAYS_OF_A_MONTH.sub(_as_a_range, text)
    for spelling, words in RESPELLINGS:
        text = spelling.sub(words, text)
    return FROM_NOW.sub(as_a_deadline, text)


def _as_a_range(found: re.Match[str]) -> str:
    """The range "January 26-1" ends in February."""
    month, first, last = found.groups()
    following = MONTH_NAMES[MONTHS[month[:3].lower()] % 12].title()
    return f"{month} {first} to {following if int(last) < int(first) else month} {last}"


def is_in_a_name(text: str, when: WrittenDate) -> bool:
    """As in "Hello Tomorrow", "Saturday Night Live", or a title in quotes."""
    quotes = (found for found in QUOTED.finditer(text) if len(found[0]) < len(text) - 2)
    if any(found.start() < when.start and when.end < found.end() for found in quotes):
        return True
    written = text[when.start : when.end]
    is_all_capitals = not UNCAPITALISED.search(text)  # A Title Like This tells nothing by its case
    if is_all_capitals or not written[0].isupper() or any(map(str.isdigit, written)):
        return False
    if NEXT_NAME.match(text, when.end) and not re.match(r" \w+ [Tt]ime\b", text[when.end :]):
        return True
    is_relative = written.lower().startswith(("to", "this", "next"))
    is_inside = when.start > 0 and bool(text[when.end :].strip("?.! "))
    return is_relative and bool(is_inside or LAST_NAME.search(text[: when.start]))
