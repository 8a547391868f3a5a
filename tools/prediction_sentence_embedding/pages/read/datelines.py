"""The dates that a page shows only to its readers, on short lines of their own."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.cleaning import one_line
from prediction_sentence_embedding.pages.dates import believable, read_date

# Dates in these belong to other pages, or to the events that the page reports.
ELSEWHERE = ("script", "style", "title", "a", "td", "th", "h1", "h2", "option")
MOST_LINE_CHARS = 70
MOST_BOX_CHARS = 2_000  # with the markup's own spaces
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
# What follows "Updated": room for a time of day and a weekday, then the date.
AFTER_UPDATED = re.compile(r"\b(?:updated|modified)\b(.{6,55})", re.IGNORECASE)
MAY_SAY_UPDATED = (
    "//body//text()[contains(., 'pdated') or contains(., 'PDATED') or contains(., 'odified')]"
)
SENTENCE_END = re.compile(r"\w\w[.!?]$")


def first_dateline(tree: HtmlElement) -> date | None:
    with_year = tree.xpath("//body//text()[contains(., '20') or contains(., '199')]")
    shown = (one_line(text) for text in with_year if _may_date_the_page(text))
    found = (match for line in shown for spelling in SPELLINGS if (match := spelling.search(line)))
    datelines = (match for match in found if _stands_alone(match))
    return next(filter(None, map(_read, islice(datelines, MOST_TRIES))), None)


def update_line(tree: HtmlElement, in_teaser: Callable[[HtmlElement], bool]) -> date | None:
    """Such as "Updated: June 20, 2026", where the word may have an element to itself."""
    labels = (_owner(text) for text in tree.xpath(MAY_SAY_UPDATED) if _may_date_the_page(text))
    for label in islice((each for each in labels if not in_teaser(each)), MOST_TRIES):
        for box in (label, label.getparent()):
            line = one_line(" ".join(box.itertext())[:MOST_BOX_CHARS])
            is_byline = len(line) <= 2 * MOST_LINE_CHARS and not SENTENCE_END.search(line)
            if is_byline and (rest := AFTER_UPDATED.search(line)):
                found = (match for spelling in SPELLINGS if (match := spelling.search(rest[1])))
                if day := next(filter(None, map(_read, found)), None):
                    return day
    return None


def _owner(text: Any) -> HtmlElement:
    return text.getparent().getparent() if text.is_tail else text.getparent()


def _may_date_the_page(text: Any) -> bool:
    return len(text.strip()) <= MOST_LINE_CHARS and _owner(text).tag not in ELSEWHERE


def _stands_alone(match: re.Match[str]) -> bool:
    line = match.string.lower()
    return not (NO_DATELINE.search(line[: match.start()]) or SENTENCE_END.search(line))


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
