"""From a When to the days that it means for an ask's measure."""

import re
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from mechsight_core.dates import UnclearDate, Viewpoint
from mechsight_core.dates.relative import offset, same_days_in
from mechsight_core.dates.spans import Length, Span, holding, one_day
from mechsight_core.markets.listing import Listing
from mechsight_core.period import ALL_TIME, Period
from stock_price_chat.asks import Ask, Offset
from stock_price_chat.declines import WHICH_DATES, ask_back, declining, refuse
from stock_price_chat.frames.frame import Frame, Moment, When
from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline
from stock_price_chat.resolve.fields import MOVES, Fields, fields_of

BEFORE = re.compile(r"(?i)\b(before|prior|preceding|leading|ahead)\b")
ANYONE = Listing("", "")  # the subject of a found day, until its ask has one
OFFSETS: dict[str, tuple[int, Any]] = {
    "session": (1, "trading_day"),
    "fortnight": (2, "week"),
    "quarter": (3, "month"),
    "decade": (10, "year"),
}


def days_of(when: When, fields: Fields, frame: Frame, now: Viewpoint) -> Fields:
    """The fields of an ask that say when. Raises UnclearDate."""
    if when.start.found or (when.end and when.end.found):
        return found_days(when, frame, now)
    series = MEASURES[fields.get("series", "close")]
    if "per" in series.takes and (reports := reported(when, fields)):
        return reports
    if when.shape == "fiscal" and "per" not in series.takes:
        raise ask_back(
            'I know fiscal years only for reported figures. Say, for example, "in 2024".'
        )
    length = length_of(when.start) if when.start.shape == "trailing" and not when.end else None
    # Only the prices know whether today is one of "the last 30 trading days".
    sessions = Offset(-length[0]) if length and length[1] == "session" else None
    if when.as_of:
        today = period_of(when.as_of, now).end or now.today
        period = Period(today) if sessions else period_of(when.start, replace(now, today=today))
        return {"when": in_the_past(replace(period, end=today), fields, now), "offset": sessions}
    if sessions:
        return {"offset": sessions}
    period = whole_period(when, fields, frame, now)
    count, unit = length_of(when.start) or (0, "")
    if (
        (when.shape, unit) == ("window", "session")
        and period.start
        and (period.end or now.today) > now.today
    ):
        raise refuse(
            f"Those {abs(count)} trading days are not over yet. Ask about the days so far."
        )
    if when.shape == "fiscal":
        return {"when": period, "is_fiscal": True}
    if period.start == ALL_TIME and frame.stake and when.shape == "until":
        raise ask_back('From when? Say, for example, "from January 2020 to December 2024".')
    if period.start == ALL_TIME and not period.end and fields.keys() <= {"series"}:
        if series.name in ("dividend", "split") and "total" not in frame.cues and not frame.stake:
            return {}  # "has it ever split?"
        if series.name in ("close", "open", "market_cap") and not frame.stake:
            raise ask_back(WHICH_DATES)
    return {"when": period if series.looks_ahead else in_the_past(period, fields, now)}


def length_of(moment: Moment) -> Length | None:
    return moment.phrase.length if moment.phrase else None


def reported(when: When, fields: Fields) -> Fields | None:
    """A company's "last quarter" is the last that it reported, whenever its quarters end."""
    count, unit = length_of(when.start) or (0, "")
    text = (
        when.start.phrase.text.lower().replace("financial", "fiscal") if when.start.phrase else ""
    )
    is_last = text.endswith(("last quarter", "previous quarter"))
    is_counted = when.shape == "trailing" or (when.shape == "fiscal" and not re.search(r"\d", text))
    if (
        unit not in ("quarter", "year")
        or not (is_last or is_counted)
        or fields.get("stat") not in (None, "history")
        or (count > 1 and "derive" in fields)
    ):
        return None
    if count > 1 and fields.get("per", unit) == unit:
        return {"per": unit, "limit": count}
    return {"step": unit} if count == 1 and (unit == "quarter" or when.shape == "fiscal") else None


def whole_period(when: When, fields: Fields, frame: Frame, now: Viewpoint) -> Period:
    period = period_of(when.start, now)
    if period.start is None:
        return period
    if when.end:
        whole = up_to(period.start, period, when.end, now)
        if stops_buying(when.start, frame) and (period.end or now.today) < (whole.end or now.today):
            raise ask_back(
                "I value regular sums only when the buying ends. Ask for their worth at the end "
                'of that period, or say "since" to keep buying.'
            )
        return whole
    if when.runs_on or is_held_on(when, fields, frame):
        return Period(period.start, None, from_start_close=True)
    count, unit = length_of(when.start) or (0, "")
    if when.shape == "trailing" and fields.get("per", "day") != "day":
        return Period(holding(period.start, fields["per"]).first)  # so that its first row is whole
    if (
        count < 0
        and unit != "session"
        and period.end
        and fields.get("derive") in MOVES
        and "stat" not in fields
    ):
        edge = period.end + timedelta(1)  # a move in "the month before" a day runs up to that day
        if when.start.phrase and BEFORE.search(when.start.phrase.text):
            return Period(period.start, edge, from_start_close=True)
    return period


def stops_buying(start: Moment, frame: Frame) -> bool:
    """Monthly sums "in 2023" end with it, where those "from 2023" or "in May" only start then."""
    if not (frame.stake and frame.stake.every and start.phrase):
        return False
    if start.shape != "calendar":
        return start.shape in ("between", "window")
    is_a_start = start.phrase.text.lower().startswith("from") or "started" in frame.cues
    return not is_a_start and start.phrase.length != (1, frame.stake.every)


def is_held_on(when: When, fields: Fields, frame: Frame) -> bool:
    """The same words mean more for a holding: "bought in 2020" runs on to today."""
    stake = frame.stake
    if when.shape not in ("day", "calendar", "to_date") or (stake and stake.bought):
        return False
    if "within" in frame.cues and when.shape == "calendar" and not (stake and stake.every):
        return False
    is_a_gain = fields.get("derive") in MOVES or fields.get("stat") == "annualised"
    if stake is None:
        return "invest" in frame.tags and (is_a_gain or "dividends" in fields)
    if stake.every:
        phrase = when.start.phrase
        is_from = phrase is not None and phrase.text.lower().startswith("from")
        return when.shape == "day" or is_from or "started" in frame.cues
    is_of_its_days = is_a_gain or fields.get("series") == "dividend" or "stat" in fields
    if when.shape != "day" and is_of_its_days and "invest" not in frame.tags:
        return False  # "$1,000 of Nike: its dividends in 2024"
    return stake.is_bought or fields.get("series") == "shares_held"


def up_to(start: date, period: Period, end: Moment, now: Viewpoint) -> Period:
    if end.phrase and end.phrase.length and end.shape == "trailing":
        if not end.phrase.text.lower().startswith("for"):
            raise ask_back(f'I could not tell how "{end.phrase.text}" goes with the other date.')
        sale = offset(1, now, end.phrase.length, one_day(start))  # "held for 3 years"
        assert isinstance(sale, Span)
        return Period(start, sale.last, from_start_close=True)
    other = period_of(end, now)
    if other.start and ALL_TIME < other.start < start:  # "its worth on X, if bought on Y"
        return Period(other.start, period.end, from_start_close=True)
    return Period(start, other.end, from_start_close=True)


def in_the_past(period: Period, fields: Fields, now: Viewpoint) -> Period:
    if max(period.start or now.today, period.end or now.today) <= now.today:
        return period
    is_a_value = fields.keys() <= {"series"} and fields.get("series", "close") == "close"
    if is_a_value or (period.start or now.today) > now.today:
        raise declining(Decline("future"))
    return replace(period, end=None)


def found_days(when: When, frame: Frame, now: Viewpoint) -> Fields:
    since, end = finder(when.start, now), when.end
    if since is None:
        start = period_of(when.start, now).start
        return {"when": Period(start, None, from_start_close=True), "until": finder(end, now)}
    if end is None or end.shape == "latest":
        is_held = (frame.stake and frame.stake.is_bought) or "invest" in frame.tags
        return {"since": since, "until": None if when.runs_on or is_held or end else since}
    if end.found:
        return {"since": since, "until": finder(end, now)}
    if end.shape in ("window", "trailing") and (length := length_of(end)):
        times, unit = OFFSETS.get(length[1], (1, length[1]))
        return {
            "since" if length[0] > 0 else "until": since,
            "offset": Offset(length[0] * times, unit),
        }
    return {"since": since, "when": Period(None, period_of(end, now).end)}


def finder(moment: Moment | None, now: Viewpoint) -> Ask | None:
    if moment is None or moment.found is None:
        return None
    within = When(replace(moment, found=None))
    frame = Frame(whens=(within,))
    fields = fields_of(moment.found, within, frame)
    return Ask(ANYONE, **{**fields, **days_of(within, fields, frame, now)})


def period_of(moment: Moment, now: Viewpoint) -> Period:
    if moment.phrase is None:
        return Period()
    anchor = None
    try:
        anchor = period_of(moment.anchor, now) if moment.anchor else None
    except UnclearDate as problem:
        # "That day" is no clearer than the date that it points at, but an unclear date still
        # tells the year of the reply that clears it up.
        if moment.phrase.leans:
            raise
        if problem.year:
            anchor = Period(date(problem.year, 7, 1), date(problem.year, 7, 1))
    now = replace(now, anchor=anchor)
    period = moment.phrase.period(now)
    if not (moment.keeps_day and anchor and anchor.start and anchor.end and period.start):
        return period
    days = same_days_in(now, holding(period.start, "year"), now.anchor_span())
    is_in_one_year = anchor.start.year == anchor.end.year
    return (
        Period(days.first, days.last, anchor.from_start_close)
        if days and is_in_one_year
        else period
    )
