"""The days that count for a question, from its dates and the words before them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from mechsight_core.dates import WrittenDate, find_dates
from mechsight_core.dates.spans import moved

Kind = Literal["by", "during", "at"]  # any time until, any time within, or at the very end

DAY = timedelta(days=1)
NEAR_CLOSE = timedelta(days=45)
REPORTING_LAG = timedelta(days=92)  # a market on a period's figures closes this long after it
HALF_YEAR = timedelta(days=183)
YEAR_SHIFTS = range(-1, 5)  # from the next occurrence of a date with no year
MOST_RULES_CHARS = 1_000  # the dates that matter come first
# A date with none of these before it, as in "the 2026 World Cup", is part of a name.
CUE = re.compile(
    r"""\b(?:
        (?P<by>(?:on|by|at)\ or\ (?:before|prior\ to)|(?:before|prior\ to|by)\ or\ on
        |by|until|till|thru|through|no\ later\ than)
    |   (?P<before>before|prior\ to|ahead\ of)
    |   (?P<at>on|at|as\ of)
    |   (?P<during>in|during|within|for|throughout)
    )?\s*
    (?:(?:the\s+)?(?:
        (?P<end>\b(?:end|close|(?:last|final)\ (?:trading\ )?day)\ of|\beoy|\byear.end|\blate)
    |   (?P<start>\b(?:start|beginning)\ of)
    |   (?P<hour>(?:\d\d?(?::\d\d)?\ ?[ap]\.?m\.?|\d\d:\d\d|noon|midnight)
        (?:\ [a-z]{2,3})?(?:\ on|,)?)
    )\s*)?$""",
    re.IGNORECASE | re.VERBOSE,
)
CUE_REACH = 45
# After "before 8 May", these bring the day itself in. Its first minute does not.
LATER_THAT_DAY = re.compile(
    r"(?i) ends\b|,? (?:at )?(?!12(?::00)? ?a|0?0:00)(?:\d\d?:\d\d|\d\d? ?[ap]\.?m\b|noon)"
)
SIDE_CLAUSE = re.compile(r"(?i)\b(?:that|whether|(?:plan|aim|intend|pledge|target|goal)s?)\b")
RANGE_JOINER = re.compile(r"(?i),?\s*(?:and|or|to|through|until|[-–—])\s*")
RANGE_OPENER = re.compile(r"(?i)\b(?:between|from|during)\s+$")
SEASON_ENDING = re.compile(r"[-–/](?:20)?\d\d\b")  # 2025-26
SELF_CUED = re.compile(r"(?i)(?:this|next|today|tonight|tomorrow)\b")
# Spellings of market titles, put in the words of a sentence.
MONTH = r"[A-Z][a-z]{2,8}"
RESPELLINGS = (
    (re.compile(rf"\b({MONTH}) (\d\d?) ?[-–] ?(\d\d?)\b(?![-:])"), r"\1 \2 to \1 \3"),
    (re.compile(rf"\b({MONTH}) (\d\d?) (and|to) (\d\d?)\b(?!:| {MONTH})"), r"\1 \2 \3 \1 \4"),
    (re.compile(rf"\b(between|from) (\d\d?) (and|to) (\d\d?) ({MONTH})"), r"\1 \2 \5 \3 \4 \5"),
    (re.compile(r"(?i)\beoy ?(?=\d{4})"), "end of "),
    (re.compile(r"(?i)\b(?:eoy|year.end|end of (?:the )?year)\b(?! \d{4})"), "end of this year"),
    (re.compile(r"(?i)\bend of (?:the )?(month|week|quarter)\b(?! of)"), r"end of this \1"),
)
FROM_NOW = re.compile(r"(?i)\b(?:within|(?:with)?in the next) (\d{1,3}) (day|week)s?(?=\W{0,3}$)")
CLOCK = re.compile(r"(?i)\b(?:\d\d?:\d\d(?: ?[ap]m)?|\d\d? ?[ap]m|noon|midnight)\b")
TIME_WORDS = re.compile(
    r"(?i)\b(?:on|or|before|prior|by|until|through|at|as|of|in|during|the|end|close|start|"
    r"beginning|last|final|trading|day|market|between|from|and|to|again|inclusive|"
    r"et|est|edt|utc|gmt)\b"
)


@dataclass(frozen=True, slots=True)
class Timeframe:
    kind: Kind
    deadline: date  # the last day that counts
    opens: date | None = None  # the first, where the words say


def read_timeframe(
    text: str, today: date, closes_on: date | None = None, rules: str = ""
) -> Timeframe | None:
    """The likeliest that the text names. Rules or the closing day can supply a missing year."""
    text = _respelt(text, today)
    dates = find_dates(text, today)
    if not all(one.has_year for one in dates):
        named = find_dates(rules[:MOST_RULES_CHARS], today)
        in_rules = {one.last for one in named if one.has_year and not _is_year(one)}
        dates = [_with_year(one, today, closes_on, in_rules) for one in dates]
    found = dict(_timeframes(text, dates, closes_on))
    coming = [when for when, one in found.items() if one.deadline >= today - DAY]
    day = next((when for when in coming if when.first == when.last), None)

    def likelihood(when: WrittenDate) -> tuple[bool, ...]:
        """In "say on 5 May that it will launch by 2030", the deadline is not the later date."""
        one = found[when]
        at_the_close = closes_on is not None and abs(one.deadline - closes_on) <= 2 * DAY
        is_aside = day and (_is_year(when) or SIDE_CLAUSE.search(text, day.end, when.start))
        return at_the_close, when in coming, not is_aside, one.kind == "by"

    return found[max(found, key=likelihood)] if found else None


def is_only_time(text: str, today: date) -> bool:
    """Whether the text is one date or range and the small words around it."""
    text = _respelt(text, today)
    dates = find_dates(text, today)
    if len(dates) != 1 and not (len(dates) == 2 and _joined(text, *dates)):
        return False
    rest = f"{text[: dates[0].start]} {text[dates[-1].end :]}"
    return not TIME_WORDS.sub("", CLOCK.sub("", rest)).strip(" ,.()")


def latest_by(day: date, last: date) -> date:
    """The same day of the year, at or before `last`."""
    year = last.year - ((day.month, day.day) > (last.month, last.day))
    return moved(day, year - day.year, "year")


def _timeframes(
    text: str, dates: list[WrittenDate], closes_on: date | None
) -> Iterator[tuple[WrittenDate, Timeframe]]:
    """Each with the written date that ends it."""
    skipped = None
    for this, following in zip(dates, [*dates[1:], None], strict=False):
        if this is skipped:
            continue
        if following and _joined(text, this, following):
            opens = this.first if this.has_year else latest_by(this.first, following.last)
            if opens <= following.last:
                yield following, Timeframe("during", following.last, opens)
            skipped = following
        elif not SEASON_ENDING.match(text, this.end) and (found := _cued(text, this, closes_on)):
            yield this, found


def _joined(text: str, first: WrittenDate, second: WrittenDate) -> bool:
    """Two days make a range by themselves. Two years do not: 2025-2026 is a season's name."""
    joiner = RANGE_JOINER.fullmatch(text, first.end, second.start)
    is_opened = RANGE_OPENER.search(text[max(0, first.start - CUE_REACH) : first.start])
    are_days = first.first == first.last and second.first == second.last
    return bool(joiner and (is_opened or (are_days and not re.search("and|or", joiner[0]))))


def _cued(text: str, when: WrittenDate, closes_on: date | None) -> Timeframe | None:
    cue = CUE.search(text[max(0, when.start - CUE_REACH) : when.start])
    said = {name for name, words in cue.groupdict().items() if words} if cue else set()
    is_day = when.first == when.last
    if "start" in said:
        return Timeframe("at", when.first) if "at" in said else Timeframe("by", when.first - DAY)
    if "before" in said:
        includes_it = said & {"end", "hour"} or LATER_THAT_DAY.match(text, when.end)
        return Timeframe("by", when.last if includes_it else when.first - DAY)
    if "by" in said:
        # "By June" may mean by its start, and a market that closes then says so.
        by_start = not is_day and "end" not in said and closes_on in (when.first, when.first - DAY)
        return Timeframe("by", when.first - DAY if by_start else when.last)
    if "end" in said:
        return Timeframe("at", when.last)
    if "during" in said or SELF_CUED.match(text, when.start):
        return Timeframe("at" if is_day else "during", when.last, when.first)
    # "On" or "at" before a longer period is about something else: "a cap on 2026 spending".
    return Timeframe("at", when.last, when.first) if "at" in said and is_day else None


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
    usual = earlier if (earlier := _moved(when, -1)).last == today - DAY else when
    years = filter(is_possible, (_moved(when, shift) for shift in YEAR_SHIFTS))
    return min(years, key=lambda one: (one.last not in in_rules, from_close(one), one != usual))


def _is_year(when: WrittenDate) -> bool:
    return when.last - when.first >= timedelta(days=364)


def _moved(when: WrittenDate, years: int) -> WrittenDate:
    first, last = (moved(day, years, "year") for day in (when.first, when.last))
    return replace(when, first=first, last=last)


def _respelt(text: str, today: date) -> str:
    if span := FROM_NOW.search(text):
        days = int(span[1]) * (7 if span[2].lower() == "week" else 1)
        text = f"{text[: span.start()]}by {today + days * DAY}"
    for spelling, words in RESPELLINGS:
        text = spelling.sub(words, text)
    return text
