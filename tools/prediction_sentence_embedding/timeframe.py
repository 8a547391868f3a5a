"""The days that count for a question, from its dates and the words before them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from mechsight_core.dates import WrittenDate, find_dates

Kind = Literal["by", "during", "at"]  # any time until, any time within, or at the very end

DAY = timedelta(days=1)
NEAR_CLOSE = timedelta(days=45)
MOST_RULES_CHARS = 1_000  # the dates that matter come first
# A date with none of these before it, as in "the 2026 World Cup", is part of a name.
CUE = re.compile(
    r"""\b(?:
        (?P<by>on\ or\ before|before\ or\ on|by|until|till|thru|through|no\ later\ than)
    |   (?P<before>before|prior\ to|ahead\ of)
    |   (?P<at>on|at|as\ of)
    |   (?P<during>in|during|within|for|throughout)
    )?\s*
    (?:(?:the\s+)?(?:
        (?P<end>\b(?:end|close|(?:last|final)\ (?:trading\ )?day)\ of|\beoy|\byear.end|\blate)
    |   (?P<start>\b(?:start|beginning)\ of)
    |   (?P<hour>(?:\d\d?(?::\d\d)?\ ?[ap]m|noon|midnight)(?:\ [a-z]{2,3})?(?:\ on)?)
    )\s*)?$""",
    re.IGNORECASE | re.VERBOSE,
)
CUE_REACH = 45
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
    r"(?i)\b(?:on|or|before|by|until|through|at|as|of|in|during|the|end|close|start|beginning|"
    r"last|final|trading|day|market|between|from|and|to|again|inclusive|et|est|edt|utc|gmt)\b"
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
        in_rules = {one.last for one in find_dates(rules[:MOST_RULES_CHARS], today) if one.has_year}
        dates = [_with_year(one, today, closes_on, in_rules) for one in dates]

    def likelihood(one: Timeframe) -> tuple[bool, bool, bool]:
        """In "confirm by 5 May a launch in 2030", the deadline is not the later date."""
        at_the_close = closes_on is not None and abs(one.deadline - closes_on) <= 2 * DAY
        return at_the_close, one.deadline >= today - DAY, one.kind == "by"

    return max(_timeframes(text, dates, closes_on), key=likelihood, default=None)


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
    return _in_year(day, last.year - ((day.month, day.day) > (last.month, last.day)))


def _timeframes(text: str, dates: list[WrittenDate], closes_on: date | None) -> Iterator[Timeframe]:
    skipped = None
    for this, following in zip(dates, [*dates[1:], None], strict=False):
        if this is skipped:
            continue
        if following and _joined(text, this, following):
            opens = this.first if this.has_year else latest_by(this.first, following.last)
            if opens <= following.last:
                yield Timeframe("during", following.last, opens)
            skipped = following
        elif not SEASON_ENDING.match(text, this.end) and (found := _cued(text, this, closes_on)):
            yield found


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
        return Timeframe("by", when.last if said & {"end", "hour"} else when.first - DAY)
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
    if when.has_year:
        return when
    earlier, later = _moved(when, -1), _moved(when, 1)
    if closes_on and abs(earlier.last - closes_on) <= NEAR_CLOSE:
        return earlier
    if earlier.last == today - DAY:  # it may still be that day in America
        return earlier
    return later if later.last in in_rules and when.last not in in_rules else when


def _moved(when: WrittenDate, years: int) -> WrittenDate:
    first, last = (_in_year(day, day.year + years) for day in (when.first, when.last))
    return replace(when, first=first, last=last)


def _in_year(day: date, year: int) -> date:
    try:
        return day.replace(year=year)
    except ValueError:  # 29 February
        return date(year, 2, 28)


def _respelt(text: str, today: date) -> str:
    if span := FROM_NOW.search(text):
        days = int(span[1]) * (7 if span[2].lower() == "week" else 1)
        text = f"{text[: span.start()]}by {today + days * DAY}"
    for spelling, words in RESPELLINGS:
        text = spelling.sub(words, text)
    return text
