import csv
import re
from datetime import date
from random import Random
from typing import get_args

import pytest

from mechsight.training.grammar import REFERENCE, day_parts, load_rules
from mechsight.training.names import load_companies
from mechsight.training.rows import make_row
from mechsight.training.turns import Writer
from mechsight.training.words import load_words
from stock_price_chat.local.protocol import meanings
from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline, Reading, Reason, Role


@pytest.fixture(scope="module")
def rows():
    return [make_row(7, n, held_out=n % 4 == 0, answered=n % 21 == 0) for n in range(3000)]


@pytest.fixture(scope="module")
def quotes(rows):
    return [one for row in rows if isinstance(row.reading, Reading) for one in row.reading.quotes]


def test_a_seed_fixes_the_rows():
    assert make_row(3, 5) == make_row(3, 5)
    assert make_row(3, 5) != make_row(4, 5)


def test_every_quote_is_whole_words_of_its_turn_in_order_and_no_markup_is_left(rows, codec):
    for row in rows:
        assert not re.search(r"[{}<>|]", row.prompt)
        assert codec.reading(row.reading, codec.turn(row.prompt))


def test_rows_cover_every_role_and_reason_and_rarely_repeat(rows, quotes):
    reasons = {row.reading.reason for row in rows if isinstance(row.reading, Decline)}

    assert {quote.role for quote in quotes} == set(get_args(Role))
    assert reasons == set(get_args(Reason)) - {"unsure"}
    assert len({row.prompt for row in rows}) > 0.95 * len(rows)


def test_other_words_for_a_measure_name_one_of_the_table(quotes):
    assert {""} < {quote.means for quote in quotes} <= {"", *meanings()}


def test_a_measure_added_to_the_table_enters_the_rows(monkeypatch):
    monkeypatch.setitem(MEASURES, "ulcer_index", MEASURES["volatility"])

    assert any("ulcer index" in make_row(7, number).prompt for number in range(5000))


def test_evaluation_has_its_own_companies_words_and_templates():
    for load in (load_companies, load_words):
        assert len(load(True)) > 100 and not set(load(False)) & set(load(True))
    assert not any(each.held_out for rule in load_rules(False).values() for each in rule)
    assert all(each.held_out for each in load_rules(True)["measured"])


def test_every_rule_that_a_template_names_exists():
    terminals = Writer(Random(0), held_out=False).grammar.terminals
    known = {*load_rules(False), *day_parts(date(2020, 1, 1)), *terminals, "later"}
    templates = [each for split in (False, True) for each in load_rules(split).values()]
    named = {name for rule in templates for each in rule for name in REFERENCE.findall(each.text)}

    assert {name for name in named if ".." not in name} <= known


def test_a_response_states_the_figure_and_day_of_its_knowledge(rows):
    answered = [row for row in rows if row.knowledge]
    assert len(answered) > 100
    for row in answered:
        [fact] = csv.DictReader(row.knowledge.splitlines())
        day = date.fromisoformat(fact["date"])
        assert fact["value"] in row.response.replace(",", "")
        assert f"{day:%B} {day.day}, {day.year}" in row.response
        assert re.findall(r"\d{4}-\d\d-\d\d", row.prompt) in ([], [fact["date"]])
