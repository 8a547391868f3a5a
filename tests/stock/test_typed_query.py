"""A query sent as JSON."""

import json
from pathlib import Path

import pytest

from stock_price_chat import query_schema, run

PRICES = {"prices_dir": str(Path(__file__).parents[2] / "examples" / "prices")}
YEAR = {"start": "2012-01-01", "end": "2012-12-31"}


def send(query, **kwargs):
    request = {"tool": "stock-price-chat", "context_date": "2013-03-01", "api_keys": PRICES}
    return run(query=query, **{**request, **kwargs})


def one(**ask):
    return {"asks": [{"subject": "AAPL", **ask}]}


def test_a_query_gets_the_answer_of_the_same_question():
    typed = send(one(subject="Apple", series="close", stat="highest", when=YEAR))
    asked = send(None, prompt="Apple's highest close in 2012")
    assert typed[0] == asked[0] and "$702.10" in typed[0]
    assert typed[2]["action"] == asked[2]["action"]


def test_a_window_from_a_found_day_is_reported_as_days():
    low = {"subject": "AAPL", "stat": "lowest", "when": YEAR}
    legs = {"legs": [{"listing": "AAPL", "weight": 60}, {"listing": "IBM"}], "amount": 100}
    metadata = send(one(subject=legs, since=low))[2]
    assert (metadata["symbols"], metadata["start"]) == (["AAPL", "IBM"], "2012-01-03")


def test_a_company_that_has_left_the_market_has_no_later_price():
    assert "left the stock market" in send(one(subject="Twitter"), context_date="2024-03-01")[0]


def test_the_schema_names_listings_by_text():
    schema = json.loads(json.dumps(query_schema()))
    assert schema["$defs"]["Listing"]["type"] == "string" and schema["required"] == ["asks"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("AAPL", "Send an object like"),
        ({"asks": []}, "1 to 60 figures"),
        ({"asks": [{"subject": "AAPL"}] * 61}, "over 60 items"),
        (one(stat="best"), "Choose from:"),
        (one(measure="close"), "asks.0.measure"),
        (one(when={"start": "May"}), "asks.0.when.start"),
        (one(when={"start": "2014-01-01"}), "still to come"),
        (one(when={"start": "2012-06-01", "end": "2012-01-01"}), "ends before it starts"),
        (one(when={"start": "0001-01-01", "end": "9999-12-31"}), "from 1900"),
        (one(offset={"count": 0}), "from 1 to"),
        (one(currency="euros"), "ISO code"),
        (one(subject="../AAPL"), "not a ticker"),
        (one(subject={"symbol": "AAPL", "name": "Anything"}), "as a symbol or a name"),
        (one(subject={"legs": [{"listing": "AAPL", "shares": -1}]}), "above 0"),
    ],
)
def test_a_bad_query_gets_the_cause(query, cause):
    result, _, metadata = send(query)
    assert metadata["status"] == "error" and cause in result


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize(
    "asks",
    [
        [{"stat": "history"}],
        [{"derive": "return", "stat": "history"}, {"stat": "history"}],
        [{"series": "volume", "derive": "moving_average", "stat": "history", "step": "week"}],
        [{"stat": "history", "derive": "ema", "lengths": [length]} for length in range(2, 22)],
    ],
)
def test_the_longest_tables_fit_one_delivery(asks, form):
    symbols, ever = ("AAPL", "IBM", "MSFT"), {"start": "1900-01-01"}
    query = {"asks": [{"subject": name, "when": ever, **ask} for name in symbols for ask in asks]}
    reply = send(query, format=form)
    assert reply[2]["status"] == "ok" and len(reply[0]) > 10_000
    assert len(json.dumps(reply)) < 262_144
