"""A whole period in one figure, or in all of its rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stock_price_chat.asks import Ask
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line, Values, calendar_span
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.figures.tables import MOST_ROWS, point_rows
from stock_price_chat.measures.conditions import chosen
from stock_price_chat.measures.prices import close
from stock_price_chat.wording import a_or_an, counted, day_text, kinds_text, span_text


def _of_n_days_is_moving(ask: Ask) -> Ask:
    is_moving = ask.lengths and not ask.derive
    return replace(ask, derive="moving_average", stat=None) if is_moving else ask


@measure(
    "average",
    "stat",
    "of a range",
    phrases="""average, avg, mean, averaged, averaging, averages, on average, typical,
        typically, usually, normally""",
    undated="ask",
    examples=("IBM's average close last year", "IBM's average volume last year"),
    implies=_of_n_days_is_moving,
    takes=("step", "where"),
)
def average(scope: Scope) -> Figure:
    return _middle(scope, "average", np.mean)


@measure(
    "median",
    "stat",
    "of a range",
    phrases="median",
    undated="ask",
    examples=("IBM's median close last year",),
    takes=("step", "where"),
)
def median(scope: Scope) -> Figure:
    return _middle(scope, "median", np.median)


def _middle(scope: Scope, word: str, middle: Callable[[Values], Any]) -> Figure:
    points, (first, last) = chosen(scope), scope.span
    if scope.ask.direction == "either":
        noun = f"{points.noun} in either direction"
        points = replace(points, noun=noun, values=np.abs(points.values))
    if len(points) > 1 and scope.is_unfinished(points.step, points.day(-1)):
        scope.window.notes.append(f"The last {points.step} is not whole, so it is left out.")
        points = points.take(slice(-1))
    figure = scope.quote(points, float(middle(points.values)), last)
    if points.is_move and points.step != "day":
        first, last = max(first, calendar_span(points.step, points.day(0))[0]), points.day(-1)
    scope.note_splits(points)
    statement = (
        f"had {a_or_an(word)} {points.noun} of {figure.statement} {span_text(first, last)}, "
        f"over {counted(len(points), points.each)}"
    )
    return replace(figure, statement=statement)


@measure(
    "history",
    "stat",
    "every row",
    phrases="""history, chart, charts, graph, plot, table, list, trend, day by day, time series,
        trajectory, timeline, price action|history|path|data, historical data|prices, candles, csv,
        visualize, visualise, over time, daily bars, trended, breakdown, evolve, evolved,
        price|pricing data, line chart""",
    undated="ask",
    examples=("IBM's price history last month", "List IBM's dividends last year"),
    takes=("limit", "step", "where"),
    is_ranked=False,
    noun="price history",
)
def history(scope: Scope) -> Figure:
    ask = scope.ask
    points = chosen(scope).take(slice(-(ask.limit or 0), None))
    if ask.series == "close" and points.step == "day" and not (ask.derive or ask.where):
        figure = _prices(scope, points)
    else:
        figure = scope.point(points, -1)
        span = span_text(points.day(0), points.day(-1)) if ask.limit else scope.span_text
        statement = f": {counted(len(points), points.noun)} {span}"
        if points.adds_up:
            total = points.as_traded(points.values.sum(), points.day(-1))
            statement += f", {points.form.text(total)} in all"
            if any(points.day(0) < split.day <= points.day(-1) for split in points.splits):
                statement += " adjusted for splits"
        figure = replace(figure, statement=statement)
        if points.noun == "dividend":
            scope.window.notes.append("Each is per share, on its ex-dividend date.")
    if any(split.day > points.day(0) for split in points.splits):
        scope.window.notes.append("Each row is as it was on its day, before later splits.")
    if len(points) > MOST_ROWS:
        scope.window.notes.append(
            f"These are {MOST_ROWS:,} evenly spaced rows of {len(points):,}; a shorter period, or "
            "a table by month, has every row."
        )
        points = points.take(np.linspace(0, len(points) - 1, MOST_ROWS).round().astype(int))
    return replace(
        figure, rows=point_rows(scope, points) if len(points) > 1 or not figure.bars else ()
    )


def _prices(scope: Scope, points: Line) -> Figure:
    history, text = scope.window.history, points.form.text
    bars = history.between(points.day(0), points.day(-1))
    if len(bars) == 1:
        return replace(close(scope), bars=bars)
    first, last = bars[0], bars[-1]
    low, high = (
        points.as_traded(one, last.day) for one in (points.values.min(), points.values.max())
    )
    figure = scope.point(points, -1)
    statement = (
        f"closed at {text(first.close)} on {day_text(first.day)} and at {figure.statement} on "
        f"{day_text(last.day)}; over those {len(bars):,} trading days its closes ran from "
        f"{text(low)} to {text(high)}"
    )
    if splits := history.splits_between(first.day, last.day):
        statement += f", allowing for {kinds_text(*splits)}"
    return replace(figure, statement=statement, bars=bars)
