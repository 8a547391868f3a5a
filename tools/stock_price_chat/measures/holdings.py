"""What a holding is worth, what it cost and earned, and how many shares it is."""

from dataclasses import replace

import numpy as np

from mechsight_core.markets.history import NoData
from mechsight_core.period import Period
from stock_price_chat.asks import Ask, Holding, Leg
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.holdings import summed
from stock_price_chat.figures.line import Line, Values
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.payouts import in_year_to, pays_nothing, recorded, restated
from stock_price_chat.figures.scope import Scope
from stock_price_chat.measures.purchases import (
    bought_text,
    close_facts,
    holding_of,
    leg_rows,
    purchase_text,
    shares_text,
    size_text,
    valued_on,
    valued_text,
)
from stock_price_chat.measures.remarks import note_splits_allowed, with_dividends
from stock_price_chat.wording import (
    MOVE,
    PERCENT,
    Plain,
    counted,
    day_text,
    span_text,
    sum_text,
    weekday_text,
)

KEPT = {"reinvested": " with dividends reinvested", "cash": " with dividends kept as cash"}


def _line(scope: Scope, noun: str, each: list[Values]) -> Line:
    return Line(noun, Plain(scope.positions[0].currency), *summed(scope.positions, each))


def _values(scope: Scope) -> Line:
    dividends = scope.ask.dividends
    if scope.ask.stat or scope.ask.per:
        scope.window.notes.append(f"The holding is {purchase_text(scope).rstrip(',')}.")
    each = [position.worth(scope.market, dividends) for position in scope.positions]
    return _line(scope, f"holding value{KEPT.get(dividends or '', '')}", each)


def _costs(scope: Scope) -> Line:
    return _line(scope, "sum put in", [np.cumsum(one.spent) for one in scope.positions])


def _chart(scope: Scope) -> list[Line]:
    return [scope.line_of("investment"), scope.line_of("cost_basis")]


def _change_is_profit(ask: Ask) -> Ask:
    is_whole_change = ask.derive == "change" and not (ask.stat or ask.per or ask.step)
    return replace(ask, series="profit", derive=None) if is_whole_change else ask


@measure(
    "investment",
    "series",
    "a holding's value",
    phrases="""investment value, portfolio|position|holding value, value of my|the
        investment|portfolio|position|holding""",
    examples=("What would $500 invested in IBM 2 years ago be worth?",),
    implies=_change_is_profit,
    line=_values,
    chart=_chart,
    of_holding=True,
    is_gain=True,
    is_live=True,
    takes=("dividends",),
    noun="holding value",
)
def investment(scope: Scope) -> Figure:
    if scope.whole:
        return scope.latest()
    positions, currency, last = scope.positions, scope.positions[0].currency, valued_on(scope)
    worth = round(total_worth(scope, scope.ask.dividends), 2)
    cost = round(sum(float(one.spent.sum()) for one in positions), 2)
    form, base = Plain(currency), min(one.first for one in positions)
    rows = leg_rows(scope)
    if base == last and not any(one.leg.price for one in positions):
        return Figure(scope, worth, form, last, valued_text(scope, worth), rows=rows)
    for position in positions:
        note_splits_allowed(position.window, position.first, last)
    if not _is_of_one_listing(scope) and not all(one.leg.shares for one in positions):
        scope.window.notes.append("Nothing is rebalanced.")
    gain, percent = round(worth - cost, 2), MOVE.rounded((worth / cost - 1) * 100)
    statement = (
        f"{bought_text(scope, cost, worth)}{KEPT.get(scope.ask.dividends or '', '')}, a "
        f"{'loss' if gain < 0 else 'gain'} of {sum_text(abs(gain), currency)} or "
        f"{PERCENT.text(abs(percent))}"
    )
    details = {"cost": cost, "profit": gain, "return": percent}
    facts = (
        *(fact for one in positions if len(positions) == 1 for fact in close_facts(one)),
        Fact(base, "amount", cost, currency),
        Fact(last, "investment", worth, currency),
    )
    figure = Figure(scope, worth, form, last, statement, base_day=base, details=details)
    figure = replace(figure, facts=facts, rows=rows)
    if base == last:
        return figure
    total = with_dividends(scope, lambda: total_worth(scope, "reinvested"), worth)
    if total is None:
        return figure
    income = total_worth(scope, "cash") - total_worth(scope, None)
    aside = (
        f"With dividends reinvested it comes to {form.text(total)} "
        f"({MOVE.text((total / cost - 1) * 100)}); taken as cash, they add {form.text(income)}."
    )
    return replace(figure, aside=aside, with_dividends=form.rounded(total))


def _whose_profit(ask: Ask) -> Ask:
    """With no holding it is a holder's if it runs from a day, or else the company's."""
    if not isinstance(ask.subject, Holding):
        if ask.when.from_start_close or ask.since:
            return replace(ask, series=None, derive="change")
        return replace(ask, series="net_income", direction=None)
    if ask.stat or ask.per:
        return replace(ask, series="investment", derive=None if ask.stat else "change")
    return ask


@measure(
    "profit",
    "series",
    "a holding's",
    phrases="""profit, profits, p & l, pnl, profit or|and loss,
        unrealised|unrealized|realised|realized gain|gains|loss, unrealised|unrealized,
        unrealised|unrealized p & l, unrealised|unrealized pnl|profit""",
    absorbs=("return", "change"),
    implies=_whose_profit,
    examples=("I bought 25 IBM shares 2 years ago. What is my profit?",),
    of_holding=True,
    chart=_chart,
    is_gain=True,
    is_live=True,
    takes=("dividends", "direction"),
)
def profit(scope: Scope) -> Figure:
    return outcome(scope, "profit")


def outcome(scope: Scope, name: str) -> Figure:
    """The same answer, with the holding's "profit" or "return" as its value."""
    figure = investment(scope)
    if name not in figure.details:
        raise NoData(
            "A profit needs a purchase. Say when the shares were bought, or at what price."
        )
    cost, total = figure.details["cost"], figure.with_dividends
    form = MOVE if name == "return" else figure.form
    if total is not None:
        total = form.rounded((total / cost - 1) * 100 if name == "return" else total - cost)
    details = {**figure.details, "investment": figure.value or 0}
    value = details.pop(name)
    facts = (
        *(figure.facts or ()),
        Fact(figure.trading_day, name, value, None if form is MOVE else form.unit),
    )
    return replace(
        figure, value=value, form=form, with_dividends=total, details=details, facts=facts
    )


def _of_one_share(ask: Ask) -> Ask:
    if isinstance(ask.subject, Holding):
        return ask
    return replace(ask, subject=Holding((Leg(ask.subject, shares=1),)))


@measure(
    "cost_basis",
    "series",
    "a holding's",
    phrases="""cost|tax basis, basis, book cost, purchase|acquisition|total cost, average cost, avg
        cost, average|avg purchase|buy|entry price, average|avg price paid, entry|purchase|buy
        price, average cost basis""",
    examples=("Cost basis of 25 IBM shares bought 2 years ago",),
    implies=_of_one_share,
    line=_costs,
    chart=_chart,
    of_holding=True,
)
def cost_basis(scope: Scope) -> Figure:
    positions, form = scope.positions, Plain(scope.positions[0].currency)
    cost, first = sum(float(one.spent.sum()) for one in positions), min(x.first for x in positions)
    statement = f": the cost basis is {form.text(cost)}, for {purchase_text(scope)}"
    if _is_of_one_listing(scope):
        exact, factor = Plain(form.unit, "fine"), positions[0].window.history.split_factor(first)
        each = cost / sum(one.bought.sum() for one in positions)
        statement += f", or {exact.text(each)} for each of today's shares"
        if factor != 1 and not positions[1:] and holding_of(scope).every == "once":
            statement += f" ({exact.text(each * factor)} before later splits)"
    scope.window.notes.append("Fees are left out.")
    return Figure(scope, form.rounded(cost), form, first, statement, rows=leg_rows(scope))


def _incomes(scope: Scope) -> Line:
    if indices := [one for one in scope.windows if one.listing.kind == "index"]:
        raise pays_nothing(indices[0])
    each = [np.cumsum(one.income(scope.market, scope.ask.dividends)) for one in scope.positions]
    line = _line(scope, "dividend income", each)
    line = replace(line, values=np.diff(line.values, prepend=0), adds_up=True, is_payments=True)
    return line.take(line.values > 1e-9)


@measure(
    "dividend_income",
    "series",
    "a holding's",
    phrases="dividend income, income from dividends, passive income",
    absorbs=("dividend",),
    examples=("Dividend income on 25 IBM shares last year",),
    implies=_of_one_share,
    line=_incomes,
    of_holding=True,
    takes=("dividends",),
    undated="year",
)
def dividend_income(scope: Scope) -> Figure:
    first, last = scope.span
    paid = scope.line.between(first, last)
    total, form, size = float(paid.values.sum()), paid.form, size_text(scope)
    if holding_of(scope).every == "once" and not holding_of(scope).is_held_now:
        size += f" held since {day_text(min(one.first for one in scope.positions))}"
    statement = (
        f": {size} earned {form.text(total)} from {counted(len(paid), 'dividend')} "
        f"with ex-dividend dates {span_text(first, last)}"
    )
    for position in scope.positions:
        note_splits_allowed(position.window, position.first, last)
    scope.window.notes.append("That is before tax.")
    return Figure(scope, form.rounded(total), form, last, statement)


def _held_until_now(ask: Ask) -> Ask:
    if ask.when.start and not ask.when.from_start_close:
        ask = replace(ask, when=Period(ask.when.start, None, from_start_close=True))
    return _of_one_share(ask)


@measure(
    "yield_on_cost",
    "series",
    "a holding's",
    phrases="yield on cost, yield on my cost, dividend yield on cost, yoc",
    absorbs=("yield", "dividend", "cost_basis"),
    implies=_held_until_now,
    examples=("Yield on cost of 25 IBM shares bought 2 years ago",),
    of_holding=True,
    looks_back=True,
)
def yield_on_cost(scope: Scope) -> Figure:
    last, form = valued_on(scope), Plain(scope.positions[0].currency)
    income = cost = 0.0
    for one in scope.positions:
        days, amounts = restated(recorded(one.window), one.window.history, scope.market)
        paid = amounts[in_year_to(last, days)].sum()
        income += float(paid * one.rates[-1] * one.bought.sum())
        cost += float(one.spent.sum())
    percent = income / cost * 100
    statement = (
        f": {purchase_text(scope)} had a yield on cost of {PERCENT.text(percent)} on "
        f"{day_text(last)}, by dividends of {form.text(income)} over the year before"
    )
    return Figure(scope, PERCENT.rounded(percent), PERCENT, last, statement)


@measure(
    "shares_held",
    "series",
    "a holding's",
    phrases="""how many do|would|will i|we have|own|hold|get, how many shares|coins|units
        do|would|will|did i|we have|own|hold|get, would|will|does it|that buy, share count after,
        whole shares, can|could i|we buy|afford""",
    absorbs=("count", "split"),
    examples=("I bought 25 IBM shares 2 years ago. How many shares do I have?",),
    of_holding=True,
    takes=("dividends",),
    is_live=True,
    noun="share count",
)
def shares_held(scope: Scope) -> Figure:
    if not _is_of_one_listing(scope):
        raise NoData("Shares are counted for one company at a time. Ask about each.")
    position, last = min(scope.positions, key=lambda one: one.first), valued_on(scope)
    history = position.window.history
    shares = sum(
        float(one.shares(scope.market, scope.ask.dividends)[-1])
        / history.split_factor(one.first)
        * history.without_spin_offs().split_factor(one.first, last)
        for one in scope.positions
    )
    count, form = shares_text(position, shares), Plain("shares", "fine")
    if position.first < last or scope.positions[1:]:
        statement = (
            f": {purchase_text(scope)} came to {count}{KEPT.get(scope.ask.dividends or '', '')} "
            f"by {day_text(last)}"
        )
        note_splits_allowed(position.window, position.first, last)
    else:
        price = Plain(position.currency, "fine").text(position.spent[0] / shares)
        statement = f": {size_text(scope)} bought {count} at {price} on {weekday_text(last)}"
        if position.window.listing.kind in ("stock", "etf") and shares % 1:
            statement += f", or {counted(int(shares), 'whole share')}"
    return Figure(scope, form.rounded(shares), form, last, statement, rows=leg_rows(scope))


def _is_of_one_listing(scope: Scope) -> bool:
    return len({position.leg.listing for position in scope.positions}) == 1


def total_worth(scope: Scope, dividends: str | None) -> float:
    return sum(float(one.worth(scope.market, dividends)[-1]) for one in scope.positions)
