"""When a page was published, and when it was last changed."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from htmldate import find_date
from lxml.html import HtmlElement

from prediction_sentence_embedding.page_dates import believable, read_date, today

PUBLISHED = re.compile(r"(?:\w+[:.])?(?:published_time|datepublished)")
MODIFIED = re.compile(
    r"(?:\w+[:.])?(?:modified(?:_time)?|updated_time|datemodified|last-?modified)"
)
EARLIEST = date(1995, 1, 1)


def find_dates(tree: HtmlElement, url: str) -> tuple[date | None, date | None]:
    """What the page declares, or else what htmldate finds in its address and text."""
    declared = list(_declared_dates(tree))
    modified = max((day for name, day in declared if MODIFIED.fullmatch(name)), default=None)
    published = next((day for name, day in declared if PUBLISHED.fullmatch(name)), None)
    return published or _search(tree, url), modified


def _declared_dates(tree: HtmlElement) -> Iterator[tuple[str, date]]:
    for name, value in _declarations(tree):
        day = believable(read_date(value.strip()))
        if day and day >= EARLIEST:
            yield name.lower(), day


def _declarations(tree: HtmlElement) -> Iterator[tuple[str, str]]:
    for meta in tree.iter("meta"):
        name = (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower()
        if PUBLISHED.fullmatch(name) or MODIFIED.fullmatch(name):
            yield name, meta.get("content", "")
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        yield from re.findall(
            r'"(datePublished|dateModified)"\s{0,9}:\s{0,9}"([^"]{8,40})"', script
        )
    for time in tree.xpath("//time[@itemprop][@datetime]"):
        yield time.get("itemprop"), time.get("datetime")


def _search(tree: HtmlElement, url: str) -> date | None:
    latest = (today() + timedelta(days=2)).isoformat()  # htmldate's own is the day it was imported
    found = find_date(tree, url=url or None, original_date=True, max_date=latest)
    return believable(date.fromisoformat(found)) if found else None
