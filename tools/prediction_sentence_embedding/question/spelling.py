"""Shorthand for dates in market titles, and names that only look like dates."""

import math
import re
from calendar import FRIDAY
from datetime import date

from mechsight_core.dates import WrittenDate, find_dates
from mechsight_core.dates.spans import moved
from mechsight_core.dates.words import MONTH_NAMES, MONTHS, SMALL_NUMBERS, TENS_NUMBERS

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
NTH = r"\d\d?(?:st|nd|rd|th)?"
UNIT = r"(?:hour|day|week|month|year)"
RESPELLINGS = [
    (re.compile(spelling), words)
    for spelling, words in (
        # Lists and ranges, so that each date stands whole.
        (
            rf"\b({MONTH}) ({NTH})(?:, {NTH})*,? (and|to|or) ({NTH})\b(?!:| {MONTH}|-)",
            r"\1 \2 \3 \1 \4",
        ),
        (rf"\b(between|from) (\d\d?) (and|to) (\d\d?) ({MONTH})", r"\1 \2 \5 \3 \4 \5"),
        (r"\b(first|second|third) (or|and) (\w+) (quarter|half)", r"\1 \4 \2 \3 \4"),
        (rf"\b(in|during|for) ({MONTH}|Q[1-3]) ?[-–] ?(?={MONTH}|Q[2-4])", r"\1 \2 or "),
        (rf"\bthis ({UNIT}) or (?:the )?next\b(?! {UNIT})", r"this \1 or next \1"),
        (rf"(\d\.\d+) (?={MONTH} \d\d?\b)", r"\1 on "),  # the 5 of "58.5 March 6" is no day
        # Lengths of time.
        (r"(?i)\bin (?:less than|under) (?=\w+ (?:hour|day|week|month|year))", "within "),
        (rf"(?i)\b(within|next) \w+(?:[-–](?=\d)| to | or )(?=\w+ {UNIT})", r"\1 "),
        (r"(?i)\b(?:a |(?<=next ))couple of\b", "two"),
        (r"(?i)\b(?:a |(?<=next ))fortnight", "two weeks"),
        (r"(?i)\b(?:a |(?<=next ))decade", "ten years"),
        (r"(?i)\bhalf a year", "six months"),
        # Parts of a period.
        (rf"\b(by|before|until) mid[- ]({MONTH})\b", r"\1 15 \2"),
        (r"(?i)\b(end|finish|close|within) the (week|month|year)\b(?! of| \d)", r"\1 this \2"),
        (r"(?i)\beoy ?(?=\d{4})", "end of "),
        (r"(?i)\b(?:eoy|year.end|end of (?:the )?year)\b(?! \d{4})", "end of this year"),
        (r"(?i)\bend of (?:the )?(month|week|quarter)\b(?! of)", r"end of this \1"),
    )
]
DAYS_OF_A_MONTH = re.compile(rf"\b({MONTH}) (\d\d?) ?[-–] ?(\d\d?)\b(?![-:]| {MONTH})")
COUNTS = {"a": 1, "an": 1, **SMALL_NUMBERS, **TENS_NUMBERS}
COUNT = rf"\d{{1,3}}|(?:(?:{'|'.join(TENS_NUMBERS)})[- ])?(?:{'|'.join(COUNTS)})"
SPAN = rf"(?:(?P<count>{COUNT}) )?(?:calendar )?(?P<unit>{UNIT}|(?:business|working) day)s?\b"
FROM_NOW = re.compile(
    rf"(?i)\b(?:within(?! the)|(?:within|in|over|during) the (?:next|coming)) {SPAN}"
    r"(?: (?:from|of) (?:now|today)|(?! (?:of|from|after|before|following|or less of)\b))"
)
THAT_DAY = re.compile(rf"(?i)\b(?:in )?(?=(?:{COUNT}) ){SPAN}(?: from (?:now|today)|['’] time)")
FROM_A_DATE = re.compile(rf"(?i)\bwithin {SPAN} (?:of|from|after|following) $")
IN_A_SPAN = re.compile(rf"(?i)(?<=\w )in (?=(?:{COUNT}) ){SPAN}(?=\W*$)")
# "The lowest in 3 months" and "5% in a day" measure a length of time.
MEASURES = re.compile(r"(?i)\b(?:\w\w+est|first|most|least|worst|best|times|twice)\b|\d.* in an? ")
QUOTED = re.compile(r"[\"“][^\"“”]{1,120}[\"”]|(?<!\w)['‘][^'‘’]{1,120}['’](?!\w)")
NEXT_NAME = re.compile(r" (?!(?:Or|And|Meeting)\b)[A-Z][a-z]")
LAST_NAME = re.compile(r"\b[A-Z]\w* $")
# A title's first words, where it is the question's subject or is said to be a work.
TITLE_BEGUN = re.compile(
    r"(?:^Will|\b(?:album|band|book|film|movie|novel|play|series|show|single|song))"
    r" [A-Z][a-z]\S*(?: (?:[A-Z]\S*|a|the|of))* (?:in|on|of|by|for|until|before)(?: the)? $"
)
TITLE_GOES_ON = re.compile(
    r" \(| (?:(?:be|get) (?:\w+ed|a|the)|win|release|top|gross|return|reunite|tour|play)\b"
)
UNCAPITALISED = re.compile(r"(?<!\S)(?!(?:the|and|for)\b)(?:[a-z]{3,}|be\b|go\b)")


def respelt(text: str, today: date) -> str:
    text = DAYS_OF_A_MONTH.sub(_as_a_range, text)
    for spelling, words in RESPELLINGS:
        text = spelling.sub(words, text)
    text = FROM_NOW.sub(lambda span: f"by {_end(span, today)}", text)
    text = THAT_DAY.sub(lambda span: f"at the end of {_end(span, today)}", text)
    if IN_A_SPAN.search(text) and not (MEASURES.search(text) or find_dates(text, today)):
        return IN_A_SPAN.sub(lambda span: f"by {_end(span, today)}", text)
    for start in reversed(find_dates(text, today) if "within" in text.lower() else []):
        if span := FROM_A_DATE.search(text, 0, start.start):
            text = f"{text[: span.start()]}by {_end(span, start.last)}{text[start.end :]}"
    return text


def _end(span: re.Match[str], start: date) -> date:
    words, unit = re.findall(r"\w+", (span["count"] or "a").lower()), span["unit"].lower()
    count = sum(COUNTS.get(word) or int(word) for word in words)
    if unit == "hour":
        count, unit = math.ceil(count / 24), "day"
    elif unit.endswith(" day"):  # weekdays, since the holidays are not known
        weeks, weekday = divmod(min(start.weekday(), FRIDAY) + count, 5)
        count, unit = 7 * weeks + weekday - start.weekday(), "day"
    return moved(start, count, unit)


def _as_a_range(found: re.Match[str]) -> str:
    """The range "January 26-1" ends in February."""
    month, first, last = found.groups()
    following = MONTH_NAMES[MONTHS[month[:3].lower()] % 12].title()
    return f"{month} {first} to {following if int(last) < int(first) else month} {last}"


def is_in_a_name(text: str, when: WrittenDate) -> bool:
    """As in "Hello Tomorrow", "Saturday Night Live", or a title in quotes."""
    quotes = (found for found in QUOTED.finditer(text) if len(found[0]) < len(text) - 2)
    if any(found.start() < when.start and when.end < found.end() for found in quotes):
        return True
    written = text[when.start : when.end]
    is_all_capitals = not UNCAPITALISED.search(text)  # A Title Like This tells nothing by its case
    if is_all_capitals or not written[0].isupper() or any(map(str.isdigit, written)):
        return False
    if TITLE_BEGUN.search(text, 0, when.start) and TITLE_GOES_ON.match(text, when.end):
        return True
    if NEXT_NAME.match(text, when.end) and not re.match(r" \w+ [Tt]ime\b", text[when.end :]):
        return True
    is_relative = written.lower().startswith(("to", "this", "next"))
    is_inside = when.start > 0 and bool(text[when.end :].strip("?.! "))
    return is_relative and bool(is_inside or LAST_NAME.search(text[: when.start]))
