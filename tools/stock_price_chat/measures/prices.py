"""What is read off the daily bars: prices and volume."""

from dataclasses import replace
from datetime import date

import numpy as np

from mechsight_core.markets.history import NoData
from mechsight_core.markets.units import whole_currency
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import Plain, a_or_an, weekday_text


@measure(
    "close",
    "series",
    "a range's last",
    phrases="""close, closes, closing, closed, closings, closing price|prices|level|value|basis,
        finish, finished, finishing, settle, settled, settlement, eod, end of day, end of the day,
        end of trading, end|ended the day|session, closing bell, final price, ending price, last
        print, when the market|markets closed, close of business|trading|play, close|closed out,
        unadjusted close|price, raw close|price, end|ended, end|ended|wind|wound|finish|finished up,
        when the bell rang, when trading ended|closed, cob, wrap|wrapped up, land|landed, close at,
        finish|finished the day|session, go|went out at, closing only""",
    examples=("What did IBM close at yesterday?",),
    line=lambda scope: scope.price_line("close", scope.arrays.close),
    is_live=True,
)
def close(scope: Scope) -> Figure:
    window = scope.window
    day = window.last().day
    if window.is_range and not window.is_live(day):
        window.notes.append("That is the last close of the period.")
    return _price(scope, day, "is trading at" if window.is_live(day) else "closed at")


@measure(
    "open",
    "series",
    "a range's first",
    phrases="""open, opens, opening, opened, opening bell|price|prices, start|started|begin|began
        the day|session|trading|morning, when the market|markets opened, when trading
        opened|began|started, starting price, first trade|print, kick|kicked off, out of the gate,
        start of trading, start|beginning of the day|session, first thing, start|started at""",
    examples=("Where did IBM open yesterday?",),
    line=lambda scope: scope.price_line("open", scope.arrays.open),
    is_live=True,
)
def opening(scope: Scope) -> Figure:
    day = scope.window.bars()[0].day
    if scope.window.is_range:
        scope.window.notes.append("That is the first open of the period.")
    return _price(scope, day, "opened at")


@measure(
    "high",
    "series",
    "intraday",
    phrases="""high, highs, hod, high of the day, day s high, day|session|intraday high, hi of,
        intraday highs""",
    examples=("IBM's high last month",),
    line=lambda scope: scope.price_line("high", scope.arrays.high),
    picks_day=True,
    is_live=True,
)
def high(scope: Scope) -> Figure:
    return _extreme(scope, int(scope.points().values.argmax()), "highest")


@measure(
    "low",
    "series",
    "intraday",
    phrases="""low, lows, lod, low of the day, day s low, day|session|intraday low, lo, intraday
        lows""",
    examples=("IBM's low last month",),
    line=lambda scope: scope.price_line("low", scope.arrays.low),
    picks_day=True,
    is_live=True,
)
def low(scope: Scope) -> Figure:
    return _extreme(scope, int(scope.points().values.argmin()), "lowest")


def _adjusted_closes(scope: Scope) -> Line:
    """As Yahoo has it: a dividend scales earlier prices by its share of the close before it."""
    closes = scope.arrays.close
    left = 1 - np.nan_to_num(scope.paid[1:]) / closes[:-1]
    factors = np.append(np.cumprod(left[::-1])[::-1], 1)
    noun = "close adjusted for splits and dividends"
    return Line(noun, scope.window.quoting, scope.arrays.days, closes * factors)


@measure(
    "adjusted_close",
    "series",
    "for splits and dividends",
    phrases="""adjusted|adj close|closes|closing|price|prices, adjusted closing price|prices,
        dividend adjusted, dividend adjusted close|price, adjusted for dividends, adjusted for
        dividends and splits, adjusted for splits and dividends, dividends and splits, splits and
        dividends adjusted, adjusted, adj, dividend and split adjusted, split and dividend adjusted,
        fully adjusted""",
    absorbs=("close",),
    examples=("IBM's adjusted close yesterday",),
    line=_adjusted_closes,
)
def adjusted_close(scope: Scope) -> Figure:
    return scope.latest()


@measure(
    "midpoint",
    "series",
    "of high and low",
    phrases="""midpoint, mid price|point, average|mean of the high and low, average|mean of the high
        and the low, average|mean of high and low, average|mean of the day s high and low, high low
        average|mean, average|mean of the highest and lowest, average|mean of its high and low, high
        and low average|mean, average|mean high low""",
    examples=("IBM's midpoint yesterday",),
    line=lambda scope: scope.price_line("midpoint", (scope.arrays.high + scope.arrays.low) / 2),
)
def midpoint(scope: Scope) -> Figure:
    figure, bar = scope.latest(), scope.window.last()
    assert bar.high and bar.low
    form = Plain(figure.unit, "fine")  # half a cent counts in a tax return
    mean, text = (bar.high + bar.low) / 2, scope.window.quoting.text
    statement = (
        f"had a midpoint of {form.text(mean)} on {weekday_text(bar.day)}, the mean of its high of "
        f"{text(bar.high)} and its low of {text(bar.low)}"
    )
    return replace(figure, value=form.rounded(mean), form=form, statement=statement)


def _volumes(scope: Scope) -> Line:
    window, volumes = scope.window, scope.arrays.volume.copy()
    history = window.history
    for spin_off in (one for one in history.splits or () if not one.terms):
        volumes[scope.arrays.days < np.datetime64(spin_off.day)] /= (
            spin_off.ratio
        )  # it made no new shares
    if window.listing.kind in ("index", "currency", "fund"):
        volumes[volumes == 0] = np.nan  # Yahoo writes 0 where there is no such thing
    units = {"crypto": history.currency, "commodity": "contracts"}
    form = Plain(units.get(window.listing.kind) or "shares", "whole")
    splits = history.without_spin_offs().splits or ()
    days = scope.arrays.days
    return Line("volume", form, days, volumes, splits, counts_shares=True, adds_up=True).known()


def _dollar_volumes(scope: Scope) -> Line:
    if scope.window.listing.kind not in ("stock", "etf", "crypto"):
        raise NoData("Only shares, funds and coins have a traded value. Ask for the volume.")
    currency, per_unit = whole_currency(scope.window.history.currency)
    price = 1 if scope.window.listing.kind == "crypto" else scope.arrays.close / per_unit
    traded, form = scope.arrays.volume * price, Plain(currency, "large")
    return Line("traded value", form, scope.arrays.days, traded, adds_up=True).known()


@measure(
    "volume",
    "series",
    "a range's total",
    phrases="""volume, volumes, vol, turnover, trading|share|traded volume|volumes|activity,
        change|changed|changing|exchanged hands, shares were|got|was|are traded|exchanged,
        shares|units|contracts traded|trade, how heavily|actively|heavy|active|busy,
        heavily|actively traded, how liquid, shares were bought and sold, exchanged, shares turned
        over, was|were|got|been|being traded, how much trading|activity, trading was there, more
        traded|active, more liquid""",
    shorthands={
        "busiest, heaviest, most active|traded, most heavily|actively traded, heaviest|busiest "
        "trading": {"stat": "highest"},
        "quietest, lightest, least active|traded, slowest|quietest|lightest trading": {
            "stat": "lowest"
        },
        "adv, adtv": {"stat": "average"},
        "relative volume, rvol": {"derive": "moving_average"},
    },
    examples=("IBM's volume yesterday",),
    line=_volumes,
    is_live=True,
)
def volume(scope: Scope) -> Figure:
    points = scope.points()
    figure = scope.quote(points, points.values.sum(), scope.span[1])
    statement = f"had {a_or_an(points.noun)} of {figure.statement} {scope.span_text}"
    if figure.value and len(points) > 1:
        statement += f", an average of {figure.value / len(points):,.0f} a day"
    scope.note_splits(points)
    return replace(figure, statement=statement)


@measure(
    "dollar_volume",
    "series",
    "a range's total",
    phrases="dollar volume|turnover, traded value, value traded, notional volume",
    examples=("IBM's dollar volume yesterday",),
    line=_dollar_volumes,
    is_live=True,
)
def dollar_volume(scope: Scope) -> Figure:
    return volume(scope)


def _price(scope: Scope, day: date, verb: str) -> Figure:
    figure = scope.quote(scope.line, scope.value_on(scope.line, day), day)
    if scope.window.history.dividend_adjusted:
        verb = f"had {a_or_an(scope.line.noun)} of"
    return replace(figure, statement=f"{verb} {figure.statement} on {weekday_text(day)}")


def _extreme(scope: Scope, index: int, word: str) -> Figure:
    day = scope.within(scope.line).day(index)
    figure = _price(scope, day, f"had {a_or_an(scope.line.noun)} of")
    if not scope.window.is_range:
        return figure
    scope.note_splits(scope.line, picks_day=True)
    return replace(figure, statement=f"{figure.statement}, its {word} price {scope.span_text}")
