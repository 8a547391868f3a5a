"""Where a price stands, and how much can still happen to it before a market ends."""

import math
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from mechsight_core.markets.fundamentals import Earnings, Quote
from mechsight_core.markets.history import DAY, Bar, History, NoData
from mechsight_core.markets.units import whole_currency
from prediction_sentence_embedding.specialists.prices.flaws import (
    require_daily,
    require_same_shares,
    since_last_jump,
)
from prediction_sentence_embedding.specialists.prices.market import Change, PriceMarket
from prediction_sentence_embedding.specialists.prices.sessions import Sessions
from prediction_sentence_embedding.specialists.prices.volatility import Volatility, earnings_move
from prediction_sentence_embedding.specialists.prices.walk import FITTED, FITTED_TO_COINS, Walk

MOST_MISSING_SESSIONS = 3
MOST_HORIZON = timedelta(days=5 * 366)
# A level this many times the price, or as far below it, is about something else.
MOST_RATIO, MOST_RATIO_IN_DOUBT = 50, 3
MOST_NIGHT_RATIO = 1.6  # beyond it, a price out of hours may be in the shares of a new split
RECENT_SPLIT = timedelta(days=90)
LEAST_DAYS = 0.001
UNCONFIRMED_SLACK = timedelta(days=3)  # either side of an estimated day of earnings
NIGHT_MOVE_UNSURE = 0.3  # the share of a move out of hours that the next session may add or undo


@dataclass(frozen=True, slots=True)
class Known:
    """What a source knew at `now`, and nothing later."""

    history: History
    now: datetime
    quote: Quote | None = None  # later than the history's last close
    earnings: Earnings | None = None
    saved_by: date | None = None  # the latest that a file can be from, where that is after `now`


class Outlook:
    def __init__(self, market: PriceMarket, known: Known) -> None:
        history = known.history
        self.market, self.known, self.history = market, known, history
        self.sessions = sessions = Sessions(history.exchange, market.listing.kind)
        self.today = history.exchange.day_at(known.now)
        if market.deadline > self.today + MOST_HORIZON:
            raise NoData("The deadline is too far off to compute a probability from prices.")

        self.finished = [bar for bar in history.adjusted() if bar.close > 0]
        self._comparable = since_last_jump(self.finished, history)
        require_daily(self._comparable, history)
        last = self.finished[-1]
        if len(sessions.days(last.day + DAY, self.today - DAY)) > MOST_MISSING_SESSIONS:
            raise NoData(f"The prices of {history.symbol} end on {last.day}.")
        self.volatility = Volatility.of(self._comparable)

        self.bars, self.traded_at = self.finished, min(known.now, sessions.close(last.day))
        if (live := history.live) and live.bar.close > 0:
            self.bars, self.traded_at = [*self.finished, live.bar], live.at
        self.spot, self.spot_at = self.bars[-1].close, self.traded_at
        if (quote := known.quote) and quote.at > self.traded_at:
            if not 1 / MOST_NIGHT_RATIO < quote.price / self.spot < MOST_NIGHT_RATIO:
                raise NoData(f"{history.symbol} moved so far out of hours that it may have split.")
            self.spot, self.spot_at = quote.price, quote.at

        self.ends = sessions.end(market.deadline, market.hour, market.zone)
        if isinstance(market.event, Change) and market.event.at_open:
            self.ends = sessions.open(market.deadline)

    def walk(self, days: float) -> Walk:
        fitted = FITTED_TO_COINS if self.market.listing.kind == "crypto" else FITTED
        return Walk(self.volatility, max(days, LEAST_DAYS), fitted)

    def days_to(self, end: datetime, start: datetime | None = None) -> float:
        """The variance to come, from the spot unless from `start`, in average days."""
        if end <= (start or self.spot_at):
            return 0
        unsure = 0 if start else NIGHT_MOVE_UNSURE * math.log(self.spot / self.bars[-1].close)
        start = start or self.spot_at
        return self.sessions.variance(start, end) + self.leap(start, end) + self._in_days(unsure)

    def leap(self, start: datetime, end: datetime) -> float:
        """The variance that a report of earnings adds between two moments, in average days."""
        if not (report := self.known.earnings):
            return 0
        chance = float(start <= report.at < end)
        if report.is_estimate:
            first = max(self.known.now, report.at - UNCONFIRMED_SLACK)
            last = report.at + (report.last_day - report.day) + UNCONFIRMED_SLACK
            chance = max(0, (min(end, last) - max(start, first)) / (last - first))
        return chance and chance * self._in_days(earnings_move(self._comparable))

    def price_at(self, moment: datetime) -> tuple[float, float]:
        """A past price and the variance of its error, or the spot for a moment still to come.

        Between two known prices it is their Brownian bridge.
        """
        if moment >= self.spot_at:
            return self.spot, 0
        sessions, day = self.sessions, self.history.exchange.day_at(moment)
        if moment > sessions.close(day):  # a future's evening belongs to its next day
            day += DAY
        bar, until = self.bar_on(day), min(sessions.close(day), self.traded_at)
        if moment >= until:
            return bar.close, 0
        before = self.bar_on(sessions.last_by(day - DAY))
        gone = sessions.variance(sessions.close(before.day), moment)
        left = sessions.variance(moment, until)
        share = gone / (gone + left) if gone else 0
        return before.close * (bar.close / before.close) ** share, share * left

    def bar_on(self, day: date) -> Bar:
        if not (found := self.between(day, day)):
            raise NoData(f"{self.history.symbol} has no price for {day}.")
        self.history.require_comparable(day, self.today)
        return found[0]

    def between(self, first: date, last: date) -> list[Bar]:
        return [bar for bar in self.bars if first <= bar.day <= last]

    def quoted(self, level: float) -> float:
        """The question's level in the listing's unit and today's shares."""
        market, history = self.market, self.history
        currency, units = whole_currency(history.currency)
        if market.currency and market.listing.kind not in ("index", "currency"):
            if currency not in (None, market.currency):
                raise NoData(f"{history.symbol} is not priced in {market.currency}.")
            level *= units
        # A market made before a split keeps its old figure, and resolves on adjusted prices.
        ratio = history.split_factor(self.today - RECENT_SPLIT)
        as_written, restated = abs(self.distance(level)), abs(self.distance(level / ratio))
        if restated < as_written and not 0.6 < ratio < 1.6:
            if restated > as_written / 2:
                raise NoData("The level could be from before or after a recent split.")
            level /= ratio
        most = MOST_RATIO_IN_DOUBT if market.may_be_product else MOST_RATIO
        if not 1 / most < level / self.spot < most:
            raise NoData(f"The level is too far from the price of {history.symbol}.")
        walk = self.walk(self.days_to(self.ends))
        require_same_shares(
            history,
            level / self.spot,
            self.today - RECENT_SPLIT,
            deviation=walk.daily_deviation * math.sqrt(walk.days),
            is_past=self.known.saved_by is not None,
        )
        return level

    def distance(self, level: float) -> float:
        return math.log(level / self.spot)

    def _in_days(self, move: float) -> float:
        return (move / self.walk(1).daily_deviation) ** 2
