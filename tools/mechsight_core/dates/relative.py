"""Dates told from today ("two weeks ago"), from another date, or from the one last spoken of."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from mechsight_core.dates.grammar import Rule
from mechsight_core.dates.spans import (
    MONTHS_IN,
    Length,
    Recurring,
    Span,
    Viewpoint,
    When,
    changed,
    holding,
    month_end,
    moved,
    nth_weekday,
    one_day,
    shifted,
)
from mechsight_core.dates.words import itself
from mechsight_core.dates.written import day_of_week, whole_year

EARLIER = "before|earlier|prior|previously"
LATER = "after|later|afterwards"


def the_present(now: Viewpoint) -> Span:
    return Span(now.today, now.today, "now")


def spoken_of(now: Viewpoint) -> Span:
    return now.anchor_span()


def days_on(count: int, now: Viewpoint) -> Span:
    return one_day(now.today + timedelta(count))


def calendar_unit(count: int, now: Viewpoint, unit: str) -> Span:
    return holding(moved(now.today, count, unit), unit)


def last_one(now: Viewpoint, when: Recurring) -> Span:
    """The latest that is over: on a Friday, "last Friday" is a week ago."""
    return next(span for span in when.occurrences(now.today, -1) if span.last < now.today)


def next_one(now: Viewpoint, when: Recurring) -> Span:
    return next(span for span in when.occurrences(now.today, 1) if span.first > now.today)


def this_one(now: Viewpoint, when: Recurring) -> Span:
    return when.within(holding(now.today, when.cycle))


def one_before_last(now: Viewpoint, when: Recurring) -> Span:
    return when.latest(last_one(now, when).first - timedelta(1))


def weekdays_ago(now: Viewpoint, count: int, weekday: int) -> Span:
    return shifted(last_one(now, day_of_week(now, weekday)), 1 - count, "week")


def offset(step: int, now: Viewpoint, length: Length, origin: When) -> When:
    count, unit = length

    def move(span: Span) -> Span:
        edge = span.last if step > 0 else span.first
        if unit == "session":
            return one_day(now.trading_day(edge + timedelta(step), step, count - 1))
        if unit == "day":
            return one_day(edge + timedelta(step * count))
        return shifted(replace(span, unit=span.unit.replace("now", "day")), step * count, unit)

    return changed(origin, move)


def from_today(step: int, now: Viewpoint, length: Length) -> When:
    return offset(step, now, length, one_day(now.today))


def from_anchor(step: int, now: Viewpoint, length: Length) -> When:
    return offset(step, now, length, now.anchor_span())


def previous(now: Viewpoint, length: Length) -> When:
    """With no date spoken of, "the previous month" is last month."""
    if now.anchor:
        return from_anchor(-1, now, length)
    unit = length[1]
    return from_today(-1, now, length) if unit == "session" else calendar_unit(-1, now, unit)


def same_days(now: Viewpoint, _: object, whole: Span) -> Span | None:
    return same_days_in(now, whole, now.anchor_span() if now.anchor else one_day(now.today))


def weekday_beside(step: int, now: Viewpoint, weekday: int, origin: When | None = None) -> When:
    def beside(span: Span) -> Span:
        if step < 0:
            return one_day(nth_weekday(one_day(span.first - timedelta(1)), weekday, -1))
        return one_day(nth_weekday(one_day(span.last + timedelta(1)), weekday, 1))

    return changed(origin or now.anchor_span(), beside)


def inside(now: Viewpoint, part: When, whole: Span) -> Span | None:
    """As in "March of last year" or "Tuesday last week"."""
    return part.within(whole) if isinstance(part, Recurring) and part.cycle == whole.unit else None


def same_days_in(now: Viewpoint, whole: Span, days: Span) -> Span | None:
    """As in "this time last year" or "the same day in 2020"."""
    if whole.unit not in ("week", "month", "quarter", "year"):
        return None
    start = holding(days.first, whole.unit).first
    if whole.unit == "week":
        return shifted(days, (whole.first - start).days, "day")
    months = (whole.first.year - start.year) * 12 + whole.first.month - start.month
    return shifted(days, months, "month")


def start_of(now: Viewpoint, when: When) -> When | None:
    """The start of a single day is no date: it asks for that day's open."""
    if when.first == when.last if isinstance(when, Span) else when.cycle != "year":
        return None
    return changed(when, lambda span: Span(span.first, span.first, "opening"))


def end_of(now: Viewpoint, when: When) -> When:
    def end(span: Span) -> Span:
        last = now.trading_day(span.last, -1) if span.unit == "week" else span.last
        return span if span.unit == "now" else one_day(last)

    return changed(when, end)


def nth_part(now: Viewpoint, nth: int, length: Length, whole: When) -> When:
    """As in "the first trading day of", "the second week of" or "the last 3 months of"."""
    count, unit = length

    def part(span: Span) -> Span:
        if unit == "session":
            step, edge = (-1, span.last) if nth < 0 else (1, span.first)
            passed = (abs(nth) - 1) * count
            days = sorted(now.trading_day(edge, step, passed + n) for n in (0, count - 1))
            return Span(days[0], days[1], "day" if count == 1 else "week")
        if nth < 0:
            return Span(moved(span.last + timedelta(1), -count, unit), span.last, unit)
        first = moved(span.first, (nth - 1) * count, unit)
        if unit == "week":
            # The first week is the first with a working day in it, and ends on a Sunday.
            first = now.trading_day(span.first, 1)
            week = holding(first + timedelta(7 * (nth - 1) * count), "week")
            return Span(max(week.first, span.first), moved(week.last, count - 1, unit), unit)
        return Span(first, moved(first, count, unit) - timedelta(1), unit)

    return changed(whole, part)


def half_of(now: Viewpoint, nth: int, whole: When) -> When | None:
    def half(span: Span) -> Span:
        middle = (
            moved(span.first, 6, "month") if span.unit == "year" else span.first.replace(day=16)
        )
        if nth == 1:
            return Span(span.first, middle - timedelta(1), "half")
        return Span(middle, month_end(span.last), "half")

    return changed(whole, half) if nth in (1, 2, -1) else None


def weekday_in(now: Viewpoint, nth: int, weekday: int, whole: When) -> When:
    return changed(whole, lambda span: one_day(nth_weekday(span, weekday, nth)))


def unit_around(now: Viewpoint, unit: str, when: When | None = None) -> When:
    return changed(when or now.anchor_span(), lambda span: holding(span.first, unit))


def and_a_half(now: Viewpoint, count: int) -> Length:
    return 12 * count + 6, "month"


RULES = [
    Rule("step", "<unit>", lambda _, unit: (1, unit)),
    Rule("step", "trading|business|market|working -? day|days", lambda _: (1, "session")),
    Rule("step", "trading? session|sessions", lambda _: (1, "session")),
    Rule(
        "length",
        "<count> -? full|calendar|complete? <step>",
        lambda _, n, step: (n, step[1]) if n else None,
    ),
    Rule("length", "half a|-? year", lambda _: (6, "month")),
    Rule("length", "<count> year|years and a half", and_a_half),
    Rule("length", "<count> and a half years", and_a_half),
    Rule("some", "<length>", itself),
    Rule("some", "the? <step>", itself),
    Rule("place", "the? very? <nth>", itself),
    Rule("place", "the? very? last|final", lambda _: -1),
    Rule("place", "the opening", lambda _: 1),
    Rule("whole", "<unit>", lambda _, unit: unit if unit in {"week", *MONTHS_IN} else None),
    # Whole weeks, months and years, and single days, counted from today.
    Rule("near", "today|tdy|tonight", the_present),
    Rule("near", "this morning|afternoon|evening", the_present),
    Rule("near", "yesterday|yday|yest", partial(days_on, -1)),
    Rule("near", "last night", partial(days_on, -1)),
    Rule("near", "tomorrow|tmrw|tmr", partial(days_on, 1)),
    Rule("near", "this|current calendar? <whole>", partial(calendar_unit, 0)),
    Rule("near", "the current <whole>", partial(calendar_unit, 0)),
    Rule("near", "last calendar|full? <whole>", partial(calendar_unit, -1)),
    Rule("near", "next <whole>", partial(calendar_unit, 1)),
    Rule("near", "the? <whole> before last", partial(calendar_unit, -2)),
    Rule("near", "last|past <named>", last_one),
    Rule("near", "this past <named>", last_one),
    Rule("near", "<named> just? gone", last_one),
    Rule("near", "this <named>", this_one),
    Rule("near", "this? next|coming <named>", next_one),
    Rule("near", "the? <named> before last", one_before_last),
    Rule("date", "<written>", itself),
    Rule("date", "<near>", itself),
    Rule(
        "date",
        "<near> (? <month_day> )?",
        lambda _, near, day: day if near.first == near.last else None,
    ),
    Rule("date", "<written> of|in? <near>", inside),
    Rule("date", "<near> '? s|on|in? <named>", lambda now, whole, part: inside(now, part, whole)),
    # What a part is taken of: "the end of the year" means this one.
    Rule("owner", "<point>", itself),
    Rule("owner", "the? <whole>", partial(calendar_unit, 0)),
    Rule("year_or_near", "<near>", itself),
    Rule("year_or_near", "<year>", lambda _, year: whole_year(year)),
    Rule("point", "<date>", itself),
    Rule("point", "right|just? now|rn|currently|present|presently|atm|nowadays", the_present),
    Rule("point", "the present|moment|minute", the_present),
    Rule("point", "this very? moment|minute|second", the_present),
    Rule("point", "these days", the_present),
    Rule("point", "this|last|the weekend", lambda now: weekday_beside(-1, now, 6, days_on(1, now))),
    Rule("point", "<length> ago|back", partial(from_today, -1)),
    Rule("point", "<count> <weekday> ago|back", weekdays_ago),
    Rule("point", "<length> ago today", partial(from_today, -1)),
    Rule("point", "today <length> ago", partial(from_today, -1)),
    Rule("point", "<length> ago <near>", partial(offset, -1)),
    Rule("point", "this day|date|time <length> ago", partial(from_today, -1)),
    Rule("point", "<length> from now|today", partial(from_today, 1)),
    Rule(
        "point",
        "this day|date|time in? <year_or_near>",
        lambda now, whole: same_days_in(now, whole, one_day(now.today)),
    ),
    Rule("point", "the? last|latest trading? session", the_present),
    Rule("point", "the? last|latest trading day", the_present),
    Rule("point", "the? most recent trading? day|session", the_present),
    Rule("point", "<some> before <point>", partial(offset, -1)),
    Rule("point", "<some> prior to <point>", partial(offset, -1)),
    Rule("point", "<some> after|following <point>", partial(offset, 1)),
    Rule("point", "the? last|final <step> before <point>", partial(offset, -1)),
    Rule("point", "the? first|next <step> after <point>", partial(offset, 1)),
    Rule("point", "the? <weekday> before <point>?", partial(weekday_beside, -1)),
    Rule("point", "the? <weekday> after <point>?", partial(weekday_beside, 1)),
    Rule("point", "the? very? start|beginning|outset of <owner>", start_of),
    Rule("point", "start|started|begin|began <owner>", start_of),
    Rule("point", "the? very? end <date>", end_of),
    Rule("point", "the close of <point>", end_of),
    Rule("point", "the? very? end -? of -? <owner>", end_of),
    Rule("point", "year|quarter|month -? end of? <date>", end_of),
    Rule("point", "<date> year|quarter|month -? end", end_of),
    Rule("point", "eoy <year_or_near>", end_of),
    Rule("point", "the? end - <date>", end_of),
    Rule("point", "<place> half of <owner>", half_of),
    Rule("point", "<place> <some> of|in <owner>", nth_part),
    Rule("point", "<place> <step> <year_or_near>", nth_part),
    Rule("point", "<place> <weekday> of|in <owner>", weekday_in),
    Rule("point", "the? <whole> of|ending|starting|commencing <month_day>", unit_around),
    # Told from the date last spoken of.
    Rule("point", "the? same day|date|time|period|dates", spoken_of),
    Rule("point", "that same? day|date|time|period|point|session", spoken_of),
    Rule("point", "that|the same <whole>", unit_around),
    Rule("point", "that|same whole|entire? <whole>", unit_around),
    Rule("point", "the whole|entire|full <whole>", unit_around),
    Rule("point", f"<some> {EARLIER} to|than? that|then?", partial(from_anchor, -1)),
    Rule("point", f"<some> {LATER} than? that|then?", partial(from_anchor, 1)),
    Rule("point", "the? previous|prior|preceding <step>", previous),
    Rule("point", "the next|following morning", lambda now: from_anchor(1, now, (1, "session"))),
    Rule("point", "the? previous|prior close", lambda now: previous(now, (1, "session"))),
    Rule("point", "the? very? next|following <step>", partial(from_anchor, 1)),
    Rule("point", "the? previous|prior|preceding <weekday>", partial(weekday_beside, -1)),
    Rule("point", "the next|following <weekday>", partial(weekday_beside, 1)),
    Rule(
        "same", "the|that? same day|date|time|period|dates|week|month|quarter but?", lambda _: True
    ),
    Rule("point", "<same> in|of|for? <year_or_near>", same_days),
    Rule("point", f"<same> <some> ago|{EARLIER}", lambda now, _, n: from_anchor(-1, now, n)),
    Rule("point", f"<same> <some> {LATER}", lambda now, _, n: from_anchor(1, now, n)),
]
