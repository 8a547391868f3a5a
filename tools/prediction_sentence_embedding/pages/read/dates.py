"""When a page was published, and when it was last changed."""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta

from htmldate import find_date
from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.dates import believable, latest_time, read_date, today
from prediction_sentence_embedding.pages.read.datelines import first_dateline, update_line
from prediction_sentence_embedding.pages.read.teasers import teaser_test

PUBLISHED = re.compile(r"(?:\w+[:.])?(?:published_time|datepublished)", re.IGNORECASE)
MODIFIED = re.compile(
    r"(?:\w+[:.])?(?:modified(?:_time)?|updated_time|datemodified|last-?modified)", re.IGNORECASE
)
IN_JSON = re.compile(r'"(datePublished|dateModified)"\s{0,9}:\s{0,9}"([^"]{8,40})"')
UPDATE_CLASS = re.compile(r"updated|modified", re.IGNORECASE)
LIVE_ENTRY = "liveBlogUpdate"
EARLIEST = date(1995, 1, 1)


def find_dates(tree: HtmlElement, url: str) -> tuple[date | None, date | None, datetime | None]:
    """The days of publication and of the last change, and the latest exact time of either.

    Publication is what the page declares, or else what htmldate finds, or else its dateline.
    """
    in_teaser = teaser_test(tree)
    declared = [
        (name, day, value)
        for name, value in _declarations(tree, in_teaser)
        if (day := believable(read_date(value))) and day >= EARLIEST
    ]
    changes = {value: day for name, day, value in declared if MODIFIED.fullmatch(name)}
    modified = max(changes.values(), default=None) or update_line(tree, in_teaser)
    # Any further day of publication is another page's.
    publications = ((day, value) for name, day, value in declared if PUBLISHED.fullmatch(name))
    published, published_at = next(publications, (None, ""))
    stamped = latest_time([published_at, *changes])
    for meta in tree.iter("meta"):
        if MODIFIED.fullmatch(_name(meta)):
            meta.clear()  # or htmldate would pass it off as the day of publication
    marked = _marked_date(tree, url)
    if published and not (marked and abs(marked - published) <= timedelta(days=1)):
        return published, modified, stamped
    # Declared times are often in UTC, where it may not be the day that the page shows.
    return marked or first_dateline(tree), modified, stamped


def _declarations(
    tree: HtmlElement, in_teaser: Callable[[HtmlElement], bool]
) -> Iterator[tuple[str, str]]:
    """Each marked date with its name. A live blog changes whenever it publishes an entry."""
    has_shown_change = False
    for element in tree.xpath("//*[self::meta or self::time or @itemprop='dateModified']"):
        name = _name(element)
        value = (element.get("content") or element.get("datetime") or element.text or "").strip()
        if PUBLISHED.fullmatch(name):
            yield name, value
        if _is_live_entry(element):
            yield "dateModified", value
        elif _marks_change(element) and not in_teaser(element):
            # Lists of other stories follow the article, marked up just as it is.
            if element.tag == "meta" or not has_shown_change:
                yield "dateModified", value
            has_shown_change |= element.tag != "meta"
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        yield from ((name, value.strip()) for name, value in IN_JSON.findall(script))
        entries = script.partition(f'"{LIVE_ENTRY}"')[2]
        yield from (("dateModified", value) for _, value in IN_JSON.findall(entries))


def _marks_change(element: HtmlElement) -> bool:
    is_classed = element.tag == "time" and UPDATE_CLASS.search(element.get("class", ""))
    return bool(is_classed or MODIFIED.fullmatch(_name(element)))


def _is_live_entry(element: HtmlElement) -> bool:
    is_dating = element.get("itemprop") in ("datePublished", "dateModified")
    return is_dating and any(box.get("itemprop") == LIVE_ENTRY for box in element.iterancestors())


def _name(element: HtmlElement) -> str:
    return str(element.get("property") or element.get("name") or element.get("itemprop", ""))


def _marked_date(tree: HtmlElement, url: str) -> date | None:
    """htmldate's quick search. Its long one can take seconds, and takes any date in the prose."""
    latest = (today() + timedelta(days=2)).isoformat()  # htmldate's own is the day it was imported
    found = find_date(
        tree, extensive_search=False, original_date=True, url=url or None, max_date=latest
    )
    return believable(date.fromisoformat(found)) if found else None
