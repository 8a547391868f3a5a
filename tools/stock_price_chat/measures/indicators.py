"""Technical indicators. Their lengths are in trading days, unless the ask has a step."""

from dataclasses import replace

import numpy as np

from mechsight_core.markets.history import NoData
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line, Values
from stock_price_chat.figures.measure import MEASURES, PRICES, measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import (
    PERCENT,
    RATIO,
    Plain,
    counted,
    day_text,
    listed,
    named,
    weekday_text,
)

OVERSOLD, OVERBOUGHT = 30, 70
MOST_CROSSINGS_NAMED = 8


def lengths_of(scope: Scope, name: str | None = None) -> tuple[int, ...]:
    """Those asked for, then the rest of the usual ones of this measure, or of the derived one."""
    given = scope.ask.lengths
    return (*given, *MEASURES[name or scope.ask.derive or "close"].lengths[len(given) :])


def enough(scope: Scope, length: int) -> Line:
    series, day = scope.series, min(scope.window.end, scope.window.today)
    if scope.ask.step:
        series = replace(
            series.take(slice(series.count_by(day))).by(scope.ask.step), noun=series.noun
        )
    if (count := series.count_by(day)) < length:
        raise NoData(
            f"That needs {counted(length, series.each)}, and {named(scope.window.listing)} has "
            f"{count:,} by {day_text(day)}. Ask for a shorter length or a later day."
        )
    scope.window.history.require_comparable(series.day(count - length), day)
    return series


def _smoothed(values: Values, weight: float, first: float) -> Values:
    """Each value moves the level towards itself by `weight`."""
    level, levels = first, [first]
    for value in values.tolist():
        level += weight * (value - level)
        levels.append(level)
    return np.array(levels)


def wilder(values: Values, length: int) -> Values:
    """Wilder (1978): the first average is simple, and each later value counts for one Nth."""
    return _smoothed(values[length:], 1 / length, float(values[:length].mean()))


def _exponential(values: Values, length: int) -> Values:
    return _smoothed(values[1:], 2 / (length + 1), float(values[0]))


def _average(scope: Scope, length: int) -> Line:
    series = enough(scope, length)
    if scope.ask.derive == "ema":
        noun, values = "EMA", _exponential(series.values, length)[length - 1 :]
    else:
        so_far = np.append(0, np.cumsum(series.values))
        noun, values = "moving average", (so_far[length:] - so_far[:-length]) / length
    noun = f"{length}-{series.step} {noun}" + f" {series.noun}" * (scope.ask.series != "close")
    return replace(series, noun=noun, days=series.days[length - 1 :], values=values, adds_up=False)


def _first_average(scope: Scope) -> Line:
    return _average(scope, lengths_of(scope)[0])


def _over_the_price(scope: Scope) -> list[Line]:
    return [scope.series, *(_average(scope, length) for length in lengths_of(scope))]


@measure(
    "moving_average",
    "derive",
    "of N trading days",
    phrases="""moving|rolling average|averages|avg|mean, simple moving average|averages, sma, ma,
        dma, smas, mas, moving avgs, day line, mov avg""",
    takes=("lengths", "step"),
    absorbs=("average",),
    lengths=(50,),
    examples=("IBM's 100-day moving average",),
    line=_first_average,
    chart=_over_the_price,
    looks_back=True,
)
@measure(
    "ema",
    "derive",
    "of N trading days",
    phrases="ema, exponential moving average|averages, exponential average|ma, ewma",
    takes=("lengths", "step"),
    absorbs=("average", "moving_average"),
    lengths=(20,),
    examples=("IBM's 20-day EMA",),
    line=_first_average,
    chart=_over_the_price,
    looks_back=True,
    noun="EMA",
)
def moving_average(scope: Scope) -> Figure:
    figure, series = scope.latest(), scope.series
    day, value = figure.trading_day, scope.value_on(series, figure.trading_day)
    sides, details = [], {series.noun: series.form.rounded(series.as_traded(value, day))}
    for position, length in enumerate(lengths_of(scope)):
        line = _average(scope, length) if position else scope.line
        average = scope.value_on(line, day)
        side = PERCENT.text(abs(value / average - 1) * 100 if average else 0)
        side += " below" if value < average else " above"
        if position:
            details[f"{length}_day"] = traded = line.form.rounded(line.as_traded(average, day))
            sides.append(f"{side} its {line.noun} of {line.form.text(traded)}")
        else:
            sides.append(f"{side} that")
    stood = series.form.text(details[series.noun])
    statement = f"{figure.statement}; its {series.noun} of {stood} was {listed(sides)}"
    aside = ""
    if len(lengths := lengths_of(scope)) == 2:
        side = "below" if (figure.value or 0) < details[f"{lengths[1]}_day"] else "above"
        aside = f"So its {scope.line.noun} was {side} the other."
    return replace(figure, statement=statement, aside=aside, details=details)


def _strength(scope: Scope) -> Line:
    length = lengths_of(scope)[0]
    series = enough(scope, length + 1)
    moves = np.diff(series.values)
    gains, losses = (wilder(side.clip(min=0), length) for side in (moves, -moves))
    return Line(
        f"{length}-{series.step} RSI", RATIO, series.days[length:], 100 * gains / (gains + losses)
    ).known()


@measure(
    "rsi",
    "derive",
    "Wilder's",
    phrases="""rsi, relative strength index, relative strength, overbought, oversold, overbought
        or oversold""",
    accepts=PRICES,
    takes=("lengths", "step"),
    lengths=(14,),
    examples=("IBM's RSI",),
    line=_strength,
    looks_back=True,
    noun="RSI",
)
def rsi(scope: Scope) -> Figure:
    figure = scope.latest()
    aside = f"By custom, over {OVERBOUGHT} is called overbought and under {OVERSOLD} oversold."
    scope.window.notes.append(aside)
    return replace(figure, statement=f"{figure.statement}, by Wilder's method")


def _macd_lines(scope: Scope) -> list[Line]:
    fast, slow, smoothing = lengths_of(scope)[:3]
    series = enough(scope, max(fast, slow) + smoothing)
    gap = _exponential(series.values, fast) - _exponential(series.values, slow)
    form = Plain(series.form.unit, "fine" if series.values[-1] < 10 else "decimal")
    line = replace(series, noun=f"MACD ({fast}, {slow})", form=form, values=gap)
    signal = replace(
        line, noun=f"{smoothing}-{series.step} signal line", values=_exponential(gap, smoothing)
    )
    return [one.take(slice(max(fast, slow) - 1, None)) for one in (line, signal)]


@measure(
    "macd",
    "derive",
    "12, 26, 9",
    phrases="""macd, macd line|signal|histogram, signal line, moving average convergence
        divergence""",
    accepts=PRICES,
    takes=("lengths", "step"),
    lengths=(12, 26, 9),
    examples=("IBM's MACD",),
    line=lambda scope: scope.kept("macd lines", _macd_lines)[0],
    chart=_macd_lines,
    looks_back=True,
    noun="MACD",
)
def macd(scope: Scope) -> Figure:
    figure, (line, signal) = scope.latest(), scope.kept("macd lines", _macd_lines)
    day, form = figure.trading_day, line.form
    value, level = (one.as_traded(scope.value_on(one, day), day) for one in (line, signal))
    statement = (
        f"{figure.statement}, {'below' if value < level else 'above'} its {signal.noun} of "
        f"{form.text(level)}, for a histogram of {form.text(value - level)}"
    )
    details = {"signal": form.rounded(level), "histogram": form.rounded(value - level)}
    return replace(figure, statement=statement, details=details)


def _crossing_lines(scope: Scope) -> list[Line]:
    """The quicker line, then the slower. One length sets the price against its average."""
    if scope.ask.derive == "macd":
        return _macd_lines(scope)
    averages = [
        _average(scope, n) for n in sorted(scope.ask.lengths or lengths_of(scope, "crossing"))
    ]
    return [enough(scope, 1), *averages][-2:]


@measure(
    "crossing",
    "stat",
    "of two averages",
    phrases="""crossover, moving average cross|crossing|crossover, crossovers""",
    shorthands={
        "golden cross|crosses": {"direction": "up"},
        "death cross|crosses": {"direction": "down"},
    },
    accepts=("close", "moving_average", "ema", "macd"),
    takes=("lengths", "direction"),
    absorbs=("last", "count", "history"),
    undated="all",
    lengths=(50, 200),
    is_ranked=False,
    examples=("When was IBM's golden cross?",),
    chart=lambda scope: [scope.series] * (scope.ask.derive != "macd") + _crossing_lines(scope),
    looks_back=True,
    noun="moving average crossover",
)
def crossing(scope: Scope) -> Figure:
    quick, slow = _crossing_lines(scope)
    is_over = quick.values[len(quick) - len(slow) :] > slow.values
    turns = replace(slow, values=np.diff(is_over.astype(float), prepend=is_over[0]))
    turns, direction = turns.between(*scope.span), scope.ask.direction
    wanted = {"up": turns.values > 0, "down": turns.values < 0}.get(direction or "")
    found = turns.take(turns.values != 0 if wanted is None else wanted)
    sides = {"up": "above ", "down": "below "}
    asked = sides.get(direction or "", "")
    span = f"from {day_text(max(scope.span[0], slow.day(0)))} to {day_text(scope.span[1])}"
    if not len(found):
        statement = f": its {quick.noun} did not cross {asked}its {slow.noun} {span}"
        return Figure(scope, None, slow.form, scope.span[1], statement)
    day, side = found.day(-1), "up" if found.values[-1] > 0 else "down"
    figure = scope.quote(slow, scope.value_on(slow, day), day)
    statement = (
        f": its {quick.noun} last crossed {sides[side]}its {slow.noun} on {weekday_text(day)}"
    )
    if len(scope.ask.lengths) != 1 and scope.ask.derive != "macd":
        statement += f" (a {'golden' if side == 'up' else 'death'} cross)"
    earlier = [day_text(one) for one in found.days[-2::-1][:MOST_CROSSINGS_NAMED].tolist()]
    aside = f"That makes {counted(len(found), 'crossing')} {asked}{span}"
    aside += f"; those before it include {listed(earlier)}." if earlier else "."
    details = {"count": len(found)}
    return replace(
        figure, statement=f"{statement}, at {figure.statement}", aside=aside, details=details
    )
