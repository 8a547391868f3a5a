"""One symbol's daily prices, as they were traded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from operator import attrgetter

from mechsight_core.errors import ToolError
from mechsight_core.markets.bars import UNIX_ORDINAL, Arrays, Bars
from mechsight_core.markets.bars import Bar as Bar
from mechsight_core.markets.exchanges import Exchange
from mechsight_core.markets.listing import Listing

DAY = timedelta(days=1)
day_of = attrgetter("day")


class NoData(ToolError):
    """The source works, but lacks the symbol, the day or the figure."""


@dataclass(frozen=True, slots=True)
class Split:
    day: date  # the first day at the new price
    ratio: float  # new shares for each old one

    @property
    def terms(self) -> tuple[int, int] | None:
        """(3, 2) for three for two. None for an odd ratio, which is how Yahoo books a spin-off."""
        larger = max(self.ratio, 1 / self.ratio)
        for few in range(1, 11):
            many = round(larger * few)
            if many > few and math.isclose(many / few, larger, rel_tol=min(2e-4 * larger, 2e-3)):
                return (many, few) if self.ratio > 1 else (few, many)
        return None


@dataclass(frozen=True, slots=True)
class Dividend:
    day: date  # the ex-dividend date
    amount: float  # per share
    currency: str | None = None  # only where it is not the one that the prices are in


@dataclass(frozen=True, slots=True)
class Jump:
    """A move from one close to the next that looks like a split, though the data has none such."""

    day: date  # the first day at the new price
    ratio: float  # the close before it over its own, as a split's ratio would be


@dataclass(frozen=True, slots=True)
class Live:
    """A trading day so far: the bar's close is the price at `at`."""

    bar: Bar
    at: datetime


@dataclass(frozen=True, slots=True)
class History:
    symbol: str
    exchange: Exchange
    currency: str | None  # as Yahoo spells it, where GBp is pence; None when unknown
    bars: Sequence[Bar]  # finished days, oldest first
    splits: tuple[Split, ...] | None  # None when the data does not record them
    dividends: tuple[Dividend, ...] | None
    live: Live | None = None
    listed_on: date | None = None  # the first day the source has at all, where it says
    caveats: tuple[str, ...] = ()  # sentences that must go with any price
    capital_gains: tuple[Dividend, ...] = ()  # a fund's other payouts, which `dividends` leaves out
    dividend_adjusted: bool = False  # the prices already allow for payouts, so are not as traded
    jumps: tuple[Jump, ...] = ()
    listing: Listing | None = None  # by the source's own name for it, where it has one

    def __post_init__(self) -> None:
        object.__setattr__(self, "bars", Bars.of(self.bars))

    def known_at(self, moment: datetime) -> "History":
        """Hide what came after `moment`, and a day that was still trading then."""
        today = self.exchange.day_at(moment)
        bars = self.between(date.min, today)
        is_finished = not bars or self.exchange.has_closed(bars[-1].day, moment)
        return replace(
            self,
            bars=bars if is_finished else bars[:-1],
            capital_gains=tuple(one for one in self.capital_gains if one.day <= today),
            jumps=tuple(one for one in self.jumps if one.day <= today),
            splits=self.splits and tuple(one for one in self.splits if one.day <= today),
            dividends=self.dividends and tuple(one for one in self.dividends if one.day <= today),
            live=self.live if self.live and self.live.at <= moment else None,
        )

    def with_live_bar(self) -> "History":
        """The day that is still trading, if there is one, becomes the last bar."""
        return replace(self, bars=Bars.of(self.bars).then(self.live.bar)) if self.live else self

    def without_spin_offs(self) -> "History":
        """For figures that count shares: a spin-off lowers the price but makes no new ones."""
        return replace(self, splits=self.splits and tuple(one for one in self.splits if one.terms))

    def between(self, first: date, last: date) -> Bars:
        return Bars.of(self.bars).between(first, last)

    def last_by(self, day: date) -> Bar | None:
        bars = self.between(date.min, day)
        return bars[-1] if bars else None

    def payouts(self) -> list[Dividend]:
        """Dividends and capital gains, oldest first."""
        return sorted((*(self.dividends or ()), *self.capital_gains), key=day_of)

    def splits_between(self, after: date, through: date) -> list[Split]:
        return [split for split in self.splits or () if after < split.day <= through]

    def split_factor(self, after: date, through: date = date.max) -> float:
        """How many shares one share held on the day `after` had become by `through`."""
        return math.prod(split.ratio for split in self.splits_between(after, through))

    def adjusted(self, first: date = date.min, last: date = date.max) -> list[Bar]:
        """The bars in the shares of the day `last`, so that they compare across splits."""
        steps = {split.day: 1 / split.ratio for split in self.splits_between(first, last)}
        return list(Bars(self.between(first, last).columns().scaled(steps)))

    def arrays(
        self, first: date = date.min, last: date = date.max, *, traded: bool = False
    ) -> Arrays:
        """`adjusted` as numpy columns, or with `traded` the bars of `between`."""
        bars = self.between(first, last)
        table = bars.table()
        for split in () if traded else self.splits_between(first, last):
            before = len(bars.between(first, split.day - DAY))
            table[1:5, :before] /= split.ratio
            table[5, :before] *= split.ratio
        days = (table[0] - UNIX_ORDINAL).astype("int64").astype("datetime64[D]")
        return Arrays(days, *table[1:])

    def require_comparable(self, first: date, last: date) -> None:
        """Raise NoData if a suspect jump keeps the prices of these days from being compared."""
        for jump in self.jumps:
            if first < jump.day <= last:
                raise NoData(
                    f"The prices of {self.symbol} {'drop' if jump.ratio > 1 else 'rise'} by a "
                    f"factor of {max(jump.ratio, 1 / jump.ratio):.3g} on {jump.day.day} "
                    f"{jump.day:%B %Y}. That looks like a split or spin-off which the data lacks "
                    "or misapplies, so no figure is given across that day. Ask about a period "
                    "before or after it."
                )

    def gaps(self, first: date = date.min, last: date = date.max) -> list[date]:
        """The sure trading days that have no bar, though earlier and later days do."""
        if not self.bars:
            return []
        first, last = max(first, self.bars[0].day), min(last, self.bars[-1].day)
        present = set(self.between(first, last).columns().days)
        return [
            day
            for year in range(first.year, last.year + 1)
            if self.exchange.knows_holidays(year)
            for day in sorted(self.exchange.sessions(year) - present)
            if first <= day <= last
        ]
