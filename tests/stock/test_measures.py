"""The table of measures is the one source of the phrases, the schema and the docs."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest

from stock_price_chat import query_schema, run
from stock_price_chat.conversation import as_the_rules_read
from stock_price_chat.figures.measure import ROLES, measure
from stock_price_chat.measures import MEASURES, lexicon
from stock_price_chat.spans.scan import scan
from stock_price_chat.spans.vocabulary import openings, single_words, tags

ROOT = Path(__file__).parents[2]
SETTINGS = {"prices_dir": str(ROOT / "examples" / "prices"), "stock_planner": "rules"}


def ask(prompt):
    result, _, metadata = run(
        tool="stock-price-chat", prompt=prompt, context_date="2013-03-01", api_keys=SETTINGS
    )
    return result, metadata


@pytest.mark.parametrize(
    ("name", "example"), [(name, text) for name, one in MEASURES.items() for text in one.examples]
)
def test_each_example_is_read_as_its_measure(name, example):
    result, metadata = ask(example)
    assert f"_{name}_" in f"_{metadata['metric']}_", result
    # The example files hold neither dividends nor anything that only Yahoo has.
    assert metadata["status"] == "ok" or metadata["error"] == "NoData", result


def test_an_offer_is_about_the_company_that_was_asked_about_and_works():
    offer = re.search('"(.*)"', ask("drawdown of Microsoft's volume")[0])[1]
    assert "MSFT" in offer and ask(offer)[1]["status"] == "ok"


@pytest.fixture
def table_restored():
    def forget():
        for cached in (lexicon, tags, openings, single_words, scan, as_the_rules_read):
            cached.cache_clear()

    before = dict(MEASURES)
    forget()
    yield
    MEASURES.clear()
    MEASURES.update(before)
    forget()


def test_one_definition_adds_a_measure_everywhere(table_restored):
    @measure(
        "top_decile",
        "stat",
        "the 90th percentile",
        phrases="top decile, ninetieth percentile",
        examples=("IBM's top decile last year",),
        implies=lambda ask: replace(ask, series=ask.series or "high"),
        undated="year",
    )
    def top_decile(scope):
        points = scope.points()
        level = sorted(points.values)[len(points) * 9 // 10]
        figure = scope.quote(points, level, scope.span[1])
        return replace(figure, statement=f"had a top decile {points.noun} of {figure.statement}")

    result, metadata = ask("ninetieth percentile volume of IBM and Microsoft in 2011")
    assert metadata["metric"] == "volume_top_decile"
    assert "Microsoft had the higher top decile volume" in result
    assert len(ask("IBM's top decile for each year from 2010 to 2012")[0].splitlines()) == 4
    assert ask("IBM's top decile")[1]["metric"] == "high_top_decile"
    assert "top decile" in ask("help")[0]
    assert "top_decile" in query_schema()["$defs"]["Ask"]["properties"]["stat"]["enum"]


@pytest.mark.parametrize("role", ROLES)
def test_the_docs_list_every_measure(role):
    measures = [one for one in MEASURES.values() if one.role == role]
    cells = [
        f"{', '.join(f'`{one.name}`' for one in alike)} ({meaning})"
        for meaning, alike in groupby(measures, lambda one: one.meaning)
    ]
    row = f"| `{role}` | {'; '.join(cells)} |"
    assert row in (ROOT / "docs" / "stock-chat.md").read_text(encoding="utf-8").splitlines(), row
