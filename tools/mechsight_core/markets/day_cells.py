"""A column of dates or timestamps, read as the days of an exchange."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter

from mechsight_core.markets.cells import SHAPE, BadCell
from mechsight_core.markets.exchanges import EVERY_DAY, Exchange

UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
SPREADSHEET_EPOCH = date(1899, 12, 30)
BUDDHIST_YEARS = range(2450, 2700)  # Thailand's, 543 ahead
MINGUO_YEARS = range(100, 200)  # Taiwan's, 1,911 behind
MOST_DATE_CHARS = 80
DAY_SECONDS = 86_400
ISO_LINE = b"0000-00-00\n"
ISO_PLACES = {  # where each of its digits stands in 15/03/2024 and in 03/15/2024
    "day-first": {0: 6, 1: 7, 2: 8, 3: 9, 5: 3, 6: 4, 8: 0, 9: 1},
    "month-first": {0: 6, 1: 7, 2: 8, 3: 9, 5: 0, 6: 1, 8: 3, 9: 4},
}
EPOCH_TIME = re.compile(r"\s*-?\d{9,19}(\.\d+)?\s*")
COUNT = re.compile(r"\s*-?\d{1,19}(\.\d+)?\s*")
# How each month's name begins in the main European languages.
MONTHS = (
    "jan|jän|ene|gen|sty|oca|янв", "feb|fév|fev|lut|şub|фев", "mar|mär|mrz|mrt|maa|мар",
    "apr|avr|abr|kwi|nis|апр", "may|mai|mag|mei|maj|ма[йя]", "jun|juin|giu|cze|haz|июн",
    "jul|juil|lug|lip|tem|июл", "aug|aoû|aou|ago|sie|ağu|авг", "sep|set|wrz|eyl|сен",
    "oct|okt|ott|out|paź|eki|окт", "nov|lis|kas|ноя", "dec|dez|déc|dic|des|gru|ara|дек",
)  # fmt: skip
CLOCK = re.compile(r"(?:T|,? +(?:오[전후] |[上下]午 ?)?|(?<=\d{4}):)(?=\d\d?:\d\d)")
ZONED_TIME = re.compile(
    r"(\d\d?):(\d\d)[\d:.]* ?([AP]M)? ?(?:(?:Z|UTC|GMT)|(?:UTC|GMT)? ?([+-]\d\d?):?(\d\d)?)", re.I
)
# Midnight in UTC, on a clock in the Americas. A coin has no weekend to show that by.
EVENING_HOUR = re.compile(r"(1[3-9]|2[0-2]):00(:00\S*)?|\d\d?:00(:00)? ?PM", re.I)
THREE_NUMBERS = re.compile(
    r"(\d{1,4})[-/.年년 ]+(\d\d?)[-/.月월 ]+(\d{1,4})[.日일]?(?: ?\(\w\)|,\w)?"
)


def read_days(
    cells: Sequence[str], order: str | None, exchange: Exchange
) -> tuple[list[date], bool]:
    """The days, and whether they came with times. `order` is "day-first" or "month-first"."""
    if EPOCH_TIME.fullmatch(cells[0]) or EPOCH_TIME.fullmatch(cells[-1]):
        return _epoch_days(cells, exchange), True
    with suppress(ValueError):
        if (days := _usual_days(cells, order)) and days[0].year not in BUDDHIST_YEARS:
            return days, False
    parts = [CLOCK.split(cell[:MOST_DATE_CHARS].strip(), maxsplit=1) for cell in cells]
    numbers = [THREE_NUMBERS.fullmatch(part[0]) for part in parts]
    arrange = _arrangement([one and one.groups() for one in numbers], order, cells)
    # London's midnights, written in UTC with no zone, are an hour early all summer.
    zone = "Z" if {part[-1][:5] for part in parts} == {"00:00", "23:00"} else ""
    days = []
    try:
        for (text, *clock), found in zip(parts, numbers, strict=True):
            day = arrange(*found.groups()) if found else _day(text)
            if clock and (zoned := _zoned_time(clock[0]) or _zoned_time(clock[0] + zone)):
                day = _exchange_day(datetime.combine(day, zoned), exchange)
            elif clock and exchange.calendar == EVERY_DAY and EVENING_HOUR.fullmatch(clock[0]):
                problem = "names no zone, so could end that day or begin the next. Save UTC dates."
                raise BadCell(len(days), cells[len(days)], problem)
            days.append(day)
    except (ValueError, OverflowError):
        raise not_a_date(cells, len(days)) from None
    return days, len(parts[0]) > 1


def not_a_date(cells: Sequence[str], row: int) -> BadCell:
    return BadCell(row, cells[row], "is not a date. Write it like 2024-03-15.")


def _epoch_days(cells: Sequence[str], exchange: Exchange) -> list[date]:
    """The zone is consulted once for each time of day, of which a file has few."""
    try:
        stamps = list(map(int, cells))
    except ValueError:
        for row in (row for row, cell in enumerate(cells) if not COUNT.fullmatch(cell)):
            raise not_a_date(cells, row) from None
        stamps = [int(float(cell)) for cell in cells]
    digits = len(str(max(abs(stamps[0]), abs(stamps[-1]))))
    if (unit := 1000 ** ((digits - 9) // 3)) > 1:  # down to nanoseconds
        stamps = [at // unit for at in stamps]
    try:
        days_of_epoch = {
            clock: _exchange_day(UNIX_EPOCH + timedelta(seconds=at), exchange).toordinal()
            - at // DAY_SECONDS
            for clock, at in {at % DAY_SECONDS: at for at in stamps}.items()
        }
        ordinals = [at // DAY_SECONDS + days_of_epoch[at % DAY_SECONDS] for at in stamps]
        return list(map(date.fromordinal, ordinals))
    except (ValueError, OverflowError):
        raise not_a_date(cells, stamps.index(max(stamps, key=abs))) from None


def _usual_days(cells: Sequence[str], order: str | None) -> list[date] | None:
    """A column that is all in one of the commonest spellings, read ten times as fast."""
    text = "\n".join(cells) + "\n"
    shapes = text.translate(SHAPE).replace("+", "-")
    shape = shapes[: len(cells[0])]
    if shapes != f"{shape}\n" * len(cells):
        return None
    if shape == "0000-00-00":
        return list(map(date.fromisoformat, cells))
    if shape.startswith("0000-00-00") and text.count(f"{shape[10]}00:00:00") == len(cells):
        return list(map(date.fromisoformat, map(itemgetter(slice(10)), cells)))
    if not re.fullmatch("00[-/.]00[-/.]0000", shape):
        return None
    readings = [_rearranged(text, ISO_PLACES[one]) for one in ([order] if order else ISO_PLACES)]
    possible = list(filter(None, readings))
    return possible[0] if len(possible) == 1 else None


def _rearranged(text: str, places: Mapping[int, int]) -> list[date] | None:
    """Each digit is moved to its place in an ISO date, in all the lines at once."""
    written, size = text.encode(), len(ISO_LINE)
    iso = bytearray(ISO_LINE * (len(written) // size))
    for place, source in places.items():
        iso[place::size] = written[source::size]
    try:
        return list(map(date.fromisoformat, iso.decode().split()))
    except ValueError:
        return None


def _arrangement(
    rows: Sequence[Sequence[str] | None], order: str | None, cells: Sequence[str]
) -> Callable[[str, str, str], date]:
    """How this column's three numbers make a date."""
    short = [(row, parts) for row, parts in enumerate(rows) if parts and len(parts[0]) < 3]
    if not order and _is_year_first([parts for _, parts in short]):
        return _date
    if not order:
        sure = next((parts for _, parts in short if max(map(int, parts[:2])) > 12), None)
        doubt = next((row for row, parts in short if int(parts[0]) != int(parts[1])), None)
        if not sure and doubt is not None:
            raise BadCell(
                doubt,
                cells[doubt],
                "could be day-first or month-first. Write dates like 2024-03-15, or set "
                "date_order in index.json.",
            )
        order = "day-first" if sure and int(sure[0]) > 12 else "month-first"

    def arrange(first: str, second: str, third: str) -> date:
        if len(first) > 2:
            return _date(first, second, third)
        return _date(third, second, first) if order == "day-first" else _date(third, first, second)

    return arrange


def _is_year_first(rows: Sequence[Sequence[str]]) -> bool:
    """In 24/03/05, 24/03/06 it is the day that changes from row to row, not the year."""
    pairs = list(pairwise(rows[:40]))
    counting = sum(one[:2] == two[:2] and one[2] != two[2] for one, two in pairs)
    return 2 * counting > len(pairs) and all(len(parts[2]) < 3 for parts in rows[:40])


def _date(year: str, month: str | int, day: str) -> date:
    """A two-digit year is the latest that has come."""
    number = int(year)
    if len(year) == 2:
        number += 2000 if number + 2000 <= date.today().year else 1900
    elif number in BUDDHIST_YEARS:
        number -= 543
    elif number in MINGUO_YEARS:
        number += 1911
    return date(number, int(month), int(day))


def _day(text: str) -> date:
    if re.fullmatch(r"\d{8}", text):
        return _date(text[:4], text[4:6], text[6:])
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    months = [month for word in re.findall(r"[^\W\d]{3,}", text) if (month := _month(word))]
    day, year = re.findall(r"\d+", text)
    if not months:
        raise ValueError(text)
    # The last, since "mar." before a date is Tuesday.
    return _date(day, months[-1], year) if len(day) == 4 else _date(year, months[-1], day)


@lru_cache(maxsize=256)
def _month(word: str) -> int | None:
    return next((n for n, start in enumerate(MONTHS, 1) if re.match(start, word.lower())), None)


@lru_cache(maxsize=256)
def _zoned_time(clock: str) -> time | None:
    """None for a time with no zone, which is taken to be the exchange's own."""
    if not (found := ZONED_TIME.fullmatch(clock)):
        return None
    hour, minute, half, ahead, minutes_ahead = found.groups()
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    offset = timedelta(hours=abs(int(ahead or 0)), minutes=int(minutes_ahead or 0))
    return time(hours, int(minute), tzinfo=timezone(-offset if "-" in (ahead or "") else offset))


def _exchange_day(moment: datetime, exchange: Exchange) -> date:
    """Midnight, in whatever zone, only names a day."""
    return moment.date() if moment.hour == moment.minute == 0 else exchange.day_at(moment)
