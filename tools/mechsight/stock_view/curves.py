"""What to draw beside a figure: the thing that was asked about, over its days."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from mechsight_core.markets.history import DAY, NoData
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line, as_days
from stock_price_chat.figures.measure import measures_of
from stock_price_chat.figures.tables import noun_of

LEAD_UP, LONG_LEAD_UP = 90 * DAY, 730 * DAY  # shown before a figure that is about one day


@dataclass(frozen=True, slots=True)
class Curve:
    symbol: str
    line: Line  # in the shares of its last day
    adjusted: bool  # whether that changed any value
    marked: list[date]  # the days of the answer

    @property
    def is_bars(self) -> bool:
        return self.line.adds_up or self.line.is_move

    @property
    def name(self) -> str:
        return f"{self.symbol} {self.line.noun}"


def curves_of(figure: Figure) -> list[Curve]:
    window, ask = figure.window, figure.scope.ask
    is_of_holding = figure.scope.positions and not (ask.derive and ask.per)
    if figure.rows and (ask.per or not measures_of(ask)[0].line) and not is_of_holding:
        line, adjusted = _rows(figure), any(row.adjusted for row in figure.rows)
        return [Curve(figure.symbol, line, adjusted, [])] if len(line) else []
    first, last = _days(figure)
    marked = [day for day in (figure.base_day, figure.trading_day) if day]
    try:
        lines = [line.between(first, last) for line in _lines(figure, first)]
    except NoData:
        return []
    return [
        Curve(
            line.of or window.listing.symbol,
            replace(line, values=line.values * line.as_traded(1, line.day(-1))),
            any(line.day(0) < split.day <= line.day(-1) for split in line.splits),
            marked,
        )
        for line in lines
        if len(line)
    ]


def _days(figure: Figure) -> tuple[date, date]:
    window, ask = figure.window, figure.scope.ask
    if ask.stat == "history" and figure.rows:
        return figure.rows[0].day, figure.rows[-1].day
    if window.is_range and window.period.start:
        return min(figure.base_day or date.max, window.period.start), window.end
    looks_back = any(one.looks_back for one in measures_of(ask))
    return figure.trading_day - (LONG_LEAD_UP if looks_back else LEAD_UP), figure.trading_day


def _lines(figure: Figure, first: date) -> list[Line]:
    scope, ask = figure.scope, figure.scope.ask
    pipe = measures_of(ask)
    is_of_moves = ask.derive in ("return", "change") and ask.stat is not None
    if chart := next((one.chart for one in reversed(pipe) if one.chart), None):
        return [scope.line] if is_of_moves else chart(scope)
    if not pipe[0].line:
        return [scope.line_of("close")]
    if ask.derive and (ask.stat or ask.derive not in ("return", "change")):
        return [scope.line]
    price = scope.series.by(ask.step if scope.series.adds_up else None)
    if ask.series != "close" or (figure.with_dividends is None and ask.dividends != "reinvested"):
        return [price]
    grown = scope.shares_grown / scope.shares_grown[max(0, price.count_by(first) - 1)]
    return [price, replace(price, noun="with dividends reinvested", values=price.values * grown)]


def _rows(figure: Figure) -> Line:
    rows = [row for row in figure.rows if row.value is not None]
    values = np.array([row.value if row.adjusted is None else row.adjusted for row in rows], float)
    days = as_days([row.day for row in rows])
    return Line(noun_of(figure.scope), figure.form, days, values, adds_up=True)
