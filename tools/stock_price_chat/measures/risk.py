"""How returns spread, alone and against another listing's. All use simple returns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mechsight_core.markets.exchanges import EVERY_DAY
from mechsight_core.markets.history import NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.period import ALL_TIME
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import ADJECTIVES, STEPS_A_YEAR, Line, Values
from stock_price_chat.figures.measure import GROWING, measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import (
    MOVE,
    PERCENT,
    RATIO,
    Plain,
    a_or_an,
    day_text,
    named,
    span_text,
)

MARKET = Listing("^GSPC", "S&P 500", "index")
FEWEST_RETURNS = 3
CALENDAR_DAYS = 365


def _closes(scope: Scope) -> Line:
    """From the close that the period starts from, or from the first that there is."""
    line, period, (first, last) = scope.earning(), scope.window.period, scope.span
    start = line.count_by(first) - 1
    if not (period.from_start_close and period.start == first):
        start = max(0, start - 1)
    scope.window.history.require_comparable(line.day(start), last)
    return line.take(slice(start, line.count_by(last)))


def _returns(scope: Scope, closes: Line) -> Values:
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


def _basis(scope: Scope, closes: Line, returns: Values) -> str:
    kind = "total returns" if scope.ask.dividends == "reinvested" else "returns"
    step = ADJECTIVES[scope.ask.step or "day"]
    return f"{span_text(closes.day(0), closes.day(-1))}, by {len(returns):,} {step} {kind}"


def _steps_a_year(scope: Scope) -> int:
    """A holding has a value on every day on which any of its legs trades."""
    step, windows = scope.ask.step or "day", scope.windows
    never_closes = any(one.history.exchange.calendar == EVERY_DAY for one in windows)
    return CALENDAR_DAYS if step == "day" and never_closes else STEPS_A_YEAR[step]


def _annualised(scope: Scope, figure: Figure, per_step: float) -> Figure:
    """A coin trades on every day, but is often put on the scale of shares."""
    if _steps_a_year(scope) != CALENDAR_DAYS:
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
    accepts=GROWING,
    absorbs=("annualised", "return"),
    undated="year",
    examples=("IBM's volatility last year",),
    takes=("step", "dividends"),
    chart=lambda scope: [scope.line_of("return")],
    leads_up=True,
)
def volatility(scope: Scope) -> Figure:
    closes = _closes(scope)
    returns = _returns(scope, closes)
    spread = float(returns.std(ddof=1)) * 100
    value = spread * _steps_a_year(scope) ** 0.5
    statement = (
        f"had an annualised volatility of {PERCENT.text(value)} {_basis(scope, closes, returns)} "
        f"with a standard deviation of {PERCENT.text(spread)}"
    )
    return _annualised(scope, _figure(scope, closes, value, PERCENT, statement), spread)


@measure(
    "sharpe",
    "stat",
    "annualised",
    phrases="sharpe, sharpe ratio|ratios, risk adjusted return|returns",
    accepts=GROWING,
    absorbs=("annualised", "return"),
    undated="year",
    examples=("IBM's Sharpe ratio last year",),
    takes=("step", "rate", "dividends"),
    noun="Sharpe ratio",
    leads_up=True,
)
def sharpe(scope: Scope) -> Figure:
    return _reward(scope, "Sharpe ratio", lambda excess: excess.std(ddof=1))


@measure(
    "sortino",
    "stat",
    "annualised",
    phrases="sortino, sortino ratio|ratios",
    accepts=GROWING,
    absorbs=("annualised", "return"),
    undated="year",
    examples=("IBM's Sortino ratio last year",),
    takes=("step", "rate", "dividends"),
    noun="Sortino ratio",
    leads_up=True,
)
def sortino(scope: Scope) -> Figure:
    return _reward(scope, "Sortino ratio", lambda excess: np.mean(excess.clip(max=0) ** 2) ** 0.5)


def _reward(scope: Scope, noun: str, risk: Callable[[Values], Any]) -> Figure:
    closes, steps, rate = _closes(scope), _steps_a_year(scope), scope.ask.rate or 0
    excess = _returns(scope, closes) - rate / 100 / steps
    per_step = float(excess.mean() / risk(excess))
    value = per_step * steps**0.5
    statement = (
        f"had {a_or_an(noun)} of {RATIO.text(value)} {_basis(scope, closes, excess)}, annualised, "
        f"at a risk-free rate of {rate:g}%"
    )
    return _annualised(scope, _figure(scope, closes, value, RATIO, statement), per_step)


@measure(
    "value_at_risk",
    "stat",
    "historical, 95%",
    phrases="value at risk, historical var",
    accepts=GROWING,
    absorbs=("return",),
    takes=("step", "dividends"),
    examples=("IBM's value at risk last year",),
    undated="year",
    leads_up=True,
    chart=lambda scope: [scope.line_of("return")],
)
def value_at_risk(scope: Scope) -> Figure:
    closes = _closes(scope)
    returns = _returns(scope, closes)
    value = -float(np.percentile(returns, 5)) * 100
    statement = (
        f"had a 95% value at risk of {PERCENT.text(value)} {_basis(scope, closes, returns)}: "
        "one in twenty was a greater loss"
    )
    return _figure(scope, closes, value, PERCENT, statement)


def _other(scope: Scope) -> Scope:
    ask, market, listing = scope.ask, scope.market, scope.ask.against or MARKET
    whole = (scope.whole or scope).window.period
    first = whole.start and scope.arrays.days[0].item()
    window = scope.kept(
        "against", lambda _: market.converted(market.window(listing, whole, first), ask.currency)
    )
    dividends = None if listing.kind == "index" else ask.dividends
    ask = replace(ask, subject=listing, series="close", dividends=dividends)
    return Scope(ask, replace(window, period=scope.window.period, notes=scope.window.notes), market)


def _side_by_side(scope: Scope) -> list[Line]:
    other = _other(scope)
    return [replace(one.earning(), of=one.window.listing.symbol) for one in (scope, other)]


def _paired(scope: Scope) -> tuple[Line, Values, Values, str]:
    """Both returns, between the days on which both traded."""
    other = _other(scope)
    first = max(_closes(one).day(0) for one in (scope, other))
    ours, theirs = (one.earning().between(ALL_TIME, one.span[1]) for one in (scope, other))
    _, here, there = np.intersect1d(ours.days, theirs.days, True, return_indices=True)
    start = max(0, ours.take(here).count_by(first) - 1)  # their last common close by then
    ours, theirs = ours.take(here[start:]), theirs.take(there[start:])
    scope.window.notes.extend(other.window.history.caveats)
    return ours, _returns(scope, ours), _returns(scope, theirs), named(other.window.listing)


@measure(
    "beta",
    "stat",
    "against the S&P 500 unless named",
    phrases="""beta, betas, how sensitive, sensitivity""",
    accepts=GROWING,
    absorbs=("return",),
    undated="year",
    examples=("IBM's beta against Apple last year",),
    takes=("step", "against", "dividends"),
    chart=_side_by_side,
    leads_up=True,
)
def beta(scope: Scope) -> Figure:
    closes, ours, theirs, name = _paired(scope)
    value = float(np.cov(ours, theirs)[0, 1] / theirs.var(ddof=1))
    statement = f"had a beta of {RATIO.text(value)} against {name} {_basis(scope, closes, ours)}"
    return _figure(scope, closes, value, RATIO, statement)


@measure(
    "correlation",
    "stat",
    "against the S&P 500 unless named",
    phrases="""correlation, correlations, correlated, correlate, correlates, corr, correlation
        coefficient, move|moved|moves together, how closely, in sync|tandem|step|lockstep, co
        movement, pearson correlation|coefficient""",
    accepts=GROWING,
    absorbs=("return",),
    undated="year",
    examples=("Correlation between IBM and Apple last year",),
    takes=("step", "against", "dividends"),
    chart=_side_by_side,
    leads_up=True,
)
def correlation(scope: Scope) -> Figure:
    closes, ours, theirs, name = _paired(scope)
    value = float(np.corrcoef(ours, theirs)[0, 1])
    statement = (
        f"had a correlation of {RATIO.text(value)} with {name} {_basis(scope, closes, ours)}"
    )
    return _figure(scope, closes, value, RATIO, statement)


@measure(
    "alpha",
    "stat",
    "against the S&P 500 unless named",
    phrases="alpha, jensen s alpha, jensens alpha",
    accepts=GROWING,
    absorbs=("return", "annualised"),
    takes=("step", "against", "rate", "dividends"),
    examples=("IBM's alpha against Apple last year",),
    undated="year",
    leads_up=True,
    chart=_side_by_side,
)
def alpha(scope: Scope) -> Figure:
    (closes, ours, theirs, name), rate = _paired(scope), scope.ask.rate or 0
    steps = min(_steps_a_year(scope), _steps_a_year(_other(scope)))
    slope, safe = np.cov(ours, theirs)[0, 1] / theirs.var(ddof=1), rate / 100 / steps
    value = float((1 + np.mean(ours - safe - slope * (theirs - safe))) ** steps - 1) * 100
    statement = (
        f"had an alpha of {MOVE.text(value)} a year against {name} {_basis(scope, closes, ours)}, "
        f"at a beta of {RATIO.text(slope)} and a risk-free rate of {rate:g}%"
    )
    return _figure(scope, closes, value, MOVE, statement)


def _figure(scope: Scope, closes: Line, value: float, form: Plain, statement: str) -> Figure:
    value, last = form.rounded(value), closes.day(-1)
    return Figure(scope, value, form, last, statement, base_day=closes.day(0))
