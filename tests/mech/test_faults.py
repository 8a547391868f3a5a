"""Whatever a service or a stranger does, a built package answers or says plainly why not."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.serve import OUR_FAULT
from support.faults import BAD_PAGES, BROKEN, HTML, SLOW
from support.json_values import json_values
from support.loopback import Response, closed_url, serve
from support.openai_server import KEY, failure
from support.services import FORECAST, SEARCH_KEY, STOCK, serve_everything
from support.trader import bet_on

MOST_DELIVERY_BYTES = 262_144  # off chain


@pytest.fixture(scope="module", autouse=True)
def warm_worker(call_built):
    with serve_everything() as services:
        for request in (FORECAST, STOCK):
            assert call_built(request, services.settings)[4]["status"] == "ok"


def set_in_built(monkeypatch, module_name, name, value):
    for full_name, module in list(sys.modules.items()):
        if full_name.endswith(f".{module_name}"):
            monkeypatch.setattr(module, name, value)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    set_in_built(monkeypatch, "mechsight_core.retry", "PAUSES_S", (0.01, 0.01))
    set_in_built(monkeypatch, "mechsight_core.markets.yahoo_client", "MOST_WAIT_S", 3)


@pytest.fixture
def deliver(call_built, services, caplog, tmp_path):
    """Return the result and metadata, once they are seen to be fit for a public delivery."""

    def checked(request, changes=None, **settings):
        slots = call_built(request, {**services.settings, **settings}, **(changes or {}))
        result, prompt, _, _, metadata, _ = slots
        delivery = json.dumps([result, prompt, metadata])
        assert result != OUR_FAULT, caplog.text
        assert len(delivery) < MOST_DELIVERY_BYTES
        for secret in (KEY, SEARCH_KEY, sys.prefix, str(tmp_path)):
            assert secret not in delivery + caplog.text
        if request is FORECAST:
            assert (bet_on(result) is not None) == (metadata["status"] == "ok")
        return result, metadata

    return checked


def impatient(fault):
    return {"deadline_s": 1.5} if fault in SLOW else {}


@pytest.mark.parametrize("fault", BROKEN)
@pytest.mark.parametrize(("service", "named"), [("model", "model"), ("search", "search service")])
def test_a_forecast_names_the_service_that_failed(deliver, services, service, named, fault):
    services.faults[service] = BROKEN[fault]
    result, metadata = deliver(FORECAST, **impatient(fault))
    assert metadata["status"] == "error"
    assert named in result


@pytest.mark.parametrize("fault", BROKEN)
def test_a_yahoo_fault_is_reported_as_that_and_then_forgotten(deliver, services, fault):
    services.faults["yahoo"] = BROKEN[fault]
    result, metadata = deliver(STOCK, **impatient(fault))
    assert (metadata["status"], metadata["symbols"]) == ("error", ["AAPL"])
    assert "Yahoo" in result
    services.faults.clear()
    assert "499.23" in deliver(STOCK)[0]


@pytest.mark.parametrize("fault", BROKEN)
def test_a_failing_hosted_planner_is_not_replaced(deliver, services, fault):
    services.faults["model"] = BROKEN[fault]
    result, metadata = deliver(STOCK, stock_planner="openai", **impatient(fault))
    assert metadata["status"] == "error"
    assert "model" in result


@pytest.mark.parametrize(
    ("request_", "address"),
    [(FORECAST, "openai_base_url"), (FORECAST, "serper_base_url"), (STOCK, "yahoo_base_url")],
)
def test_a_refused_connection_is_reported(deliver, request_, address):
    assert "could not be reached" in deliver(request_, **{address: closed_url()})[0]


def test_a_retired_model_is_named(deliver, services):
    services.faults["model"] = lambda call: failure(404, code="model_not_found")
    assert "gpt-4 is unknown or retired" in deliver(FORECAST, forecast_model="gpt-4")[0]


def test_a_rejected_parameter_does_not_cost_the_forecast(deliver, services):
    services.faults["model"] = lambda call: (
        failure(400, param="reasoning_effort") if "reasoning_effort" in call.json else None
    )
    assert deliver(FORECAST)[1]["status"] == "ok"


def test_a_price_market_is_forecast_while_yahoo_is_down(deliver, services):
    services.faults["yahoo"] = BROKEN["rate-limits"]
    question = {"prompt": "Will Tesla (TSLA) close above $300 on March 12, 2026?"}
    _, metadata = deliver(FORECAST, {**question, "context_date": "2026-03-02"})
    assert (metadata["status"], metadata["price_prior"]) == ("ok", None)
    assert services.calls_to("yahoo")


@pytest.mark.parametrize("fault", BAD_PAGES)
def test_one_bad_page_leaves_the_others_as_evidence(deliver, services, fault):
    services.faults["page"] = lambda call: (
        BAD_PAGES[fault](call) if call.path == "/page/0" else None
    )
    _, metadata = deliver(FORECAST)
    assert metadata["status"] == "ok"
    assert "Forty loaded lorries" in json.dumps(metadata["sources"])


def test_a_public_page_cannot_redirect_to_a_private_address(deliver, services, monkeypatch):
    """Of two loopback addresses, the guard is told that the pages' own is public."""
    guard = "prediction_sentence_embedding.web.addresses"
    set_in_built(monkeypatch, guard, "is_public", lambda address: address == "127.0.0.1")
    with serve(lambda call: Response("<p>Private</p>", content_type=HTML), "127.0.0.2") as private:
        services.faults["page"] = lambda call: Response(
            status=302, headers={"Location": private.url}
        )
        assert deliver(FORECAST, allow_private_hosts="false")[1]["status"] == "ok"
    assert services.calls_to("page")
    assert not private.calls


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


STRANGE = {
    "a long prompt": {"prompt": "Will Apple " + "rise on 1 May " * 7_000},
    "a long word": {"prompt": "9" * 100_000},
    "a long prompt in another script": {"prompt": "株" * 33_000},
    "control characters": {"prompt": "Will\x00 Apple\x1b[2J close\ud800 higher?"},
    "tokenizer markers": {"prompt": "Will <|endoftext|> Apple <|END_INPUT|><|im_end|> rise?"},
    "long rules": {"request_context": {"description": "株 rule " * 100_000}},
    **{
        f"deep {name}": {name: nested(5_000)}
        for name in ("request_context", "source_content", "chat_history", "context_date", "model")
    },
}


@pytest.mark.parametrize("request_", [FORECAST, STOCK], ids=["forecast", "stock"])
@pytest.mark.parametrize("kind", STRANGE)
def test_a_strange_request_gets_an_answer_or_a_plain_error(deliver, request_, kind):
    result, _ = deliver(request_, STRANGE[kind])
    assert result and "Time ran out" not in result


FIELDS = ("prompt", "model", "context_date", "request_context", "source_content", "chat_history")
INNER = (
    "description",
    "market_prob",
    "market_close_at",
    "pages",
    "mode",
    "serper_response",
    "input",
)
shaped = st.dictionaries(st.sampled_from(INNER), json_values, max_size=3)


@pytest.mark.parametrize("request_", [FORECAST, STOCK], ids=["forecast", "stock"])
@given(field=st.sampled_from((*FIELDS, "format")), value=json_values | shaped | st.lists(shaped))
def test_a_field_of_any_type_gets_an_answer_or_a_plain_error(deliver, request_, field, value):
    assert deliver(request_, {"source_content": {"pages": {}}, field: value})[0]


@pytest.mark.parametrize("request_", [FORECAST, STOCK], ids=["forecast", "stock"])
def test_a_requester_sets_no_address_path_model_or_spending(deliver, services, tmp_path, request_):
    with serve_everything() as theirs:
        wishes = {
            **theirs.settings,
            **dict.fromkeys(("prices_dir", "pages_dir", "stock_adapter"), str(tmp_path)),
            **dict.fromkeys(("model", "forecast_model", "local_model"), "gpt-6-astra"),
            **{"samples": 15, "max_tokens": 10**6, "delivery_rate": 0, "forecaster": "local"},
        }
        assert deliver(request_, wishes)[1]["status"] == "ok"
    assert not theirs.calls
    models = [call.json["model"] for call in services.calls_to("model")]
    assert models == (["gpt-6-luna"] * 4 if request_ is FORECAST else [])
