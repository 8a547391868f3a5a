"""The public interface, from a question in words to the reply."""

import json
from pathlib import Path

import pytest

from stock_price_chat import run
from support.loopback import Response, serve
from support.yahoo_server import FakeYahoo

EXAMPLES = Path(__file__).parents[2] / "examples"
PRICES = {"prices_dir": str(EXAMPLES / "prices"), "stock_planner": "rules"}


def ask(prompt, **kwargs):
    request = {"tool": "stock-price-chat", "context_date": "2013-03-01", "api_keys": PRICES}
    result, _, metadata = run(prompt=prompt, **{**request, **kwargs})
    json.dumps(metadata, allow_nan=False)
    return result, metadata


def test_a_question_becomes_an_action_knowledge_and_a_sentence():
    result, metadata = ask("What did Apple close at on 25 February 2005?")
    assert "(AAPL) closed at $88.99" in result
    assert metadata["action"] == {
        "action": "qStock",
        "params": {"symbol": "AAPL", "date": "2005-02-25", "metric": "close"},
    }
    assert "AAPL,2005-02-25,close,88.99,USD" in metadata["knowledge"]
    assert (metadata["status"], metadata["planner"]) == ("ok", "rules")
    expected = {"symbol": "AAPL", "value": 88.99, "currency": "USD", "trading_day": "2005-02-25"}
    assert metadata["answers"][0].items() >= expected.items()


def test_the_example_request_is_answered():
    result, _, _ = run(**json.loads((EXAMPLES / "stock_request.json").read_text()), api_keys=PRICES)
    assert "rose 31.40%" in result and "did better" in result


def test_a_follow_up_leans_on_the_history():
    _, metadata = ask("and IBM?", chat_history=[{"input": "Apple's high on 15 March 2012"}])
    assert [metadata[key] for key in ("symbols", "metric", "end")] == [
        ["IBM"],
        "high",
        "2012-03-15",
    ]


def test_a_short_history_lists_its_closes():
    result, _ = ask("Apple price history from 25 February 2013 to 1 March 2013")
    assert result.splitlines()[-1] == "AAPL 2013-03-01 $430.47"


def test_json_holds_the_figures_and_stays_json_without_them():
    result, metadata = ask("Apple price history in February 2013", format="json")
    assert json.loads(result)["answers"] == metadata["answers"]
    assert len(json.loads(result)["bars"]) == 19
    assert json.loads(ask("Should I buy Apple?", format="json")[0])["status"] == "refuse"
    assert json.loads(ask(None, format="json")[0])["status"] == "error"


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_long_history_fits_a_delivery(form):
    reply = ask("Apple, IBM and Microsoft price history since 2010", format=form)
    assert reply[1]["status"] == "ok" and len(json.dumps(reply)) < 262_144 * 0.6


def test_a_missing_file_is_an_error_that_keeps_the_reading_and_the_other_figures():
    result, metadata = ask("Apple and Intel price")
    assert (metadata["status"], metadata["symbols"]) == ("error", ["AAPL", "INTC"])
    assert "$430.47" in result and "no price file for INTC" in result
    assert str(EXAMPLES) not in result + json.dumps(metadata)


@pytest.mark.parametrize(
    ("kwargs", "cause"),
    [
        ({"format": ["json"]}, 'Set it to "text" or "json"'),
        ({"chat_history": "Apple"}, "as a list"),
        ({"chat_history": [{"input": None}]}, "as a list"),
        ({"chat_history": [{"input": "Apple"}] * 101}, "over 100 turns"),
        ({"chat_history": [{"input": "x" * 2001}]}, "over 2,000 characters"),
    ],
)
def test_a_bad_request_gets_the_cause(kwargs, cause):
    result, metadata = ask(**{"prompt": "Apple price", **kwargs})
    assert metadata["status"] == "error" and cause in result


def test_a_huge_question_is_refused_and_not_sent_back():
    reply = run(tool="stock-price-chat", prompt="é " * 30_000, api_keys=PRICES)
    assert "over 2,000 characters" in reply[0] and len(json.dumps(reply)) < 5_000


@pytest.mark.parametrize(("worded", "start"), [("It rose.", "It rose."), (None, "Apple (AAPL)")])
def test_a_models_sentence_is_optional_and_keeps_the_notes(worded, start, monkeypatch):
    monkeypatch.setattr("stock_price_chat.model_sentence", lambda *_: worded)
    result, _ = ask("Apple return in 2012", api_keys={**PRICES, "stock_sentence": "model"})
    assert result.startswith(start) and result.endswith("the data lacks them.")


def test_a_requester_cannot_choose_the_source():
    with serve(FakeYahoo()) as server:
        result, _ = ask("Apple price", prices_dir="", yahoo_base_url=server.url)
    assert "$430.47" in result and not server.calls


def test_yahoo_gives_the_price_as_traded_and_its_outage_is_no_unknown_company():
    fake, down = FakeYahoo(), [True]
    with serve(lambda call: Response(status=429) if down else fake(call)) as server:
        settings = {"yahoo_base_url": server.url, "stock_planner": "rules"}
        request = {"api_keys": settings, "context_date": None}
        result, metadata = ask("Apple on 28 August 2020", **request)
        assert metadata["status"] == "error" and "limiting requests" in result
        down.clear()
        assert "$499.23" in ask("Apple on 28 August 2020", **request)[0]
