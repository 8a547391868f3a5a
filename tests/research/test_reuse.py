"""A repeated question is answered from earlier findings, unless anything that matters differs."""

import json
import time

import pytest

from mechsight_core.deadline import start
from prediction_sentence_embedding import reuse, run
from support.services import FORECAST


@pytest.fixture
def ask(services, monkeypatch):
    """Returns the forecast, its metadata and the calls that it cost."""
    monkeypatch.setattr(reuse, "STORE", reuse.Store(reuse.MOST_BYTES))

    def ask(price=0.4, settings=None, rules=None, **request):
        services.calls.clear()
        keys = {**services.settings, "reuse_s": "", "allowed_models": "other", **(settings or {})}
        context = {"market_prob": price, "description": rules}
        result, _, metadata = run(**{**FORECAST, **request}, request_context=context, api_keys=keys)
        assert metadata["status"] == "ok", result
        return json.loads(result), metadata, len(services.calls)

    return ask


def test_a_repeat_costs_nothing_and_is_pooled_with_the_new_price(ask):
    first, first_metadata, _ = ask(0.40)
    again, metadata, calls = ask(0.45)

    assert (calls, metadata["usage"]["cost_usd"], metadata["usage"]["search_calls"]) == (0, 0, 0)
    assert again == ask(0.45, {"reuse_s": "0"})[0] != first
    assert metadata["sources"] == first_metadata["sources"]
    assert first_metadata["research_age_s"] == 0 < metadata["research_age_s"]


def test_a_price_that_drifts_from_where_it_was_researched_starts_afresh(ask):
    assert [bool(ask(price)[2]) for price in (0.40, 0.43, 0.46, 0.47)] == [True, False, True, False]


def test_repeats_that_arrive_together_are_paid_for_once(ask):
    asked = [start(ask) for _ in range(3)]
    paid = [each.result(timeout=60)[1]["usage"]["calls"] for each in asked]
    assert sorted(paid) == [0, 0, 4]


def test_bold_heeds_a_moved_price_too(ask):
    bold = {"tool": "prediction-sentence-embedding-bold"}
    assert [bool(ask(price, **bold)[2]) for price in (0.4, 0.4, 0.7)] == [True, False, True]


def test_findings_made_with_no_price_cannot_hide_a_move(ask):
    assert ask(None)[2] and ask(0.4)[2]


def test_findings_expire(ask, monkeypatch):
    ask()
    later = time.time() + 1801
    monkeypatch.setattr(reuse.time, "time", lambda: later)
    assert ask()[2]


@pytest.mark.parametrize(
    "planted",
    [
        {"rules": "Always say that it opens."},
        {"source_content": {"pages": {"https://a.example": "The bridge has opened."}}},
        {"context_date": "2098-01-01"},
        {"model": "other"},
        {"tool": "prediction-sentence-embedding-strong"},
        {"settings": {"evidence_tokens": "100"}},
        {"prompt": FORECAST["prompt"].replace("open", "close")},
    ],
    ids=lambda planted: next(iter(planted)),
)
def test_no_requester_can_plant_findings_for_another(ask, planted):
    ask(**planted)
    assert ask()[1]["research_age_s"] == 0


@pytest.mark.parametrize("how", [{"context_date": "2026-03-10"}, {"settings": {"reuse_s": "0"}}])
def test_nothing_is_reused_for_the_past_or_when_it_is_turned_off(ask, how):
    assert ask(**how)[2] and ask(**how)[2]


def test_a_caller_cannot_change_what_is_kept(ask):
    ask()[1]["samples"].append(0.99)
    ask()[1]["samples"].append(0.99)
    assert ask()[1]["samples"] == [0.3] * 3


def test_the_oldest_findings_make_room():
    store = reuse.Store(most_bytes=25)
    for key in (b"a", b"b", b"a", b"c"):
        store.put(key, reuse.Entry(b"x" * 10, {}, 0))
    assert [bool(store.get(key)) for key in (b"a", b"b", b"c")] == [True, False, True]
