"""The ways in which a poor price file could mislead. Each stops a prior or qualifies it."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from statistics import median

from mechsight_core.markets.history import Bar, History, NoData
from mechsight_core.markets.listing import Kind
from mechsight_core.markets.symbols import has_shares

YEAR = timedelta(days=365)
LEAST_BARS = 20
MOST_USUAL_SPACING = timedelta(days=2)
# Halfway to the smallest usual split, three for two, and to a reverse one of one for two.
SAME_SHARES = (math.sqrt(1 / 2), math.sqrt(3 / 2))
NEARLY_DOUBLE, ABSURD_DEVIATIONS = 1.8, 6
HIGH_YIELD = 0.04  # a year's dividends over the price, for a file that records none
HIDDEN_REACH = 3  # how many deviations a price may stray, unseen, beyond the closes around it
LONG_HISTORY, WHOLE_HISTORY = 5 * YEAR, 30 * YEAR
LEAST_GROWTH, LEAST_GROWTH_OF_INDEX = 3, 2


def since_last_jump(bars: Sequence[Bar], history: History) -> Sequence[Bar]:
    """A suspected split is no move of the price, so volatility is measured after it."""
    first = max((jump.day for jump in history.jumps), default=date.min)
    after = [bar for bar in bars if bar.day >= first]
    if len(after) < LEAST_BARS:
        history.require_comparable(date.min, date.max)
    return after


def require_daily(bars: Sequence[Bar], history: History) -> None:
    if len(bars) < LEAST_BARS:
        raise NoData(f"{history.symbol} has too few prices to measure its volatility.")
    spacing = median(
        (after.day - before.day).days for before, after in pairwise(bars[-LEAST_BARS:])
    )
    if spacing > MOST_USUAL_SPACING.days:
        raise NoData(f"The prices of {history.symbol} are not daily.")


def require_same_shares(
    history: History, ratio: float, made: date, *, deviation: float, is_past: bool
) -> None:
    """`ratio` is a level over the price, in a market that was made on `made` or later.

    `deviation` is that of the log price at the market's end.
    """
    if SAME_SHARES[0] < ratio < SAME_SHARES[1]:
        return
    history.require_comparable(made, date.max)
    if not is_past or not has_shares(history.symbol):
        return
    if history.splits is None:
        raise NoData(
            f"The file for {history.symbol} records no splits, and the level is so far from its "
            "price that it may be restated for a later one. The operator can list its splits in "
            "index.json."
        )
    # A file that was cut off before a split is restated for it, and cannot record it.
    is_absurd = ratio > NEARLY_DOUBLE and math.log(ratio) > ABSURD_DEVIATIONS * deviation
    if is_absurd and history.listed_on is None:
        raise NoData(
            f"The level is so far above the price of {history.symbol} that its file may be "
            "restated for a split after its last day."
        )


def require_whole_path(
    history: History,
    bars: Sequence[Bar],
    days: tuple[date, date],
    *,
    level: float,
    daily: float,
    closes_only: bool,
) -> None:
    """No bar of `days` shows the level. Raise if it could lie in what the bars leave out."""
    first, last = days
    if bars[0].day > first:
        raise NoData(f"The prices of {history.symbol} begin after this market's window did.")
    missing = history.gaps(first, last)
    for before, after in pairwise(bars):
        if after.day < first or before.day >= last:
            continue
        unseen = bisect(missing, after.day) - bisect(missing, before.day)
        has_range = (
            closes_only or after.day > last or (after.high and after.low and after.high > after.low)
        )
        away = min(abs(math.log(level / bar.close)) for bar in (before, after))
        if (unseen or not has_range) and away < HIDDEN_REACH * daily * math.sqrt(1 + unseen):
            lack = "lack some days" if unseen else "have no highs and lows"
            raise NoData(
                f"The prices of {history.symbol} {lack} around {after.day}, so they cannot show "
                "whether the level was reached then."
            )


def holds_all_time(history: History, bars: Sequence[Bar]) -> bool:
    """Whether the bars go back to the listing, or further than any high has stood."""
    if history.listed_on and bars[0].day - history.listed_on < YEAR / 12:
        return True
    return bars[-1].day - bars[0].day >= WHOLE_HISTORY


def has_outgrown_its_past(bars: Sequence[Bar], high: float, kind: Kind) -> bool:
    """An older high would then have needed a rare crash before the bars begin."""
    early = max(bar.close for bar in bars if bar.day - bars[0].day < YEAR)
    least = LEAST_GROWTH_OF_INDEX if kind in ("index", "etf") else LEAST_GROWTH
    return bars[-1].day - bars[0].day >= LONG_HISTORY and high >= least * early


def before_dividends(history: History, saved_by: date) -> History:
    """Dividend-adjusted prices, put back as high as they may have been traded."""
    last, rate = history.bars[-1], HIGH_YIELD
    if history.dividends is not None and last.day - history.bars[0].day >= YEAR:
        rate = (
            sum(one.amount for one in history.dividends if last.day - one.day < YEAR) / last.close
        )
    return scaled(history, lambda day: math.exp(rate * ((saved_by - day) / YEAR)))


def scaled(history: History, factor: Callable[[date], float]) -> History:
    def moved(bar: Bar) -> Bar:
        return bar.scaled(factor(bar.day), 1)

    live = history.live and replace(history.live, bar=moved(history.live.bar))
    return replace(history, bars=tuple(map(moved, history.bars)), live=live)
