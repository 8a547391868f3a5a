"""The closes to draw beside a figure."""

from dataclasses import dataclass

from mechsight_core.markets.history import DAY, Bar
from stock_price_chat.figures.figure import Figure
from stock_price_chat.wording import Quoting

LEAD_UP = 90 * DAY  # shown before a figure that is about one day


@dataclass(frozen=True, slots=True)
class Series:
    quoting: Quoting
    bars: list[Bar]  # in the shares of the last one
    adjusted: bool  # whether that changed any


def series_of(figure: Figure) -> Series:
    window = figure.window
    if window.is_range and window.period.start:
        first, last = figure.base_day or window.period.start, window.end
    else:
        first, last = figure.trading_day - LEAD_UP, figure.trading_day
    bars = window.history.adjusted(first, last)
    adjusted = bool(bars and window.history.splits_between(bars[0].day, last))
    return Series(window.quoting, bars, adjusted)
