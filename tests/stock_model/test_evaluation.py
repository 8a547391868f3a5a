from dataclasses import replace

import pytest

from mechsight.training.evaluate import Outcome, compare, score_row
from mechsight.training.rouge import rouge_l, rouge_n
from mechsight.training.rows import Row
from stock_price_chat.planners.reading import Decline, Quote, Reading

DAY = "2022-05-05"
DUE = Outcome("Apple closed at 5.", ("AAPL",), (DAY, DAY), (5.0,), "close")


def test_rouge_matches_the_worked_example_of_its_paper():
    reference = "police killed the gunman"

    assert rouge_l("police kill the gunman", reference) == 0.75
    assert rouge_l("the gunman kill police", reference) == 0.5
    assert rouge_n("the gunman kill police", reference, 2) == pytest.approx(1 / 3)
    assert rouge_n("", reference, 1) == 0


@pytest.mark.parametrize(
    ("due", "got", "right", "wrong"),
    [
        (DUE, DUE, True, False),
        (DUE, replace(DUE, metric="open"), False, True),
        (DUE, Outcome("Which company?"), False, False),
        (DUE, Outcome("Time ran out.", failed=True), False, True),
        (Outcome("No advice."), Outcome("Which company?"), True, False),
        (Outcome("No advice."), Outcome("Time ran out.", failed=True), False, True),
        (Outcome("No advice."), DUE, False, True),
    ],
)
def test_a_failure_is_wrong_and_a_question_back_is_only_not_right(due, got, right, wrong):
    score = compare("kind", due, got)

    assert (score.right, score.wrong) == (right, wrong)


def test_a_planner_is_scored_against_the_rows_own_reading():
    quotes = Quote("subject", "Apple"), Quote("when", "May 5, 2022")
    row = Row("plain", "Apple close on May 5, 2022", Reading(quotes))
    chatty = replace(row, prompt="Apple bellicosely close on May 5, 2022")

    agreed, passed_on = score_row(row, "rules"), score_row(chatty, "rules")

    assert agreed.right and agreed.rouge_l == 1
    assert not passed_on.right and not passed_on.wrong and passed_on.symbol is False
    assert score_row(replace(row, reading=Decline("advice")), "rules").wrong
