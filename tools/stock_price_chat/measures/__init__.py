"""Every measure, each defined once: its name, phrases, arithmetic, sentence and examples.

To add one, write a function under `@measure` in the file of its kind, with any defaults of its
own as `implies`, `lengths` and `undated`. The readers, the schema, the docs' table and the tests
take it from there, and the model needs no retraining.
"""

from stock_price_chat.figures.measure import MEASURES, Measure, Slots, main_measure

# isort: off
from stock_price_chat.measures import (  # noqa: F401 - each enters its measures, in this order
    prices,
    dividends,
    splits,
    company,
    accounts,
    holdings,
    returns,
    annualised,
    indicators,
    conditions,
    extremes,
    distances,
    summaries,
    risk,
    relative,
    milestones,
    bands,
)

# isort: on
from stock_price_chat.measures.fit import Unfit
from stock_price_chat.measures.phrases import combine, lexicon
from stock_price_chat.measures.settle import settled

__all__ = ["MEASURES", "Measure", "Slots", "Unfit", "combine", "lexicon", "main_measure", "settled"]
