"""The chance of each kind of event, given an outlook."""

import math
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import pairwise

from mechsight_core.markets.history import DAY, Bar, NoData
from prediction_sentence_embedding.specialists.prices.flaws import (
    has_outgrown_its_past,
    holds_all_time,
    require_whole_path,
)
from prediction_sentence_embedding.specialists.prices.market import BigDay, Change, Close, Touch
from prediction_sentence_embedding.specialists.prices.outlook import Outlook

JUST_CROSSED_BARS = 5
REMOTE = 0.05  # a record this unlikely on the data's own high stays so, whatever came before


@dataclass(frozen=True, slots=True)
class Chance:
    p_yes: float
    reading: str  # the question as we understood it
    settled: bool = False  # the prices so far decide it
    guessed: float = 0  # the variance, in days, of past prices that daily bars do not show
    doubt: str = ""  # a sentence, where the data leaves something open


def chance_of(outlook: Outlook) -> Chance:
    match event := outlook.market.event:
        case Close():
            return _closes(outlook, event)
        case Change():
            return _changes(outlook, event)
        case BigDay():
            return _has_a_big_day(outlook, event)
        case Touch():
            return _touches(outlook, event)


def _closes(outlook: Outlook, event: Close) -> Chance:
    low, high = (level and outlook.quoted(level) for level in (event.above, event.below))
    sides = [f"{side} {figure(at)}" for side, at in (("above", low), ("below", high)) if at]
    reading = f"closes {' and '.join(sides)} on {_moment(outlook, outlook.market.deadline)}"
    price, guessed = outlook.price_at(outlook.ends)
    if not (days := guessed + outlook.days_to(outlook.ends)):
        # Files round a close to single precision. One on the edge belongs to the higher band.
        close = price * (1 + 1e-7)
        is_inside = (
            low <= close < high
            if low and high
            else (low or 0) * (1 + 2e-7) < close < (high or math.inf)
        )
        return Chance(is_inside, reading, settled=True)
    walk = outlook.walk(days)
    over_low = walk.ends_above(math.log(low / price)) if low else 1.0
    over_high = walk.ends_above(math.log(high / price)) if high else 0.0
    return Chance(over_low - over_high, reading, guessed=guessed)


def _changes(outlook: Outlook, event: Change) -> Chance:
    market, sessions, ends = outlook.market, outlook.sessions, outlook.ends
    begins = sessions.end(
        event.since, market.hour if sessions.kind == "crypto" else None, market.zone
    )
    if not sessions.days(event.since + DAY, market.deadline):
        raise NoData("There is no trading in this market's window.")
    reading = (
        f"{'opens' if event.at_open else 'closes'} {'higher' if event.upward else 'lower'} on "
        f"{_moment(outlook, market.deadline)} than it closed on "
        f"{_moment(outlook, event.since)}"
    )
    if begins > outlook.spot_at:
        distance, guessed, days = 0.0, 0.0, outlook.days_to(ends, start=begins)
    else:
        (base, guessed), (price, guessed_last) = (
            outlook.price_at(begins),
            _last_price(outlook, event),
        )
        distance, guessed = math.log(base / price), guessed + guessed_last
        has_opened = event.at_open and outlook.bars[-1].day >= market.deadline
        days = guessed + (0 if has_opened else outlook.days_to(ends))
    if not days and not distance:
        raise NoData(
            "The two prices are equal, and only the market's rules can say who wins a tie."
        )
    higher = outlook.walk(days).ends_above(distance) if days else float(distance < 0)
    return Chance(higher if event.upward else 1 - higher, reading, not days, guessed)


def _last_price(outlook: Outlook, event: Change) -> tuple[float, float]:
    if not event.at_open:
        return outlook.price_at(outlook.ends)
    if outlook.bars[-1].day < outlook.market.deadline:
        return outlook.spot, 0
    if not (opening := outlook.bar_on(outlook.market.deadline).open):
        raise NoData(f"The prices of {outlook.history.symbol} have no opening prices.")
    return opening, 0


def _has_a_big_day(outlook: Outlook, event: BigDay) -> Chance:
    deadline, distance = outlook.market.deadline, math.log1p(event.change)
    last = outlook.finished[-1]
    opens = event.opens or last.day + DAY
    reading = (
        f"{'gains' if distance > 0 else 'loses'} {abs(event.change):.1%} or more from one close "
        f"to the next, on some day from {opens} to {deadline}"
    )
    outlook.history.require_comparable(opens - DAY, deadline)
    if outlook.finished[0].day >= opens or outlook.history.gaps(
        outlook.sessions.last_by(opens - DAY), deadline
    ):
        raise NoData(f"The prices of {outlook.history.symbol} lack some days of the window.")
    pairs = (pair for pair in pairwise(outlook.finished) if opens <= pair[1].day <= deadline)
    if any(math.log(after.close / before.close) / distance >= 1 for before, after in pairs):
        return Chance(1, reading, settled=True)
    if not (days := outlook.sessions.days(max(opens, last.day + DAY), deadline)):
        return Chance(0, reading, settled=True)
    if outlook.leap(outlook.spot_at, outlook.ends):
        raise NoData("A report of earnings falls in the window, and may decide it alone.")
    today = 0.0
    if outlook.sessions.last_by(days[0] - DAY) == last.day and outlook.spot != last.close:
        walk = outlook.walk(outlook.days_to(outlook.sessions.close(days.pop(0))))
        above = walk.ends_above(outlook.distance(last.close) + distance)
        today = above if distance > 0 else 1 - above
    later = outlook.walk(len(days)).has_a_day_beyond(distance)
    return Chance(today + (1 - today) * later, reading)


def _touches(outlook: Outlook, event: Touch) -> Chance:
    opens, history = event.opens, outlook.history
    before = outlook.between(date.min, opens - DAY) if opens else outlook.bars
    if not before or not (opens or outlook.ends > outlook.spot_at):
        raise NoData("The prices do not show where this market's window began.")
    if event.level is None:
        history.require_comparable(date.min, date.max)
        # Only just above the old high, which a price that equals it has not beaten.
        level = max(extreme(bar, True, event.closes_only) for bar in before) * (1 + 1e-6)
        name = f"{figure(level)} (its high since {before[0].day})"
    else:
        history.require_comparable(before[-1].day, date.max)
        name = figure(level := outlook.quoted(event.level))
    upward = level > before[-1].close if event.upward is None else event.upward
    if _was_long_met(outlook, level, upward, before, opens):
        raise NoData("The price was already past the level, so the question may mean another.")

    reading = (
        f"{'never ' if event.never else ''}{'closes' if event.closes_only else 'trades'} at or "
        f"{'above' if upward else 'below'} {name} from {opens or 'now'} to "
        f"{_moment(outlook, outlook.market.deadline)}"
    )
    window = Window(outlook, level, upward, event)
    past = window.so_far()
    coming = None if past == 1 else window.to_come()
    chance = Chance(
        past + (1 - past) * (coming or 0), reading, settled=coming is None and past in (0, 1)
    )
    if 0 < past < 1:
        chance = replace(chance, doubt="It got there on a day that lies only partly in the window.")
    if event.level is None:
        chance = _as_a_record(outlook, chance, level, before, event)
    return replace(chance, p_yes=1 - chance.p_yes) if event.never else chance


def _was_long_met(
    outlook: Outlook, level: float, upward: bool, before: list[Bar], opens: date | None
) -> bool:
    """Nobody asks that: "rise over $5" is then a move, and "reach" may be a fall.

    A window with a stated opening day can begin past its level, but not twice as far.
    """
    margin = math.log(2) if opens else outlook.walk(1).daily_deviation
    gaps = (math.log(bar.close / level) for bar in before[-JUST_CROSSED_BARS:])
    return all((gap if upward else -gap) > margin for gap in gaps)


def _as_a_record(
    outlook: Outlook, chance: Chance, high: float, before: list[Bar], event: Touch
) -> Chance:
    """The true record is at least the data's high, so poor data can only overstate the chance."""
    history = outlook.history
    if chance.p_yes < REMOTE:
        return chance
    if event.opens:
        sessions = outlook.sessions
        until = sessions.days(outlook.bars[-1].day + DAY, event.opens - DAY)
        if len(until) >= len(sessions.days(event.opens, outlook.market.deadline)):
            raise NoData("The record to beat may rise before this market's window begins.")
    days, daily = (before[0].day, before[-1].day), outlook.volatility.usual
    require_whole_path(
        history, before, days, level=high, daily=daily, closes_only=event.closes_only
    )
    if holds_all_time(history, before):
        return chance
    if not has_outgrown_its_past(before, high, outlook.market.listing.kind):
        raise NoData(
            f"The prices of {history.symbol} begin on {before[0].day}, too late to show its "
            "all-time high. The operator can save its whole history."
        )
    return replace(
        chance, doubt="Its earlier prices are not known, and could hold a higher record."
    )


@dataclass(frozen=True, slots=True)
class Window:
    """The time in which a level may be touched: a part that the bars show, and the rest."""

    outlook: Outlook
    level: float
    upward: bool
    event: Touch

    def so_far(self) -> float:
        outlook, event = self.outlook, self.event
        if not event.opens:
            return 0
        bars = outlook.finished if event.closes_only else outlook.bars
        # A day in New York overlaps two of a coin's own.
        near = (
            bar for bar in bars if event.opens - DAY <= bar.day <= outlook.market.deadline + DAY
        )
        chance = max(map(self._touched_on, near), default=0)
        if chance < 1:
            require_whole_path(
                outlook.history,
                outlook.bars,
                (event.opens, outlook.market.deadline),
                level=self.level,
                daily=outlook.walk(1).daily_deviation,
                closes_only=event.closes_only,
            )
        return chance

    def to_come(self) -> float | None:
        """None once the window has closed."""
        outlook, event, sessions = self.outlook, self.event, self.outlook.sessions
        if self._begins >= outlook.ends:
            raise NoData("There is no trading in this market's window.")
        start = max(self._begins, outlook.traded_at)
        days = sessions.days(outlook.history.exchange.day_at(start), outlook.market.deadline + DAY)
        day = next(
            (day for day in days if sessions.close(day) > start and day > outlook.finished[-1].day),
            None,
        )
        if day is None or start >= outlook.ends:
            return None
        if event.closes_only:
            start = sessions.close(day)
        elif day > outlook.bars[-1].day:
            start = max(start, sessions.open(day))
        if start > outlook.ends:
            return None
        if not (event.opens or event.closes_only) and self._is_past(outlook.bars[-1].close):
            return 1
        return outlook.walk(outlook.days_to(outlook.ends)).touches(
            outlook.distance(self.level),
            upward=self.upward,
            closes_only=event.closes_only,
            wait=outlook.days_to(start),
            leap=outlook.leap(max(start, outlook.spot_at), outlook.ends),
        )

    @property
    def _begins(self) -> datetime:
        outlook, opens = self.outlook, self.event.opens
        return outlook.sessions.start(opens, outlook.market.zone) if opens else outlook.traded_at

    def _touched_on(self, bar: Bar) -> float:
        """The chance that the bar touched the level inside the window."""
        if not self._is_past(extreme(bar, self.upward, self.event.closes_only)):
            return 0
        sessions, ends = self.outlook.sessions, self.outlook.ends
        first, last = sessions.open(bar.day), min(sessions.close(bar.day), self.outlook.traded_at)
        if self._is_past(bar.close) and self._begins < last <= ends:
            return 1
        if self.event.closes_only:
            return 0
        if last <= first:  # this exchange opens earlier than most
            return float(self._begins <= first < ends)
        return round(max(0, (min(last, ends) - max(first, self._begins)) / (last - first)), 2)

    def _is_past(self, price: float) -> bool:
        # Single precision can leave a price just short of the level that it equals.
        gap = math.log(price / self.level)
        return (gap if self.upward else -gap) > -1e-7


def extreme(bar: Bar, upward: bool, closes_only: bool = False) -> float:
    """A file of closes has no highs or lows."""
    return bar.close if closes_only else (bar.high if upward else bar.low) or bar.close


def figure(price: float) -> str:
    return f"{price:,.2f}" if price >= 10 else f"{price:.5g}"


def _moment(outlook: Outlook, day: date) -> str:
    market = outlook.market
    if market.hour is None:
        return str(outlook.sessions.last_by(day))
    return f"{datetime.combine(day, market.hour, market.zone):%Y-%m-%d at %H:%M %Z}".strip()
