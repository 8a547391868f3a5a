"""How often each kind of question resolves Yes."""

from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.kinds import Kind

# From scripts/fit_base_rates.py.
YES_RATES: dict[Kind, float] = {
    "event": 0.26,
    "status_quo": 0.71,
    "figure": 0.22,
    "one_of_many": 0.14,
    "election": 0.21,
    "game": 0.43,
    "price": 0.4,
    "temperature": 0.1,
    "posts": 0.13,
    "mention": 0.23,
    "earnings": 0.78,
}
# Polymarket lists every entrant and every bracket. Elsewhere, people ask about the likely ones.
OFF_POLYMARKET: dict[Kind, float] = {"one_of_many": 0.27, "figure": 0.31}


def yes_rate(question: Question) -> float:
    rates = YES_RATES if question.platform == "polymarket" else YES_RATES | OFF_POLYMARKET
    return rates[question.kind]
