"""Dates that are written out: days, months, quarters and years, whole or with a part left off."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from mechsight_core.dates.grammar import Rule, UnclearDate
from mechsight_core.dates.holidays import HOLIDAYS, InYear
from mechsight_core.dates.spans import (
    MONTHS_IN,
    Recurring,
    Span,
    Viewpoint,
    When,
    changed,
    holding,
    month_end,
    one_day,
    spelled,
)
from mechsight_core.dates.words import MONTH_NAMES, itself

LEAP_YEAR = 2000
SEASONS = {"spring": 3, "summer": 6, "autumn": 9}  # first months; "fall" is more often a verb


def calendar_day(year: int, month: int, day: int) -> Span:
    if not 1 <= month <= 12:
        raise UnclearDate(f"There is no month {month}. Which day do you mean?")
    end = month_end(date(year, month, 1))
    if not 1 <= day <= end.day:
        raise UnclearDate(
            f"{end:%B} {year} has no day {day}. Do you mean {spelled(end)}, or another day?", year
        )
    return one_day(end.replace(day=day))


def month_and_day(month: int, day: int, year: int | None = None) -> When:
    if year is not None:
        return calendar_day(year, month, day)
    end = month_end(date(LEAP_YEAR, month, 1))
    if not 1 <= day <= end.day:
        raise UnclearDate(f"{end:%B} has no day {day}. Which day do you mean?")
    return Recurring("year", lambda whole: one_day(date(whole.first.year, month, day)))


def numeric(now: Viewpoint, first: int, second: int, year: int | None = None) -> When:
    """Month first or day first: only a number above 12 can tell."""
    if first != second and 1 <= first <= 12 and 1 <= second <= 12:
        ending = f" {year}" if year else ""
        one, other = (
            f"{day} {MONTH_NAMES[month - 1].title()}{ending}"
            for month, day in ((first, second), (second, first))
        )
        raise UnclearDate(f"Do you mean {one} or {other}?", year)
    return month_and_day(min(first, second), max(first, second), year)


def packed(now: Viewpoint, number: int) -> Span | None:
    year, rest = divmod(number, 10_000)
    return calendar_day(year, *divmod(rest, 100)) if 1900 <= year < 2200 else None


def part_of_year(unit: str, nth: int, year: int | None = None) -> When | None:
    """The `nth` month, quarter or half."""
    month = 1 + (nth - 1) * MONTHS_IN[unit]
    if not 1 <= month <= 12:
        return None
    yearly = Recurring("year", lambda whole: holding(whole.first.replace(month=month), unit))
    return yearly.within(whole_year(year)) if year else yearly


def whole_year(year: int) -> Span:
    return holding(date(year, 1, 1), "year")


def season(first_month: int, now: Viewpoint) -> Recurring:
    def within(year: Span) -> Span:
        last = month_end(year.first.replace(month=first_month + 2))
        return Span(year.first.replace(month=first_month), last, "quarter")

    return Recurring("year", within)


def holiday(day_in: InYear, now: Viewpoint) -> Recurring:
    return Recurring("year", lambda year: one_day(day_in(year.first.year)))


def day_of_week(now: Viewpoint, weekday: int) -> Recurring:
    return Recurring("week", lambda week: one_day(week.first + timedelta(weekday)))


def day_of_month(now: Viewpoint, day: int) -> Recurring | None:
    if not 1 <= day <= 31:
        return None
    return Recurring("month", lambda month: one_day(month.first.replace(day=day)))


def with_weekday(now: Viewpoint, weekday: int, when: When) -> When:
    return changed(when, lambda span: replace(span, weekday=weekday))


def in_year(now: Viewpoint, when: Recurring, year: int) -> Span | None:
    return when.within(whole_year(year)) if when.cycle == "year" else None


def month_first(now: Viewpoint, month: int, day: int, year: int | None = None) -> When:
    return month_and_day(month, day, year)


def day_first(now: Viewpoint, day: int, month: int, year: int | None = None) -> When:
    return month_and_day(month, day, year)


def year_first(now: Viewpoint, year: int, month: int, day: int, clock: object = None) -> Span:
    return calendar_day(year, month, day)


RULES = [
    Rule("month_day", "<yyyy> -|/|. <n> -|/|. <n> <clock>?", year_first),
    Rule("month_day", "<yyyy> <nn> <nn>", year_first),
    Rule("month_day", "<yyyy> -|/? <month> -|/? <day>", year_first),
    Rule("month_day", "<yyyymmdd>", packed),
    Rule("month_day", "<n> / <n> / <any_year>", numeric),
    Rule("month_day", "<n> - <n> - <any_year>", numeric),
    Rule("month_day", "<n> . <n> . <any_year>", numeric),
    Rule("month_day", "<n> <n> <yyyy>", numeric),
    Rule("month_day", "<n> / <n>", numeric),
    Rule("month_day", "<n> / <n> of|in? <yyyy>", numeric),
    Rule("month_day", "<month> the? <day>", month_first),
    Rule("month_day", "<month> the? <day> of|in? <any_year>", month_first),
    Rule("month_day", "<month> -|/ <n> -|/ <any_year>", month_first),
    Rule("month_day", "<month> - <n>", month_first),
    Rule("month_day", "the? <day> of|-|/? <month>", day_first),
    Rule("month_day", "the? <day> of? <month> of|in? <any_year>", day_first),
    Rule("month_day", "the? <nth> day of <month> <year>?", day_first),
    Rule("month_day", "<n> -|/ <month> -|/ <any_year>", day_first),
    Rule("month_day", "the <n> st|nd|rd|th", day_of_month),
    *(Rule("named", pattern, partial(holiday, day)) for pattern, day in HOLIDAYS.items()),
    *(Rule("named", f"the? {name}", partial(season, month)) for name, month in SEASONS.items()),
    Rule("named", "<month>", lambda _, month: part_of_year("month", month)),
    Rule("named", "the? month of <month>", lambda _, month: part_of_year("month", month)),
    Rule("named", "q <n>", lambda _, n: part_of_year("quarter", n)),
    Rule("named", "<n> q", lambda _, n: part_of_year("quarter", n)),
    Rule("named", "quarter <count>", lambda _, n: part_of_year("quarter", n)),
    Rule("named", "the? <nth> -? quarter|qtr", lambda _, n: part_of_year("quarter", n)),
    Rule("named", "h <n>", lambda _, n: part_of_year("half", n)),
    Rule("named", "<n> h", lambda _, n: part_of_year("half", n)),
    Rule("named", "the? <nth> -? half", lambda _, n: part_of_year("half", n)),
    Rule("named", "<weekday>", day_of_week),
    Rule("written", "<month_day>", itself),
    Rule("written", "<weekday> <month_day>", with_weekday),
    Rule("written", "<month_day> (? a? <weekday> )?", lambda n, d, w: with_weekday(n, w, d)),
    Rule("written", "<named>", itself),
    Rule("written", "<named> of|in|-|/? <year>", in_year),
    Rule("written", "q <n> <nn>", lambda _, n, yy: part_of_year("quarter", n, 2000 + yy)),
    Rule("written", "<n> q <nn>", lambda _, n, yy: part_of_year("quarter", n, 2000 + yy)),
    Rule("written", "<yyyy> -? q <n>", lambda _, year, n: part_of_year("quarter", n, year)),
    Rule("written", "<yyyy> <month>", lambda _, year, n: part_of_year("month", n, year)),
    Rule("written", "<yyyy> -|/ <nn>", lambda _, year, n: part_of_year("month", n, year)),
    Rule("written", "<n> -|/ <yyyy>", lambda _, n, year: part_of_year("month", n, year)),
    Rule(
        "written", "the <yyyy> s", lambda _, y: None if y % 10 else holding(date(y, 1, 1), "decade")
    ),
    Rule("written", "calendar|cy? <year>", lambda _, year: whole_year(year)),
    Rule("written", "the? calendar|full? year of? <year>", lambda _, year: whole_year(year)),
]
