"""When a page was published, and when it was last changed."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from htmldate import find_date
from lxml.html import HtmlElement

from prediction_sentence_embedding.page_dates import believable, read_date, today
from prediction_sentence_embedding.read.datelines import first_dateline

PUBLISHED = re.compile(r"(?:\w+[:.])?(?:published_time|datepublished)", re.IGNORECASE)
MODIFIED = re.compile(
    r"(?:\w+[:.])?(?:modified(?:_time)?|updated_time|datemodified|last-?modified)", re.IGNORECASE
)
IN_JSON = re.compile(r'"(datePublished|dateModified)"\s{0,9}:\s{0,9}"([^"]{8,40})"')
EARLIEST = date(1995, 1, 1)


def find_dates(tree: HtmlElement, url: str) -> tuple[date | None, date | None]:
    """What the page declares, or else what htmldate finds, or else its dateline."""
    declared = [
        (name, day)
        for name, value in _declarations(tree)
        if (day := believable(read_date(value.strip()))) and day >= EARLIEST
    ]
    modified = max((day for name, day in declared if MODIFIED.fullmatch(name)), default=None)
    published = next((day for name, day in declared if PUBLISHED.fullmatch(name)), None)
    for meta in tree.iter("meta"):
        if MODIFIED.fullmatch(_name(meta)):
            meta.clear()  # or htmldate would pass it off as the day of publication
    marked = _marked_date(tree, url)
    if published and not (marked and abs(marked - published) <= timedelta(days=1)):
        return published, modified
    # Declared times are often in UTC, where it may not be the day that the page shows.
    return marked or first_dateline(tree), modified


def _declarations(tree: HtmlElement) -> Iterator[tuple[str, str]]:
    for element in tree.iter("meta", "time"):
        name = _name(element)
        if PUBLISHED.fullmatch(name) or MODIFIED.fullmatch(name):
            yield name, element.get("content") or element.get("datetime", "")
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        yield from IN_JSON.findall(script)


def _name(element: HtmlElement) -> str:
    return str(element.get("property") or element.get("name") or element.get("itemprop", ""))


def _marked_date(tree: HtmlElement, url: str) -> date | None:
    """htmldate's quick search. Its long one can take seconds, and takes any date in the prose."""
    latest = (today() + timedelta(days=2)).isoformat()  # htmldate's own is the day it was imported
    found = find_date(
        tree, extensive_search=False, original_date=True, url=url or None, max_date=latest
    )
    return believable(date.fromisoformat(found)) if found else None
