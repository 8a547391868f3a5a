"""Records, and how long it took to get somewhere."""

from dataclasses import replace
from datetime import date

import numpy as np

from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.measure import GROWING, PRICES, measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import COUNT, MOVE, counted, day_text, weekday_text


@measure(
    "records",
    "stat",
    "how many record closes",
    phrases="""record closes|highs, record closing highs, all time highs, all time closing highs,
        new highs|records, new all time highs, aths, records, record closing|closes highs, record
        high closes, all time high closes, record breaking closes, new|fresh record|closing
        highs|closes, fresh highs|records, new all time closing highs, new record closing highs""",
    accepts=PRICES,
    absorbs=("count", "highest"),
    undated="year",
    examples=("How many record closes did IBM set last year?",),
    looks_back=True,
    noun="number of record closes",
)
def records(scope: Scope) -> Figure:
    line, (first, last) = scope.series, scope.span
    scope.window.history.require_comparable(line.day(0), last)
    is_record = line.values[1:] > np.maximum.accumulate(line.values)[:-1]
    found = line.take(np.append(False, is_record)).between(first, last)
    statement = f"set {counted(len(found), f'record {line.noun}')} {scope.span_text}"
    if len(found):
        latest = scope.point(found, -1)
        statement += f", the last at {latest.statement} on {weekday_text(latest.trading_day)}"
    scope.window.notes.append(
        f"A record is above every earlier {line.noun} in the data for "
        f"{scope.window.listing.symbol}, which starts on {day_text(line.day(0))}."
    )
    return Figure(scope, len(found), COUNT, last, statement)


@measure(
    "recovery",
    "stat",
    "days taken",
    phrases="""recovery time, regain, regained, recoup, recouped, to recover,
        take|took to recover, fully recover|recovered,
        recover|recovered its|the losses|peak|high""",
    absorbs=("highest", "high", "drawdown", "count", "first", "return"),
    accepts=GROWING,
    takes=("dividends",),
    examples=("IBM's recovery time last year",),
    noun="recovery time",
    undated="all",
)
def recovery(scope: Scope) -> Figure:
    """Of the period's deepest fall; for a period that starts from a found day, of that close."""
    whole = scope.earning()
    line = scope.within(whole)
    bottom = int((line.values / np.maximum.accumulate(line.values)).argmin())
    top = 0 if scope.ask.since else bottom - int(line.values[bottom::-1].argmax())
    if scope.ask.since:
        bottom = int((line.values < line.values[0]).argmax())
    if not bottom:
        statement = f"had no fall to recover from {scope.span_text}"
        return Figure(scope, None, COUNT, scope.span[1], statement)
    peak = scope.point(line, top)
    what = f"its {line.noun} of {peak.statement} on {day_text(peak.trading_day)}"
    later = whole.take(slice(whole.count_by(line.day(bottom)), None))
    regained = later.take(later.values >= line.values[top])
    if len(regained):
        return _taken(scope, f"regain {what}", peak.trading_day, regained.day(0))
    gap = MOVE.text((whole.values[-1] / line.values[top] - 1) * 100)
    statement = f"had not regained {what} by {day_text(whole.day(-1))}, when it stood at {gap}"
    return Figure(scope, None, COUNT, whole.day(-1), statement)


@measure(
    "doubling",
    "stat",
    "days taken",
    phrases="double, doubled, doubling, doubling time, take|took to double",
    absorbs=("first", "return"),
    accepts=GROWING,
    takes=("dividends",),
    examples=("When had IBM doubled over the past 3 years?",),
    noun="doubling time",
    undated="ask",
)
def doubling(scope: Scope) -> Figure:
    whole, last = scope.earning(), scope.window.last()
    line = whole.between(scope.window.base(last).day, date.max)
    scope.window.history.require_comparable(line.day(0), line.day(-1))
    base = scope.point(line, 0)
    what = f"its {line.noun} of {base.statement} on {day_text(base.trading_day)}"
    doubled = line.take(line.values >= 2 * line.values[0])
    stood = MOVE.text((scope.value_on(line, last.day) / line.values[0] - 1) * 100)
    aside = f"By {day_text(last.day)} its return was {stood}."
    if not len(doubled):
        statement = f"had not doubled {what} by {day_text(line.day(-1))}"
        return Figure(scope, None, COUNT, line.day(-1), statement, aside)
    return replace(_taken(scope, f"double {what}", line.day(0), doubled.day(0)), aside=aside)


def _taken(scope: Scope, what: str, first: date, last: date) -> Figure:
    days = (last - first).days
    sessions = len(scope.window.history.between(first, last)) - 1
    statement = (
        f"took {counted(days, 'day')} ({counted(sessions, 'trading day')}) to {what}: it did so "
        f"on {weekday_text(last)}"
    )
    return Figure(scope, days, COUNT, last, statement, base_day=first)
