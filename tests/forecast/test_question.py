from datetime import date, datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding.question import Question, unwrap, with_context, with_deadline
from prediction_sentence_embedding.question.timeframe import read_timeframe
from support.forecasting import forecast, in_template

TODAY = date(2027, 3, 10)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)
CONTEXT_KEYS = "description market_close_at market_prob market_spread market_liquidity_usd"


def deadline(text, **known):
    when = read_timeframe(text, TODAY, **known)
    return when and when.deadline.isoformat()


@given(st.text(min_size=1).map(str.strip))
def test_any_question_comes_out_of_the_template_whole(question):
    assert unwrap(in_template(question)) == (question, None)


def test_a_question_may_quote_the_template_itself():
    question = in_template('Will she say "tariff" or "tax"?')
    assert unwrap(in_template(question))[0] == question


def test_quotes_in_a_bare_question_are_not_taken_for_the_template():
    assert unwrap('"Iron Harbor" wins Best Picture?') == ('"Iron Harbor" wins Best Picture?', None)


def test_outcomes_other_than_yes_and_no_are_kept():
    assert unwrap(in_template("Avel or Brel?", "Avel", "Brel")) == (
        "Avel or Brel?",
        ("Avel", "Brel"),
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("by 14 September 2027", "2027-09-14"),
        ("on 25 March 2027", "2027-03-25"),
        (", before or on August 20, 2027, a sale worth $2030", "2027-08-20"),
        ("on or before April 9, 2027", "2027-04-09"),
        ("before April 9, 2027", "2027-04-08"),
        ("on or prior to April 9", "2027-04-09"),
        ("by or before April 9", "2027-04-09"),
        ("before April 9, 2027 at 11:59 PM ET", "2027-04-09"),
        ("before April 9, 2027, 12:00 AM ET", "2027-04-08"),
        ("by 11:59 p.m. ET, April 9", "2027-04-09"),
        ("before April ends", "2027-04-30"),
        ("as of April 9, 2027, with a landing due by 2028", "2027-04-09"),
        ("between April 5, 2027 and April 9, 2027, a plan to close by 2035", "2027-04-09"),
        ("on April 8, 2027 that it will ship by June 30, 2030", "2027-04-08"),
        ("to the launch on April 8 by June 30", "2027-06-30"),
        ("to the law passed on March 1, 2027 by 2028", "2028-12-31"),
        ("before 2028", "2027-12-31"),
        ("before the end of 2028", "2028-12-31"),
        ("by the start of June", "2027-05-31"),
        ("by June", "2027-06-30"),
        ("in March", "2027-03-31"),
        ("by February 3", "2028-02-03"),
        ("on March 9", "2027-03-09"),
        ("by EOY2028", "2028-12-31"),
        ("this year", "2027-12-31"),
        ("by the end of the month", "2027-03-31"),
        ("between June 1, 2027 and June 7, 2027", "2027-06-07"),
        ("from May 5 to May 12, 2027", "2027-05-12"),
        ("March 8-14", "2027-03-14"),
        ("during April or May 2027", "2027-05-31"),
        ("as it did in 2019, by 5 May", "2027-05-05"),
        ("with word by 5 May of a launch in 2030", "2027-05-05"),
        ("between 5 and 12 May 2027", "2027-05-12"),
        ("between May 5 and 12", "2027-05-12"),
        ("within 30 days", "2027-04-09"),
        ("within 30 days of the vote", None),
        ("within 3 months", "2027-06-10"),
        ("within two weeks, according to its owner", "2027-03-24"),
        ("in the next year", "2028-03-10"),
        ("within 48 hours", "2027-03-12"),
        ("at the lowest level in 3 months", None),
        ("in 3 months", "2027-06-10"),
        ("for the first time in 3 years", None),
        ("and lose 5% in a day", None),
        ("within the next thirty-six hours", "2027-03-12"),
        ("within a fortnight", "2027-03-24"),
        ("within half a year", "2027-09-10"),
        ("within 10 days of 1 May 2027", "2027-05-11"),
        ("on May 5, 6 or 7", "2027-05-07"),
        ("within 2-4 weeks", "2027-04-07"),
        ("in the next couple of days", "2027-03-12"),
        ("in less than two months", "2027-05-10"),
        ("within 3 business days", "2027-03-15"),
        ("within the year", "2027-12-31"),
        ("by mid-April", "2027-04-15"),
        ("this year or next", "2028-12-31"),
        ("in April-May 2027", "2027-05-31"),
        ("in Q2-Q4", "2027-12-31"),
        ("at 3.5 April 6, 2028", "2028-04-06"),
        ("for $3 billion in 2027 dollars", None),
        ("in July or August", "2027-08-31"),
        ("in February or March 2027", "2027-03-31"),
        ("in Q1, Q2, or Q3", "2027-09-30"),
        ("in Q1, Q2, or Q3 of 2028", "2028-09-30"),
        ("in July, August, September 2027", "2027-09-30"),
        ("in July/August", "2027-08-31"),
        ("in the third or fourth quarter of 2027", "2027-12-31"),
        ("3 months from now", "2027-06-10"),
        ("and return to where it was in January 2026", None),
        ("and exceed the figure for 2026", None),
        ("in either 2027 or 2028", "2028-12-31"),
        ("on May 5 or 6", "2027-05-06"),
        ("on May 5, May 6 or May 7, 2027", "2027-05-07"),
        ("at -58.5 06 Mar 2028", "2028-03-06"),
        ("- April 2, 8PM ET", "2027-04-02"),
        ("at the 21 September 2027 vote by June 30", "2027-06-30"),
        ("after April 9, 2027", None),
        ("to the January 6 rioters", None),
        ("March 26-1", "2027-04-01"),
        ("March 26-April 1", "2027-04-01"),
        ("in the week of March 8", "2027-03-14"),
        ("and finish week of March 8 above $180", "2027-03-12"),
        ("to Hello Tomorrow (Mara Lind) at the awards", None),
        ("on Saturday Night Live", None),
        ("in March Madness", None),
        ("to “Back in 2030” at the awards", None),
        ("tomorrow", "2027-03-11"),
        ("to the Teo Marsh born in 1990", None),
        ("to a child born in 2026", None),
        ("more often than in 2026", None),
        ("more often in 2027 than in 2026", "2027-12-31"),
        ("and beat the record set in 2026", None),
        ("as in the figures for 2026", "2026-12-31"),
        ("between 2029 and 2028", None),
        ("at the 2027 Harbor Open", None),
        ("in the 2026–2027 season", None),
        ("in 2026/27", None),
        ("before Iron Harbor II", None),
    ],
)
def test_the_deadline_is_the_last_day_that_counts(words, expected):
    assert deadline(f"Will it happen {words}?") == expected


@pytest.mark.parametrize(
    ("words", "known", "expected"),
    [
        ("by June 30, 2027, 11:59 PM PT", {}, "2027-06-30T23:59:59-07:00"),
        ("by 5 p.m. EST on June 30", {}, "2027-06-30T17:00:00-04:00"),
        ("by June 30, 11 pm CET", {}, "2027-06-30T23:00:00+02:00"),
        ("on June 30 at noon (UTC+5:30)", {}, "2027-06-30T12:00:00+05:30"),
        ("by midnight UTC on June 30", {}, "2027-06-30T23:59:59+00:00"),
        ("by 2027-06-30T18:00:00Z", {}, "2027-06-30T18:00:00+00:00"),
        ("by June 30 (Pacific Time)", {}, "2027-06-30T23:59:59-07:00"),
        ("- June 30, 6:30PM-6:45PM ET", {}, "2027-06-30T18:45:00-04:00"),
        ("before July 1, 2027, 12:00 AM ET", {}, "2027-06-30T23:59:59-04:00"),
        ("between June 1, 9 AM ET and June 30, 5 PM ET", {}, "2027-06-30T17:00:00-04:00"),
        ("to the 9 am train by June 30", {}, "2027-06-30T23:59:59-12:00"),
        ("by June 30", {"rules": "By June 30, 2027, 6 PM ET."}, "2027-06-30T18:00:00-04:00"),
        ("by June 30", {"rules": "From May 1, 9 AM JST."}, "2027-06-30T23:59:59+09:00"),
        ("by June 30", {"platform": "polymarket"}, "2027-06-30T23:59:59-04:00"),
        (
            "on June 30",
            {"platform": "polymarket", "kind": "temperature"},
            "2027-06-30T23:59:59-12:00",
        ),
    ],
)
def test_a_deadline_keeps_its_hour_and_zone(words, known, expected):
    question = Question(f"Will it happen {words}?", **known)
    now = datetime(2027, 3, 10, 12, tzinfo=timezone.utc)
    assert with_deadline(question, now).ends_at.isoformat() == expected


@pytest.mark.parametrize(
    ("words", "now", "expected"),
    [
        ("June 30, 2026, 11:59 PM PT", "2026-07-01T02:00Z", "PDT (5 hours left)"),
        ("June 30, 2026, 11:59 PM PT", "2026-07-01T09:00Z", "(passed 2 hours ago)"),
        ("June 30, 2026, 9 AM JST", "2026-06-30T00:20Z", "(passed 20 minutes ago)"),
        ("June 30, 2026", "2026-07-01T02:00Z", "still running"),
        ("June 30, 2026", "2026-07-01T13:00Z", "(passed 1 day ago)"),
    ],
)
def test_a_day_is_not_over_while_it_runs_where_the_market_is(words, now, expected):
    assert expected in forecast(f"Will it open by {words}?", context_date=now).prompt


def test_a_title_is_told_from_a_date_among_many_capitals():
    assert deadline("Will Hello Tomorrow (Mara Lind) win Album of the Year?") is None
    assert deadline("Will Bitcoin Close Higher Tomorrow?") == "2027-03-11"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Will Snow in August win the Harbor Prize?", None),
        ("Will the film Gone by Friday be nominated?", None),
        ("Will Snow in August win the Harbor Prize by 9 May?", "2027-05-09"),
        ("Will Nonfarm Payrolls in August be above 100,000?", "2027-08-31"),
        ("Will the law passed on 1 March 2027 be repealed?", None),
        ("Will the law be passed on 1 March 2027 by the Senate?", "2027-03-01"),
    ],
)
def test_a_date_that_only_names_the_subject_is_no_deadline(text, expected):
    assert deadline(text) == expected


def test_a_market_that_closes_on_friday_ends_the_week_then():
    assert (
        deadline("Will Norvex end the week above $9?", closes_on=date(2027, 3, 12)) == "2027-03-12"
    )


def test_a_span_from_now_names_one_day_and_not_a_window():
    assert read_timeframe("3 months from now", TODAY).kind == "at"
    assert read_timeframe("within 3 months from now", TODAY).kind == "by"


def test_a_range_that_has_begun_opens_in_the_past():
    assert read_timeframe("between March 5 and March 12", TODAY).opens == date(2027, 3, 5)


def test_the_closing_day_and_the_rules_supply_what_the_wording_leaves_open():
    assert deadline("by February 28", closes_on=date(2027, 3, 1)) == "2027-02-28"
    assert deadline("by June", closes_on=date(2027, 6, 1)) == "2027-05-31"
    assert deadline("by June 30", rules="Yes if it opens by June 30, 2028.") == "2028-06-30"


@pytest.mark.parametrize(
    ("words", "known", "expected"),
    [
        ("by December 31", {"rules": "Yes if it opens by December 31, 2026."}, "2026-12-31"),
        ("in December", {"rules": "The figure for December 2026."}, "2026-12-31"),
        ("in December", {"rules": "From December 2026 to December 2027."}, "2027-12-31"),
        ("in December", {"rules": "As it did in 2026."}, "2027-12-31"),
        ("in April", {"rules": "Compared with April 2026."}, "2027-04-30"),
        ("in Q4", {"closes_on": date(2027, 3, 31)}, "2026-12-31"),
        ("by March 31", {"closes_on": date(2028, 3, 31)}, "2028-03-31"),
        ("by March 31", {"closes_on": date(2027, 12, 31)}, "2027-03-31"),
        ("by December 31", {"closes_on": date(2027, 5, 31)}, "2027-12-31"),
    ],
)
def test_a_missing_year_comes_from_the_rules_or_else_the_close(words, known, expected):
    assert deadline(f"Will it happen {words}?", **known) == expected


@given(
    st.dates(date(1950, 1, 2), date(2099, 1, 1)), st.sampled_from(["%B %d, %Y", "%d %b %Y", "%F"])
)
def test_a_full_date_is_read_in_any_usual_spelling(day, spelling):
    assert deadline(f"Will it open by {day:{spelling}}?") == day.isoformat()


WORDS = """by before between and to - end of start in on February 29 31 March 1900 2099 Q4 next year
    or , week 5pm 25:61 UTC+99 within 999 years"""


@given(
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12),
    st.dates(date(1900, 1, 1), date(2199, 12, 31)),
)
def test_no_window_ends_before_it_opens(words, today):
    when = read_timeframe(" ".join(words), today, closes_on=today)
    assert when is None or when.opens is None or when.opens <= when.deadline


def test_the_traders_context_is_read():
    context = {
        "description": " Yes if\x00it opens. ",
        "market_close_at": "2027-06-30T23:00:00-04:00",
        "market_prob": "0.25",
        "market_spread": 0.02,
        "market_liquidity_usd": 900,
    }
    question = with_context(Question("Open?"), context)
    assert (question.rules, question.closes_on) == ("Yes if it opens.", date(2027, 7, 1))
    assert (question.market_prob, question.spread, question.liquidity_usd) == (0.25, 0.02, 900)


@pytest.mark.parametrize("price", [True, -0.1, 35, "N/A", float("nan"), 10**400, [0.5], None])
def test_a_price_that_is_no_probability_counts_as_missing(price):
    assert with_context(Question("Open?"), {"market_prob": price}).market_prob is None


@given(JSON | st.dictionaries(st.sampled_from(CONTEXT_KEYS.split()), JSON))
def test_any_context_leaves_a_sound_question(context):
    question = with_context(Question("Open?"), context)
    assert question.market_prob is None or 0 <= question.market_prob <= 1
    assert question.rules.encode().decode() == question.rules
