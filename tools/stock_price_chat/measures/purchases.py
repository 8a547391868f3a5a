"""A holding's purchases in words."""

from datetime import date

import numpy as np

from stock_price_chat.asks import Holding
from stock_price_chat.figures.figure import Fact, Row
from stock_price_chat.figures.holdings import Position
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import (
    MOVE,
    Plain,
    counted,
    day_text,
    kinds_text,
    span_text,
    sum_text,
    weekday_text,
)


def holding_of(scope: Scope) -> Holding:
    assert isinstance(scope.ask.subject, Holding)
    return scope.ask.subject


def valued_on(scope: Scope) -> date:
    day: date = max(position.days[-1] for position in scope.positions).item()
    return day


def is_one_sum(scope: Scope) -> bool:
    leg, *others = holding_of(scope).legs
    return not (others or leg.shares or leg.price) and holding_of(scope).every == "once"


def shares_text(position: Position, shares: float) -> str:
    noun = {"crypto": "coin", "stock": "share", "etf": "share"}.get(
        position.leg.listing.kind, "unit"
    )
    number = f"{shares:,.{4 if shares >= 1 else 8}f}".rstrip("0").rstrip(".")
    return f"{number} {noun}{'s' * (number != '1')}"


def _leg_size(position: Position) -> str:
    leg = position.leg
    if leg.shares or (leg.price and np.isclose(_first_shares(position), 1)):
        return shares_text(position, leg.shares or 1)
    return sum_text(position.spent[0], position.currency)


def _first_shares(position: Position) -> float:
    return float(position.bought[0] / position.window.history.split_factor(position.first))


def size_text(scope: Scope) -> str:
    first, *others = scope.positions
    every = holding_of(scope).every
    size = "the shares" if others else _leg_size(first)
    if others and not any(one.leg.shares for one in scope.positions):
        size = sum_text(sum(one.spent[0] for one in scope.positions), first.currency)
    return size if every == "once" else f"{size} a {every}"


def purchase_text(scope: Scope) -> str:
    positions, size = scope.positions, size_text(scope)
    first = positions[0]
    if (every := holding_of(scope).every) != "once":
        days = first.days[first.spent > 0].tolist()
        return (
            f"{size}, in {counted(len(days), 'purchase')} at each {every}'s first close "
            f"{span_text(days[0], days[-1])},"
        )
    if len({one.first for one in positions}) > 1 or (positions[1:] and _has_prices(scope)):
        return f"{size} bought in {len(positions)} lots"
    if not first.leg.price:
        return f"{size} bought at the close on {day_text(first.first)}"
    return f"{size} bought {_price_text(first)}"


def _has_prices(scope: Scope) -> bool:
    return any(position.leg.price for position in scope.positions)


def _price_text(position: Position) -> str:
    paid = Plain(position.currency, "fine").text(position.spent[0] / _first_shares(position))
    return f"at {paid}" + f" on {day_text(position.first)}" * (len(position.days) > 1)


def bought_text(scope: Scope, cost: float, worth: float) -> str:
    first, currency = scope.positions[0], scope.positions[0].currency
    worth_text, last = sum_text(worth, currency), day_text(valued_on(scope))
    if is_one_sum(scope):
        return (
            f"would have turned {sum_text(cost, currency)} put in at the close on "
            f"{day_text(first.first)} into {worth_text} by {last}"
        )
    purchase, paid = purchase_text(scope), sum_text(cost, currency)
    cost_text = "" if purchase.startswith(f"{paid} bought") else f" cost {paid} and"
    statement = f": {purchase}{cost_text} came to {worth_text}"
    history = first.window.history.without_spin_offs()
    splits = history.splits_between(first.first, valued_on(scope))
    if (
        splits
        and first.leg.shares
        and not scope.positions[1:]
        and holding_of(scope).every == "once"
    ):
        held = _first_shares(first) * history.split_factor(first.first, valued_on(scope))
        statement += f" ({shares_text(first, held)} after {kinds_text(*splits)})"
    if first.leg.sold_at and not scope.positions[1:]:
        sold_at = first.closes[-1] * first.window.history.split_factor(valued_on(scope))
        dated = f" on {last}" * (len(first.days) > 1)
        return f"{statement} when sold at {Plain(currency, 'fine').text(sold_at)}{dated}"
    return f"{statement} on {last}"


def valued_text(scope: Scope, worth: float) -> str:
    first, *others = scope.positions
    worth_text = f"{Plain(first.currency).text(worth)} on {weekday_text(valued_on(scope))}"
    if others:
        is_portfolio = scope.window.listing != first.leg.listing
        return f"was worth {worth_text}" if is_portfolio else f": the lots came to {worth_text}"
    price = first.window.quoting.text(first.window.last().close)
    return f": {_leg_size(first)} came to {worth_text}, at {price} each"


def leg_rows(scope: Scope) -> tuple[Row, ...]:
    return tuple(_leg_row(scope, one) for one in scope.positions if scope.positions[1:])


def _leg_row(scope: Scope, position: Position) -> Row:
    worth = float(position.worth(scope.market, scope.ask.dividends)[-1])
    form, last = Plain(position.currency), position.days[-1].item()
    text = f"{_leg_size(position)}"
    if position.leg.price:
        text += f" {_price_text(position)}"
    elif position.first < last:
        text += f" from {day_text(position.first)}"
    text += f": {form.text(worth)}"
    if position.leg.price or position.first < last:
        text += f" ({MOVE.text((worth / position.spent.sum() - 1) * 100)})"
    return Row(position.leg.listing.symbol, last, form.rounded(worth), text)


def close_facts(position: Position) -> list[Fact]:
    window, last = position.window, position.days[-1].item()
    history = window.history
    first_close, last_close = (
        Fact(bar.day, "close", window.quoting.rounded(bar.close), history.currency)
        for day in (position.first, last)
        for bar in history.between(day, day)
    )
    splits = history.splits_between(position.first, last)
    return [first_close, *(Fact(one.day, "split", one.ratio, None) for one in splits), last_close]
