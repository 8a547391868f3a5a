"""What an ask leaves unsaid, and whether what it says fits together."""

from dataclasses import replace

from stock_price_chat.asks import Ask
from stock_price_chat.measures.measure import MEASURES, Measure


class Unfit(Exception):
    """The parts of an ask do not go together. The message is a question back to the user."""


def main_measure(ask: Ask) -> Measure:
    """The outermost one named, which gives the figure."""
    return MEASURES[ask.stat or ask.derive or ask.series or "close"]


def settled(ask: Ask) -> Ask:
    """The ask with its implied fields filled in. Raises Unfit."""
    if ask.step not in (None, "day") and ask.stat and not ask.derive and not ask.series:
        ask = replace(ask, derive="return")
    return ask
