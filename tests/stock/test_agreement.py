"""A reading must have the form that its question calls for, or else ask back."""

import pytest

from support.questions import reading, table, understood


@pytest.mark.parametrize(
    ("question", "remedy"),
    table("""
        how many times dearer is Adobe than in March 2020 => What should I count?
        how many lows did Adobe have in 2022 => What should I count?
        what percentage of its 2021 high is Adobe at => A percentage of what?
        how many days in 2021 did Adobe beat Intel => What should I count?
        Adobe's return in 2021, not counting the last week => could not tell
        worth of $50 of Adobe at the end of 2021 if bought at the start => could not tell
        Adobe and Intel, the 2 returns for 2021 => could not tell
        when was Adobe last this low => When did it do what?
        Adobe return for 2021 and 2022 combined => give its ends
        how much did Adobe come off in May 2022 => Which figure for that period
        Adobe had a great 2023. How much exactly? => Which figure for that period
        Adobe's volume on 3 May 2023 and its average => Over which days
        I bought Adobe in 2019. How did it do in 2022? => alone, or from the purchase
        how much was Adobe up at its peak in 2021 => Measured from when?
        I paid $90 a share for 4 Adobe and sold on 3 May 2023. Profit? => When was it bought?
    """),
)
def test_a_reading_of_another_form_asks_back(question, remedy):
    outcome = understood(question).outcome

    assert outcome.status == "clarify"
    assert remedy in outcome.message


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        how much did Adobe pick up in May 2023 => ADBE return 2023-05-01..2023-05-31
        how much value did Adobe add in 2021 => ADBE return 2021-01-01..2021-12-31
        what would $500 in Adobe have made in 2021 => [$500 ADBE] investment 2021-01-01..2021-12-31
        2021 return on $500 invested in Adobe => [$500 ADBE] investment 2021-01-01..2021-12-31
        $500 of Adobe bought 2021 gain => [$500 ADBE] investment 2021-01-01..
        I bought Adobe during May 2020, what's my return => ADBE return 2020-05-01..
        buy and hold return of Adobe in 2021 => ADBE return 2021-01-01..2021-12-31
        $500 in Adobe for Q1 2021 => [$500 ADBE] investment 2021-01-01..2021-03-31
        how much was Adobe in 2021 => ADBE close 2021-01-01..2021-12-31
    """),
)
def test_a_period_runs_on_to_today_only_where_it_dates_a_purchase(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    ("question", "plainly"),
    table("""
        Adobe peaked in May 2021. What was the price? => Adobe high in May 2021
        Adobe's heaviest volume of 2021: the volume please => Adobe highest volume in 2021
        I forget when Adobe first closed above $300. Do you know? => Adobe first close above $300
        Adobe paid dividends in 2004. How much did that come to? => Adobe dividends in 2004
        how many record highs did Adobe print in 2021 => Adobe record closes count in 2021
        Adobe on 3 May >> how much was it up a month later => Adobe return in the month after 3 May
        Adobe high in 2021 >> on a closing basis? => Adobe highest close in 2021
        Adobe volume 7 May >> compared with the day before? => Adobe volume 7 May and 6 May
        who did best in 2021 and by how much, Adobe or Intel => who did best in 2021, Adobe or Intel
        Adobe's 3-year return to the end of 2021 => Adobe's 3-year return as of the end of 2021
        Adobe close on 7 May and the change from the day before => Adobe close and change on 7 May
        what day did Adobe trade the most in 2021 => Adobe highest volume in 2021
        Adobe's longest losing run in 2021 => Adobe's longest losing streak in 2021
        two figures for Adobe in 2021: high and low => Adobe high and low in 2021
        difference in Adobe close between 5 May and 9 May => Adobe return from 5 May to 9 May
        I caught Adobe's low of 2022, what's my return => Adobe return since its 2022 low
    """),
)
def test_a_roundabout_question_reads_as_the_plain_one(question, plainly):
    assert reading(question) == reading(plainly)
    assert reading(plainly) not in ("clarify", "refuse")


def test_each_company_gets_only_the_measure_named_with_it():
    query = understood("Adobe's open and Intel's volume").outcome

    assert [(ask.subject.symbol, ask.series) for ask in query.asks] == [
        ("ADBE", "open"),
        ("INTC", "volume"),
    ]


def test_a_company_in_a_follow_up_gets_every_measure():
    query = understood("Adobe's open and Intel's volume >> and Nike?").outcome

    assert [(ask.subject.symbol, ask.series) for ask in query.asks] == [
        ("NKE", "open"),
        ("NKE", "volume"),
    ]


def test_the_bigger_fall_of_two_companies_is_the_biggest_of_each():
    query = understood("who had the bigger one-day drop in 2022, Adobe or Intel").outcome

    assert [(ask.derive, ask.stat, ask.step) for ask in query.asks] == 2 * [
        ("return", "lowest", "day")
    ]
