"""How widely a price ranges, and where within that it traded."""

from dataclasses import replace

import numpy as np

from mechsight_core.markets.history import NoData
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.measures.indicators import enough, lengths_of, wilder
from stock_price_chat.measures.summaries import average
from stock_price_chat.wording import PERCENT

BAND_DEVIATIONS = 2


@measure(
    "daily_range",
    "series",
    "high less low",
    phrases="""daily|intraday range|ranges, daily trading|price range, high low range|spread,
        high minus low, high to low range|spread""",
    shorthands={"widest range, widest daily|intraday|trading range": {"stat": "highest"}},
    examples=("IBM's average daily range last year",),
    line=lambda scope: scope.price_line("daily range", scope.arrays.high - scope.arrays.low),
)
def daily_range(scope: Scope) -> Figure:
    if scope.window.is_range:
        return average(scope)
    figure, bar, text = scope.latest(), scope.window.last(), scope.window.quoting.text
    ends = f"from a low of {text(bar.low or 0)} to a high of {text(bar.high or 0)}"
    return replace(figure, statement=f"{figure.statement}, {ends}")


def _true_ranges(scope: Scope) -> Line:
    length, bars = lengths_of(scope)[0], scope.arrays
    closes, before = enough(scope, length + 1), bars.close[:-1]
    ranges = np.maximum(bars.high[1:], before) - np.minimum(bars.low[1:], before)
    known = replace(closes, days=bars.days[1:], values=ranges).known()
    if len(known) < length:
        raise scope.lacking(scope.line_of("high"))
    noun, days = f"{length}-day average true range", known.days[length - 1 :]
    return replace(known, noun=noun, days=days, values=wilder(known.values, length))


@measure(
    "atr",
    "derive",
    "Wilder's",
    phrases="atr, average true range, true range",
    accepts=("close",),
    takes=("lengths",),
    lengths=(14,),
    examples=("IBM's ATR",),
    noun="average true range",
    line=_true_ranges,
    looks_back=True,
)
def atr(scope: Scope) -> Figure:
    figure = scope.latest()
    share = PERCENT.text((figure.value or 0) / scope.window.last().close * 100)
    return replace(figure, statement=f"{figure.statement}, or {share} of its close")


def _bands(scope: Scope) -> list[Line]:
    """Bollinger's: the population's standard deviation, either side of the mean."""
    length = lengths_of(scope, "bollinger")[0]
    closes = enough(scope, length)
    sums = np.cumsum([np.append(0, closes.values), np.append(0, closes.values**2)], axis=1)
    means, squares = (sums[:, length:] - sums[:, :-length]) / length
    width = BAND_DEVIATIONS * np.sqrt((squares - means**2).clip(min=0))
    days = closes.days[length - 1 :]
    return [
        closes,
        *(
            replace(closes, noun=f"{name} band", days=days, values=means + side * width)
            for name, side in (("lower", -1), ("middle", 0), ("upper", 1))
        ),
    ]


@measure(
    "bollinger",
    "stat",
    "20 days, 2 deviations",
    phrases="bollinger, bollinger band|bands, upper|lower bollinger band, upper|lower band",
    accepts=("close",),
    takes=("lengths",),
    lengths=(20,),
    examples=("IBM's Bollinger bands",),
    noun="Bollinger bands",
    chart=_bands,
    looks_back=True,
)
def bollinger(scope: Scope) -> Figure:
    day, form = scope.window.last().day, scope.window.quoting
    close, lower, middle, upper = (
        form.rounded(line.as_traded(scope.value_on(line, day), day))
        for line in scope.kept("bands", _bands)
    )
    statement = (
        f"had {lengths_of(scope, 'bollinger')[0]}-day Bollinger bands of {form.text(lower)} and "
        f"{form.text(upper)} round a mean of {form.text(middle)} "
        f"{scope.when_text(scope.series, day)}, when it closed at {form.text(close)}"
    )
    return Figure(scope, middle, form, day, statement, details={"lower": lower, "upper": upper})


@measure(
    "vwap",
    "stat",
    "of daily closes",
    phrases="vwap, volume weighted average price|close, volume weighted average|price",
    accepts=("close",),
    absorbs=("average",),
    examples=("IBM's VWAP last month",),
    noun="volume-weighted average",
    undated="ask",
)
def vwap(scope: Scope) -> Figure:
    closes, volumes = scope.points(), scope.within(scope.line_of("volume"))
    if len(closes) == 1 or len(volumes) < len(closes):
        raise NoData(
            "A volume-weighted average needs several days, each with its volume: the data has no "
            "trades within a day. Ask for the average close."
        )
    figure = scope.quote(
        closes, closes.values @ volumes.values / volumes.values.sum(), closes.day(-1)
    )
    statement = f"had a volume-weighted average close of {figure.statement} {scope.span_text}"
    aside = "That weights daily closes, so it only comes near a VWAP of trades."
    scope.note_splits(closes)
    return replace(figure, statement=statement, aside=aside)
