"""A price market's probability, from the prices known at the time of asking."""

import math
from dataclasses import asdict, dataclass
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from mechsight_core.markets.exchanges import EVERY_DAY
from mechsight_core.markets.history import DAY, Bar, History, NoData
from mechsight_core.markets.restate import whole_currency
from prediction_sentence_embedding.specialists.prices.market import Close, PriceMarket, Touch
from prediction_sentence_embedding.specialists.prices.walk import YEAR, Volatility, Walk

LEAST_P = 0.001  # even a settled market may be read from another exchange's prices
LEAST_BARS = 20
MOST_MISSING_SESSIONS = 3
MOST_HORIZON = timedelta(days=5 * 366)
# A level this many times the price, or as far below it, is about something else.
MOST_RATIO, MOST_RATIO_IN_DOUBT = 50, 4
JUST_CROSSED_BARS = 5
RECENT_SPLIT = timedelta(days=90)
ROUND_THE_CLOCK = ("crypto", "commodity", "currency")
SESSION_HOURS = 8  # six and a half, and the night's share of a day's variance


@dataclass(frozen=True, slots=True)
class PricePrior:
    p_yes: float
    symbol: str
    reading: str  # the question as we understood it
    spot: float
    spot_day: str
    volatility: float  # a year's, over the days to come
    trading_days: float
    settled: bool  # the prices so far decide it

    def report(self) -> dict[str, Any]:
        return asdict(self)

    def note(self) -> str:
        facts = f"{self.symbol} was at {figure(self.spot)} on {self.spot_day}"
        if self.settled:
            return (
                f"{facts}. Whether it {self.reading} is already settled by its prices: "
                f"{'Yes' if self.p_yes > 0.5 else 'No'}."
            )
        return (
            f"{facts}, with a yearly volatility of {self.volatility:.0%} and "
            f"{self.trading_days:g} trading days to go. "
            f"The probability that it {self.reading} is {self.p_yes:.3f}."
        )


def compute_prior(
    market: PriceMarket, history: History, now: datetime, closes_at: datetime | None = None
) -> PricePrior:
    """`history` must hold nothing later than `now`. Raise NoData where it will not serve."""
    outlook = Outlook(market, history, now, closes_at)
    if isinstance(market.event, Close):
        p_yes, reading = outlook.closes(market.event)
    else:
        p_yes, reading = outlook.touches(market.event)
    all_week = history.exchange.calendar == EVERY_DAY
    return PricePrior(
        p_yes=round(min(max(float(p_yes), LEAST_P), 1 - LEAST_P), 4),
        symbol=market.listing.symbol,
        reading=reading,
        spot=float(f"{outlook.spot:.7g}"),
        spot_day=outlook.bars[-1].day.isoformat(),
        volatility=round(outlook.walk.daily_deviation * math.sqrt(365 if all_week else YEAR), 3),
        trading_days=round(outlook.walk.days, 2),
        settled=isinstance(p_yes, bool),
    )


class Outlook:
    """The prices so far and the sessions to come. Its answers are a bool once they are settled."""

    def __init__(
        self, market: PriceMarket, history: History, now: datetime, closes_at: datetime | None
    ) -> None:
        self.market, self.history = market, history
        self.finished = [bar for bar in history.adjusted() if bar.close > 0]
        if len(self.finished) < LEAST_BARS:
            raise NoData(f"{history.symbol} has too few prices to measure its volatility.")
        self.today = history.exchange.day_at(now)
        if market.deadline > self.today + MOST_HORIZON:
            raise NoData("The deadline is too far off to compute a probability from prices.")
        if len(self._sessions_through(self.today - DAY)) > MOST_MISSING_SESSIONS:
            raise NoData(f"The prices of {history.symbol} end on {self.finished[-1].day}.")
        live = history.live
        self.bars = [*self.finished, live.bar] if live and live.bar.close > 0 else self.finished
        self.spot = self.bars[-1].close
        self.sessions = self._sessions_through(market.deadline)
        volatility = Volatility.of([bar.close for bar in self.finished])
        self.walk = Walk(volatility, self._trading_days(self.sessions, now, closes_at))

    def closes(self, event: Close) -> tuple[float, str]:
        low, high = (level and self._quoted(level) for level in (event.above, event.below))
        sides = [f"{side} {figure(at)}" for side, at in (("above", low), ("below", high)) if at]
        reading = f"closes {' and '.join(sides)} on {self.market.deadline}"
        if not self.sessions:
            past = self._bars(self.market.deadline - 7 * DAY, self.market.deadline)
            if not past:
                raise NoData(f"{self.history.symbol} has no price for the deadline.")
            return (low or 0) < past[-1].close < (high or math.inf), reading
        above_low = self.walk.ends_above(self._distance(low)) if low else 1.0
        return above_low - (self.walk.ends_above(self._distance(high)) if high else 0.0), reading

    def touches(self, event: Touch) -> tuple[float, str]:
        opens, deadline = event.opens, self.market.deadline
        before = self._bars(date.min, opens - DAY) if opens else self.bars
        if not before or not (opens or self.sessions):
            raise NoData("The prices do not show where this market's window began.")
        if event.level is None:
            # Only just above the old high, which a price that equals it has not beaten.
            level = max(extreme(bar, True, event.closes_only) for bar in before) * (1 + 1e-6)
            name = f"{figure(level)} (its high since {before[0].day})"
        else:
            name = figure(level := self._quoted(event.level))
        upward = level > before[-1].close if event.upward is None else event.upward
        if self._was_long_met(level, upward, before, opens):
            raise NoData("The price was already past the level, so the question may mean another.")

        seen = self._bars(opens, deadline) if opens else []
        if event.closes_only:
            seen = [bar for bar in seen if bar.day <= self.finished[-1].day]
        prices = [extreme(bar, upward, event.closes_only) for bar in seen]
        touched = any(price >= level if upward else price <= level for price in prices)
        chance = touched if touched or not self.sessions else self._will_touch(level, upward, event)
        reading = (
            f"{'never ' if event.never else ''}{'closes' if event.closes_only else 'trades'} at or "
            f"{'above' if upward else 'below'} {name} from {opens or 'now'} to {deadline}"
        )
        if event.never:
            chance = not chance if isinstance(chance, bool) else 1 - chance
        return chance, reading

    def _was_long_met(
        self, level: float, upward: bool, before: list[Bar], opens: date | None
    ) -> bool:
        """Nobody asks that: "rise over $5" is then a move, and "reach" may be a fall.

        A window with a stated opening day can begin past its level, but not twice as far.
        """
        margin = math.log(2) if opens else self.walk.daily_deviation
        gaps = (math.log(bar.close / level) for bar in before[-JUST_CROSSED_BARS:])
        return all((gap if upward else -gap) > margin for gap in gaps)

    def _will_touch(self, level: float, upward: bool, event: Touch) -> float:
        counted = [day for day in self.sessions if day >= (event.opens or date.min)]
        if not counted:
            raise NoData("There is no trading in this market's window.")
        # Until the window's first session opens or, if only closes count, until it closes.
        wait = max(0, self.walk.days - len(counted) + (1 if event.closes_only else 0))
        return self.walk.touches(
            self._distance(level), upward=upward, closes_only=event.closes_only, wait=wait
        )

    def _quoted(self, level: float) -> float:
        """The question's level in the listing's unit and today's shares."""
        currency, units = whole_currency(self.history.currency)
        if self.market.currency and self.market.listing.kind not in ("index", "currency"):
            if currency not in (None, self.market.currency):
                raise NoData(f"{self.history.symbol} is not priced in {self.market.currency}.")
            level *= units
        # A market made before a split keeps its old figure, and resolves on adjusted prices.
        ratio = self.history.split_factor(self.today - RECENT_SPLIT)
        as_written, restated = abs(self._distance(level)), abs(self._distance(level / ratio))
        if restated < as_written and not 0.6 < ratio < 1.6:
            if restated > as_written / 2:
                raise NoData("The level could be from before or after a recent split.")
            level /= ratio
        most = MOST_RATIO_IN_DOUBT if self.market.may_be_product else MOST_RATIO
        if not 1 / most < level / self.spot < most:
            raise NoData(f"The level is too far from the price of {self.history.symbol}.")
        return level

    def _distance(self, level: float) -> float:
        return math.log(level / self.spot)

    def _bars(self, first: date, last: date) -> list[Bar]:
        return [bar for bar in self.bars if first <= bar.day <= last]

    def _sessions_through(self, last: date) -> list[date]:
        start = self.finished[-1].day
        days = (start + n * DAY for n in range(1, (last - start).days + 1))
        return [day for day in days if not self.history.exchange.day_off(day)]

    def _trading_days(self, days: list[date], now: datetime, closes_at: datetime | None) -> float:
        """Less the part of today that is behind the live price, and any after an early end."""
        if not days:
            return 0
        exchange, live = self.history.exchange, self.history.live
        round_the_clock = self.market.listing.kind in ROUND_THE_CLOCK
        session = timedelta(hours=24 if round_the_clock else SESSION_HOURS)

        def left(moment: datetime, day: date) -> float:
            close = datetime.combine(day, exchange.closes, ZoneInfo(exchange.zone))
            return (close - moment) / session

        total = float(len(days))
        if live and live.bar.day in days:
            total -= days.index(live.bar.day) + 1 - min(1, left(live.at, live.bar.day))
        # A coin's daily market ends at a set hour, such as noon in New York.
        if self.market.listing.kind == "crypto" and closes_at and closes_at > now:
            early = left(closes_at, days[-1])
            total -= early if 0 < early < 0.5 else 0
        return max(total, 0.01)


def extreme(bar: Bar, upward: bool, closes_only: bool = False) -> float:
    """A file of closes has no highs or lows."""
    return bar.close if closes_only else (bar.high if upward else bar.low) or bar.close


def figure(price: float) -> str:
    return f"{price:,.2f}" if price >= 10 else f"{price:.5g}"
