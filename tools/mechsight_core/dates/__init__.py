"""Dates as people write them.

`find_dates` gives the plain dates of a text, leaning to the future, as a deadline does.
`date_phrases` gives whole phrases ("since the end of May"), leaning to the past.
"""

from dataclasses import dataclass
from datetime import date
from functools import cache

from mechsight_core.dates.grammar import Grammar, Parser, UnclearDate
from mechsight_core.dates.phrase import ANY_TIME, DatePhrase, Shape
from mechsight_core.dates.ranges import RULES as RANGE_RULES
from mechsight_core.dates.relative import RULES as RELATIVE_RULES
from mechsight_core.dates.spans import Recurring, Viewpoint
from mechsight_core.dates.windows import RULES as WINDOW_RULES
from mechsight_core.dates.words import RULES as WORD_RULES
from mechsight_core.dates.words import TERMINALS, WEEKDAY_NAMES
from mechsight_core.dates.written import RULES as WRITTEN_RULES

__all__ = [
    "DatePhrase",
    "Shape",
    "UnclearDate",
    "Viewpoint",
    "WrittenDate",
    "date_phrases",
    "find_dates",
    "read_phrase",
]


@dataclass(frozen=True, slots=True)
class WrittenDate:
    start: int  # offsets in the text
    end: int
    first: date
    last: date
    has_year: bool  # False when `first` and `last` are simply the next occurrence


@cache
def grammar() -> Grammar:
    rules = [*WORD_RULES, *WRITTEN_RULES, *RELATIVE_RULES, *WINDOW_RULES, *RANGE_RULES]
    return Grammar(rules, TERMINALS)


def find_dates(text: str, today: date) -> list[WrittenDate]:
    """Every clear day, week, month, quarter and year in `text`, leaning to the future."""
    parser = Parser(grammar(), text, Viewpoint(today))
    found, at = [], 0
    while at < len(parser.tokens):
        readings = parser.readings("date", at)
        end = max(readings, default=at + 1)
        when = readings[end].value if readings else None
        offsets = parser.tokens[at].start(), parser.tokens[end - 1].end()
        at = end
        if when is None or isinstance(when, UnclearDate) or is_mere_word(text, *offsets):
            continue
        if not isinstance(when, Recurring):
            found.append(WrittenDate(*offsets, when.first, when.last, has_year=True))
        elif when.cycle != "month":  # "the 3rd" is as often a rank as a day
            span = when.coming(today)
            found.append(WrittenDate(*offsets, span.first, span.last, has_year=False))
    return found


def is_mere_word(text: str, start: int, end: int) -> bool:
    """The verbs "may" and "march", a lone "Sun", or a piece of "H5N1" or "2025.50"."""
    written = text[start:end]
    if text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
        return True
    if written.isdigit():
        return text[end : end + 1] == "." and text[end + 1 : end + 2].isdigit()
    is_short_day = written.lower() in {name[:3] for name in WEEKDAY_NAMES}
    return is_short_day or written in ("may", "march", "mar", "spring") or written.lower() == "nye"


def date_phrases(text: str) -> dict[int, list[DatePhrase]]:
    """Every way to read a period in `text`, by the offset where it starts."""
    parser = Parser(grammar(), text, ANY_TIME)
    return {
        token.start(): [
            DatePhrase(text[token.start() : parser.tokens[end - 1].end()], parse)
            for end, parse in readings.items()
        ]
        for at, token in enumerate(parser.tokens)
        if (readings := parser.readings("period", at))
    }


def read_phrase(phrase: str) -> DatePhrase | None:
    """None if the whole of it is no date that we know."""
    parser = Parser(grammar(), phrase, ANY_TIME)
    parse = parser.readings("period", 0).get(len(parser.tokens))
    return parse and DatePhrase(phrase, parse)
