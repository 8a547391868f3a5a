"""The highs and lows of any line."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from stock_price_chat.asks import Ask, Holding
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line, Values, calendar_span
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.figures.tables import point_rows
from stock_price_chat.measures.conditions import chosen
from stock_price_chat.wording import MOVE, counted, day_text, span_text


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


def intraday(series: str) -> Callable[[Ask], Ask]:
    """For a plain price."""

    def implied(ask: Ask) -> Ask:
        is_plain = not (ask.series or ask.derive or isinstance(ask.subject, Holding))
        return replace(ask, series=series) if is_plain else ask

    return implied


def lows_and_highs(scope: Scope) -> tuple[Line, Line]:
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
    implies=intraday("high"),
    noun="trading range",
)
def trading_range(scope: Scope) -> Figure:
    lows, highs = lows_and_highs(scope)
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
