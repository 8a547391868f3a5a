"""The hosted planner, the choice of planner, and the check on what any model proposes."""

import json

import pytest

from mechsight_core.errors import ServiceError, SetupError
from stock_price_chat.measures import MEASURES
from support.loopback import serve
from support.openai_server import completion, failure, openai_settings
from support.questions import reading, table, understood

SLANG = "what was the tariff for a Nike share on 3 May 2022?"  # beyond the rules


def quotes(text):
    """From "subject Nike; measure ugliest = lowest"."""
    for quote in filter(None, text.split("; ")):
        role, _, words = quote.partition(" ")
        words, _, means = words.partition(" = ")
        yield {"role": role, "text": words, "means": means}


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

    def settings(quoted="subject Nike", reply=None, planner="openai", verdict="answer", about=""):
        read = {"verdict": verdict, "about": about, "quotes": list(quotes(quoted))}
        replies.append(reply or completion(read))
        return {**openai_settings(server), "stock_planner": planner}

    return settings


def test_auto_asks_the_model_only_when_the_rules_pass(model, proposing):
    settings = proposing("subject Nike; when 3 May 2022", planner="auto")
    assert understood("Nike on 3 May 2022", **settings).planner == "rules"
    assert understood("Nike on 03/04/22", **settings).planner == "rules"
    assert model[0].calls == []

    assert understood(SLANG, **settings).planner == "openai"
    assert reading(SLANG, **settings) == "NKE close 2022-05-03"


def test_the_model_is_sent_one_turn_and_every_measure(model, proposing):
    assert understood("hello >> Nike price", **proposing()).planner == "openai"
    sent = model[0].calls[0].json
    assert sent["response_format"]["json_schema"]["strict"]
    assert json.loads(sent["messages"][1]["content"]) == {"question": "Nike price"}
    assert all(name in sent["messages"][0]["content"] for name in MEASURES)


def test_a_follow_up_builds_on_a_turn_that_only_the_model_could_read(proposing):
    settings = proposing("subject Nike; when 3 May 2022", planner="auto")
    assert reading(f"{SLANG} >> and Intel?", **settings) == "INTC close 2022-05-03"


def test_a_long_unreadable_chat_costs_a_bounded_number_of_calls(model, proposing):
    understood(
        " >> ".join(["and the wibble?"] * 50 + ["and Intel?"]), **proposing("", planner="auto")
    )
    assert len(model[0].calls) <= 3


def test_a_requester_cannot_pick_a_model_that_the_operator_has_not_allowed(model, proposing):
    understood("Nike price", model="costly", stock_model="ours", **proposing())
    assert model[0].calls[0].json["model"] == "ours"


def test_a_failing_hosted_model_is_an_error_and_is_not_replaced(proposing):
    with pytest.raises(ServiceError):
        understood(SLANG, **proposing(reply=completion("not JSON"), planner="auto"))
    with pytest.raises((ServiceError, SetupError)):
        understood(SLANG, **proposing(reply=failure(401), planner="auto"))


def test_the_openai_planner_needs_a_key_or_a_server():
    with pytest.raises(SetupError, match="OPENAI_API_KEY"):
        understood("Nike price", stock_planner="openai")


def test_a_model_s_refusal_repeats_only_the_user_s_words(proposing):
    def message(about):
        settings = proposing(verdict="unsupported", about=about)
        return understood("Nike's carbon footprint", **settings).outcome.message

    assert "'carbon footprint'" in message("carbon footprint")
    assert "example.org" not in message("visit example.org")


@pytest.mark.parametrize(
    ("question", "quoted", "expected"),
    table("""
        Nike price on 3 May 2022 => subject Nike; when 3 May => NKE close 2022-05-03
        Nike gain since May => subject Nike; when May => NKE return 2025-05-01..
        Nike's stock on Monday => subject Nike's stock; when Monday => NKE close 2025-09-15
        Nike price => subject NKE => NKE close
        Apple Hospitality price => subject Apple => APLE close
        how many yen is a euro => subject yen => EURJPY=X close
        Hey Google, what's Nike at? => subject Nike => NKE close
        Sony price in Tokyo => subject Sony => 6758.T close
        Nike's direst week => measure direst = lowest => NKE return lowest of weeks ever
        Nike's opening price on Monday => subject Nike => NKE open 2025-09-15
        Nike and Intel prices => subject Nike => NKE,INTC close
        $9 in Nike since 2020 => measure Nike; paid $9 => [$9 NKE] investment 2020-01-01..
    """),
)
def test_a_loose_or_partial_reading_is_made_whole(proposing, question, quoted, expected):
    assert reading(question, **proposing(quoted)) == expected


@pytest.mark.parametrize(
    ("question", "quoted"),
    table("""
        Intel price => subject Nike
        Nike price => subject Nike; when 3 May 2022
        Nike price during the pandemic => subject Nike
        Nike price at 10:30 on Monday => subject Nike; when Monday
        Nike price at graduation => subject Nike
        what was Nike fetching, the week we wed => subject Nike
        Hey Google, what's Nike at? => subject Google; subject Nike
        Nike and Qwxyz prices => subject Nike
        Nike's lawsuits in 2023 => subject Nike; when 2023
        Nike's levered return in 2023 => subject Nike; measure levered return = return; when 2023
        Nike's Treynor score => subject Nike; measure Treynor score
        should I buy Nike => subject Nike
        solana ETF price => subject solana
    """),
)
def test_a_reading_that_strays_from_the_question_yields_no_figure(proposing, question, quoted):
    assert reading(question, **proposing(quoted)) in ("clarify", "refuse")
