"""How returns go with another listing's."""

from dataclasses import replace

import numpy as np

from mechsight_core.markets.listing import Listing
from mechsight_core.period import ALL_TIME
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line, Values
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.payouts import SP_500
from stock_price_chat.figures.scope import Scope
from stock_price_chat.measures.risk import (
    OF_RETURNS,
    basis,
    closes_of,
    returns_of,
    risk_figure,
    steps_a_year,
)
from stock_price_chat.wording import (
    MOVE,
    RATIO,
    named,
)

MARKET = Listing(SP_500, "S&P 500", "index")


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
    first = max(closes_of(one).day(0) for one in (scope, other))
    ours, theirs = (one.earning().between(ALL_TIME, one.span[1]) for one in (scope, other))
    _, here, there = np.intersect1d(ours.days, theirs.days, True, return_indices=True)
    start = max(0, ours.take(here).count_by(first) - 1)  # their last common close by then
    ours, theirs = ours.take(here[start:]), theirs.take(there[start:])
    scope.window.notes.extend(other.window.history.caveats)
    return ours, returns_of(scope, ours), returns_of(scope, theirs), named(other.window.listing)


@measure(
    "beta",
    "stat",
    "against the S&P 500 unless named",
    phrases="""beta, betas, how sensitive, sensitivity""",
    absorbs=("return",),
    examples=("IBM's beta against Apple last year",),
    takes=("step", "against", "dividends"),
    chart=_side_by_side,
    **OF_RETURNS,
)
def beta(scope: Scope) -> Figure:
    closes, ours, theirs, name = _paired(scope)
    value = float(np.cov(ours, theirs)[0, 1] / theirs.var(ddof=1))
    statement = f"had a beta of {RATIO.text(value)} against {name} {basis(scope, closes, ours)}"
    return risk_figure(scope, closes, value, RATIO, statement)


@measure(
    "correlation",
    "stat",
    "against the S&P 500 unless named",
    phrases="""correlation, correlations, correlated, correlate, correlates, corr, correlation
        coefficient, move|moved|moves together, how closely, in sync|tandem|step|lockstep, co
        movement, pearson correlation|coefficient""",
    absorbs=("return",),
    examples=("Correlation between IBM and Apple last year",),
    takes=("step", "against", "dividends"),
    chart=_side_by_side,
    **OF_RETURNS,
)
def correlation(scope: Scope) -> Figure:
    closes, ours, theirs, name = _paired(scope)
    value = float(np.corrcoef(ours, theirs)[0, 1])
    statement = f"had a correlation of {RATIO.text(value)} with {name} {basis(scope, closes, ours)}"
    return risk_figure(scope, closes, value, RATIO, statement)


@measure(
    "alpha",
    "stat",
    "against the S&P 500 unless named",
    phrases="alpha, jensen s alpha, jensens alpha",
    absorbs=("return", "annualised"),
    takes=("step", "against", "rate", "dividends"),
    examples=("IBM's alpha against Apple last year",),
    chart=_side_by_side,
    **OF_RETURNS,
)
def alpha(scope: Scope) -> Figure:
    (closes, ours, theirs, name), rate = _paired(scope), scope.ask.rate or 0
    steps = min(steps_a_year(scope), steps_a_year(_other(scope)))
    slope, safe = np.cov(ours, theirs)[0, 1] / theirs.var(ddof=1), rate / 100 / steps
    value = float((1 + np.mean(ours - safe - slope * (theirs - safe))) ** steps - 1) * 100
    statement = (
        f"had an alpha of {MOVE.text(value)} a year against {name} {basis(scope, closes, ours)}, "
        f"at a beta of {RATIO.text(slope)} and a risk-free rate of {rate:g}%"
    )
    return risk_figure(scope, closes, value, MOVE, statement)
