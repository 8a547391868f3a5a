"""How far a price stands from its high or low, and its deepest fall."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line, Values
from stock_price_chat.figures.measure import GROWING, PRICES, measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.measures.extremes import intraday, lows_and_highs
from stock_price_chat.wording import MOVE, PERCENT, counted, day_text


@measure(
    "from_high",
    "stat",
    "distance in percent",
    phrases="""from|off|below|under its|the|their high|highs|peak|top|ath|record,
        from|off|below|under its|the|their all time high|highs, from|off|below|under its|the|their
        record high, off|from high|highs|peak|ath, current drawdown, bear market, bear
        market|correction territory, get|getting back to its|the high|peak|ath, days|long since
        its|the high|peak|ath, get|go|climb back to its|the high|highs|peak|ath, get|go|climb back
        to its|the all time high, regain|reclaim its high|peak|ath""",
    accepts=PRICES,
    absorbs=("highest", "return", "change"),
    undated="all",
    examples=("How far is IBM from its peak?",),
    is_gain=True,
    is_live=True,
    implies=intraday("high"),
    noun="distance from its high",
    leads_up=True,
)
def from_high(scope: Scope) -> Figure:
    return _distance(scope, lows_and_highs(scope)[1], np.argmax, "highest")


@measure(
    "from_low",
    "stat",
    "distance in percent",
    phrases="""from|off|above its|the|their low|lows|bottom|trough, from|off|above its|the|their
        all time low|lows, off|from low|lows|bottom""",
    accepts=PRICES,
    absorbs=("lowest", "return", "change"),
    undated="year",
    examples=("How far is IBM above its low?",),
    is_gain=True,
    is_live=True,
    implies=intraday("low"),
    noun="distance from its low",
    leads_up=True,
)
def from_low(scope: Scope) -> Figure:
    return _distance(scope, lows_and_highs(scope)[0], np.argmin, "lowest")


def _distance(scope: Scope, line: Line, pick: Callable[[Values], Any], word: str) -> Figure:
    is_intraday = line.noun.endswith(("high", "low"))
    closes = scope.within(scope.line_of("close")) if is_intraday else line
    now, day = float(closes.values[-1]), closes.day(-1)

    def against(line: Line) -> tuple[float, Figure, str]:
        index = int(pick(line.values))
        level, point = float(line.values[index]), scope.point(line, index)
        percent = (now / level - 1) * 100 if level > 0 else np.nan
        gap = line.form.text(line.as_traded(abs(now - level), day))
        side = f"{PERCENT.text(abs(percent))} ({gap}) {'below' if now < level else 'above'}"
        noun = "price" if line is not closes else line.noun
        text = f"{side if now != level else 'at'} its {word} {noun}"
        return percent, point, text

    percent, point, text = against(line)
    statement = (
        f"was {text} {scope.span_text}: it stood at {scope.point(closes, -1).statement} on "
        f"{day_text(day)}, against {point.statement} on {day_text(point.trading_day)}, "
        f"{counted((day - point.trading_day).days, 'day')} before"
    )
    if percent < 0:
        statement += (
            f", and needs to rise {PERCENT.text(-percent / (1 + percent / 100))} to regain it"
        )
    figure = Figure(scope, MOVE.rounded(percent), MOVE, day, statement, base_day=point.trading_day)
    if not is_intraday:
        return figure
    percent, point, text = against(closes)
    aside = f"It was {text}, {point.statement} on {day_text(point.trading_day)}."
    return replace(figure, aside=aside, details={"by_closes": MOVE.rounded(percent)})


def _falls(scope: Scope) -> Line:
    """How far each day stood below the highest before it."""
    line = scope.within(scope.earning())
    falls = (line.values / np.maximum.accumulate(line.values) - 1) * 100
    return Line("drawdown", MOVE, line.days, falls)


@measure(
    "drawdown",
    "stat",
    "deepest fall of closes",
    phrases="""drawdown, drawdowns, draw down, mdd, max|maximum dd|loss, peak to
        trough|bottom|valley, top to bottom, deepest fall|drop|decline,
        max|maximum|biggest|worst|largest|deepest peak to trough|valley, correction,
        biggest|largest|worst|max|maximum fall|drop|decline from a|any peak|high,
        fall|fell|drop|dropped|decline|declined from a|any peak|high|top, from a|any
        peak|high|top""",
    accepts=GROWING,
    absorbs=("highest", "lowest", "return"),
    undated="all",
    examples=("IBM's maximum drawdown last year",),
    chart=lambda scope: [_falls(scope)],
    is_gain=True,
    takes=("dividends",),
    noun="maximum drawdown",
)
def drawdown(scope: Scope) -> Figure:
    whole, falls = scope.earning(), _falls(scope)
    line, bottom = scope.within(whole), int(falls.values.argmin())
    if not bottom:
        return Figure(scope, 0.0, MOVE, scope.span[1], f"had no drawdown {scope.span_text}")
    top = bottom - int(line.values[bottom::-1].argmax())
    peak, trough, percent = line.day(top), line.day(bottom), float(falls.values[bottom])
    first, last = (
        f"{line.form.text(line.as_traded(line.values[index], trough))} on "
        * (line.noun != "total return")
        for index in (top, bottom)
    )
    statement = (
        f"had a maximum drawdown of {MOVE.text(percent)} {scope.span_text}: its {line.noun} fell "
        f"from {first}{day_text(peak)} to {last}{day_text(trough)}"
    )
    later = whole.take(slice(whole.count_by(trough), None))
    regained = later.take(later.values >= line.values[top])
    aside = f"It had not regained that peak by {day_text(whole.day(-1))}."
    if len(regained):
        days = counted((regained.day(0) - trough).days, "day")
        aside = f"It regained that peak on {day_text(regained.day(0))}, {days} after the bottom."
    scope.note_splits(line, picks_day=True)
    return Figure(scope, MOVE.rounded(percent), MOVE, trough, statement, aside, base_day=peak)
