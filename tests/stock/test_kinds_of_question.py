"""Questions that lie close to another, and must not get its figure."""

import pytest

from support.questions import reading, understood


def asked_back(question):
    outcome = understood(question).outcome
    assert outcome.status == "clarify"
    return outcome.message


@pytest.mark.parametrize("dates", ["in 2021", "during 2021", "from 2019 to 2021"])
def test_regular_sums_do_not_go_on_after_their_period(dates):
    assert "buying ends" in asked_back(f"$50 a month into Adobe {dates}, worth now")


@pytest.mark.parametrize("dates", ["since 2021", "from 2021", "starting in 2021"])
def test_regular_sums_with_only_a_start_go_on(dates):
    assert reading(f"$50 a month into Adobe {dates}, worth now").endswith("2021-01-01..")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Adobe on 3 May 2021 and Intel on 7 June 2021", "ADBE close {}; INTC close {}"),
        ("on 3 May 2021 Adobe, and on 7 June 2021 Intel", "ADBE close {}; INTC close {}"),
        ("Adobe on 3 May 2021 and Intel on 7 June >> volume?", "ADBE volume {}; INTC volume {}"),
        ("Adobe on 3 May 2021 and Intel on 7 June >> and Nike?", "NKE close {}; NKE close {}"),
        ("Adobe and Intel on 3 May and 7 June 2021", "ADBE,INTC close {}; ADBE,INTC close {}"),
    ],
)
def test_a_date_named_with_one_company_is_its_own(question, expected):
    assert reading(question) == expected.format("2021-05-03", "2021-06-07")


def test_two_purchases_of_no_size_are_not_one_range():
    assert "each apart" in asked_back("I bought Adobe in 2019 and Intel in 2021. Return?")


@pytest.mark.parametrize("dates", ["from 2020 to 2021", "in 2021", "from March to May 2021"])
def test_volume_growth_over_whole_periods_is_not_that_of_two_days(dates):
    assert "average volume" in asked_back(f"Adobe volume growth {dates}")


def test_volume_may_change_between_two_named_days():
    assert reading("Adobe volume change from 3 May to 7 June 2021").startswith("ADBE volume return")


@pytest.mark.parametrize("words", ["did Adobe stay", "was Adobe", "has Adobe been"])
def test_how_long_at_a_level_is_not_its_last_day_there(words):
    assert "in a row" in asked_back(f"how long {words} below $300")


def test_how_long_since_finds_the_last_day_and_how_long_it_took_the_first():
    assert "last below 300" in reading("how long since Adobe closed below $300")
    assert "first above 300" in reading("how long did Adobe take to close above $300")


@pytest.mark.parametrize(("word", "end"), [("in", "2021-12-31"), ("from", ""), ("since", "")])
def test_buy_and_hold_in_a_year_ends_with_it(word, end):
    question = f"Buy and hold Adobe {word} 2021: what percent?"

    assert reading(question) == f"ADBE return 2021-01-01..{end}"


@pytest.mark.parametrize(
    "words", ["What's my quarterly check?", "What do I get each quarter?", "How big is my check?"]
)
def test_what_a_holding_pays_is_not_its_worth(words):
    assert asked_back(f"I own 40 shares of Intel. {words}")


@pytest.mark.parametrize("words", ["per-share revenue", "revenue/share", "sales for each share"])
def test_revenue_per_share_is_refused_however_it_is_written(words):
    assert reading(f"Adobe {words}") == "refuse"


@pytest.mark.parametrize("words", ["most recent occasion", "last occasion", "latest instance"])
def test_the_last_occasion_is_the_last_time(words):
    question = f"When's the {words} Adobe finished a session beneath 300 dollars?"

    assert reading(question) == "ADBE close last below 300 ever"
