"""From a When to the days that it means for an ask's measure."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from mechsight_core.dates import UnclearDate, Viewpoint
from mechsight_core.dates.relative import same_days_in
from mechsight_core.dates.spans import holding, moved
from mechsight_core.markets.listing import Listing
from mechsight_core.period import ALL_TIME, Period
from stock_price_chat.asks import Ask, Offset
from stock_price_chat.declines import WHICH_DATES, ask_back, declining
from stock_price_chat.frames.frame import Frame, Moment, When
from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline
from stock_price_chat.resolve.fields import fields_of

ANYONE = Listing("", "")  # the subject of a found day, until its ask has one
UNITS: dict[str, tuple[int, Any]] = {
    "session": (1, "trading_day"),
    "fortnight": (2, "week"),
    "quarter": (3, "month"),
    "decade": (10, "year"),
}


@dataclass(frozen=True, slots=True)
class Days:
    period: Period = Period()  # noqa: RUF009 - frozen
    offset: Offset | None = None
    since: Ask | None = None
    until: Ask | None = None


def days_of(when: When, fields: dict[str, Any], frame: Frame, now: Viewpoint) -> Days:
    """Raises UnclearDate."""
    if when.start.found or (when.end and when.end.found):
        return found_days(when, frame, now)
    series = MEASURES[fields.get("series", "close")]
    if when.shape == "fiscal" and "per" not in series.takes:
        raise ask_back(
            'I know calendar dates only for that. Say, for example, "in 2024" or "from October 2023 to September 2024".'
        )
    if when.as_of:
        today = period_of(when.as_of, now).end or now.today
        offset = trading_days(when.start)
        period = Period(today) if offset else period_of(when.start, replace(now, today=today))
        return Days(in_the_past(replace(period, end=today), fields, now), offset)
    if offset := not when.end and trading_days(when.start):
        return Days(offset=offset)
    period = period_of(when.start, now)
    if period.start and when.end:
        period = until(period, when.end, now)
    elif period.start and (when.runs_on or is_held_on(period, when, fields, frame)):
        period = Period(period.start, None, from_start_close=True)
    if period.start == ALL_TIME and not period.end and fields.keys() <= {"series"}:
        if series.name in ("dividend", "split") and "total" not in frame.cues:
            return Days()  # "has it ever split?"
        if series.name in ("close", "open", "market_cap") and not frame.stake:
            raise ask_back(WHICH_DATES)
    return Days(period if series.looks_ahead else in_the_past(period, fields, now))


def is_held_on(period: Period, when: When, fields: dict[str, Any], frame: Frame) -> bool:
    """The same words mean more for a holding: "bought in 2020" runs on to today."""
    stake = frame.stake
    if when.shape not in ("day", "calendar", "to_date") or (stake and stake.bought):
        return False
    if stake is None:
        return bool(frame.tags & {"invest"}) and (
            fields.get("derive") in ("return", "change")
            or "dividends" in fields
            or fields.get("stat") == "annualised"
        )
    if stake.every:
        return when.shape == "day" or bool(
            when.start.phrase and when.start.phrase.text.lower().startswith("from")
        )
    is_of_its_days = fields.get("series") == "dividend" or "derive" in fields or "stat" in fields
    if when.shape != "day" and is_of_its_days and "invest" not in frame.tags:
        return False  # "$1,000 of Nike: its dividends in 2024"
    return stake.is_bought or fields.get("series") == "shares_held"


def trading_days(moment: Moment) -> Offset | None:
    """Only the prices know whether today is one of "the last 30 trading days"."""
    length = moment.phrase.length if moment.phrase and moment.shape == "trailing" else None
    return Offset(-length[0]) if length and length[1] == "session" else None


def until(period: Period, end: Moment, now: Viewpoint) -> Period:
    if (
        end.phrase and end.shape == "trailing" and end.phrase.length and period.start
    ):  # "held for 3 years"
        if not end.phrase.text.lower().startswith("for"):
            raise ask_back(f'I could not tell how "{end.phrase.text}" goes with the other date.')
        return Period(
            period.start,
            moved(period.start, *end.phrase.length)
            if end.phrase.length[1] != "session"
            else now.trading_day(period.start, 1, end.phrase.length[0]),
            True,
        )
    other = period_of(end, now)
    if (
        other.start and period.start and ALL_TIME < other.start < period.start
    ):  # "worth on X, if bought on Y"
        return Period(other.start, period.end, from_start_close=True)
    return Period(period.start, other.end, from_start_close=True)


def in_the_past(period: Period, fields: dict[str, Any], now: Viewpoint) -> Period:
    if (period.start or now.today) > now.today:
        raise declining(Decline("future"))
    if (period.end or now.today) <= now.today:
        return period
    if fields.keys() <= {"series"} and fields.get("series", "close") == "close":
        raise declining(Decline("future"))
    return replace(period, end=None)


def found_days(when: When, frame: Frame, now: Viewpoint) -> Days:
    def finder(moment: Moment | None) -> Ask | None:
        if moment is None or moment.found is None:
            return None
        within = When(replace(moment, found=None))
        fields = fields_of(moment.found, within, Frame(whens=(within,)))
        return Ask(ANYONE, when=period_of(within.start, now), **fields)

    since, end = finder(when.start), when.end
    if since is None:
        return Days(
            replace(period_of(when.start, now), end=None, from_start_close=True), until=finder(end)
        )
    if end is None or end.shape == "latest":
        is_held = bool((frame.stake and frame.stake.is_bought) or frame.tags & {"invest"})
        return Days(since=since, until=None if when.runs_on or is_held or end else since)
    if end.found:
        return Days(since=since, until=finder(end))
    if end.phrase and end.phrase.length and end.shape in ("window", "trailing"):
        count, unit = end.phrase.length
        times, unit = UNITS.get(unit, (1, unit))
        return (
            Days(offset=Offset(count * times, unit), since=since)
            if count > 0
            else Days(offset=Offset(count * times, unit), until=since)
        )
    return Days(Period(None, period_of(end, now).end), since=since)


def period_of(moment: Moment, now: Viewpoint) -> Period:
    if moment.phrase is None:
        return Period()
    anchor = None
    if moment.anchor:
        try:
            anchor = period_of(moment.anchor, now)
        except UnclearDate as problem:
            # "That day" is no clearer than the date that it points at, but an unclear date still
            # tells the year of the reply that clears it up.
            if moment.phrase.leans:
                raise
            anchor = Period(day := date(problem.year, 7, 1), day) if problem.year else None
    now = replace(now, anchor=anchor)
    period = moment.phrase.period(now)
    if moment.keeps_day and anchor and anchor.start and anchor.end and period.start:
        days = same_days_in(now, holding(period.start, "year"), now.anchor_span())
        if days and anchor.start.year == anchor.end.year:
            return Period(days.first, days.last, anchor.from_start_close)
    return period
