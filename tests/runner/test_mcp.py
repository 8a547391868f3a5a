"""The real client, over stdio, to the real command."""

import asyncio
import json
import os
import sys

import pytest

from support.openai_server import KEY, failure
from support.services import FORECAST, STOCK, serve_everything

mcp = pytest.importorskip("mcp")

ONE_DAY = {"start": "2020-08-28", "end": "2020-08-28"}
CLOSE = {"asks": [{"subject": "AAPL", "series": "close", "when": ONE_DAY}]}
CALLS = {
    "forecast": ("forecast", {"question": FORECAST["prompt"], "rules": "Opening means traffic."}),
    "priced": ("forecast", {"question": FORECAST["prompt"], "market_prob": 0.9}),
    "no model": ("forecast", {"question": "Will the broken ferry sail by 30 June 2099?"}),
    "unaided": (
        "forecast",
        {"question": "Bitcoin Up or Down - June 30, 3:00PM-3:15PM ET", "market_prob": 0.6},
    ),
    "question": ("stock_question", {"question": STOCK["prompt"]}),
    "follow-up": ("stock_question", {"question": "And Microsoft?", "earlier": [STOCK["prompt"]]}),
    "advice": ("stock_question", {"question": "Should I buy Apple?"}),
    "query": ("stock_query", {"query": CLOSE}),
    "bad query": ("stock_query", {"query": {"asks": [{"subject": "AAPL", "series": "mood"}]}}),
}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """One server answers every call. Gives each result by name, and the tools' listings."""

    async def talk(keys):
        arguments = ["-m", "mechsight", "mcp", "--keys", str(keys)]
        server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=os.environ)
        async with mcp.Client(server) as client:
            results = {name: await client.call_tool(*call) for name, call in CALLS.items()}
            return results | {"tools": (await client.list_tools()).tools}

    with serve_everything() as services:
        services.faults["model"] = lambda call: (
            failure(401) if b"broken ferry" in call.body else None
        )
        (keys := tmp_path_factory.mktemp("mcp") / "keys.json").write_text(
            json.dumps(services.settings)
        )
        return asyncio.run(talk(keys)) | {"sent": services.calls_to("model")}


def test_three_tools_are_listed_with_valid_schemas(session):
    from jsonschema import Draft202012Validator

    tools = {tool.name: tool for tool in session["tools"]}
    assert set(tools) == {"forecast", "stock_question", "stock_query"}
    assert all(tool.description and tool.output_schema for tool in tools.values())
    validator = Draft202012Validator(tools["stock_query"].input_schema)
    assert validator.is_valid(CALLS["query"][1])
    assert not validator.is_valid(CALLS["bad query"][1])


def test_a_forecast_comes_with_its_sources_and_heeds_rules_and_price(session):
    forecast, priced = (session[name].structured_content for name in ("forecast", "priced"))
    assert forecast["p_yes"] + forecast["p_no"] == 1
    assert forecast["p_yes"] < 0.5 < priced["p_yes"]
    assert forecast["deadline"] == "2099-06-30"
    assert forecast["sources"][0]["quoted"]
    assert any(b"Opening means traffic." in call.body for call in session["sent"])


def test_a_forecast_that_needed_no_model_is_an_answer_too(session):
    forecast = session["unaided"].structured_content
    assert (forecast["model"], forecast["sources"]) == (None, [])


def test_a_failed_forecast_is_an_error_with_no_number(session):
    result = session["no model"]
    assert result.is_error and result.structured_content is None
    assert "refused the key" in result.content[0].text and KEY not in result.content[0].text


def test_english_and_a_typed_query_give_the_same_figure(session):
    english, typed = (session[name].structured_content for name in ("question", "query"))
    assert english["answers"] == typed["answers"]
    assert typed["answers"][0]["value"] == pytest.approx(499.23, abs=0.005)


def test_a_follow_up_leans_on_earlier_questions(session):
    answer = session["follow-up"].structured_content
    assert (answer["symbols"], answer["end"]) == (["MSFT"], "2020-08-28")


def test_a_refusal_has_no_figure_and_a_bad_query_names_its_field(session):
    refusal, bad = session["advice"].structured_content, session["bad query"]
    assert (refusal["status"], refusal["answers"]) == ("refuse", [])
    assert bad.is_error and "series" in bad.content[0].text
