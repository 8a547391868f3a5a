"""Time as a price feels it: in trading days, which pass quickly by day and slowly by night."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from mechsight_core.markets.exchanges import Exchange
from mechsight_core.markets.history import DAY
from mechsight_core.markets.listing import Kind

ROUND_THE_CLOCK = ("crypto", "commodity", "currency")
SESSION = timedelta(hours=6.5)
NIGHT_SHARE = 0.38  # of a day's variance, from one close to the next open
COIN_WEEK = (1.15, 1.15, 1.15, 1.15, 1.15, 0.5, 0.75)  # a coin's variance, from Monday on


@dataclass(frozen=True, slots=True)
class Sessions:
    exchange: Exchange
    kind: Kind

    def days(self, first: date, last: date) -> list[date]:
        days = (first + n * DAY for n in range((last - first).days + 1))
        return [day for day in days if not self.exchange.day_off(day)]

    def last_by(self, day: date) -> date:
        while self.exchange.day_off(day):
            day -= DAY
        return day

    def close(self, day: date) -> datetime:
        exchange = self.exchange
        early = self._at(day, exchange.closes_early or exchange.closes)
        return early if exchange.has_closed(day, early) else self._at(day, exchange.closes)

    def open(self, day: date) -> datetime:
        length = DAY if self.kind in ROUND_THE_CLOCK else SESSION
        return self._at(day, self.exchange.closes) - length

    def start(self, day: date, zone: tzinfo | None) -> datetime:
        """Only a coin's day is where the market says. All else keeps its exchange's days."""
        return self._at(day, time(0), zone) if self.kind == "crypto" else self.open(day)

    def end(self, day: date, hour: time | None, zone: tzinfo | None) -> datetime:
        """The moment of the last price that counts."""
        if self.kind == "crypto":
            return self._at(day, self.exchange.closes if hour is None else hour, zone)
        close = self.close(self.last_by(day))
        return close if hour is None else min(close, self._at(day, hour, zone))

    def count(self, start: datetime, end: datetime) -> float:
        return sum(self._shares(start, end).values())

    def variance(self, start: datetime, end: datetime) -> float:
        """In average days."""
        week = COIN_WEEK if self.kind == "crypto" else (1,) * 7
        return sum(share * week[day.weekday()] for day, share in self._shares(start, end).items())

    def _shares(self, start: datetime, end: datetime) -> dict[date, float]:
        """How much of each trading day lies between two moments."""
        if end <= start:
            return {}
        days = self.days(self.exchange.day_at(start), self.exchange.day_at(end) + DAY)
        edges = {day: self._left(start, day) - self._left(end, day) for day in days[:2] + days[-2:]}
        return dict.fromkeys(days, 1.0) | edges

    def _left(self, moment: datetime, day: date) -> float:
        to_close = min(max(self.close(day) - moment, timedelta(0)), DAY)
        if self.kind in ROUND_THE_CLOCK:
            return to_close / DAY
        by_day = min(to_close, SESSION)
        by_night = (to_close - by_day) / (DAY - SESSION)
        return (1 - NIGHT_SHARE) * (by_day / SESSION) + NIGHT_SHARE * by_night

    def _at(self, day: date, hour: time, zone: tzinfo | None = None) -> datetime:
        return datetime.combine(day, hour, zone or ZoneInfo(self.exchange.zone))
