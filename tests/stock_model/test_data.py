import csv
import re
from datetime import date
from typing import get_args

import pytest

from mechsight.training.grammar import REFERENCE, day_parts, rules_for
from mechsight.training.names import load_companies
from mechsight.training.rows import make_row
from stock_price_chat.action import Action, Decline, Metric, Reason


@pytest.fixture(scope="module")
def rows():
    return [make_row(7, number, held_out=number % 4 == 0) for number in range(0, 21_000, 8)]


def test_a_seed_fixes_the_rows():
    assert make_row(3, 5) == make_row(3, 5)
    assert make_row(3, 5) != make_row(4, 5)


def test_every_labelled_phrase_is_in_the_turns_and_no_markup_is(rows):
    for row in rows:
        said = "\n".join((*row.earlier, row.prompt))
        assert not re.search(r"[{}<>|]", said)
        if isinstance(action := row.reading, Action):
            phrases = (*action.companies, action.when, action.until, action.anchor, action.amount)
            assert action.companies and all(phrase in said for phrase in phrases), row


def test_rows_cover_every_measure_and_reason_and_rarely_repeat(rows):
    readings = [row.reading for row in rows]

    assert {each.metric for each in readings if isinstance(each, Action)} == set(get_args(Metric))
    assert {each.reason for each in readings if isinstance(each, Decline)} == set(get_args(Reason))
    assert len({(row.earlier, row.prompt) for row in rows}) > 0.98 * len(rows)


def test_evaluation_has_its_own_companies_and_templates():
    trained, held_out = load_companies(False), load_companies(True)
    assert len(trained) > 800 and len(held_out) > 100
    assert not set(trained) & set(held_out)
    assert not any(each.held_out for rule in rules_for(10**6, False).values() for each in rule)
    assert all(each.held_out for each in rules_for(0, True)["dated"])


def test_every_rule_that_a_template_names_exists():
    known = {*rules_for(0, False), *day_parts(date(2020, 1, 1)), "later"}
    known |= {"name", "symbol", "named_symbol", "noun", "verb", "verbed", "when"}
    templates = [each for split in (False, True) for each in rules_for(10**6, split).values()]
    named = {name for rule in templates for each in rule for name in REFERENCE.findall(each.text)}

    assert {name for name in named if ".." not in name} <= known


def test_a_response_states_the_figure_and_day_of_its_knowledge(rows):
    answered = [row for row in rows if row.knowledge]
    assert len(answered) > 300
    for row in answered:
        [fact] = csv.DictReader(row.knowledge.splitlines())
        day = date.fromisoformat(fact["date"])
        assert fact["metric"] == row.reading.metric
        assert fact["value"] in row.response.replace(",", "")
        assert f"{day:%B} {day.day}, {day.year}" in row.response
        if re.fullmatch(r"\d{4}-\d\d-\d\d", row.reading.when):
            assert row.reading.when == fact["date"]
