"""How much something moved: in percent or in money."""

from collections.abc import Callable
from dataclasses import replace
from math import isnan

import numpy as np

from mechsight_core.markets.history import DAY, NoData
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.line import ADJECTIVES, Line, Values, calendar_span
from stock_price_chat.figures.measure import GROWING, measure
from stock_price_chat.figures.scope import Move, Scope
from stock_price_chat.measures.holdings import KEPT, outcome
from stock_price_chat.measures.remarks import note_splits_allowed, with_dividends
from stock_price_chat.wording import (
    MOVE,
    PERCENT,
    day_text,
    moved_text,
    named,
    span_text,
)

DAYS_A_YEAR = 365.25


def _steps_of(scope: Scope, noun: str) -> tuple[Line, Values]:
    """The series at the end of each step but the first, and its value a step before."""
    step, series = scope.ask.step or "day", scope.earning()
    end = min(scope.window.end, scope.window.today)
    if series.adds_up and step != "day":  # part of a year's sum would pass for a fall
        first = calendar_span(step, scope.window.history.bars[0].day - 7 * DAY)[1] + DAY
        series = series.between(first, calendar_span(step, end + DAY)[0] - DAY)
    ends = series.take(slice(series.count_by(end))).by(step)
    noun = noun if series.noun in ("close", "holding value") else f"{series.noun} change"
    noun = "total return" if series.noun == "total return" else noun
    noun = noun if ends.each == "payment" else f"{ADJECTIVES[step]} {noun}"
    line = replace(ends.take(slice(1, None)), noun=noun)
    return replace(line, is_move=True, adds_up=False), ends.values[:-1]


def _returns(scope: Scope) -> Line:
    line, before = _steps_of(scope, "return")
    percent = np.where(before > 0, (line.values / before - 1) * 100, np.nan)
    if scope.ask.stat and len(lost := line.take(before <= 0).between(*scope.span)):
        scope.window.notes.append(
            f"A move from zero or below has no percentage, so that of {day_text(lost.day(0))} is "
            "left out."
        )
    return replace(line, form=MOVE, values=percent, splits=()).known()


def _changes(scope: Scope) -> Line:
    line, before = _steps_of(scope, "change")
    return replace(line, values=line.values - before)


@measure(
    "return",
    "derive",
    "in percent",
    phrases="""return, returns, returned, performance, perform, performed, performing, perf,
        performer, performers, growth, grow, grew, grown, roi, fare, fared, faring, percent,
        percentage, pct, %, per cent, percent|percentage|pct|% change|return, rate of return,
        change, changed, changes, chg, react, reacted, hold|held|holding up, tripled, multiplied,
        flat, track record, total change, relative performance, changing""",
    shorthands={
        "up, gain, gains, gained, gaining, gainer, rise, rises, rose, risen, rising, climb, "
        "climbed, jump, jumps, jumped, increase, increased, rally, rallied, surge, surged, soar, "
        "soared, pop, popped, spike, spiked, rebound, rebounded, bounce, bounced, appreciate, "
        "appreciated, appreciation, green, positive, winning, advance, advanced, skyrocketed, "
        "run|ran|shot up, recover, recovered, rallies, rallying, climbing, surges, spikes, pump, "
        "pumped, rip, ripped, ripping, mooned, rocketed, leap, leapt, raise, raised, raises, "
        "hike, hiked, hikes, boosted, increases, upside, run up, runup, come|came back, higher "
        "closes, in the green, added, tacked on, improved, strengthened, ballooned, exploded, "
        "took off, run, close|closed|closing|finish|finished|end|ended higher|green|positive, "
        "close|closed|closing up": {"direction": "up"},
        "down, lose, lost, loss, losses, losing, loser, fall, falls, fell, fallen, falling, drop, "
        "drops, dropped, dropping, decrease, decreased, decline, declines, declined, plunge, "
        "plunged, crash, crashed, tank, tanked, dip, dipped, slide, slid, sink, sank, sunk, "
        "tumble, tumbled, slump, slumped, plummet, plummeted, shed, slip, slipped, sell|sold off, "
        "selloff, red, negative, depreciate, depreciated, collapse, collapsed, cratered, dump, "
        "dumped, crater, bleed, bled, nosedive, nosedived, dive, dived, hammered, crushed, "
        "clobbered, slammed, beaten up|down, take|took a hit|beating, tanking, crashing, sliding, "
        "give|gave up|back, retreat, retreated, sag, sagged, plunges, crashes, selloffs, dips, "
        "pullback, pull|pulled back, wiped out, declining, "
        "close|closed|closing|finish|finished|end|ended lower|down|red|negative, lower closes, in "
        "the red, wrecked, smashed, destroyed, battered, weakened, shrank, shrunk, cut, slashed, "
        "eroded, imploded, gave away, hurt": {"direction": "down"},
        "move, moves, moved, movement, swing, swings, swung, either way|direction, in either "
        "direction, up or down, moving, higher or lower, gain or loss, gain or lose, up down, "
        "plus or minus, absolute move|moves|return|change": {"direction": "either"},
        "total return|returns, total shareholder|stockholder return|returns, tsr, total "
        "gain|performance with dividends, tr, all in return, dividend adjusted return|returns, "
        "reinvested return": {"dividends": "reinvested"},
        "price return|returns|appreciation, capital gain|gains|appreciation|growth, price only "
        "return|returns|performance": {"dividends": "excluded"},
    },
    takes=("step", "direction", "dividends"),
    examples=("IBM's return last year", "IBM's total return over the past 3 years"),
    line=_returns,
    is_gain=True,
    is_live=True,
)
def percent_change(scope: Scope) -> Figure:
    if scope.positions and not scope.whole:
        return outcome(scope, "return")
    move, dividends = from_above_zero(scope), scope.ask.dividends
    plain = percent_of(scope, move, None)
    percent = percent_of(scope, move, dividends) if dividends else plain
    statement = f"{mover(move)}{moved_text(plain)}, {move.text}"
    if dividends in KEPT and _is_price(scope):
        statement = (
            f"had a total return of {MOVE.text(percent)}{KEPT[dividends]} "
            f"{span_text(move.base_day, move.last_day)}; its price {statement}"
        )
    years = (move.last_day - move.base_day).days / DAYS_A_YEAR
    if scope.ask.series not in GROWING and years > 1.5 and move.last > 0:
        statement += f", or {MOVE.text(((move.last / move.base) ** (1 / years) - 1) * 100)} a year"
    figure = move_figure(scope, move, MOVE.rounded(percent), statement)
    if (
        total := beside_dividends(scope, lambda: percent_of(scope, move, "reinvested"), percent)
    ) is None:
        return figure
    aside = f"With dividends reinvested it {moved_text(total)}."
    return replace(figure, aside=aside, with_dividends=MOVE.rounded(total))


@measure(
    "change",
    "derive",
    "in money or points",
    phrases="""points, point, pts, how many points|dollars, dollars per|a share, in
        dollar|money|absolute terms, dollar|point|points|absolute|net change|move|terms|amount""",
    shorthands={
        "dollar|point|points|absolute|net gain|gains|rise|jump|increase": {"direction": "up"},
        "dollar|point|points|absolute loss|losses|drop|drops|fall|decline, net drop|fall|decline": {
            "direction": "down"
        },
    },
    takes=("step", "direction"),
    absorbs=("return",),
    examples=("IBM's dollar change last year",),
    line=_changes,
    is_live=True,
)
def money_change(scope: Scope) -> Figure:
    if scope.positions and not scope.whole:
        return outcome(scope, "profit")
    move = scope.move()
    change, form = move.last - move.base, move.form
    verb = f"{'rose' if change > 0 else 'fell'} {form.text(abs(change))}"
    if move.base > 0:
        verb += f", or {PERCENT.text(abs(change) / move.base * 100)}"
    statement = f"{mover(move)}{verb if change else 'was unchanged'}, {move.text}"
    figure = replace(move_figure(scope, move, form.rounded(change), statement), form=form)
    if move.base > 0 and scope.window.listing.kind != "index":
        paid = beside_dividends(scope, lambda: _dividends_paid(scope, move), 0)
        if paid:
            return replace(figure, aside=f"It also paid {form.text(paid)} a share in dividends.")
    return figure


def _between(scope: Scope, noun: str, before: Values, after: Values) -> Line:
    percent = np.where(before > 0, (after / before - 1) * 100, np.nan)
    return Line(noun, MOVE, scope.arrays.days, percent).known()


@measure(
    "intraday_return",
    "derive",
    "open to close",
    phrases="""open to close, open to the close, from|between the open to|and the close,
        from|between open to|and close, intraday return|move|change|gain|loss""",
    accepts=("close",),
    takes=("direction",),
    absorbs=("return",),
    examples=("IBM's open to close move yesterday",),
    line=lambda scope: _between(
        scope, "open-to-close return", scope.arrays.open, scope.arrays.close
    ),
    is_gain=True,
    noun="open-to-close return",
)
def intraday_return(scope: Scope) -> Figure:
    (first, last), opens = scope.span, scope.line_of("open")
    start = opens.as_traded(scope.value_on(opens, first), last)
    end, text = scope.window.last().close, scope.window.quoting.text
    percent = (end / start - 1) * 100
    statement = (
        f"{moved_text(percent)} from its open of {text(start)} to its close of {text(end)} "
        f"{scope.span_text}"
    )
    return Figure(scope, MOVE.rounded(percent), MOVE, last, statement)


@measure(
    "gap",
    "derive",
    "close to open",
    phrases="""gaps, gapped, opening|overnight gap|gaps, overnight move|return|change, move|moved
        overnight, overnight, gap up|down""",
    accepts=("close",),
    takes=("direction",),
    absorbs=("return", "open"),
    examples=("IBM's opening gap yesterday",),
    line=lambda scope: _between(
        scope, "opening gap", np.append(np.nan, scope.arrays.close[:-1]), scope.arrays.open
    ),
    noun="opening gap",
)
def gap(scope: Scope) -> Figure:
    figure = scope.latest()
    return replace(figure, statement=f"{figure.statement}, from the close before to the open")


def from_above_zero(scope: Scope) -> Move:
    move = scope.move()
    if move.base <= 0:
        raise NoData(
            f"The {move.noun} of {named(scope.window.listing)} was {move.form.text(move.base)} on "
            f"{day_text(move.base_day)}, and a change from zero or below zero has no percentage. "
            "Start from another day."
        )
    return move


def _is_price(scope: Scope) -> bool:
    return scope.ask.series == "close"


def percent_of(scope: Scope, move: Move, dividends: str | None) -> float:
    last = move.last
    if dividends == "cash" and _is_price(scope):
        last += _dividends_paid(scope, move)
    elif dividends == "reinvested" and _is_price(scope):
        first, end = _bars_of(scope, move)
        last *= scope.shares_grown[end] / scope.shares_grown[first]
    return float(last / move.base - 1) * 100


def _bars_of(scope: Scope, move: Move) -> tuple[int, int]:
    closes = scope.series
    first, last = closes.count_by(move.base_day) - 1, closes.count_by(move.last_day) - 1
    if isnan(scope.paid[first + 1 : last + 1].sum()):
        raise NoData("There is no exchange rate for some of the dividends. Ask without them.")
    return first, last


def _dividends_paid(scope: Scope, move: Move) -> float:
    first, last = _bars_of(scope, move)
    return scope.series.as_traded(scope.paid[first + 1 : last + 1].sum(), move.last_day)


def beside_dividends(scope: Scope, total: Callable[[], float], plain: float) -> float | None:
    return with_dividends(scope, total, plain) if _is_price(scope) else None


def mover(move: Move) -> str:
    return "" if move.noun == "close" else f": its {move.noun} "


def move_figure(scope: Scope, move: Move, value: float, statement: str) -> Figure:
    window, history = scope.window, scope.window.history
    figure = Figure(scope, value, MOVE, move.last_day, statement, base_day=move.base_day)
    if not _is_price(scope) or scope.whole:  # a table's rows are its facts
        return figure
    note_splits_allowed(window, move.base_day, move.last_day)
    base = move.base * history.split_factor(move.base_day, move.last_day)
    facts = (
        Fact(move.base_day, "close", move.form.rounded(base), history.currency),
        *(
            Fact(split.day, "split", split.ratio, None)
            for split in history.splits_between(move.base_day, move.last_day)
        ),
        Fact(move.last_day, "close", move.form.rounded(move.last), history.currency),
        Fact(move.last_day, figure.metric, value, None),
    )
    return replace(figure, facts=facts)
