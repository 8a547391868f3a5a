"""When a page was published, and when it was last changed: weigh what it declares and shows."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from htmldate import find_date
from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.dates import believable, today
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read.datelines import (
    anywhere,
    footer_notes,
    near_headline,
    timetable,
)
from prediction_sentence_embedding.pages.read.declared import declared_dates
from prediction_sentence_embedding.pages.read.lines import Line
from prediction_sentence_embedding.pages.read.markup import own_address, parse
from prediction_sentence_embedding.pages.read.teasers import teaser_test
from prediction_sentence_embedding.pages.signs import (
    OPENING_LINES,
    address_dates,
    dated_by_text,
    dateline,
    updates,
    with_signs,
)
from prediction_sentence_embedding.pages.written_dates import Written

DAY = timedelta(days=1)
BYLINE_LINES = 2
MOST_SEARCHED_CHARS = 300_000  # by htmldate
MOST_SEARCHED_TAGS = 5_000
MOST_UPDATE_LINE_CHARS = 400
DAY_FIRST_SITE = re.compile(r"\.(?!us$|co$|tv$|io$|ph$|ca$)[a-z]{2}$")


class Dating:
    """Begin it on the whole tree, since hiding takes the markup's dates away."""

    def __init__(self, html: str, tree: HtmlElement, scripts: list[str]) -> None:
        self._html = html
        self._in_teaser = teaser_test(tree)
        self._declared = declared_dates(tree, scripts, self._in_teaser)
        self._footer_notes = list(footer_notes(tree, self._in_teaser))
        self._address = own_address(tree)
        self._language = tree.get("lang", "").lower().replace("_", "-")

    def dated(
        self, page: Page, lines: list[Line], headline: HtmlElement | None, saved_at: datetime | None
    ) -> Page:
        stated = self._declared.published or self._declared.perhaps_published
        coming = (
            {} if stated else timetable(line for line in lines if not self._in_teaser(line.box))
        )
        own, at = self._own([line for line in lines if line not in coming], headline)
        shown = None if at is None else near_headline(own, at, saved_at)
        if not (published := self._published(page, stated, shown)):
            marked = _marked_date(self._html)
            further = self._day(anywhere(own, -1 if at is None else at), page)
            published = marked if marked and marked not in coming.values() else further
        said = (
            line.text
            for line in own
            if len(line.text) < MOST_UPDATE_LINE_CHARS
            and not line.is_headline
            and line.kind != "row"
        )
        changes, _ = updates("\n".join([*said, *self._footer_notes]), saved_at, published)
        page = dated_by_text(replace(page, published=published), saved_at)
        # A byline counts against the cut-off even where the article's text leaves it out.
        opening = own[0 if at is None else at + 1 :][:OPENING_LINES]
        byline = dateline("\n".join(line.text for line in opening), saved_at)
        page = with_signs(page, [*self._declared.changes, *changes], filter(None, [stated, byline]))
        return replace(page, published=published)

    def _own(
        self, lines: list[Line], headline: HtmlElement | None
    ) -> tuple[list[Line], int | None]:
        """The lines in no teaser, and the headline's place. A byline's box may have any name."""
        around = set() if headline is None else set(headline.iterancestors())
        heads = (
            at
            for at, line in enumerate(lines)
            if line.box is headline or (line.kind == "record" and line.box in around)
        )
        if (at := next(heads, None)) is None:
            return [line for line in lines if not self._in_teaser(line.box)], None
        byline = lines[at : at + 1 + BYLINE_LINES]
        own = [line for line in lines if not self._in_teaser(line.box) or line in byline]
        return own, own.index(lines[at])

    def _published(self, page: Page, stated: Written | None, shown: Written | None) -> date | None:
        addressed = address_dates(page.url)[0] or address_dates(self._address)[0]
        seen = addressed if shown and addressed in shown.days else self._day(shown, page)
        if not stated:
            return addressed or seen
        declared = self._day(stated, page)
        if shown and not set(shown.days).isdisjoint(stated.days):
            return seen if seen in stated.days else declared
        if addressed and addressed in (seen, declared):
            return addressed
        # Declared times are often in UTC, where it may not be the day that the page shows.
        return next((day for day in (addressed, seen) if _is_local_day(day, stated)), declared)

    def _day(self, written: Written | None, page: Page) -> date | None:
        """Only American pages put the month first."""
        is_american = self._language in ("", "en", "en-us") and not DAY_FIRST_SITE.search(page.site)
        return written.days[0 if is_american else -1] if written else None


def _is_local_day(day: date | None, stated: Written) -> bool:
    """Whether it was that day anywhere at the time stated."""
    if not (day and stated.moment):
        return day is not None and abs(day - stated.days[0]) <= DAY
    west, east = stated.moment - timedelta(hours=10), stated.moment + timedelta(hours=11)
    return west.date() <= day <= east.date() and stated.moment.date() in stated.days


def _marked_date(html: str) -> date | None:
    """htmldate's quick search. Its long one can take seconds, and takes any date in the prose."""
    html = "<".join(html[:MOST_SEARCHED_CHARS].split("<", MOST_SEARCHED_TAGS)[:MOST_SEARCHED_TAGS])
    if (tree := parse(html)) is None:
        return None
    for meta in tree.iter("meta"):
        meta.clear()  # they have been read, and it would pass off an update as the publication
    latest = (today() + 2 * DAY).isoformat()  # htmldate's own is the day it was imported
    found = find_date(tree, extensive_search=False, original_date=True, max_date=latest)
    return believable(date.fromisoformat(found)) if found else None
