"""Whatever a request holds, its reply fits a Mech's delivery."""

import json

import pytest

from support.forecasting import forecast

NEWS = "The Port Avel bridge has passed 3,918 load tests, the harbour authority said."
WIDE = "𠀀"  # twelve bytes once escaped
MANY_HITS = [
    {"link": f"https://a.example/{n}", "title": "γέφυρα " * 50, "snippet": NEWS} for n in range(200)
]
LONG_ADDRESSES = {f"https://a.example/{n}/{WIDE * 1900}": f"{NEWS} Test {n}." for n in range(200)}
LONG_PAGES = {
    f"https://a.example/{n}": "\n".join(f"{NEWS} {n} {line} {WIDE * 150}." for line in range(100))
    for n in range(12)
}


def size(outcome):
    return len(json.dumps([outcome.result, outcome.prompt, outcome.metadata]))


@pytest.mark.parametrize("capture", ["true", "false"])
@pytest.mark.parametrize(
    "content", [{"serper_results": MANY_HITS}, {"pages": LONG_ADDRESSES}, {"pages": LONG_PAGES}]
)
def test_a_heavy_request_is_answered_within_a_deliverys_size(content, capture):
    outcome = forecast(
        f"Will the Port Avel bridge open by June, {WIDE * 300}?",
        source_content={
            **content,
            "mechsight": {"queries": [f"{n}{WIDE * 400}" for n in range(10)]},
        },
        request_context={"description": WIDE * 10_000},
        settings={
            "return_source_content": capture,
            "evidence_tokens": 10**5,
            "context_tokens": 10**6,
        },
    )
    assert 0 < outcome.forecast["p_yes"] < 1
    assert size(outcome) < 256_000


def test_pages_that_were_not_quoted_are_the_first_to_go():
    outcome = forecast(source_content={"serper_results": MANY_HITS})
    assert outcome.metadata["cut"] == ["sources that were not quoted"]
    assert "3,918" in json.dumps(outcome.metadata["sources"])


def test_an_ordinary_reply_is_whole():
    assert "cut" not in forecast(source_content={"serper_results": MANY_HITS[:9]}).metadata
