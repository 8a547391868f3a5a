"""Highs and lows of any line, the distance from them, and the deepest fall."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stock_price_chat.asks import Ask, Holding
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line, Values, calendar_span
from stock_price_chat.figures.measure import GROWING, PRICES, measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.figures.tables import point_rows
from stock_price_chat.measures.conditions import chosen
from stock_price_chat.wording import MOVE, PERCENT, counted, day_text, span_text


@measure(
    "highest",
    "stat",
    "with its day",
    phrases="""highest, peak, peaked, max, maximum, top, topped, top|topped out, ath, record, record
        high|price, all time high, high point, high water mark, most expensive, priciest, biggest,
        largest, greatest, most, best, strongest, steepest, sharpest, peaking, peaks, high
        watermark, summit, the most it|they, best price|level, at its best, how expensive|pricey
        did|has, furthest, farthest, fastest, deepest, lifetime high, hardest, heftiest, wildest,
        hugest, craziest, greatest ever""",
    shorthands={
        "closing high|peak, record close, record closing high|price, high close": {
            "series": "close"
        },
    },
    undated="all",
    examples=("IBM's highest close last year", "IBM's best month last year"),
    takes=("limit", "step", "where"),
    picks_day=True,
)
def highest(scope: Scope) -> Figure:
    if scope.ask.direction == "either":
        return _ranked(scope, "largest", lambda values: -np.abs(values))
    return _ranked(scope, "highest", np.negative)


@measure(
    "lowest",
    "stat",
    "with its day",
    phrases="""lowest, bottom, bottomed, bottom|bottomed out, min, minimum, trough, atl, record low,
        all time low, low point, cheapest, nadir, rock bottom, least, worst, weakest, floor,
        bottoms, low water mark, worst level|price, at its worst, how cheap did|has, smallest,
        fewest, poorest, slowest, shallowest, ugliest, nastiest, roughest, bloodiest, most
        brutal|painful""",
    shorthands={
        "closing low, record closing low, low close": {"series": "close"},
    },
    undated="all",
    examples=("IBM's lowest close last year", "IBM's worst day last year"),
    takes=("limit", "step", "where"),
    picks_day=True,
)
def lowest(scope: Scope) -> Figure:
    if scope.ask.direction == "either":
        return _ranked(scope, "smallest", np.abs)
    return _ranked(scope, "lowest", np.positive)


def _ranked(scope: Scope, word: str, key: Callable[[Values], Values]) -> Figure:
    points, limit = chosen(scope), scope.ask.limit or 1
    keys = key(points.values)
    figure = scope.point(points, int(keys.argmin()))
    if scope.whole:  # a row needs no words
        return figure
    if points.form == MOVE:
        word = {"highest": "best", "lowest": "worst"}.get(word, word)
    scope.note_splits(points, picks_day=True)
    span, (first, last) = scope.span_text, scope.span
    if points.is_move and points.step != "day" and not scope.ask.where:
        begins = calendar_span(points.step, points.day(0))[0]  # the first may not be whole
        span = span_text(max(first, begins), last)
    if limit > 1:
        best = points.take(np.argsort(keys, kind="stable")[:limit])
        statement = f": its {counted(len(best), f'{word} {points.noun}')} {span}"
        return replace(figure, statement=statement, rows=point_rows(scope, best))
    when = scope.when_text(points, figure.trading_day)
    statement = f"had its {word} {points.noun} {span} {when}: {figure.statement}"
    return replace(figure, statement=statement)


def _intraday(series: str) -> Callable[[Ask], Ask]:
    """For a plain price."""

    def implied(ask: Ask) -> Ask:
        is_plain = not (ask.series or ask.derive or isinstance(ask.subject, Holding))
        return replace(ask, series=series) if is_plain else ask

    return implied


def _ends(scope: Scope) -> tuple[Line, Line]:
    """The lows and the highs: intraday for a plain price, where the data has them."""
    if scope.ask.series in ("high", "low") and not scope.ask.derive:
        lows, highs = (scope.within(scope.line_of(name)) for name in ("low", "high"))
        if len(lows) and len(highs):
            return lows, highs
        closes = scope.within(scope.line_of("close"))
        return closes, closes
    points = scope.points()
    return points, points


@measure(
    "range",
    "stat",
    "low to high",
    phrases="""range, trading|price range, ranged, difference|spread|gap between high and low,
        difference|spread|gap between the|its high and low, difference between the high and the low,
        spread|difference|gap between the|its high and low, low to high range""",
    examples=("IBM's trading range last year",),
    is_live=True,
    implies=_intraday("high"),
    noun="trading range",
)
def trading_range(scope: Scope) -> Figure:
    lows, highs = _ends(scope)
    low = scope.point(lows, int(lows.values.argmin()))
    high = scope.point(highs, int(highs.values.argmax()))
    width = highs.as_traded(highs.values.max() - lows.values.min(), scope.span[1])
    days = [f" on {day_text(one.trading_day)}" * scope.window.is_range for one in (low, high)]
    statement = (
        f"had a range of {highs.form.text(width)} {scope.span_text}, between a {lows.noun} of "
        f"{low.statement}{days[0]} and a {highs.noun} of {high.statement}{days[1]}"
    )
    details = {"low": low.value or 0, "high": high.value or 0}
    return Figure(
        scope, highs.form.rounded(width), highs.form, scope.span[1], statement, details=details
    )


@measure(
    "ohlc",
    "stat",
    "a bar",
    phrases="ohlc, ohlcv, candle, open high low close, open high low and close",
    accepts=("close",),
    examples=("IBM's OHLC yesterday",),
    is_live=True,
    is_ranked=False,
    noun="OHLC",
)
def ohlc(scope: Scope) -> Figure:
    (first, last), closes = scope.span, scope.line_of("close")
    opens, highs, lows, volumes = (
        scope.within(scope.line_of(name)) for name in ("open", "high", "low", "volume")
    )
    if not len(highs) or not len(lows):
        raise scope.lacking(highs)
    prices = {
        "open": scope.value_on(opens, first),
        "high": highs.values.max(),
        "low": lows.values.min(),
        "close": scope.value_on(closes, last),
    }
    form = closes.form
    details = {name: form.rounded(closes.as_traded(one, last)) for name, one in prices.items()}
    parts = [f"{name} {form.text(price)}" for name, price in details.items()]
    if len(volumes):
        details["volume"] = round(volumes.as_traded(volumes.values.sum(), last))
        parts.append(f"volume {volumes.form.text(details['volume'])}")
    scope.note_splits(closes)
    statement = f"{scope.span_text}: {', '.join(parts)}"
    return Figure(scope, details["close"], form, last, statement, details=details)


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
    implies=_intraday("high"),
    noun="distance from its high",
    leads_up=True,
)
def from_high(scope: Scope) -> Figure:
    return _distance(scope, _ends(scope)[1], np.argmax, "highest")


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
    implies=_intraday("low"),
    noun="distance from its low",
    leads_up=True,
)
def from_low(scope: Scope) -> Figure:
    return _distance(scope, _ends(scope)[0], np.argmin, "lowest")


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
