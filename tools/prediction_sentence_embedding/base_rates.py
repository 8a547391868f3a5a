"""How often each kind of question resolves Yes."""

from prediction_sentence_embedding.question.kinds import Kind

# From scripts/fit_base_rates.py.
YES_RATES: dict[Kind, float] = {
    "event": 0.26,
    "status_quo": 0.71,
    "figure": 0.29,
    "one_of_many": 0.16,
    "election": 0.21,
    "game": 0.43,
    "price": 0.4,
    "temperature": 0.11,
    "posts": 0.15,
    "mention": 0.23,
    "earnings": 0.78,
}
