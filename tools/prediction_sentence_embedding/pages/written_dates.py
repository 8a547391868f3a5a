"""A date as people write it on a page: in words or figures, with a time, or as "2 hours ago"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from functools import cache
from itertools import islice

from mechsight_core.package_data import read_data
from prediction_sentence_embedding.pages.dates import AGO, believable, moment_ago, now

EARLIEST = date(1995, 1, 1)
ZONE_SLACK = timedelta(days=2)  # between two spellings of one moment
# Hours east of Greenwich. "ET" and its like go by winter time, which gives the later moment.
ZONES = {
    **dict.fromkeys(("UTC", "GMT", "Z"), 0.0),
    **{"ET": -5, "EST": -5, "EDT": -4, "CT": -6, "CST": -6, "CDT": -5, "MT": -7, "MST": -7},
    **{"MDT": -6, "PT": -8, "PST": -8, "PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"MSK": 3, "IST": 5.5, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
}
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
CLOCK = (
    r"(?<![\d:.+])(?P<hour>[012]?\d)"
    r"(?:(?:[:h]|\.(?=\d\d ?[ap]\.?m\b))(?P<minute>[0-5]\d)(?::\d\d(?:\.\d+)?)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
    rf"(?: ?\(?(?P<zone>{'|'.join(ZONES)})\b\)?)?(?: ?(?P<offset>[+-][01]\d):?(?P<rest>[03]0|45))?"
)
TIME_OF_DAY = re.compile(CLOCK, re.IGNORECASE)
_DAY = r"(?<!\d)(?<!\d:)(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|º|\.)?"
_MONTH = r"(?P<month>[^\s\d.,،/:|()\[\]-]{2,12})\.?"
_YEAR = r"(?P<year>199\d|20\d\d)(?!\d)"
_CLOCK_BETWEEN = r"(?: \d\d?:\d\d(?::\d\d)?(?: [A-Z]{2,4})?,?)?"
WITH_YEAR = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        # Arabic may name the month twice.
        rf"{_DAY}[ /-]?(?:de |of |\w+ ?/ ?)?{_MONTH}[,،]?[ /-]?(?:del? )?{_YEAR}",
        rf"(?<!\w){_MONTH}[ -]{_DAY}(?:, ?|[ -]|(?= \d\d?:)){_CLOCK_BETWEEN} ?{_YEAR}",
        r"(?<![\w,.$£€])(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?![\d,.]?\d)",
        rf"{_DAY} (?:tháng|thg) (?P<month>\d\d?),? (?:năm )?{_YEAR}",
        rf"(?<!\d){_YEAR}\.?[ /-]{_MONTH}[ /-]{_DAY}(?![\d:])",
        r"(?<![\d./-])(?P<day>\d\d?) ?(?P<mark>[-/.]) ?(?P<month>\d\d?) ?(?P=mark) ?"
        r"(?P<year>199\d|20\d\d|[012]\d)(?!\d|\.\d)",
    )
]
WITHOUT_YEAR = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        rf"{_DAY} (?:de |of )?{_MONTH}(?!\w|,? \d{{4}})",
        rf"(?<!\w){_MONTH} {_DAY}(?![\w:]\d|\w|,? \d{{4}})",
        r"(?<![\d/])(?P<day>\d\d?)(?P<mark>/)(?P<month>\d\d?)(?![\d/])",
    )
]
DIGIT = re.compile(r"\d")
DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f"), " ")
HAS_YEAR = re.compile(r"199\d|20\d\d|\d[-/.] ?[012]\d")
PERSIAN_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند".split()
PERSIAN = re.compile(rf"(\d\d?) ({'|'.join(PERSIAN_MONTHS)})،? (1[34]\d\d)")
PERSIAN_EPOCH = 226_894
MONTH_ALONE = re.compile(rf"(?<!\w){_MONTH},? {_YEAR}")
ON_WEEKDAY = re.compile(rf"\b{WEEKDAY}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Written:
    start: int
    end: int
    days: tuple[date, ...]  # "6/7/2026" has two readings, the American first
    moment: datetime | None = None  # in UTC
    is_exact: bool = True  # not so a month alone, or a year that had to be supposed

    @property
    def day(self) -> date | None:
        """The day, where there is no doubt of it."""
        return self.days[0] if self.is_exact and len(self.days) == 1 else None


def full_date(line: str) -> Written | None:
    """The first date that names its year, and is not in the future."""
    if not line.isascii():
        line = DIGIT.sub(lambda digit: str(int(digit[0])), line)  # of any script
        line = line.translate(DIRECTION_MARKS)
        if solar := _persian_date(line):
            return solar
    if not HAS_YEAR.search(line):
        return None
    found = (each for spelling in WITH_YEAR for each in islice(_readings(spelling, line, None), 1))
    return min(found, key=lambda each: each.start, default=None)


def any_date(line: str, saved_at: datetime | None, published: date | None) -> Written | None:
    """Also one that leans on when the page was saved or published, where that is known."""
    found = [full_date(line), *(_month_alone(match) for match in MONTH_ALONE.finditer(line))]
    if first_day := _year_from(saved_at, published):
        found += [each for form in WITHOUT_YEAR for each in _readings(form, line, first_day)]
    if saved_at:
        found.append(time_ago(line, saved_at))
    first = min(filter(None, found), key=lambda each: each.start, default=None)
    return first or (_this_week(line, saved_at) if saved_at and not published else None)


def _persian_date(line: str) -> Written | None:
    """The solar Hijri calendar, by its 33-year cycle of leap years."""
    found = PERSIAN.search(line.replace("ي", "ی"))
    if not found:
        return None
    year, month, day = int(found[3]), PERSIAN_MONTHS.index(found[2]), int(found[1])
    days = 365 * (year - 1) + (8 * year + 21) // 33 + 30 * month + min(month, 6) + day
    known = believable(date.fromordinal(PERSIAN_EPOCH + days))
    return Written(*found.span(), (known,)) if known else None


def time_ago(line: str, saved_at: datetime) -> Written | None:
    if not (found := AGO.search(line)):
        return None
    moment = moment_ago(found, saved_at.astimezone(timezone.utc))
    return Written(*found.span(), (moment.date(),), moment if found["unit"] else None)


def month_number(name: str) -> int | None:
    return int(name) if name.isdecimal() else _months().get(name.lower())


def names_month(word: str) -> bool:
    return word.lower() in _months()


@cache
def _months() -> dict[str, int]:
    lines = read_data(__package__, "data/months.txt").splitlines()
    return {name: number for number, line in enumerate(lines, 1) for name in line.split()}


def _year_from(saved_at: datetime | None, published: date | None) -> date | None:
    """The start of the twelve months in which a date with no year must lie."""
    if published:
        return published - ZONE_SLACK
    # A page said to be saved in the past may be later than that, so a day soon after it is so read.
    return saved_at.date() - timedelta(days=270) if saved_at else None


def _readings(spelling: re.Pattern[str], line: str, first_day: date | None) -> Iterator[Written]:
    for match in spelling.finditer(line):
        if not (month := month_number(match["month"])):
            continue
        day, mark = int(match["day"]), match.groupdict().get("mark")
        orders = [(day, month), (month, day)] if mark else [(month, day)]
        year = 0 if first_day else int(match["year"])
        read = [each for order in orders if (each := _day(year, *order, first_day))]
        days = tuple(dict.fromkeys(read[-1:] if mark == "." else read))  # stops put the day first
        if days:
            yield Written(*match.span(), days, _moment(line, match, max(days)), not first_day)


def _day(year: int, month: int, day: int, first_day: date | None) -> date | None:
    if first_day:
        year = first_day.year + ((month, day) < (first_day.month, first_day.day))
    with suppress(ValueError):
        found = date(year if year > 99 else 2000 + year, month, day)
        return believable(found) if found >= EARLIEST else None
    return None


def _month_alone(match: re.Match[str]) -> Written | None:
    first = _day(int(match["year"]), month_number(match["month"]) or 0, 1, None)
    return Written(*match.span(), (first,), is_exact=False) if first else None


def _this_week(line: str, saved_at: datetime) -> Written | None:
    """A weekday or a time of day with no date is the last such."""
    day = saved_at.date()
    if found := ON_WEEKDAY.search(line):
        day -= timedelta(days=(day.weekday() - WEEKDAYS.index(found[0][:3].lower())) % 7)
    found = found or TIME_OF_DAY.search(line)
    return Written(*found.span(), (day,), is_exact=False) if found else None


def _moment(line: str, written: re.Match[str], day: date) -> datetime | None:
    """The time of day that stands beside a date. With no zone it is taken for UTC."""
    beside = TIME_OF_DAY.finditer(line, max(written.start() - 30, 0), written.end() + 30)
    clock = min(beside, key=lambda each: abs(each.start() - written.end()), default=None)
    if clock is None or (hour := int(clock["hour"])) > 23:
        return None
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    east = timedelta(hours=ZONES.get((clock["zone"] or "").upper(), 0))
    if offset := clock["offset"]:
        east = timedelta(hours=int(offset), minutes=int(offset[0] + clock["rest"]))
    moment = datetime.combine(day, time(hour, int(clock["minute"] or 0)), timezone.utc)
    return min(moment - east, now())
