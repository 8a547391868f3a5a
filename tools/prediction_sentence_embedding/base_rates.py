"""How often each kind of question resolves Yes."""

from prediction_sentence_embedding.question.kinds import Kind

# From scripts/fit_base_rates.py.
YES_RATES: dict[Kind, float] = {
    "event": 0.2,
    "status_quo": 0.7,
    "figure": 0.4,
    "one_of_many": 0.15,
    "election": 0.25,
    "game": 0.45,
    "price": 0.4,
    "temperature": 0.1,
    "posts": 0.1,
    "mention": 0.3,
    "earnings": 0.7,
}
