"""The single words and numbers that dates are made of."""

from collections.abc import Callable
from typing import Any

from mechsight_core.dates.grammar import Rule

MONTH_NAMES = (
    "january february march april may june july august september october november december"
).split()
WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split()
SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NTHS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
UNIT_SPELLINGS = {
    "day": "day days d",
    "week": "week weeks wk wks w",
    "fortnight": "fortnight",
    "month": "month months mo mos mth mths m",
    "quarter": "quarter quarters qtr",
    "year": "year years yr yrs y",
    "decade": "decade decades",
}

MONTHS = {name: n for n, full in enumerate(MONTH_NAMES, 1) for name in (full, full[:3])}
WEEKDAYS = {
    name: n for n, full in enumerate(WEEKDAY_NAMES) for name in (full, f"{full}s", full[:3])
}
SMALL_NUMBERS = {word: n for n, word in enumerate(SMALL, 1)}
TENS_NUMBERS = {word: 10 * n for n, word in enumerate(TENS, 2)}
UNITS = {word: unit for unit, words in UNIT_SPELLINGS.items() for word in words.split()}


def digits(*lengths: int) -> Callable[[str], int | None]:
    return lambda word: int(word) if len(word) in lengths and word.isdecimal() else None


def full_year(word: str) -> int | None:
    return int(word) if len(word) == 4 and word.isdecimal() and "19" <= word < "22" else None


def clock_time(word: str) -> bool | None:
    """The time that follows an ISO date."""
    return True if word.startswith("t") and ":" in word else None


TERMINALS: dict[str, Callable[[str], Any]] = {
    "month": (MONTHS | {"sept": 9}).get,
    "weekday": (WEEKDAYS | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}).get,
    "unit": UNITS.get,
    "small_word": SMALL_NUMBERS.get,
    "tens_word": TENS_NUMBERS.get,
    "nth_word": ({word: n for n, word in enumerate(NTHS, 1)} | {"thirtieth": 30}).get,
    "n": digits(1, 2),
    "nn": digits(2),
    "nnn": digits(3),
    "yyyy": full_year,
    "yyyymmdd": digits(8),
    "clock": clock_time,
}


def itself(_: object, value: Any) -> Any:
    return value


def total(_: object, *numbers: int | None) -> int:
    return sum(number or 0 for number in numbers)


def century_added(now: Any, short_year: int) -> int:
    """Up to ten years ahead is this century; the rest is the last."""
    return short_year + (2000 if 2000 + short_year <= now.today.year + 10 else 1900)


RULES = [
    Rule("spelled", "<small_word>", itself),
    Rule("spelled", "<tens_word>", itself),
    Rule("spelled", "<tens_word> -? <small_word>", lambda _, t, n: t + n if n < 10 else None),
    Rule("count", "<n>", itself),
    Rule("count", "<nnn>", itself),
    Rule("count", "<spelled>", itself),
    Rule("count", "a|an", lambda _: 1),
    Rule("count", "a? couple of?", lambda _: 2),
    Rule("nth", "<n> st|nd|rd|th", itself),
    Rule("nth", "<nth_word>", itself),
    Rule("nth", "<tens_word> -? <nth_word>", total),
    Rule("day", "<nth>", itself),
    Rule("day", "<n>", itself),
    Rule("day", "<spelled>", itself),
    Rule("year", "<yyyy>", itself),
    Rule("year", "' <nn>", century_added),
    Rule("year", "twenty -? <spelled>", lambda _, n: 2000 + n if n >= 10 else None),
    Rule("year", "nineteen <spelled>", lambda _, n: 1900 + n if n >= 10 else None),
    Rule("year", "two thousand and? <spelled>", lambda _, n: 2000 + n),
    # Two bare digits are a year only at the end of a date.
    Rule("any_year", "<year>", itself),
    Rule("any_year", "<nn>", century_added),
]
