"""From dates to the period that a question covers. A part left off is taken from the past."""

from contextlib import suppress
from datetime import timedelta

from mechsight_core.dates.grammar import Rule, UnclearDate
from mechsight_core.dates.phrase import Reach, Shape
from mechsight_core.dates.relative import calendar_unit, from_today, spoken_of
from mechsight_core.dates.spans import (
    Length,
    Recurring,
    Span,
    Viewpoint,
    When,
    holding,
    moved,
    spelled,
)
from mechsight_core.dates.words import WEEKDAY_NAMES, itself
from mechsight_core.dates.written import day_of_month, month_and_day, whole_year
from mechsight_core.period import ALL_TIME, Period

ON = "on|in|at|for|during|over|of|from|throughout|across|within|by"
TO = "to|through|thru|until|till|til|-|→"
NEARBY_DAYS = 45  # after 30 December, "3 January" is in the next year
LATEST = Reach(Period(), "latest")


def settled(now: Viewpoint, when: When) -> Span:
    """Fill in a missing year, month or week: from the date last spoken of, or the latest."""
    if isinstance(when, Span):
        return checked(when)
    near = now.anchor.start if now.anchor else None
    # After "last Friday" or "since 2020", a plain "Monday" is still the latest one.
    last = (now.anchor and now.anchor.end) or now.today
    is_recent = near and ((now.today - near).days <= 7 or (last - near).days > 7)
    is_this_week = is_recent and when.cycle == "week"
    if near and near != ALL_TIME and not is_this_week:
        with suppress(ValueError):
            span = when.within(holding(near, when.cycle))
            if when.cycle == "year" and span.unit == "day":
                across_new_year = when.coming(near - timedelta(NEARBY_DAYS))
                if (across_new_year.first - near).days <= NEARBY_DAYS:
                    span = across_new_year
            if span.first <= now.today:
                return checked(span)
    return checked(when.latest(now.today))


def checked(span: Span) -> Span:
    if span.weekday is None or span.weekday == span.first.weekday():
        return span
    nearest = span.first + timedelta((span.weekday - span.first.weekday() + 3) % 7 - 3)
    raise UnclearDate(
        f"{spelled(span.first)} is a {span.first:%A}. Do you mean that day, or "
        f"{WEEKDAY_NAMES[span.weekday].title()} {spelled(nearest)}?",
        span.first.year,
    )


def at(now: Viewpoint, when: When) -> Reach:
    span = settled(now, when)
    if span.unit == "now":
        return LATEST
    if span.unit == "opening":
        day = now.trading_day(span.first, 1)
        return Reach(Period(day, day), "day")
    if span.first == span.last:
        return Reach(Period(span.first, span.last), "day")
    if span.first <= now.today <= span.last:
        return Reach(Period(span.first), "to_date")
    return Reach(Period(span.first, span.last), "calendar", (1, span.unit))


def since(now: Viewpoint, when: When) -> Reach:
    span = settled(now, when)
    if span.unit == "now":
        return LATEST
    return Reach(Period(span.first, None, from_start_close=True), "since")


def after(now: Viewpoint, when: When) -> Reach:
    return Reach(Period(settled(now, when).last + timedelta(1)), "since")


def before(now: Viewpoint, when: When) -> Reach:
    return Reach(Period(ALL_TIME, settled(now, when).first - timedelta(1), True), "until")


def until(now: Viewpoint, when: When) -> Reach:
    span = settled(now, when)
    return LATEST if span.unit == "now" else Reach(Period(ALL_TIME, span.last, True), "until")


def between(now: Viewpoint, start: When, end: When) -> Reach:
    """An end with no year borrows the other's: "from 19 February to 8 April 2025"."""
    if isinstance(start, Span) and isinstance(end, Recurring):
        first, last = checked(start), checked(end.coming(start.first))
    elif isinstance(start, Recurring) and isinstance(end, Recurring) and end.cycle == "month":
        first = settled(now, start)
        last = end.coming(first.first)
    else:
        last = settled(now, end)
        first = checked(start if isinstance(start, Span) else start.latest(last.last))
    if first.first > last.last:
        raise UnclearDate(
            f"That range ends ({spelled(last.last)}) before it starts ({spelled(first.first)}). "
            "Which dates do you mean?"
        )
    to_present = last.unit == "now" or last.first <= now.today < last.last
    period = Period(first.first, None if to_present else last.last, from_start_close=True)
    return Reach(period, "between")


def days_of_month(now: Viewpoint, month: int, first: int, last: int, year: int | None) -> Reach:
    return between(now, month_and_day(month, first, year), month_and_day(month, last, year))


def trailing(now: Viewpoint, length: Length) -> Reach:
    count, unit = length
    if unit == "session":
        return Reach(Period(now.trading_day(now.today, -1, count - 1)), "trailing", length)
    if length in ((52, "week"), (365, "day")):
        count, unit = 1, "year"
    period = Period(moved(now.today, -count, unit), None, from_start_close=True)
    return Reach(period, "trailing", length)


def to_date(now: Viewpoint, unit: str) -> Reach:
    return Reach(Period(calendar_unit(0, now, unit).first), "to_date")


def the_whole(now: Viewpoint, unit: str) -> Reach:
    """As in "up for the year": the one last spoken of, or else this one."""
    return at(now, holding(now.anchor_span().first if now.anchor else now.today, unit))


def all_time(now: Viewpoint) -> Reach:
    return Reach(Period(ALL_TIME, None, from_start_close=True), "all_time")


def as_before(now: Viewpoint) -> Reach:
    span, period = now.anchor_span(), now.anchor or Period()
    shape: Shape = "day" if span.first == span.last else "between"
    return Reach(period, shape)


def that_day(now: Viewpoint) -> Reach:
    """After "its high in 2023", "that day" is one that only the answer named."""
    if (reach := as_before(now)).shape != "day":
        raise UnclearDate("Which day do you mean? Give the date, like 3 March 2025.")
    return reach


def back_then(now: Viewpoint) -> Reach:
    if (reach := as_before(now)).period.start is None:
        raise UnclearDate("Which day do you mean? No date has come up before this question.")
    return reach


def fiscal(now: Viewpoint, when: When) -> Reach:
    span = settled(now, when)
    return Reach(Period(span.first, span.last), "fiscal", (1, span.unit))


def fiscal_part(now: Viewpoint, year: Span, part: Recurring) -> Reach | None:
    return fiscal(now, part.within(year)) if part.cycle == "year" else None


def last_fiscal(now: Viewpoint, unit: str) -> Reach:
    return Reach(Period(), "fiscal", (1, unit))


def year_so_far(now: Viewpoint, year: int) -> Reach:
    return at(now, whole_year(year))


RULES = [
    Rule("edge", "about|around|exactly|roughly|precisely|approximately? <point>", itself),
    Rule("edge", "the? close|closing on|of <point>", itself),
    Rule("edge", "then", spoken_of),
    Rule("range", "that same|very|exact? day|date", that_day),
    Rule("range", "that same? time|period|range|timeframe|window|stretch", as_before),
    Rule("range", "the? same day|date|dates|time|period|range|timeframe|window|stretch", as_before),
    Rule("range", "the|that? same time period|frame", as_before),
    Rule("range", "those same? days|dates", as_before),
    Rule("period", "back? then", back_then),
    Rule("period", "at the time", back_then),
    Rule("range", "up? until|till|til|through now|today", lambda _: LATEST),
    Rule("range", "<point>", at),
    Rule("range", "ever? since <edge>", since),
    Rule("range", "starting|beginning|commencing in|on|from|at|with? <edge>", since),
    Rule("range", "going? back to <edge>", since),
    Rule("period", "after <edge>", after),
    Rule("period", "before <edge>", before),
    Rule("period", "prior to <edge>", before),
    Rule("period", "up? until|till|til|through|thru <edge>", until),
    Rule("period", "up to <edge>", until),
    Rule("range", "the|its? fiscal|fy|financial year? <written>", fiscal),
    Rule("fiscal_year", "fy|fiscal year? '? <any_year>", lambda _, year: whole_year(year)),
    Rule(
        "range",
        "fiscal? <named> of? <fiscal_year>",
        lambda now, part, year: fiscal_part(now, year, part),
    ),
    Rule("range", "<fiscal_year> -? <named>", fiscal_part),
    Rule("range", "<fiscal_year>", fiscal),
    Rule("range", "the|its? last|latest|previous fiscal|financial <whole>", last_fiscal),
    Rule("range", "<point> onward|onwards", since),
    Rule("range", f"since|between? <edge> up? {TO} <edge>", between),
    Rule("range", "<point> -? > <point>", between),
    Rule("range", "between|btw|btwn <edge> and|& <edge>", between),
    Rule("range", f"<point> {TO} date", since),
    Rule("range", f"<month> <day> {TO} the? <day> <year>?", days_of_month),
    Rule("range", "between <month> <day> and the? <day> <year>?", days_of_month),
    Rule("bare_day", "the? <day>", day_of_month),
    Rule("range", f"<bare_day> {TO} <month_day>", between),
    Rule("range", "between <bare_day> and <month_day>", between),
    Rule("range", "the|this? past|trailing <some>", trailing),
    Rule("range", "the last|latest <step>", trailing),
    Rule("range", "the|its? last|latest|previous|recent <length>", trailing),
    Rule("range", "the most recent <length>", trailing),
    Rule("range", "the|a? rolling <length>", trailing),
    Rule("range", "<length>", trailing),
    Rule("range", "the? last <count> daily? closes", lambda now, n: trailing(now, (n, "session"))),
    Rule("range", "the? past|last? 24 -? hours|hour|hrs|hr|h", lambda _: LATEST),
    Rule("range", "ttm|yoy|ltm", lambda now: trailing(now, (1, "year"))),
    Rule("range", "year -? over|on -? year", lambda now: trailing(now, (1, "year"))),
    Rule("range", "the? <whole> -? to -? date", to_date),
    Rule("range", "the <whole>", the_whole),
    Rule("range", "ytd this year", lambda now: to_date(now, "year")),
    Rule("range", "so far this <whole>", to_date),
    Rule("range", "this <whole> so far", to_date),
    Rule("range", "this <whole> to date", to_date),
    Rule("range", "the <whole> so far", to_date),
    Rule("range", "<whole> so far", to_date),
    Rule("range", "ytd", lambda now: to_date(now, "year")),
    Rule("range", "qtd", lambda now: to_date(now, "quarter")),
    Rule("range", "mtd", lambda now: to_date(now, "month")),
    Rule("range", "wtd", lambda now: to_date(now, "week")),
    Rule("range", "<year> ytd", year_so_far),
    Rule("range", "<year> so far", year_so_far),
    Rule("range", "<year> year -? to -? date", year_so_far),
    Rule("range", "ytd in|for? <year>", year_so_far),
    Rule("range", "so far in <year>", year_so_far),
    Rule("range", "all -? time", all_time),
    Rule("range", "ever|alltime|lifetime|record|ath|atl", all_time),
    Rule("range", "since its|the|their? ipo|inception|listing|launch|debut", all_time),
    Rule("range", "its|their|the? whole|entire|full history", all_time),
    Rule("range", "since the beginning|start", all_time),
    Rule("period", "in its|their? history", all_time),
    Rule("range", "since it|they went public", all_time),
    Rule("range", "since it|they listed|launched", all_time),
    Rule("period", "in <length> '? time?", lambda now, n: at(now, from_today(1, now, n))),
    Rule("period", "<range>", itself),
    Rule("period", "on the <nth>", lambda now, n: (day := day_of_month(now, n)) and at(now, day)),
    Rule("period", f"back? {ON} <range>", itself),
    Rule("period", "as of|at <range>", itself),
    Rule("period", f"{ON}? all of? <range>", itself),
    Rule("period", f"{ON}? the course|whole|entirety|span of <range>", itself),
    Rule("period", f"{ON}? the? period of|from? <range>", itself),
    Rule("period", f"{ON} the date? range of|from? <range>", itself),
    Rule("period", f"{ON}? about|around|exactly|roughly|precisely|approximately <range>", itself),
]
