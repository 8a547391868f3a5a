"""One symbol's daily prices, as they were traded."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from mechsight_core.errors import ToolError
from mechsight_core.markets.exchanges import Exchange

DAY = timedelta(days=1)
day_of = attrgetter("day")


class NoData(ToolError):
    """The source works, but lacks the symbol, the day or the figure."""


class Bar(NamedTuple):
    """None means unknown. A tuple, since these are made by the hundred thousand."""

    day: date  # at the exchange
    open: float | None
    high: float | None
    low: float | None
    close: float
    volume: float | None

    def scaled(self, prices: float, volume: float) -> "Bar":
        return Bar(
            self.day,
            self.open and self.open * prices,
            self.high and self.high * prices,
            self.low and self.low * prices,
            self.close * prices,
            self.volume and self.volume * volume,
        )


@dataclass(frozen=True, slots=True)
class Split:
    day: date  # the first day at the new price
    ratio: float  # new shares for each old one

    @property
    def terms(self) -> tuple[int, int] | None:
        """(3, 2) for three for two. None for an odd ratio, which is how Yahoo books a spin-off."""
        larger = max(self.ratio, 1 / self.ratio)
        terms = Fraction(larger).limit_denominator(10)
        if terms == 1 or not math.isclose(terms, larger, rel_tol=min(2e-4 * larger, 2e-3)):
            return None
        pair = terms.numerator, terms.denominator
        return pair if self.ratio > 1 else (pair[1], pair[0])


@dataclass(frozen=True, slots=True)
class Dividend:
    day: date  # the ex-dividend date
    amount: float  # per share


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
    bars: tuple[Bar, ...]  # finished days, oldest first
    splits: tuple[Split, ...] | None  # None when the data does not record them
    dividends: tuple[Dividend, ...] | None
    live: Live | None = None
    listed_on: date | None = None  # the first day the source has at all, where it says
    caveats: tuple[str, ...] = ()  # sentences that must go with any price

    def known_at(self, moment: datetime) -> "History":
        """Hide what came after `moment`, and a day that was still trading then."""
        today = self.exchange.day_at(moment)
        bars = self.between(date.min, today)
        if bars and not self.exchange.has_closed(bars[-1].day, moment):
            bars = bars[:-1]
        return replace(
            self,
            bars=bars,
            splits=self.splits and tuple(one for one in self.splits if one.day <= today),
            dividends=self.dividends and tuple(one for one in self.dividends if one.day <= today),
            live=self.live if self.live and self.live.at <= moment else None,
        )

    def without_spin_offs(self) -> "History":
        """For figures that count shares: a spin-off lowers the price but makes no new ones."""
        return replace(self, splits=self.splits and tuple(one for one in self.splits if one.terms))

    def between(self, first: date, last: date) -> tuple[Bar, ...]:
        start = bisect_left(self.bars, first, key=day_of)
        return self.bars[start : bisect_right(self.bars, last, key=day_of)]

    def last_by(self, day: date) -> Bar | None:
        count = bisect_right(self.bars, day, key=day_of)
        return self.bars[count - 1] if count else None

    def splits_between(self, after: date, through: date) -> list[Split]:
        return [split for split in self.splits or () if after < split.day <= through]

    def split_factor(self, after: date, through: date = date.max) -> float:
        """How many shares one share held on the day `after` had become by `through`."""
        return math.prod(split.ratio for split in self.splits_between(after, through))

    def adjusted(self, first: date = date.min, last: date = date.max) -> list[Bar]:
        """The bars in the shares of the day `last`, so that they compare across splits."""
        return rescale(self.between(first, last), self.splits_between(first, last), power=-1)


def rescale(bars: Sequence[Bar], splits: Sequence[Split], power: int) -> list[Bar]:
    """Restate the bars before each split in the new shares (power -1), or undo that (power 1)."""
    result: list[Bar] = []
    for position, split in enumerate(splits):
        factor = math.prod(later.ratio for later in splits[position:]) ** power
        before = bars[len(result) : bisect_left(bars, split.day, key=day_of)]
        result += [bar.scaled(factor, 1 / factor) for bar in before]
    return [*result, *bars[len(result) :]]
