from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.dates import UnclearDate, Viewpoint, find_dates, grammar, read_phrase
from mechsight_core.period import Period
from support.questions import days, table

TODAY = date(2025, 9, 17)  # a Wednesday
NOW = Viewpoint(TODAY)
PAST_DAYS = st.dates(date(1980, 1, 1), TODAY)


def read_period(phrase, now):
    found = read_phrase(phrase)
    return found and found.period(now)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    table("""
        on the twenty-first of June, twenty twenty-two => 2022-06-21
        Oct. 2nd '19 => 2019-10-02
        17-Aug-98 => 1998-08-17
        2021-05-06T14:30:00Z => 2021-05-06
        Tuesday 4 March 2025 => 2025-03-04
        November 5 => 2024-11-05
        Feb 29 => 2024-02-29
        the 20th => 2025-08-20
        Wednesday => 2025-09-17
        last Wednesday => 2025-09-10
        the Friday before last => 2025-09-05
        Tuesday of last week => 2025-09-09
        the day before yesterday => 2025-09-15
        a couple of weeks back => 2025-09-03
        3 trading days ago => 2025-09-12
        this time last year => 2024-09-17
        Good Friday 2022 => 2022-04-15
        Black Friday => 2024-11-29
        the Monday after Thanksgiving 2021 => 2021-11-29
        the end of Q1 => 2025-03-31
        the last trading day of 2022 => 2022-12-30
        the start of June => 2025-06-02
        last week => 2025-09-08..2025-09-14
        March of last year => 2024-03-01..2024-03-31
        the second half of 2023 => 2023-07-01..2023-12-31
        3Q21 => 2021-07-01..2021-09-30
        the last three months of 2020 => 2020-10-01..2020-12-31
        May 3-10, 2022 => 2022-05-03..2022-05-10
        3 to 10 May 2022 => 2022-05-03..2022-05-10
        from Dec 15 to Jan 15 2024 => 2023-12-15..2024-01-15
        from Dec 15 2023 to Jan 15 => 2023-12-15..2024-01-15
        2019-2021 => 2019-01-01..2021-12-31
        year to date => 2025-01-01..
        in 2025 => 2025-01-01..
        over the last year => 2024-09-17..
        52-week => 2024-09-17..
        since Easter => 2025-04-20..
        all-time => ever
        right now =>
        the 5 trading days after 2 April 2025 => 2025-04-03..2025-04-09
        5 trading days after 2 April 2025 => 2025-04-09
        in the week after 2 April 2025 => 2025-04-03..2025-04-09
        the 3 sessions before 7 April 2025 => 2025-04-02..2025-04-04
        the ten days leading up to Christmas 2022 => 2022-12-15..2022-12-24
        the 3 months after January 2023 => 2023-02-01..2023-04-30
        the month after March 2023 => 2023-04-01..2023-04-30
        the 12 months ending June 2024 => 2023-07-01..2024-06-30
        the quarter ended March 2025 => 2025-01-01..2025-03-31
        after 2022 => 2023-01-01..
        before 2022 => 1900-01-01..2021-12-31
        Q2 FY25 => 2025-04-01..2025-06-30
        the 2010s => 2010-01-01..2019-12-31
    """),
)
def test_a_phrase_is_read_as_its_days(phrase, expected):
    assert days(read_period(phrase, NOW)) == expected


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%Y%m%d", "%Y/%m/%d", "%B %d, %Y", "%d %b %Y", "%d%b%Y", "%A, %B %d, %Y"],
)
@given(day=PAST_DAYS)
def test_a_day_survives_being_written_out(spelling, day):
    assert read_period(day.strftime(spelling), NOW) == Period(day, day)


@given(day=PAST_DAYS, spelling=st.sampled_from(["%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m-%d-%Y"]))
def test_a_numeric_date_is_read_rightly_or_asked_about(day, spelling):
    if day.day > 12 or day.day == day.month:
        assert read_period(day.strftime(spelling), NOW) == Period(day, day)
    else:
        with pytest.raises(UnclearDate, match=f"{day.day} {day:%B %Y}"):
            read_period(day.strftime(spelling), NOW)


@given(today=PAST_DAYS, name=st.sampled_from(["Monday", "Thursday", "Sunday"]))
def test_last_weekday_is_within_the_past_seven_days(today, name):
    day = read_period(f"last {name}", Viewpoint(today)).start
    assert f"{day:%A}" == name
    assert 1 <= (today - day).days <= 7


def test_a_weekday_reaches_back_across_new_year():
    assert days(read_period("Tuesday", Viewpoint(date(2026, 1, 2)))) == "2025-12-30"


@pytest.mark.parametrize(
    ("phrase", "question"),
    table("""
        03/04/22 => 4 March 2022 or 3 April 2022
        29 February 2023 => 28 February 2023
        June 31 => June has no day 31
        March 0 => March has no day 0
        Monday 4 March 2025 => is a Tuesday. Do you mean that day, or Monday 3 March 2025
        from 2024 to 2021 => before it starts
        the day after => No date has come up
    """),
)
def test_an_unclear_date_names_the_choices(phrase, question):
    with pytest.raises(UnclearDate, match=question):
        read_period(phrase, NOW)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    table("""
        the day after => 2021-12-31
        the next trading day => 2021-12-31
        a year earlier => 2020-12-30
        the same day in 2019 => 2019-12-30
        the 5th => 2021-12-05
        March 5 => 2021-03-05
        January 4 => 2022-01-04
        that month => 2021-12-01..2021-12-31
        since then => 2021-12-30..
        yesterday => 2025-09-16
        the next 3 trading days => 2021-12-31..2022-01-04
    """),
)
def test_a_phrase_may_lean_on_the_date_before_it(phrase, expected):
    anchor = Period(date(2021, 12, 30), date(2021, 12, 30))
    assert days(read_period(phrase, Viewpoint(TODAY, anchor))) == expected


@pytest.mark.parametrize(
    ("phrase", "shape", "leans", "has_year"),
    [
        ("3 May 2020", "day", False, True),
        ("3 May", "day", False, False),
        ("03/04/22", "day", False, True),
        ("yesterday", "day", False, True),
        ("a week later", "day", True, False),
        ("in March", "calendar", False, False),
        ("ytd", "to_date", False, True),
        ("since then", "since", True, False),
        ("200-day", "trailing", False, True),
        ("from 2020 to 2022", "between", False, True),
        ("the 5 days after 2 April", "window", False, False),
        ("FY2024", "fiscal", False, True),
    ],
)
def test_a_phrase_tells_its_kind_before_today_is_known(phrase, shape, leans, has_year):
    found = read_phrase(phrase)
    assert (found.shape, found.leans, found.has_year) == (shape, leans, has_year)


@given(day=PAST_DAYS, count=st.integers(2, 60), side=st.sampled_from(["before", "after"]))
def test_a_window_holds_as_many_trading_days_as_it_says_and_not_its_edge(day, count, side):
    period = read_period(f"the {count} trading days {side} {day}", NOW)
    inside = map(date.fromordinal, range(period.start.toordinal(), period.end.toordinal() + 1))
    assert sum(one.weekday() < 5 for one in inside) == count
    assert 1 <= ((period.start - day) if side == "after" else (day - period.end)).days <= 3


def test_trading_days_follow_the_calendar_given():
    now = Viewpoint(TODAY, is_trading_day=lambda day: day.weekday() < 5 and day.day != 1)
    assert days(read_period("the first trading day of 2021", now)) == "2021-01-04"


def test_only_trailing_and_two_ended_ranges_start_from_their_own_close():
    phrases = ("since May", "past year", "from May to June", "last year", "ytd", "May 5")
    own_close = [read_period(phrase, NOW).from_start_close for phrase in phrases]
    assert own_close == [True, True, True, False, False, False]


def test_dates_in_a_text_lean_to_the_future_and_leave_out_money():
    text = "It may pass $2,025 or $2030 (score 0/0) by March 12, or else in Q2 2026."
    found = [(text[d.start : d.end], d.last, d.has_year) for d in find_dates(text, TODAY)]
    assert found == [("March 12", date(2026, 3, 12), False), ("Q2 2026", date(2026, 6, 30), True)]


@pytest.mark.parametrize("time", ["11 pm", "12:00 PM", "11AM"])
def test_a_time_of_day_is_no_year(time):
    assert [found.last for found in find_dates(f"June 30, {time}", TODAY)] == [date(2026, 6, 30)]


def test_endless_nesting_is_not_read():
    assert read_period("the end of " * 400 + "2020", NOW) is None


@given(
    st.lists(
        st.sampled_from([*sorted(grammar().words), "may", "friday", "years"])
        | st.integers(0, 40).map(str)
        | st.integers(1890, 2210).map(str),
        max_size=7,
    ).map(" ".join)
)
def test_any_run_of_date_words_is_ordered_unread_or_unclear(text):
    assert all(found.first <= found.last for found in find_dates(text, TODAY))
    with suppress(UnclearDate):
        period = read_period(text, NOW)
        assert not (period and period.start and period.end) or period.start <= period.end
