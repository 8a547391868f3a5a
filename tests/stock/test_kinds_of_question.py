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
