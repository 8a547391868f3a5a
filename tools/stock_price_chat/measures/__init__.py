"""Every measure, each defined once: its name, phrases, arithmetic, sentence and examples."""

from stock_price_chat.measures.table import PRICES  # noqa: F401
from stock_price_chat.measures.lexicon import combine, lexicon
from stock_price_chat.measures.measure import MEASURES, Measure, Slots
from stock_price_chat.measures.settle import Unfit, main_measure, settled

__all__ = ["MEASURES", "Measure", "Slots", "Unfit", "combine", "lexicon", "main_measure", "settled"]
