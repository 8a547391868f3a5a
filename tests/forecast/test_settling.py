"""Which sentences are put to the entailment model. Here it agrees with whatever it is shown."""

from datetime import date, datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding import Page
from prediction_sentence_embedding.evidence import Evidence, Source
from prediction_sentence_embedding.models.claim import read_claim
from prediction_sentence_embedding.models.entailment import Inference
from prediction_sentence_embedding.models.settling import find_settlement
from prediction_sentence_embedding.question import Question, with_deadline
from prediction_sentence_embedding.question.kinds import read_kind

NOW = datetime(2026, 6, 3, 12, tzinfo=timezone.utc)
FRESH = date(2026, 6, 2)
BRIDGE = "Will the Port Avel bridge open by 30 June 2026?"
OPENED = "The Port Avel bridge opened on Tuesday."
COLLAPSED = "The Port Avel bridge collapsed on Tuesday."


def asked(text):
    return with_deadline(Question(text, kind=read_kind(text)), NOW)


def settled(text, *reports, says=None):
    def infer(sentence, claims):
        agrees = "collapsed" not in sentence if says is None else says
        holds = [agrees != (" will not " in claim) for claim in claims]
        return [Inference(float(each), float(not each)) for each in holds]

    sources = tuple(Source(Page("", published=day), (sentence,)) for sentence, day in reports)
    found = find_settlement(asked(text), Evidence(sources=sources), NOW.date(), infer)
    return found and found.is_yes


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        (BRIDGE, "the Port Avel bridge open"),
        ("Before July 1, 2026, will Norvex (NVX) go public?", "Norvex go public"),
        ("Will Orlan resign on or before June 9, 11 PM ET, according to the Wire?", "Orlan resign"),
        ("Valdoria x Estmark truce by the end of June?", "Valdoria and Estmark truce"),
        ("Will the film Iron Harbor win the 2026 Avel Prize?", "Iron Harbor win the Avel Prize"),
        ("Will Norvex recall another car by June 30?", None),
        ("Will inflation be above 3% in June?", None),
        ("Will Ilse Varga win the 2030 election?", None),
    ],
)
def test_a_question_becomes_a_claim_only_if_a_sentence_could_settle_it(text, claim):
    read = read_claim(asked(text), NOW.date())
    assert (read and read.words) == claim


@pytest.mark.parametrize(
    ("words", "past", "denied"),
    [
        ("the dock strike end", "The dock strike ended.", "The dock strike will not end."),
        ("Estmark lift its ban", "Estmark lifted its ban.", "Estmark will not lift its ban."),
        ("Avel dock crews quit", "Avel dock crews quit.", "Avel dock crews will not quit."),
        ("Estmark ban vapes", "Estmark banned vapes.", "Estmark will not ban vapes."),
        ("Estmark ratify it", "Estmark ratified it.", "Estmark will not ratify it."),
        ("Orlan be freed", "Orlan was freed.", "Orlan will not be freed."),
    ],
)
def test_a_claim_is_put_in_the_past_and_denied(words, past, denied):
    claim = read_claim(asked(f"Will {words} by June 30?"), NOW.date())
    assert (claim.past, claim.denied) == (past, denied)


def test_the_newest_report_decides_and_a_tie_decides_nothing():
    assert settled(BRIDGE, (OPENED, FRESH)) is True
    assert settled(BRIDGE, (OPENED, date(2026, 5, 27)), (COLLAPSED, FRESH)) is False
    assert settled(BRIDGE, (OPENED, FRESH), (COLLAPSED, FRESH)) is None


@pytest.mark.parametrize("day", [None, date(2026, 4, 1)])
def test_a_stale_or_undated_page_settles_nothing(day):
    assert settled(BRIDGE, (OPENED, day)) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "Port Avel Bridge Opened",
        "The Port Avel bridge will be opened on Friday.",
        "The Port Avel bridge reportedly opened on Tuesday.",
        "The Port Avel bridge partly opened on Tuesday.",
        "The mayor promised to open the Port Avel bridge on Tuesday.",
        "The old Port Avel bridge opened in 1961.",
        "The Port Avel bridge opened last year.",
        "The Brel bridge opened on Tuesday.",
        "The Port Avel bridge is 90% opened.",
        "Crews need one more permit for the Port Avel bridge to be opened.",
    ],
)
def test_only_a_plain_report_of_the_deed_itself_confirms_it(sentence):
    assert settled(BRIDGE, (sentence, FRESH), says=True) is None


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Will the Port Avel bridge open on 9 June 2026?", OPENED),
        ("Will the Port Avel bridge open by 31 May 2026?", OPENED),
        ("Will the Port Avel bridge open 6 lanes by June 30?", "Port Avel bridge opened 2 lanes."),
        ("Will rebels capture Avel by June 30?", "Rebels captured Brel near Avel on Tuesday."),
        ("Will Ilse Varga win the Harbor Tour?", "Varga won Stage 4 of the Harbor Tour today."),
        ("Will the Avel curfew still hold on June 30?", "The Avel curfew still held on Tuesday."),
    ],
)
def test_a_near_miss_confirms_nothing(text, sentence):
    assert settled(text, (sentence, FRESH), says=True) is None


@pytest.mark.parametrize(
    ("text", "sentence", "expected"),
    [
        (BRIDGE, "The Port Avel bridge was delayed until October.", False),
        (BRIDGE, "The Port Avel bridge was delayed until 20 June.", None),
        (BRIDGE, "The Port Avel bridge was delayed by two days.", None),
        (BRIDGE, "The Port Avel bridge has not opened yet.", None),
        (BRIDGE, "The Port Avel bridge is painted green.", None),
        (BRIDGE, "Drivers must wait until the autumn for the Port Avel bridge.", False),
        (BRIDGE, "Cracks run through the Port Avel bridge. The council scrapped the job.", False),
        (BRIDGE, "The long-delayed Port Avel bridge is nearly ready.", None),
        (BRIDGE, "The Port Avel bridge, which was closed by a storm, is under test.", None),
        (BRIDGE, "The Port Avel bridge failed a test and will try again.", None),
        ("Will the Senate pass the farm bill by June 30?", "The House axed the farm bill.", None),
        ("Will the Senate confirm Ida Roe by June 30?", "Ida Roe withdrew her name.", False),
        ("Will the Port Avel bridge open by 2035?", COLLAPSED, None),
        ("Will Orlan remain president through June 30?", "President Orlan resigned.", False),
    ],
)
def test_only_a_setback_that_outlasts_the_deadline_rules_it_out(text, sentence, expected):
    assert settled(text, (sentence, FRESH), says=False) is expected


WORDS = st.sampled_from("Avel open opened won until February 29 2026 on Tuesday . ( ?".split())


@given(*[st.lists(WORDS | st.text(max_size=3), max_size=8).map(" ".join)] * 2)
def test_any_question_and_sentence_can_be_read(text, sentence):
    assert settled(f"Will {text}", (f"{sentence}.", FRESH)) in (True, False, None)
