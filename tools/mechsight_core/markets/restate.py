"""From prices as Yahoo keeps them, restated for splits and now and then in the wrong unit."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate, pairwise

from mechsight_core.markets.history import DAY, Bar, Dividend, History, Split, rescale

HUNDREDTHS = {"GBp": "GBP", "ZAc": "ZAR", "ILA": "ILS", "USX": "USD"}
UNIT_JUMP = (50, 200)  # a one-day move by this factor is a change of unit, not of price
CLEAR_SPLIT = math.log(1.49)  # a smaller split can hide in a day's ordinary move


def whole_currency(currency: str | None) -> tuple[str | None, int]:
    """The currency proper, and how many quoted units make one of it: GBP and 100 for pence."""
    return (HUNDREDTHS[currency], 100) if currency in HUNDREDTHS else (currency, 1)


def as_traded(history: History) -> History:
    """Undo the splits that prices, volumes and dividends were restated for."""
    bars, caveats = history.bars, history.caveats
    if history.currency in (*HUNDREDTHS, "GBP", "ZAR", "ILS"):
        bars = _in_one_unit(bars, in_hundredths=history.currency in HUNDREDTHS)
        if bars != history.bars:
            caveats += (f"The data for {history.symbol} mixes two units; it was put into one.",)
    restated = [split for split in history.splits or () if not _shows_in_prices(split, history)]
    dividends = history.dividends and tuple(_as_paid(one, restated) for one in history.dividends)
    bars = tuple(rescale(bars, restated, power=1))
    return replace(history, bars=bars, dividends=dividends, caveats=caveats)


def _shows_in_prices(split: Split, history: History) -> bool:
    """A price that drops by the ratio on the day was never restated."""
    before, after = history.last_by(split.day - DAY), history.between(split.day, date.max)
    if not before or not after:
        return False
    drop, ratio = math.log(abs(before.close / after[0].close)), math.log(split.ratio)
    return abs(ratio) > CLEAR_SPLIT and abs(drop - ratio) < abs(ratio) / 3


def _as_paid(dividend: Dividend, splits: Sequence[Split]) -> Dividend:
    """Yahoo restates dividends for some spin-offs and not others. One left alone is still round."""
    later = [split for split in splits if split.day > dividend.day]
    amount = dividend.amount * math.prod(split.ratio for split in later if split.terms)
    if not math.isclose(amount, round(amount, 3), abs_tol=2e-6):
        amount *= math.prod(split.ratio for split in later if not split.terms)
    return Dividend(dividend.day, amount)


def _in_one_unit(bars: Sequence[Bar], *, in_hundredths: bool) -> tuple[Bar, ...]:
    steps = (_unit_step(before.close, after.close) for before, after in pairwise(bars))
    levels = list(accumulate(steps, initial=0))
    wanted = max(levels) if in_hundredths else min(levels)
    return tuple(
        _around(bar, bar.close * 100.0 ** (wanted - level))
        for bar, level in zip(bars, levels, strict=False)
    )


def _around(bar: Bar, close: float) -> Bar:
    """Put each price in the unit of `close`: one row can hold both."""
    opening, high, low = (price and price * 100.0 ** _unit_step(price, close) for price in bar[1:4])
    return Bar(bar.day, opening, high, low, close, bar.volume)


def _unit_step(before: float, after: float) -> int:
    least, most = UNIT_JUMP
    return (least < after / before < most) - (least < before / after < most)
