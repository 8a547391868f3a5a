"""The days on which a condition held: the first, the last, how many, and how many in a row."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mechsight_core.markets.history import DAY, NoData
from mechsight_core.markets.units import whole_currency
from mechsight_core.period import ALL_TIME
from stock_price_chat.asks import Ask, Condition
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.line import Line
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import COUNT, PERCENT, a_or_an, counted, day_text, named, span_text

NOISE = 1e-12  # undoing a split must not lift a close of exactly 200 above 200
SMALLEST_MOVE = 1e-7
MOVES = {"up": "rise", "down": "fall", "either": "move"}


def tested(scope: Scope) -> tuple[Line, NDArray[np.bool_], str]:
    """The period's points, which meet the condition, and that in words: "a close above $5"."""
    where, direction, points = scope.ask.where, scope.ask.direction, scope.points()
    values, noun = points.values, points.noun
    if where and where.level is None:
        closes = scope.series.between(points.day(0), points.day(-1)).by(scope.ask.step)
        holds = closes.values > values if where.side == "above" else closes.values < values
        return closes, holds, f"{a_or_an(closes.noun)} {where.side} its {noun}"
    holds = np.full(len(points), True)
    if direction:
        values = {"up": values, "down": -values, "either": np.abs(values)}[direction]
        holds, noun = (
            values > SMALLEST_MOVE,
            f"{noun.rpartition(' ')[0]} {MOVES[direction]}".strip(),
        )
    if not where or where.level is None:
        return points, holds, a_or_an(noun)
    level = (abs(where.level) if direction else where.level) * _per_unit(where, points)
    slack = abs(level) * NOISE
    holds &= values > level + slack if where.side == "above" else values < level - slack
    side = {"above": "of over", "below": "of under"}[where.side] if direction else where.side
    level_text = (PERCENT if points.form.unit == "percent" else points.form).text(level)
    if any(split.day > points.day(0) for split in points.splits):
        scope.window.notes.append(
            f"For {scope.window.listing.symbol} the level is in today's shares, after its splits."
        )
    return points, holds, f"{a_or_an(noun)} {side} {level_text}"


def _per_unit(where: Condition, points: Line) -> float:
    """How many of the line's unit make one of the level's: 100 pence to the pound."""
    currency, per_unit = whole_currency(points.form.unit)
    if where.currency and points.form.unit and where.currency != currency:
        raise NoData(
            f"The {points.noun} is not in {where.currency}. Give the level without a currency."
        )
    return per_unit if where.currency else 1


def chosen(scope: Scope) -> Line:
    """The period's points that meet the condition, if there is one. Never empty."""
    ask = scope.ask
    is_one_way = ask.direction in ("up", "down") and ask.stat not in ("highest", "lowest")
    if not ask.where and not is_one_way:
        return scope.points()
    points, holds, text = tested(scope)
    if not holds.any():
        raise NoData(f"{named(scope.window.listing)} {_never(scope, points, text).statement}.")
    scope.window.notes.append(f"Only {points.step}s with {text} are counted.")
    return points.take(holds)


def _with_its_level(scope: Scope) -> list[Line]:
    line, where = scope.line, scope.ask.where
    if not where or line.adds_up:
        return [line]
    if where.level is None:
        return [scope.series, line]
    level = np.full(len(line), where.level * _per_unit(where, line))
    return [line, replace(line, noun="level", values=level)]


OF_A_CONDITION: dict[str, Any] = {
    "meaning": "when a condition held",
    "undated": "all",
    "takes": ("where", "step"),
    "chart": _with_its_level,
}


@measure(
    "first",
    "stat",
    phrases="first, first time|day|ever, earliest, for the first time",
    examples=("When did IBM first close above $150?",),
    is_ranked=False,
    picks_day=True,
    noun="first time",
    **OF_A_CONDITION,
)
def first(scope: Scope) -> Figure:
    return _occasion(scope, 0, "first")


def _needs_a_condition(ask: Ask) -> Ask:
    """Without one, "the last" is the latest value, or with a number a list of them."""
    if ask.limit:
        return replace(ask, stat="history")
    return ask if ask.where or ask.direction else replace(ask, stat=None)


@measure(
    "last",
    "stat",
    phrases="""last time, most recently, most recent time, when did it last, since when,
        last|latest occasion|instance, most recent occasion|instance""",
    examples=("When was the last time IBM closed below $150?",),
    implies=_needs_a_condition,
    is_ranked=False,
    picks_day=True,
    noun="last time",
    **OF_A_CONDITION,
)
def last(scope: Scope) -> Figure:
    return _occasion(scope, -1, "last")


def _occasion(scope: Scope, end: int, word: str) -> Figure:
    points, holds, text = tested(scope)
    if not holds.any():
        return _never(scope, points, text)
    figure = scope.point(points, int(np.flatnonzero(holds)[end]))
    when = scope.when_text(points, figure.trading_day)
    statement = f"{word} had {text} {when}: {figure.statement}"
    is_limited = scope.window.is_range and scope.window.period.start != ALL_TIME
    aside = f"That looks at the days {scope.span_text}." * is_limited
    if end and scope.ask.where and not points.is_move and len(points) > 1:
        latest = scope.point(points, -1)
        now = f"Its {points.noun} was {latest.statement} on {day_text(latest.trading_day)}."
        if holds[-1]:
            since = points.day(len(points) - int(_runs(holds)[1][-1]))
            now = f"That has held every {points.step} since {day_text(since)}."
        aside = f"{now} {aside}".strip()
    elif not end and holds[0] and scope.ask.where:
        aside = "That is the first day looked at, so it may have happened before too."
    return replace(figure, statement=statement, aside=aside)


def _never(scope: Scope, points: Line, text: str) -> Figure:
    statement, where = f"did not have {text} {scope.span_text}", scope.ask.where
    if where and where.level is not None and scope.ask.direction != "either":
        is_highest = (where.side == "above") != (scope.ask.direction == "down")
        nearest = scope.point(points, int((np.argmax if is_highest else np.argmin)(points.values)))
        statement += f"; the nearest was {nearest.statement} on {day_text(nearest.trading_day)}"
    aside = _as_traded(scope, points)
    return Figure(scope, None, points.form, scope.span[1], statement, aside)


def _as_traded(scope: Scope, points: Line) -> str:
    """A level that is remembered from before a split was never met in today's shares."""
    where, traded = scope.ask.where, points.values.copy()
    if not where or where.level is None or points.is_move or points.counts_shares:
        return ""
    for split in points.splits:
        traded[: points.count_by(split.day - DAY)] *= split.ratio
    level = where.level * _per_unit(where, points)
    found = np.flatnonzero(traded > level if where.side == "above" else traded < level)
    if not len(found):
        return ""
    first, last = (scope.point(points, int(found[end])) for end in (0, -1))
    return (
        f"As traded before later splits, it first did on {day_text(first.trading_day)}, at "
        f"{first.statement}, and last on {day_text(last.trading_day)}."
    )


@measure(
    "count",
    "stat",
    phrases="""how many times, how often, number of times, count, how frequently, number of
        occasions, how many occasions""",
    shorthands={
        "percent|percentage|share|fraction of days|sessions, "
        "percent|percentage|share|fraction of the|trading days": {"step": "day"},
        "how many weeks, number of weeks": {"step": "week"},
        "how many months, number of months": {"step": "month"},
        "how many quarters, number of quarters": {"step": "quarter"},
        "how many years, number of years": {"step": "year"},
        "how many days|sessions, how many trading days|sessions, number of days|sessions, "
        "number of trading days": {"step": "day"},
    },
    examples=("How many days did IBM close above $170 last year?",),
    **OF_A_CONDITION,
)
def count(scope: Scope) -> Figure:
    ask, last_day = scope.ask, scope.span[1]
    if ask.series in ("dividend", "dividend_income") and not (ask.where or ask.derive):
        paid = len(scope.line.between(*scope.span))
        statement = f"had {counted(paid, 'dividend')} {scope.span_text}"
        if scope.span[0] < (year_ago := last_day - 366 * DAY):
            recent = len(scope.line.between(year_ago + 2 * DAY, last_day))
            statement += f", {recent} of them in the last year"
        return Figure(scope, paid, COUNT, last_day, statement)
    points, holds, text = tested(scope)
    found, unit = points.take(holds), points.each
    statement = f"had {counted(len(points), unit)} {scope.span_text}"
    if ask.where or ask.direction:
        statement = (
            f"had {text} {'on' if points.step == 'day' else 'in'} {len(found):,} of its "
            f"{counted(len(points), unit)} {scope.span_text} "
            f"({PERCENT.text(len(found) / len(points) * 100)})"
        )
        if len(found):
            statement += f", last {scope.when_text(found, found.day(-1))}"
    return Figure(scope, len(found), COUNT, last_day, statement)


def _runs(holds: NDArray[np.bool_]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where each unbroken run starts, and its length."""
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
    return edges[::2], edges[1::2] - edges[::2]


@measure(
    "streak",
    "stat",
    phrases="""streak, streaks, longest streak|run|stretch, in a row, consecutive, straight,
        longest, consecutively, days running, longest string""",
    absorbs=("highest", "lowest", "count"),
    examples=("IBM's longest losing streak last year",),
    implies=lambda ask: ask if ask.where or ask.direction else replace(ask, direction="up"),
    noun="longest streak",
    **OF_A_CONDITION,
)
def streak(scope: Scope) -> Figure:
    points, holds, text = tested(scope)
    if not holds.any():
        return replace(_never(scope, points, text), value=0, form=COUNT)
    starts, lengths = _runs(holds)
    longest = len(lengths) - 1 - int(lengths[::-1].argmax())  # the latest of equals
    start, length = int(starts[longest]), int(lengths[longest])
    first_day, last_day = points.day(start), points.day(start + length - 1)
    statement = (
        f": its longest run with {text} {scope.span_text} was {counted(length, points.each)}, "
        f"{span_text(first_day, last_day)}"
    )
    running = int(lengths[-1]) if holds[-1] else 0
    aside = f"On {day_text(points.day(-1))} the current run was {running}."
    return Figure(scope, length, COUNT, last_day, statement, aside, details={"running": running})
