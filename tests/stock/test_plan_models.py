"""The hosted planner, the choice of planner, and the checks on what any model proposes."""

import json

import pytest

from mechsight_core.errors import ServiceError, SetupError
from support.loopback import serve
from support.openai_server import completion, failure, openai_settings
from support.questions import reading, understood

BLANK = {
    "verdict": "answer",
    "metric": "close",
    "when": "",
    "until": "",
    "anchor": "",
    "amount": "",
}
SLANG = "what was the tariff for a Nike share on 3 May 2022?"  # beyond the rules


@pytest.fixture(scope="module")
def model():
    """Answers with whatever reply was put in its list last."""
    replies = []
    with serve(lambda _: replies[-1]) as server:
        yield server, replies


@pytest.fixture
def proposing(model):
    server, replies = model
    server.calls.clear()

    def settings(reply=None, planner="openai", **fields):
        replies.append(reply or completion({**BLANK, "companies": ["Nike"], **fields}))
        return {**openai_settings(server), "stock_planner": planner}

    return settings


def test_auto_asks_the_model_only_when_the_rules_pass(model, proposing):
    settings = proposing(planner="auto", when="3 May 2022")
    assert understood("Nike on 3 May 2022", **settings).planner == "rules"
    assert model[0].calls == []

    assert understood(SLANG, **settings).planner == "openai"
    assert reading(SLANG, **settings) == "NKE close 2022-05-03"


def test_the_openai_planner_reads_even_what_the_rules_could(model, proposing):
    assert understood("hello >> Nike price", **proposing()).planner == "openai"
    sent = model[0].calls[0].json
    assert sent["response_format"]["json_schema"]["strict"]
    assert json.loads(sent["messages"][1]["content"]) == {
        "earlier": ["hello"],
        "question": "Nike price",
    }


def test_a_requester_cannot_pick_a_model_that_the_operator_has_not_allowed(model, proposing):
    understood("Nike price", model="costly", stock_model="ours", **proposing())
    assert model[0].calls[0].json["model"] == "ours"


def test_a_failing_hosted_model_is_an_error_and_is_not_replaced(proposing):
    with pytest.raises(ServiceError):
        understood(SLANG, **proposing(completion("not JSON"), planner="auto"))
    with pytest.raises((ServiceError, SetupError)):
        understood(SLANG, **proposing(failure(401), planner="auto"))


def test_the_openai_planner_needs_a_key_or_a_server():
    with pytest.raises(SetupError, match="OPENAI_API_KEY"):
        understood("Nike price", stock_planner="openai")


def test_a_model_may_decline(proposing):
    assert reading("is Nike the one for me", **proposing(verdict="advice")) == "refuse"


@pytest.mark.parametrize(
    ("conversation", "fields", "expected"),
    [
        ("Nike price on 3 May 2022", {"when": "3 May"}, "NKE close 2022-05-03"),
        ("Nike gain since May", {"when": "May", "metric": "return"}, "NKE return 2025-05-01.."),
        (
            "Nike's stock on Monday",
            {"companies": ["Nike's stock"], "when": "Monday"},
            "NKE close 2025-09-15",
        ),
        ("Nike price", {"companies": ["NKE"]}, "NKE close"),
        ("Apple Hospitality price", {"companies": ["Apple"]}, "APLE close"),
        ("how many yen is a euro", {"companies": ["yen"]}, "EURJPY=X close"),
        ("Hey Google, what's Nike at?", {}, "NKE close"),
        (
            "We moved in May 2019. How has Nike done since then?",
            {"when": "May 2019", "metric": "return"},
            "NKE return 2019-05-01..",
        ),
        ("Sony price in Tokyo", {"companies": ["Sony"]}, "6758.T close"),
        (
            "Nike on 3 May 2022 >> the day after",
            {"when": "the day after", "anchor": "3 May"},
            "NKE close 2022-05-04",
        ),
    ],
)
def test_a_clipped_or_loose_phrase_is_mended(proposing, conversation, fields, expected):
    assert reading(conversation, **proposing(**fields)) == expected


@pytest.mark.parametrize(
    ("question", "fields"),
    [
        ("Intel price", {}),
        ("Nike price", {"when": "3 May 2022"}),
        ("Nike price on 3 May 2022", {}),
        ("Nike price during the pandemic", {}),
        ("Nike price at 10:30 on Monday", {"when": "Monday"}),
        ("Nike price at graduation", {}),
        ("did Nike beat the market in 2023", {"when": "2023", "metric": "return"}),
        ("how many shares does Nike have", {"metric": "volume"}),
        ("what was Nike fetching, the week we wed", {}),
        ("Nike on 3 May 2022 >> and the tariff for Intel?", {"companies": ["Intel"]}),
        ("Hey Google, what's Nike at?", {"companies": ["Google", "Nike"]}),
        ("Nike and Intel prices", {}),
        ("Nike and Qwxyz prices", {}),
        ("Nike's opening price", {}),
        ("how many shares did Nike trade", {}),
        ("Nike price", {"metric": "volume"}),
        ("Nike's revenue in 2023", {"when": "2023"}),
        ("Nike's lawsuits in 2023", {"when": "2023"}),
        ("should I buy Nike", {}),
        ("solana ETF price", {"companies": ["solana"]}),
        ("$9 a week in Nike in 2020", {"metric": "investment", "amount": "$9", "when": "2020"}),
    ],
)
def test_a_reading_that_strays_from_the_question_yields_no_figure(proposing, question, fields):
    assert reading(question, **proposing(**fields)) in ("clarify", "refuse")
