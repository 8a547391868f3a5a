"""The date that a page shows only to its readers, on a short line of its own."""

import re
from datetime import date
from functools import cache
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from prediction_sentence_embedding.cleaning import one_line
from prediction_sentence_embedding.page_dates import believable, read_date

# Dates in these belong to other pages, or to the events that the page reports.
ELSEWHERE = ("script", "style", "title", "a", "td", "th", "h1", "h2", "option")
MOST_LINE_CHARS = 70
MOST_TRIES = 5
LANGUAGES = ["es", "pt", "fr", "de", "it", "nl", "ar", "ru", "uk", "tr", "pl", "id", "hi"]

_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<year>199\d|20\d\d)"
_MONTH = r"(?P<month>[^\s\d.,/]{3,12})\.?"
SPELLINGS = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        rf"\b{_DAY} (?:de |of |\w+ / )?{_MONTH},? (?:del? )?{_YEAR}\b",  # Arabic may name it twice
        rf"\b{_MONTH} {_DAY},? {_YEAR}\b",
        rf"\b{_YEAR}[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}\b",
    )
]
# What may stand before the date: a byline, a weekday, "Published on". An update is no publication.
NO_DATELINE = re.compile(r"updat|modif|actuali|aktuali|(?:\S+ ){6}|\b(?:by|until|before|due) $")


def first_dateline(tree: HtmlElement) -> date | None:
    with_year = tree.xpath("//body//text()[contains(., '20') or contains(., '199')]")
    shown = (one_line(text) for text in with_year if _may_date_the_page(text))
    found = (match for line in shown for spelling in SPELLINGS if (match := spelling.search(line)))
    datelines = (match for match in found if _stands_alone(match))
    return next(filter(None, map(_read, islice(datelines, MOST_TRIES))), None)


def _may_date_the_page(text: Any) -> bool:
    owner = text.getparent().getparent() if text.is_tail else text.getparent()
    return len(text.strip()) <= MOST_LINE_CHARS and owner.tag not in ELSEWHERE


def _stands_alone(match: re.Match[str]) -> bool:
    line = match.string.lower()
    return not (NO_DATELINE.search(line[: match.start()]) or re.search(r"\w\w[.!?]$", line))


def _read(match: re.Match[str]) -> date | None:
    year, month, day = int(match["year"]), match["month"], int(match["day"])
    if month.isdecimal():
        return believable(read_date(f"{year}-{int(month):02}-{day:02}"))
    spelt = f"{day} {month} {year}"
    return believable(read_date(spelt) or _in_other_languages(spelt))


def _in_other_languages(spelt: str) -> date | None:
    moment = _parser().get_date_data(spelt).date_obj
    return moment.date() if moment else None


@cache
def _parser() -> Any:
    from dateparser import DateDataParser  # slow to import, and seldom needed

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(languages=LANGUAGES, settings=settings)
