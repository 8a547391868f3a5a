"""What a page's address and words say of when it was written and changed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from urllib.parse import unquote

from prediction_sentence_embedding.pages.page import MOST_URL_CHARS, Page
from prediction_sentence_embedding.pages.shapes import CELL_GAP, is_stamp
from prediction_sentence_embedding.pages.written_dates import (
    TIME_OF_DAY,
    WEEKDAY,
    Written,
    any_date,
    full_date,
    month_number,
    time_ago,
)

OPENING_LINES = 5
MOST_LINE_CHARS = 120  # of a byline, or of the start of a paragraph with a dateline
MOST_GAP_CHARS = 70  # from "updated" to the end of its date
MOST_BYLINE_WORDS = 6
MOST_LABEL_WORDS = 3  # before "as of"
MOST_UPDATES = 40  # from each end of a page

IN_ADDRESS = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        r"(?<!\d)(?P<year>20\d\d)[-/_.](?P<month>\d\d?|[a-z]{3,9})[-/_.](?P<day>\d\d?)(?![\da-z])",
        r"(?<![\da-z])(?P<year>20\d\d)/?(?P<month>[01]\d)[-/]?(?P<day>[0-3]\d)"
        r"(?:[0-2]\d[0-5]\d[0-5]\d)?(?![\da-z])",
        r"(?<![\da-z])(?P<day>\d\d?)[-_](?P<month>[a-z]{3,9})[-_](?P<year>20\d\d)(?!\d)",
        r"(?<![a-z])(?P<month>[a-z]{3,9})[-_](?P<day>\d\d?)[-_](?P<year>20\d\d)(?!\d)",
        r"(?<!\d)(?P<day>\d\d)[-_](?P<month>\d\d)[-_](?P<year>20\d\d)(?!\d)",
        r"(?<!\d)(?P<month>\d\d)[-_](?P<day>\d\d)[-_](?P<year>20\d\d)(?!\d)",
        r"/(?P<year>20\d\d)/(?P<month>[01]\d|[a-z]{3})/(?P<day>)",
    )
]
YEAR_FIRST = 2  # the first spellings are a publisher's; the others may be a headline's
FRONT_MATTER = re.compile(r"(?:---|\+\+\+)\n(.{1,3000}?)\n(?:---|\+\+\+)(?:\n|$)", re.DOTALL)
FIELD = re.compile(r"^([\w -]{3,20}?) ?[:=] ?(.+)", re.MULTILINE)
PUBLISHED_FIELD = re.compile(r"(?:date|pub(?:lish(?:ed)?|lication)?|created|posted|[ _-]|at|on)+")
CHANGED_FIELD = re.compile(r"updat|mod|edit|revis")

UPDATED = re.compile(
    r"(?<![a-z])(?:(?:last)?(?:updated?|modified)|edit(?:ed)?|revised|reviewed|refreshed|amended"
    r"|corrected|correction|republished|last changed?|lastmod"
    r"|as of|aktualisiert|a[ck]?tualizad[oa]|actualización|mise? à jour|modifié|aggiornato"
    r"|bijgewerkt|обновлено)(?![a-z])|更新|수정"
)
# What may stand between "updated" and its date, besides a time of day.
FILLER = re.compile(
    rf"[\W_]|\b(?:{WEEKDAY}|on|at|as of|date|time|last|the|about|over|in|am|um|le|el|em|il|op"
    r"|less than|eastern|central|pacific|local"
    r"|[ecmp][sd]?t|gmt|utc|\d{4} [a-z]{3}|\d\d?)\b|于|时间|日",
    re.IGNORECASE,
)
NOUNS = ("update", "edit", "correction")
BY_WHOM = re.compile(r"^ by (?:[\w.@'-]+ ){1,3}?(?=on |at )")
COMING = re.compile(r"\b(?:next|be|upcoming|due|scheduled|expected|until)\W+(?:\w+\W+)?$")
OF_SOMETHING_ELSE = re.compile(r"\b(?:was|were|been|is|are|has|have|had|[a-z]+ed)(?: last)? $")
OF_THIS_PAGE = re.compile(
    r"\b(?:page|article|story|post|report|entry|piece|blog|content|data|table|list|it) "
    r"(?:was|has been)(?: last)? $"
)
STARTS_A_CLAUSE = re.compile(r"(?:^|[^\w\s]|\d|\b(?:last|latest|date|and|[ap]m|[a-z]{1,3}t))\s*$")
REPORTS_THE_PAST = re.compile(
    r"\W*:(?![^.]*\b(?:will|be|is|are|to|for)\b)[^.]*ed\b[^.]*(?: on |\. \()$"
)

SAYS_PUBLISHED = re.compile(
    r"\b(?:published|posted|released|immediate release|issued|written|filed|created|^\W*dated?)"
    r"(?: by (?:\S+ ){1,4}?)?(?: time| date| online)?$",
    re.IGNORECASE,
)
BYLINE = re.compile(
    r"\W*(?i:by) [A-Z].*|.*[|·•].*|(?:[A-Z][\w.]*,? ){0,2}[A-Z]{3,}(?:,? [\w.]+){0,2}"
)
PLACE = re.compile(r"(?:[A-Z][\w.]*,? ){0,3}[A-Z][\w.]*")
TOLD = re.compile(r":(?:(?!\b(?:will|be|is|are|to)\b)[^.]){0,60}(?:ed|said)\b")
AFTER_DATELINE = re.compile(r"\W*$| ?(?:[-–—|·•(/)]|\.\.\.|…|,? by )", re.IGNORECASE)
NAMES_AN_EVENT = re.compile(
    r"\b(?:next|upcoming|deadline|when|schedule|starts?|opens?|ends?|event|forecast|due)\b|:$",
    re.IGNORECASE,
)


def dated_by_text(page: Page, saved_at: datetime | None) -> Page:
    """The page, with the dates that its address and text add to those that it has."""
    published, changes = _front_matter(page.text)
    first = published or dateline(page.text, saved_at)
    addressed, in_address = address_dates(page.url)
    day = page.published or (first and first.day) or addressed
    page = replace(page, published=day, hinted=_latest([page.hinted, *in_address]))
    own, other = updates(page.text, saved_at, day)
    return with_signs(
        page,
        [*changes, *own, *_entry_times(page.text, saved_at)],
        [*other, *([first] if first else [])],
    )


def with_signs(page: Page, changes: Iterable[Written], hints: Iterable[Written] = ()) -> Page:
    """Only a change of certain day is shown. Every sign counts against a cut-off."""
    changes = list(changes)
    signs = [*changes, *hints]
    moments = [page.stamped, *(each.moment for each in signs)]
    return replace(
        page,
        modified=_latest([page.modified, *(each.day for each in changes)]),
        stamped=max(filter(None, moments), default=None),
        hinted=_latest([page.hinted, *(day for each in signs for day in each.days)]),
    )


def address_dates(url: str) -> tuple[date | None, list[date]]:
    """The day of publication, if the address gives it, and every day that it may mean."""
    path = unquote(url[:MOST_URL_CHARS])
    found = [
        (rank, written.days[0])
        for rank, spelling in enumerate(IN_ADDRESS)
        for match in islice(spelling.finditer(path), 3)
        if (month := month_number(match["month"]))
        and (written := full_date(f"{match['year']}-{month}-{match['day'] or 1}"))
    ]
    return next((day for rank, day in found if rank < YEAR_FIRST), None), [day for _, day in found]


def updates(
    text: str, saved_at: datetime | None, published: date | None
) -> tuple[list[Written], list[Written]]:
    """The page's own updates, and those of other things: it is no older than these either."""
    own: list[Written] = []
    other: list[Written] = []
    for before, word, after in _around_update_words(text):
        if COMING.search(before):
            continue
        after = BY_WHOM.sub(" ", after)
        written = any_date(after[:MOST_GAP_CHARS], saved_at, published)
        if written and _is_filler(after[: written.start]):
            is_reported = OF_SOMETHING_ELSE.search(before) and not OF_THIS_PAGE.search(before)
            is_label = len(before.split()) <= MOST_LABEL_WORDS and _is_filler(after[written.end :])
            if (word == "as of" and not is_label) or (is_reported and not written.is_exact):
                continue  # "As of 1 July, the law changes"; "The law was amended in May"
            if word in NOUNS and not STARTS_A_CLAUSE.search(before):
                continue  # "The bank gives an update on 20 June"
            (other if is_reported else own).append(_narrowed(written, published))
        elif word == "update" and after.lstrip("*) ").startswith(":"):
            if (written := full_date(before)) and _is_filler(before[written.end :]):
                own.append(written)
            elif (written := full_date(after)) and REPORTS_THE_PAST.match(after[: written.start]):
                other.append(written)
    return own, other


def _narrowed(update: Written, published: date | None) -> Written:
    """Of two readings, one may be the day of publication, or come before it."""
    days = tuple(day for day in update.days if not published or day >= published)
    days = (published,) if published and published in days else days
    if days in ((), update.days):
        return update
    moment = update.moment and update.moment - (max(update.days) - max(days))
    return replace(update, days=days, moment=moment)


def _around_update_words(text: str) -> Iterator[tuple[str, str, str]]:
    lowered = text.lower()
    found = list(UPDATED.finditer(lowered))
    for match in found[:MOST_UPDATES] + found[MOST_UPDATES:][-MOST_UPDATES:]:
        before = lowered[max(match.start() - MOST_GAP_CHARS, 0) : match.start()]
        after, _, below = lowered[match.end() : match.end() + 2 * MOST_LINE_CHARS].partition("\n")
        if not after.strip(":*_ "):  # a label above its value
            after = ": " + below.partition("\n")[0]
        yield before.rpartition("\n")[2], match[0], after


def _is_filler(text: str) -> bool:
    return not FILLER.sub("", TIME_OF_DAY.sub(" ", text))


def _entry_times(text: str, saved_at: datetime | None) -> list[Written]:
    """A live blog's entries come newest first, where a list of coming events does not."""
    stamps = islice(filter(is_stamp, text.split("\n")), MOST_UPDATES)
    read = (full_date(stamp) or (saved_at and time_ago(stamp, saved_at)) for stamp in stamps)
    times = [each for each in read if each]
    order = [(each.days[0], str(each.moment)) for each in times]
    return times[:1] if len(set(order)) > 1 and order == sorted(order, reverse=True) else []


def _front_matter(text: str) -> tuple[Written | None, list[Written]]:
    block = FRONT_MATTER.match(text)
    fields = FIELD.findall(block[1]) if block else []
    dated = [(name.lower(), day) for name, value in fields if (day := full_date(value[:60]))]
    published = next((day for name, day in dated if PUBLISHED_FIELD.fullmatch(name)), None)
    return published, [day for name, day in dated if CHANGED_FIELD.search(name)]


def dateline(text: str, saved_at: datetime | None) -> Written | None:
    """A date that opens the text, alone or after a byline, a place or "Published"."""
    above = ""
    for line in (each[:MOST_LINE_CHARS] for each in text.split("\n")[:OPENING_LINES]):
        written = full_date(line) or (time_ago(line, saved_at) if saved_at else None)
        if written and _dates_the_text(line[: written.start], line[written.end :], above):
            return written
        above = line
    return None


def _dates_the_text(before: str, after: str, above: str) -> bool:
    lead = _without_filler(before)
    if UPDATED.search(before.lower()) or NAMES_AN_EVENT.search(lead):
        return False
    if SAYS_PUBLISHED.search(lead):
        return len(lead.split()) <= MOST_BYLINE_WORDS and " be " not in lead
    if NAMES_AN_EVENT.search(above) or (CELL_GAP in above and CELL_GAP in before + after):
        return False
    rest = TIME_OF_DAY.sub("", after.removeprefix("T")).removeprefix(" at").lstrip(",")
    if not lead or BYLINE.fullmatch(lead):
        return bool(AFTER_DATELINE.match(rest) or TOLD.match(rest) or _is_filler(rest))
    return bool(PLACE.fullmatch(lead) and re.match(" [-–—] ", rest))


def _without_filler(lead: str) -> str:
    words = TIME_OF_DAY.sub(" ", lead).split()
    while words and re.fullmatch(rf"\W*(?:{WEEKDAY}|on|at)?\W*", words[-1], re.IGNORECASE):
        if words[-1] in ("|", "·", "•"):
            break
        words.pop()
    return " ".join(words).rstrip(":,*_")


def _latest(days: Iterable[date | None]) -> date | None:
    return max(filter(None, days), default=None)
