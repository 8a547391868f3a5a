"""How widely returns spread, and what that earned. All use simple returns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mechsight_core.markets.exchanges import EVERY_DAY
from mechsight_core.markets.history import NoData
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import ADJECTIVES, STEPS_A_YEAR, Line, Values
from stock_price_chat.figures.measure import GROWING, measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import (
    PERCENT,
    RATIO,
    Plain,
    a_or_an,
    day_text,
    span_text,
)

FEWEST_RETURNS = 3
CALENDAR_DAYS = 365
OF_RETURNS: dict[str, Any] = {"accepts": GROWING, "undated": "year", "leads_up": True}


def closes_of(scope: Scope) -> Line:
    """From the close that the period starts from, or from the first that there is."""
    line, period, (first, last) = scope.earning(), scope.window.period, scope.span
    start = line.count_by(first) - 1
    if not (period.from_start_close and period.start == first):
        start = max(0, start - 1)
    scope.window.history.require_comparable(line.day(start), last)
    return line.take(slice(start, line.count_by(last)))


def returns_of(scope: Scope, closes: Line) -> Values:
    values = closes.by(scope.ask.step).values
    if len(values) <= FEWEST_RETURNS:
        raise NoData(f"That needs at least {FEWEST_RETURNS} returns. Ask about a longer period.")
    if values.min() <= 0:
        raise NoData(
            f"The {closes.noun} of {day_text(closes.day(int(closes.values.argmin())))} is not "
            "above zero, so it has no return. Ask about days before or after it."
        )
    returns: Values = values[1:] / values[:-1] - 1
    return returns


def basis(scope: Scope, closes: Line, returns: Values) -> str:
    kind = "total returns" if scope.ask.dividends == "reinvested" else "returns"
    step = ADJECTIVES[scope.ask.step or "day"]
    return f"{span_text(closes.day(0), closes.day(-1))}, by {len(returns):,} {step} {kind}"


def steps_a_year(scope: Scope) -> int:
    """A holding has a value on every day on which any of its legs trades."""
    step, windows = scope.ask.step or "day", scope.windows
    never_closes = any(one.history.exchange.calendar == EVERY_DAY for one in windows)
    return CALENDAR_DAYS if step == "day" and never_closes else STEPS_A_YEAR[step]


def _annualised(scope: Scope, figure: Figure, per_step: float) -> Figure:
    """A coin trades on every day, but is often put on the scale of shares."""
    if steps_a_year(scope) != CALENDAR_DAYS:
        return figure
    usual = figure.form.text(per_step * STEPS_A_YEAR["day"] ** 0.5)
    return replace(
        figure, aside=f"That takes 365 days a year; with 252, as for shares, it is {usual}."
    )


@measure(
    "volatility",
    "stat",
    "annualised",
    phrases="""volatility, volatile, historical|realised|realized|annualised|annualized
        vol|volatility, standard deviation, std|st dev, stdev, how risky, riskier, riskiest, vola,
        vols, hv, variability, how choppy|bumpy|jumpy, choppier, standard deviations, volatilities,
        annual|yearly vol|volatility, how wild|wildly|swingy|stable""",
    absorbs=("annualised", "return"),
    examples=("IBM's volatility last year",),
    takes=("step", "dividends"),
    chart=lambda scope: [scope.line_of("return")],
    **OF_RETURNS,
)
def volatility(scope: Scope) -> Figure:
    closes = closes_of(scope)
    returns = returns_of(scope, closes)
    spread = float(returns.std(ddof=1)) * 100
    value = spread * steps_a_year(scope) ** 0.5
    statement = (
        f"had an annualised volatility of {PERCENT.text(value)} {basis(scope, closes, returns)} "
        f"with a standard deviation of {PERCENT.text(spread)}"
    )
    return _annualised(scope, risk_figure(scope, closes, value, PERCENT, statement), spread)


@measure(
    "sharpe",
    "stat",
    "annualised",
    phrases="sharpe, sharpe ratio|ratios, risk adjusted return|returns",
    absorbs=("annualised", "return"),
    examples=("IBM's Sharpe ratio last year",),
    takes=("step", "rate", "dividends"),
    noun="Sharpe ratio",
    **OF_RETURNS,
)
def sharpe(scope: Scope) -> Figure:
    return _reward(scope, "Sharpe ratio", lambda excess: excess.std(ddof=1))


@measure(
    "sortino",
    "stat",
    "annualised",
    phrases="sortino, sortino ratio|ratios",
    absorbs=("annualised", "return"),
    examples=("IBM's Sortino ratio last year",),
    takes=("step", "rate", "dividends"),
    noun="Sortino ratio",
    **OF_RETURNS,
)
def sortino(scope: Scope) -> Figure:
    return _reward(scope, "Sortino ratio", lambda excess: np.mean(excess.clip(max=0) ** 2) ** 0.5)


def _reward(scope: Scope, noun: str, risk: Callable[[Values], Any]) -> Figure:
    closes, steps, rate = closes_of(scope), steps_a_year(scope), scope.ask.rate or 0
    excess = returns_of(scope, closes) - rate / 100 / steps
    per_step = float(excess.mean() / risk(excess))
    value = per_step * steps**0.5
    statement = (
        f"had {a_or_an(noun)} of {RATIO.text(value)} {basis(scope, closes, excess)}, annualised, "
        f"at a risk-free rate of {rate:g}%"
    )
    return _annualised(scope, risk_figure(scope, closes, value, RATIO, statement), per_step)


@measure(
    "value_at_risk",
    "stat",
    "historical, 95%",
    phrases="value at risk, historical var",
    absorbs=("return",),
    takes=("step", "dividends"),
    examples=("IBM's value at risk last year",),
    chart=lambda scope: [scope.line_of("return")],
    **OF_RETURNS,
)
def value_at_risk(scope: Scope) -> Figure:
    closes = closes_of(scope)
    returns = returns_of(scope, closes)
    value = -float(np.percentile(returns, 5)) * 100
    statement = (
        f"had a 95% value at risk of {PERCENT.text(value)} {basis(scope, closes, returns)}: "
        "one in twenty was a greater loss"
    )
    return risk_figure(scope, closes, value, PERCENT, statement)


def risk_figure(scope: Scope, closes: Line, value: float, form: Plain, statement: str) -> Figure:
    value, last = form.rounded(value), closes.day(-1)
    return Figure(scope, value, form, last, statement, base_day=closes.day(0))
