"""Figures that compare two closes: a return, and what a sum invested became."""

from dataclasses import dataclass

from mechsight_core.errors import BadRequest
from mechsight_core.markets.history import Bar, NoData
from mechsight_core.markets.restate import whole_currency
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import day_text, listed, named, split_text, sum_text

USUAL_AMOUNT = 1000.0
MOST_AMOUNT = 1e15


@dataclass(frozen=True, slots=True)
class Move:
    base: Bar
    last: Bar
    growth: float  # what 1 became
    percent: float
    facts: tuple[Fact, ...]


def price_return(window: Window) -> Figure:
    move = _move(window)
    base, last, text = move.base, move.last, window.quoting.text
    change = f"{'rose' if move.percent > 0 else 'fell'} {abs(move.percent):,.2f}%"
    start = text(base.close)
    if (factor := window.history.split_factor(base.day, last.day)) != 1:
        start += f" ({text(base.close / factor)} adjusted)"
    statement = (
        f"{change if move.percent else 'was unchanged'}, from {start} on {day_text(base.day)} "
        f"to {text(last.close)} on {day_text(last.day)}"
    )
    facts = (*move.facts, Fact(last.day, "return", move.percent, None))
    return Figure(window, move.percent, "percent", last.day, statement, facts, base.day)


def investment(window: Window, amount: float | None, amount_currency: str | None) -> Figure:
    move, amount = _move(window), amount or USUAL_AMOUNT
    if not 0 < amount <= MOST_AMOUNT:
        raise BadRequest(f"Name a sum above 0 and at most {MOST_AMOUNT:,.0f}.")
    base, last = move.base, move.last
    traded_in, _ = whole_currency(window.history.currency)
    currency = amount_currency or traded_in
    if traded_in and currency != traded_in:
        window.notes.append(
            f"{window.listing.symbol} trades in {traded_in}: moves in the exchange rate between "
            f"{currency} and {traded_in} are left out."
        )
    worth = round(amount * move.growth, 2)
    statement = (
        f"would have turned {sum_text(amount, currency)} put in at the close on "
        f"{day_text(base.day)} into {sum_text(worth, currency)} by {day_text(last.day)}, "
        f"a {'loss' if move.percent < 0 else 'gain'} of {abs(move.percent):,.2f}%"
    )
    facts = (
        *move.facts,
        Fact(base.day, "amount", amount, currency),
        Fact(last.day, "investment", worth, currency),
    )
    return Figure(window, worth, currency, last.day, statement, facts, base.day)


def _move(window: Window) -> Move:
    last = window.last()
    base, history = window.base(last), window.history
    if base.close < 0:
        raise NoData(
            f"{named(window.listing)} closed at {window.quoting.text(base.close)} on "
            f"{day_text(base.day)}, and a change from below zero has no percentage. "
            "Start from another day."
        )
    splits = history.splits_between(base.day, last.day)
    if splits:
        events = listed([f"the {split_text(one)} of {day_text(one.day)}" for one in splits])
        window.notes.append(f"For {history.symbol} this allows for {events}.")
    if window.listing.kind in ("stock", "etf", "index"):
        window.notes.append("Dividends are left out.")
    growth = last.close * history.split_factor(base.day, last.day) / base.close
    facts = (
        Fact(base.day, "close", window.quoting.rounded(base.close), history.currency),
        *(Fact(split.day, "split", split.ratio, None) for split in splits),
        Fact(last.day, "close", window.quoting.rounded(last.close), history.currency),
    )
    return Move(base, last, growth, round((growth - 1) * 100, 2) + 0.0, facts)  # never -0.0
