import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding.base_rates import YES_RATES, yes_rate
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.kinds import KINDS, read_kind
from prediction_sentence_embedding.question.open_ended import is_open_ended
from prediction_sentence_embedding.question.outcomes import implied_outcomes
from support.forecasting import forecast, in_template

WORDINGS = {
    "event": [
        "Valdoria x Estmark truce by October 31?",
        "Will Norvex publicly announce a sale of shares above $40 by June?",
        "Will Norvex win its appeal by June?",
        "Will the court rule in Marsh vs. Estmark by June?",
        "Will 'Still Here' go on sale by the end of the year?",
        "Estmark election called by March 31?",
    ],
    "status_quo": [
        "Will the Port Avel curfew still be in force on May 4, 2027?",
        "Will there be no change in Estmark's interest rates after the May meeting?",
        "Will Estmark not strike Valdoria by June?",
    ],
    "figure": [
        "As of July 12, 2027, will inflation be at or above 3.1%?",
        "Will Norvex Q2 data-centre revenue be above $8.5B?",
    ],
    "one_of_many": [
        "Will Ilse Varga win the 2027 Harbor Open?",
        "Will Norvex have the best AI model on March 31?",
        "Will Orlan's approval rating be between 41.0 and 41.4 on March 13?",
    ],
    "election": [
        "Will the Civic Union (CU) finish with the second-most seats in the next election?",
        "Will Dana Whitlock be the Labor nominee for KS-04?",
    ],
    "game": [
        "Rovers vs. Wanderers: O/U 2.5",
        "Will Avel FC win on 2027-03-01?",
        "Spread: Avel (-2.5)",
    ],
    "price": [
        "Will Norvex (NVX) finish week of April 20 above $360?",
        "Will the AVL token reach $300 by the end of 2027?",
        "Will Bitcoin still be above $100,000 on Friday?",
        "Ethereum Up or Down on March 3?",
    ],
    "temperature": ["Will the highest temperature in Port Avel be -2°C or below on June 3?"],
    "posts": ["Will Kai Renner post 180-199 times from May 5 to May 12, 2027?"],
    "mention": ['Will Orlan say "tariff" or "tax" 5+ times?', "Will “Avel” be said at the gala?"],
    "earnings": ["Will Norvex Inc (NVX) beat quarterly earnings?"],
}
MARKET = {"market_id": "0x1", "type": "polymarket"}


@pytest.mark.parametrize("kind", KINDS)
def test_the_kind_is_read_from_the_wording(kind):
    assert [read_kind(text) for text in WORDINGS[kind]] == [kind] * len(WORDINGS[kind])


def test_one_of_many_is_rarer_where_every_entrant_is_listed():
    text = "Will Avel win the Harbor Cup?"
    listed, chosen = (
        yes_rate(Question(text, kind=read_kind(text), platform=name))
        for name in ("polymarket", "omen")
    )
    assert listed < chosen


@pytest.mark.parametrize("kind", ["event", "status_quo", "earnings"])
def test_the_prompt_gives_the_kinds_guidance_and_its_yes_rate(kind):
    prompt = forecast(WORDINGS[kind][0]).prompt
    assert f"About {YES_RATES[kind]:.0%} of such markets" in prompt
    assert ("Most specific events" in prompt) == (YES_RATES[kind] < 0.5)


@pytest.mark.parametrize(
    "text",
    [
        "Who wins the Harbor Cup?",
        "Who is the likely winner?",
        "The next mayor will be who?",
        "Could you tell me when the bridge will open?",
        "Harbor Bowl Champion 2028",
        "Winner of the Avel election?",
        "Will the bank cut, hold or raise rates?",
        "Will Avel or Brel win the Harbor Cup?",
        "Will gold hit $3,000 or $5,000 first?",
        "Highest temperature in Avel on May 5?",
        "Central bank decision in May?",
        "Gold above ___ on May 5?",
        "What price will Bitcoin hit in June?",
        "how high will it go",
        "In which month will the bridge open?",
        "By when will it open?",
        "Valdoria election: who will win?",
        "Valdoria Presidential Election Winner 2028",
        "Next Prime Minister of Estmark?",
        "Name the winner of the Harbor Cup.",
    ],
)
def test_an_open_question_gets_no_p_yes_whatever_comes_with_it(text):
    outcome = forecast(in_template(text), request_context={**MARKET, "market_prob": 0.4})
    assert ("is not one" in outcome.result, outcome.calls) == (True, [])


@pytest.mark.parametrize(
    "text",
    [
        "WHO declares a pandemic by June?",
        "When the council meets in June, will it vote?",
        "What are the chances that the bridge opens?",
        "How likely is a truce?",
        "Truce in Valdoria, which has been at war since May?",
        "Harbor Cup: Undefeated Winner?",
    ],
)
def test_a_yes_no_question_is_not_taken_for_an_open_one(text):
    assert not is_open_ended(text)


@pytest.mark.parametrize("text", ["Record gold price in May?", "Court tariff decision in May?"])
def test_a_heading_that_makes_a_claim_is_answered(text):
    assert not is_open_ended(text)


def test_rules_can_make_a_choice_a_yes_no_question():
    assert not is_open_ended("Will Avel or Brel win the Harbor Cup?", "Yes if either does.")


@pytest.mark.parametrize(
    ("text", "yes"),
    [
        ("Rovers vs. Wanderers", "Rovers"),
        ("Rovers @ Wanderers", "Rovers"),
        ("Avel United - Brel", "Avel United"),
        ("Harbor Lockout - June", None),
        ("Harbor Open: Ilse Varga vs Mara Lind (BO3) - Group A", "Ilse Varga"),
        ("Avel United vs. Brel Red Stars?", "Avel United"),
        ("Rovers vs. Wanderers: O/U 2.5", "Over 2.5"),
        ("Spread: Rovers (-1.5)", "Rovers (-1.5) covers"),
        ("Bitcoin Up or Down on March 3?", "Up"),
        ("Rovers vs. Wanderers: Both Teams to Score", None),
        ("Rovers vs Wanderers - Completed match?", None),
        ("Rovers vs. Wanderers goes to extra time?", None),
        ("Will Rovers vs. Wanderers end in a draw?", None),
    ],
)
def test_the_first_side_of_a_two_sided_title_is_yes(text, yes):
    assert (implied_outcomes(text, "") or [None])[0] == yes


def test_the_model_and_the_requester_are_told_which_side_is_yes():
    outcome = forecast("Rovers vs. Wanderers", request_context=MARKET)
    assert 'Yes means "Rovers"' in outcome.prompt
    assert outcome.metadata["outcomes"] == ["Rovers", "Wanderers"]


def test_the_template_or_the_rules_outrank_the_order_of_the_sides():
    told = forecast(in_template("Rovers vs. Wanderers", "Wanderers", "Rovers"))
    assert told.metadata["outcomes"] == ["Wanderers", "Rovers"]
    assert implied_outcomes("Rovers vs. Wanderers", 'Resolves to "Yes" on a draw.') is None


@given(st.lists(st.sampled_from(["vs.", ":", "who", "win", "$5", '"', "("]) | st.text(max_size=5)))
def test_any_text_has_a_kind(words):
    text = " ".join(words)
    is_open_ended(text), implied_outcomes(text, "")
    assert read_kind(text) in KINDS
