"""The dates that a page shows to its readers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from itertools import islice

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.cleaning import one_line
from prediction_sentence_embedding.pages.read.declared import read_value
from prediction_sentence_embedding.pages.read.lines import Line
from prediction_sentence_embedding.pages.read.teasers import TeaserTest
from prediction_sentence_embedding.pages.shapes import CELL_GAP, SENTENCE_END
from prediction_sentence_embedding.pages.signs import NAMES_AN_EVENT, UPDATED, dateline
from prediction_sentence_embedding.pages.written_dates import DIGIT, Written, full_date, time_ago

# Dates in these belong to the events that the page reports.
ELSEWHERE = ("td", "th", "h1")
LINES_ABOVE, LINES_BELOW = 3, 15  # the headline
MOST_CELL_CHARS = 120
MOST_LEAD_WORDS = 9  # a byline, a weekday, "Published on"
LEAST_TIMETABLE = 3
MOST_TRIES = 150
NO_DATELINE = re.compile(r"\b(?:by|until|before|after|from|since|of|for|joined|born):? $|©")
PAGE_CHANGED = re.compile(r"\bpage (?:was )?(?:last )?(?:edited|updated|modified|reviewed).{0,70}")
MOST_FOOTERS = 10
MOST_FOOTER_PARTS = 500
MOST_FOOTER_CHARS = 5_000


def near_headline(lines: list[Line], at: int, saved_at: datetime | None) -> Written | None:
    """Below the headline first, since above it many sites show today's date."""
    beside = replace(lines[at], text=lines[at].text.partition(CELL_GAP)[2])
    near = [
        beside,
        *lines[at + 1 : at + LINES_BELOW],
        *reversed(lines[max(at - LINES_ABOVE, 0) : at]),
    ]
    return next(_datelines(near, saved_at), None)


def anywhere(lines: list[Line], headline_at: int) -> Written | None:
    return next(
        _datelines([*lines[headline_at + 1 :], *reversed(lines[: max(headline_at, 0)])], None), None
    )


def timetable(lines: Iterable[Line]) -> dict[Line, date]:
    """Like lines whose days run forwards list forecasts or fixtures, and do not date the page."""
    short = (line for line in lines if not line.is_prose and DIGIT.search(line.text))
    alike: dict[tuple[str, str], dict[Line, date]] = defaultdict(dict)
    for line in islice(short, MOST_TRIES):
        if written := full_date(line.text[:MOST_CELL_CHARS]):
            alike[line.box.tag, line.box.get("class", "")][line] = written.days[0]
    found: dict[Line, date] = {}
    for dated in alike.values():
        days = list(dated.values())
        found |= dated if len(set(days)) >= LEAST_TIMETABLE and days == sorted(days) else {}
    return found


def footer_notes(tree: HtmlElement, in_teaser: TeaserTest) -> Iterator[str]:
    """The article's footer speaks of the page. The site's does only where it says so."""
    for footer in islice(tree.iter("footer"), MOST_FOOTERS):
        text = one_line(" ".join(islice(footer.itertext(), MOST_FOOTER_PARTS))[:MOST_FOOTER_CHARS])
        if not in_teaser(footer):
            yield text
        elif found := PAGE_CHANGED.search(text.lower()):
            yield found[0]


def _datelines(lines: list[Line], saved_at: datetime | None) -> Iterator[Written]:
    shown = (line for line in lines if line.kind != "row" and line.box.tag not in ELSEWHERE)
    for line in islice((line for line in shown if DIGIT.search(line.text[:300])), MOST_TRIES):
        if line.is_headline and line.is_link:
            continue
        lead = ""
        for cell in line.text.split(CELL_GAP)[:LINES_BELOW]:
            if written := _in_cell(cell, lead, saved_at):
                yield written
            lead = "" if DIGIT.search(cell) else cell
        clock = None if line.is_prose else next(line.box.iter("time"), None)
        if clock is not None and not UPDATED.search(line.text.lower()):
            yield from filter(None, [read_value(clock.get("datetime", ""))])


def _in_cell(cell: str, label: str, saved_at: datetime | None) -> Written | None:
    if len(cell) > MOST_CELL_CHARS or SENTENCE_END.search(cell[-6:]):
        return dateline(cell[:MOST_CELL_CHARS], None)
    if not (written := full_date(cell) or (saved_at and time_ago(cell, saved_at))):
        return None
    lead = (cell[: written.start] or label[-20:]).lower()
    if UPDATED.search(lead):  # the day of publication may follow
        return _in_cell(cell[written.end :], "", saved_at)
    is_other = NO_DATELINE.search(lead) or NAMES_AN_EVENT.search(lead.rstrip(": "))
    return None if is_other or len(lead.split()) > MOST_LEAD_WORDS else written
