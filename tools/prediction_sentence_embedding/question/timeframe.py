"""The days that count for a question, from its dates and the words before them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, time, timedelta, tzinfo
from typing import Literal

from mechsight_core.dates import WrittenDate, find_dates
from mechsight_core.dates.spans import moved
from prediction_sentence_embedding.question.clock import (
    LONE_ZONE,
    MARK,
    Clock,
    read_zone,
    without_clocks,
)
from prediction_sentence_embedding.question.spelling import is_in_a_name, respelt

Kind = Literal["by", "during", "at"]  # any time until, any time within, or at the very end

DAY = timedelta(days=1)
NEAR_CLOSE = timedelta(days=45)
REPORTING_LAG = timedelta(days=92)  # a market on a period's figures closes this long after it
HALF_YEAR = timedelta(days=183)
LONG_AGO = timedelta(days=730)
YEAR_SHIFTS = range(-1, 5)  # from the next occurrence of a date with no year
MOST_RULES_CHARS = 1_000  # the dates that matter come first
# A period with none of these before it, as in "the 2026 World Cup", is part of a name.
CUE = re.compile(
    rf"""\b(?:
        (?P<by>(?:on|by|at)\ or\ (?:before|prior\ to)|(?:before|prior\ to|by)\ or\ on
        |by|until|till|thru|through|no\ later\ than)
    |   (?P<before>before|prior\ to|ahead\ of)
    |   (?P<at>on|at|as\ of)
    |   (?P<during>in|during|within|for|throughout)
    )?\s*
    (?:either\s+)?(?:(?:the\s+)?(?:
        (?P<end>\b(?:end|close|(?:last|final)\ (?:trading\ )?day)\ of|\beoy|\byear.end|\blate)
    |   (?P<start>\b(?:start|beginning)\ of)
    |   (?P<week>\bweek\ (?:of|starting|beginning))
    |   (?P<hour>{MARK}(?:\ on|,)?)
    )\s*)?$""",
    re.IGNORECASE | re.VERBOSE,
)
CUE_REACH = 45
CLOCK_AFTER = re.compile(rf"(?i)[, ]*(?:at |by |[(–-] ?)?{MARK}")
CLOCK_BEFORE = re.compile(rf"(?i){MARK}[, ]*(?:on )?$")
ITS_END = re.compile(r"(?i) ends\b")  # "before April ends"
NOTHING_MORE = re.compile(r"\W*$")
SIDE_CLAUSE = re.compile(r"(?i)\b(?:that|whether|(?:plan|aim|intend|pledge|target|goal)s?)\b")
BASELINE = re.compile(
    r"(?i)\b(?:born|since|after|from|starting|(?:compared|relative) (?:with|to)|versus|vs\.?"
    r"|(?:than|as|what|where)(?: (?:it|he|she|they|there) (?:was|were|did|had)| that| those))"
    r"(?: (?:in|on|at|for|during|before))? $|\bthan (?:in|on|at|for|during) $"
)
LOOKS_BACK = re.compile(
    r"(?i)\b(?:(?:its|their|the) (?:\w+ )?(?:level|peak|record|high|low|total)"
    r"|(?:exceed|beat|top|above|below) the \w+|set|seen|reached|recorded|founded|made) (?:in|for) $"
)
IN_MONEY_OF = re.compile(r"(?i) (?:dollars|euros|pounds|prices|terms|usd)\b")  # "in 2026 dollars"
# "Will the law passed on 3 March be repealed?" has its own verb still to come.
DESCRIBES_THE_SUBJECT = re.compile(r"(?i)will (?:(?!\b(?:be|been|have|get)\b).)*\wed (?:on|in) $")
RANGE_JOINER = re.compile(r"(?i),?\s*(?:and|or|to|through|until|[-–—])\s*")
RANGE_OPENER = re.compile(r"(?i)\b(?:between|from|during)\s+$")
LIST_JOINER = re.compile(r"(?i),?\s*(?P<last>/|(?:and/or|and|or)(?: in| during)?)?\s*")
SEASON_ENDING = re.compile(r"[-–/](?:20)?\d\d\b")  # 2025-26
SELF_CUED = re.compile(r"(?i)(?:this|next|today|tonight|tomorrow)\b")
TRADING_WEEK = re.compile(r"(?i)\b(?:finish|clos(?:e|ing)|trading)\b|\((?:high|low)\)")
TIME_WORDS = re.compile(
    r"(?i)\b(?:on|or|before|prior|by|until|through|at|as|of|in|during|the|end|close|start|"
    r"beginning|last|final|trading|day|week|market|between|from|and|to|again|inclusive|"
    r"et|est|edt|utc|gmt)\b"
)
TIME_PHRASE = re.compile(
    rf"(?i)(?:,? ?\b(?:on|or|before|by|prior to|until|through|at|as of|in|during|between|from|and"
    rf"|to(?= {MARK})|no later than|at any (?:time|point)"
    rf"|(?:the )?(?:end|start) of)\b){{0,5}},? ?{MARK}"
)


@dataclass(frozen=True, slots=True)
class Timeframe:
    kind: Kind
    deadline: date  # the last day that counts
    opens: date | None = None  # the first, where the words say
    hour: time | None = None  # on the last day, where the question or else its rules say
    zone: tzinfo | None = None  # likewise


def read_timeframe(
    text: str, today: date, closes_on: date | None = None, rules: str = ""
) -> Timeframe | None:
    """The likeliest that the text names. Rules or the closing day can supply a missing year."""
    text, clocks = without_clocks(text)
    rules, rules_clocks = without_clocks(rules[:MOST_RULES_CHARS])
    text = respelt(text, today)
    dates = _dates(text, today, closes_on, rules)
    found = dict(_timeframes(text, clocks, dates, today, closes_on))
    if not found:
        return None
    coming = [when for when, one in found.items() if one.deadline >= today - DAY]
    cued = [when for when, one in found.items() if one.kind != "at" or _cues(text, when)]
    day = next((when for when in coming if when.first == when.last and when in cued), None)

    def likelihood(when: WrittenDate) -> tuple[bool, ...]:
        """In "say on 5 May that it will launch by 2030", the deadline is not the later date."""
        one = found[when]
        at_the_close = closes_on is not None and abs(one.deadline - closes_on) <= 2 * DAY
        is_aside = day and (_is_year(when) or SIDE_CLAUSE.search(text, day.end, when.start))
        return at_the_close, when in coming, when in cued, not is_aside, one.kind == "by"

    return _with_rules_clock(found[max(found, key=likelihood)], rules, rules_clocks)


def is_only_time(text: str, today: date) -> bool:
    """Whether the text is one date or range and the small words around it."""
    text = respelt(without_clocks(text)[0], today)
    dates = find_dates(text, today)
    if len(dates) != 1 and not (len(dates) == 2 and _is_range(text, *dates)):
        return False
    rest = f"{text[: dates[0].start]} {text[dates[-1].end :]}"
    return not TIME_WORDS.sub("", rest.replace(MARK, "")).strip(" ,.()")


def without_dates(text: str, today: date) -> str:
    """The text less its dates, their clocks and the small words that lead up to them."""
    text = respelt(without_clocks(text)[0], today)
    for one in reversed(find_dates(text, today)):
        if not is_in_a_name(text, one):
            text = f"{text[: one.start]}{MARK}{text[one.end :]}"
    return " ".join(TIME_PHRASE.sub("", text).split())


def latest_by(day: date, last: date) -> date:
    """The same day of the year, at or before `last`."""
    year = last.year - ((day.month, day.day) > (last.month, last.day))
    return moved(day, year - day.year, "year")


def _dates(text: str, today: date, closes_on: date | None, rules: str) -> list[WrittenDate]:
    dates = [
        replace(one, last=one.last + 6 * DAY)
        if one.first == one.last and "week" in _cues(text, one)
        else one
        for one in find_dates(text, today)
        if not is_in_a_name(text, one)
    ]
    if all(one.has_year for one in dates):
        return dates
    in_rules = {one.last for one in find_dates(rules, today) if one.has_year and not _is_year(one)}
    return [_with_year(one, today, closes_on, in_rules) for one in dates]


def _timeframes(
    text: str, clocks: list[Clock], dates: list[WrittenDate], today: date, closes_on: date | None
) -> Iterator[tuple[WrittenDate, Timeframe]]:
    """Each with the written date that ends it."""
    while dates:
        is_range = len(dates) > 1 and _is_range(text, *dates[:2])
        count = 2 if is_range else _listed(text, dates)
        first, last, dates = dates[0], dates[count - 1], dates[count:]
        opens = first.first if first.has_year else latest_by(first.first, last.last)
        whole = replace(first, end=last.end, first=opens, last=last.last)
        clock = _clock_beside(text, clocks, last)
        if whole.first > whole.last:
            continue
        if is_range:
            found: Timeframe | None = Timeframe("during", whole.last, opens)
        elif SEASON_ENDING.match(text, last.end) or _is_baseline(text, whole, today):
            continue
        else:
            found = _cued(text, whole, clock, closes_on) or _uncued(text, whole, today, closes_on)
        if found:
            hour = clock.hour if found.deadline == last.last else None
            yield last, replace(found, hour=hour, zone=clock.zone)


def _is_range(text: str, first: WrittenDate, second: WrittenDate) -> bool:
    """Two days make a range by themselves. Two years do not: 2025-2026 is a season's name."""
    joiner = RANGE_JOINER.fullmatch(text[first.end : second.start].replace(MARK, "").rstrip(", "))
    is_opened = RANGE_OPENER.search(_before(text, first))
    are_days = (first.first == first.last or "week" in _cues(text, first)) and (
        second.first == second.last
    )
    return bool(joiner and (is_opened or (are_days and not re.search("and|or", joiner[0]))))


def _listed(text: str, dates: list[WrittenDate]) -> int:
    """How many of the first dates make one list, as "Q1, Q2, or Q3" does."""
    count = 1
    for at in range(1, len(dates)):
        if not (joiner := LIST_JOINER.fullmatch(text, dates[at - 1].end, dates[at].start)):
            break
        if joiner["last"] or at > 1:
            count = at + 1
    return count


def _before(text: str, when: WrittenDate) -> str:
    return text[max(0, when.start - CUE_REACH) : when.start]


def _cues(text: str, when: WrittenDate) -> set[str]:
    cue = CUE.search(_before(text, when))
    return {name for name, words in cue.groupdict().items() if words} if cue else set()


def _is_baseline(text: str, when: WrittenDate, today: date) -> bool:
    """A year of birth, a date to compare with, or one that tells which thing is meant."""
    if _is_year(when) and IN_MONEY_OF.match(text, when.end):
        return True
    if when.last < today - DAY and DESCRIBES_THE_SUBJECT.match(text, 0, when.start):
        return not NOTHING_MORE.match(text, when.end)
    before = _before(text, when)
    is_past_year = _is_year(when) and when.last < today and "during" in _cues(text, when)
    looks_back = today - when.last > LONG_AGO or LOOKS_BACK.search(before)
    return bool(BASELINE.search(before) or (is_past_year and looks_back))


def _cued(text: str, when: WrittenDate, clock: Clock, closes_on: date | None) -> Timeframe | None:
    said = _cues(text, when)
    is_day = when.first == when.last
    if "start" in said:
        return Timeframe("at", when.first) if "at" in said else Timeframe("by", when.first - DAY)
    if "before" in said:
        # An hour brings the day itself in, though its first minute does not.
        includes_it = (
            "end" in said or ITS_END.match(text, when.end) or clock.hour not in (None, time(0))
        )
        return Timeframe("by", when.last if includes_it else when.first - DAY)
    if "week" in said:
        return Timeframe("during", _end_of_week(text, when, closes_on), when.first)
    if "by" in said:
        # "By June" may mean by its start, and a market that closes then says so.
        by_start = not is_day and "end" not in said and closes_on in (when.first, when.first - DAY)
        return Timeframe("by", when.first - DAY if by_start else when.last)
    if "end" in said:
        return Timeframe("at", when.last)
    if when.last - when.first == 6 * DAY and closes_on == when.first + 4 * DAY:
        return Timeframe("during", when.first + 4 * DAY, when.first)  # a week of share trading
    if "during" in said or SELF_CUED.match(text, when.start):
        return Timeframe("at" if is_day else "during", when.last, when.first)
    # "On" or "at" before a longer period is about something else: "a cap on 2026 spending".
    if "at" in said and (is_day or re.search(r"\b(?:and|or)\b", text[when.start : when.end])):
        return Timeframe("at" if is_day else "during", when.last, when.first)
    return None


def _uncued(text: str, when: WrittenDate, today: date, closes_on: date | None) -> Timeframe | None:
    """A full date needs no cue, nor a day that ends the text. "January 6 rioters" is no date."""
    if when.first != when.last or not any(map(str.isdigit, text[when.start : when.end])):
        return None
    stands_alone = NOTHING_MORE.match(text, when.end) or CLOCK_AFTER.match(text, when.end)
    is_live = when.last >= today - DAY or (closes_on and abs(closes_on - when.last) <= 2 * DAY)
    if is_live and (when.has_year or (stands_alone and when.last - today <= HALF_YEAR)):
        return Timeframe("at", when.last, when.first)
    return None


def _end_of_week(text: str, week: WrittenDate, closes_on: date | None) -> date:
    """A week of share trading ends on its Friday."""
    friday = week.first + (4 - week.first.weekday()) % 7 * DAY
    runs_on = closes_on is not None and closes_on > friday + DAY
    return (
        friday if closes_on == friday or (TRADING_WEEK.search(text) and not runs_on) else week.last
    )


def _clock_beside(text: str, clocks: list[Clock], when: WrittenDate) -> Clock:
    if after := CLOCK_AFTER.match(text, when.end):
        return clocks[text.count(MARK, 0, after.end()) - 1]
    is_after_one = CLOCK_BEFORE.search(_before(text, when))
    clock = clocks[text.count(MARK, 0, when.start) - 1] if is_after_one else Clock()
    zone = LONE_ZONE.match(text, when.end)
    # "On 5 May, UK voters..." names no zone.
    if zone and (
        zone["zone"].lower().endswith("time") or re.match(r"[,)?.]|$", text[zone.end() :])
    ):
        return replace(clock, zone=clock.zone or read_zone(zone["zone"]))
    return clock


def _with_rules_clock(found: Timeframe, rules: str, clocks: list[Clock]) -> Timeframe:
    """Rules give the hour beside the same day. Any of their clocks can give the zone."""
    if not clocks or (found.hour is not None and found.zone):
        return found
    days = (one for one in find_dates(rules, found.deadline) if one.last == found.deadline)
    beside = [_clock_beside(rules, clocks, one) for one in days]
    zone = found.zone or next((one.zone for one in (*beside, *clocks) if one.zone), None)
    # A window within the day is written with its start as well.
    hours = [
        one.hour for one in beside if one.hour not in (None, time(0)) and one.zone in (zone, None)
    ]
    hour = max(filter(None, hours), default=None) if found.hour is None else found.hour
    return replace(found, hour=hour, zone=zone)


def _with_year(
    when: WrittenDate, today: date, closes_on: date | None, in_rules: set[date]
) -> WrittenDate:
    """The year that the rules name, else one near the close, else the next to come."""
    if when.has_year:
        return when

    def from_close(one: WrittenDate) -> timedelta:
        return abs(one.last - closes_on) if closes_on else timedelta.max

    def is_possible(one: WrittenDate) -> bool:
        """A closing time may be months off, and rules name last year's date to compare with."""
        is_near = from_close(one) <= (NEAR_CLOSE if one.first == one.last else REPORTING_LAG)
        is_named = one.last in in_rules and today - one.last <= HALF_YEAR
        return is_near or is_named or one == usual

    # Yesterday may still be today in America.
    usual = earlier if (earlier := _moved(when, -1)).last >= today - DAY else when
    years = filter(is_possible, (_moved(when, shift) for shift in YEAR_SHIFTS))
    return min(years, key=lambda one: (one.last not in in_rules, from_close(one), one != usual))


def _is_year(when: WrittenDate) -> bool:
    return when.last - when.first >= timedelta(days=364)


def _moved(when: WrittenDate, years: int) -> WrittenDate:
    first, last = (moved(day, years, "year") for day in (when.first, when.last))
    return replace(when, first=first, last=last)
