"""How dates go together: as a list, as the two ends of a range, or as a day and its year."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mechsight_core.dates import read_phrase
from stock_price_chat.declines import ask_back
from stock_price_chat.frames.frame import Moment, Want, When
from stock_price_chat.frames.row import Row, between, is_adjective
from stock_price_chat.spans.span import Span, tagged, tags_of

RUNNING = ("trailing", "to_date", "all_time", "since")
FINDS_A_DAY = ("highest", "lowest", "first", "last", "crossing")
WHICH_DAY = "Which day do you mean? Give the date, like 3 March 2025."
ENDS = re.compile(r"\b(to|through|thru)( the)?$")


class Dated(NamedTuple):
    span: Span
    moment: Moment


def now() -> When:
    return When(Moment(read_phrase("now")))


def moments_of(dates: Row, anchor: Moment | None) -> list[Moment]:
    """A date leans on the one before it, or takes its year from that or the next that has one."""
    plain = [Moment(span.date, found=Want(span.finds) if span.finds else None) for span in dates]
    moments: list[Moment] = []
    for at, moment in enumerate(plain):
        earlier = moments[-1] if moments else anchor
        if moment.phrase and moment.phrase.leans:
            moment = replace(moment, anchor=earlier)
        elif moment.phrase and not moment.phrase.has_year:
            later = (one for one in plain[at + 1 :] if one.has_written_year)
            lender = earlier if earlier and earlier.has_written_year else next(later, earlier)
            is_a_lender = lender and lender.phrase and lender.phrase.shape != "latest"
            moment = replace(
                moment, anchor=replace(lender, found=None) if lender and is_a_lender else None
            )
        moments.append(moment)
    return moments


def whens_of(
    row: Row, *, is_held: bool, is_a_change: bool, anchor: Moment | None
) -> tuple[When, ...]:
    spans = list({(span.text, span.date): span for span in tagged(row, "date", "found")}.values())
    every = list(map(Dated, spans, moments_of(spans, anchor)))
    nows = [one.span for one in every if one.moment.shape == "latest"]
    dates = without_idle(
        [one for one in every if one.moment.shape != "latest"], row, is_held=is_held
    )
    if not dates:
        return (now(),) if nows else ()
    if len(dates) == 1:
        return with_the_present(row, dates[0], nows, is_held=is_held, is_a_change=is_a_change)
    if len(dates) == 2 and (when := as_one(row, *dates, is_held=is_held)):
        return (when,)
    whens = [When(dates[0].moment, runs_on=runs_on(dates[0].span))]
    for (earlier, _), (span, moment) in pairwise(dates):
        if not are_joined(row, earlier, span):
            raise ask_back(
                f'I could not tell how "{earlier.text}" and "{span.text}" go together. '
                'Say "from ... to ..." for a range, or part two dates with "and".'
            )
        follows_a_day = whens[-1].shape == "day" or whens[-1].start.keeps_day
        if moment.is_a_year and follows_a_day and not is_held:  # "3 May 2022 and 2023"
            moment = replace(moment, anchor=whens[-1].start, keeps_day=True)
        whens.append(When(moment, runs_on=runs_on(span)))
    has_now = nows and not is_held and any(are_joined(row, nows[0], one.span) for one in dates)
    return (*whens, now()) if has_now else tuple(whens)


def runs_on(span: Span) -> bool:
    return span.tag == "found" and span.text != "on"


def without_idle(dates: list[Dated], row: Row, *, is_held: bool) -> list[Dated]:
    """An "ever" adds nothing to "in 2021", nor "in 2022" to the 3 March that it dates."""
    others = [one for one in dates if one.moment.shape != "all_time"]
    if others and all(one.moment.shape != "day" for one in others):
        dates = others
    is_an_anchor = len(dates) > 1 and dates[1].moment.anchor == dates[0].moment
    if is_an_anchor and (dates[0].moment.is_a_year or dates[1].moment.shape in ("window", "since")):
        is_listed = are_joined(row, dates[0].span, dates[1].span) and len(dates) == 2
        return dates if is_listed or is_held else dates[1:]
    return dates


def are_joined(row: Row, one: Span, other: Span) -> bool:
    spans = between(row, one, other)
    is_parted = len(spans) == 1 and re.search("[,/;]", spans[0].before)
    is_a_row = len(spans) == 1 and one.shape == other.shape == "trailing"
    return bool(is_parted or is_a_row or tagged(spans, "and", "compare", "again"))


def with_the_present(
    row: Row, date: Dated, nows: Row, *, is_held: bool, is_a_change: bool
) -> tuple[When, ...]:
    """One date, and maybe a "now": idle in "its 52-week high now", but not in "now and in 2020"."""
    span, moment = date
    if span.tag == "found":
        return (When(moment, runs_on=runs_on(span) or (is_a_change and bool(nows))),)
    is_past = moment.shape in ("day", "calendar")
    earlier = row[: row.index(span)]
    is_compared = bool(tagged(earlier if nows else earlier[-1:], "compare")) and is_past
    is_compared = is_compared and len(tagged(row, "company", "group")) < 2
    is_listed = bool(nows) and are_joined(row, nows[0], span) and not tagged(row, "compare")
    is_a_start = span.lower.startswith("from") and (is_past or moment.shape == "to_date")
    if is_a_change and (is_a_start or (is_past and (is_compared or nows) and not is_listed)):
        return (When(moment, runs_on=True),)
    if ENDS.search(span.lead) and not is_compared:
        raise ask_back(f'From when, up to "{span.text}"? Give both ends of the range.')
    if is_held:
        return (When(moment, end=now().start if nows else None),)
    if is_compared or (nows and (moment.shape == "day" or are_joined(row, nows[0], span))):
        is_now_last = bool(nows) and nows[0].start > span.start
        return (When(moment), now()) if is_now_last else (now(), When(moment))
    return (When(moment),)


def as_one(row: Row, one: Dated, other: Dated, *, is_held: bool) -> When | None:
    """Two dates that make one period."""
    (_, first), (_, second) = one, other
    among = between(row, one.span, other.span)
    tags = tags_of(among)
    if second.found and first.shape == "window" and len(among) == 1:
        return When(second, end=first)  # "the 5 days after its low"
    if not (is_held or tags & {"and", "compare"} or first.found or second.found):
        is_a_length = first.shape == "trailing" and is_adjective(one.span)  # "3-year return to"
        is_its_today = is_a_length or not ENDS.search(other.span.lead)
        if first.shape in RUNNING and second.shape == "day" and is_its_today:
            return When(first, as_of=second)
        if second.shape in RUNNING and first.shape == "day":
            return When(second, as_of=first)
    are_rivals = "compare" in tags or any(span.lower == "or" for span in among)
    is_an_end = ENDS.search(other.span.lead) or "until" in (second.shape, other.span.text)
    is_quoted_end = any(span.role == "until" for span in among) and "and" not in tags
    is_between = first.found and second.found and one.span.text == "since"
    if is_an_end or is_quoted_end or is_between or (is_held and not are_rivals):
        return When(first, end=second)
    return None


def day_found(want: Want, when: When, pointer: Moment) -> Moment | None:
    """The day that only an answer names, as "its high in 2023" does, if `pointer` may mean it."""
    if pointer.shape not in ("day", "since", "window", "between"):
        return None
    if when.start.found:
        return when.start
    is_extreme = want.sets("series", "high", "low") and when.shape != "latest"
    is_an_event = is_extreme or want.sets("series", "split") or "where" in want.slots
    finds_one = want.sets("stat", *FINDS_A_DAY) or (is_an_event and "stat" not in want.slots)
    return replace(when.start, found=want) if finds_one and when.shape != "day" else None


def from_found_day(found: Moment, pointer: Moment) -> When:
    phrase = pointer.phrase
    if pointer.shape == "window":
        return When(found, end=pointer)
    if phrase and phrase.runs_from_the_anchor:
        return When(found, runs_on=True)
    if phrase and not phrase.is_the_anchor:
        raise ask_back(WHICH_DAY)
    return When(found)
