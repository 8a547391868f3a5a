"""Closes that were lowered for dividends. They give themselves away by falling between cents."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from itertools import takewhile

from mechsight_core.markets.columns import Columns
from mechsight_core.markets.history import Dividend

BARS_TRIED, LEAST_BARS_TRIED = 40, 10
DECIMAL_PRICES = date(2001, 4, 9)  # US shares traded in sixteenths until then
LEAST_IN_CENTS = 2  # penny shares have finer steps
USUAL_SPLITS = (1.5, 3, 4, 5, 6, 7, 8, 10, 15, 20, 25, 50)


def in_cents(closes: Sequence[float], times: float = 1) -> bool:
    """Nearly all of them; a fifth would be by chance."""
    near = sum(abs(cents - round(cents)) < 0.1 for cents in (one * times * 100 for one in closes))
    return near >= 0.75 * len(closes)


def is_traded(columns: Columns, payouts: Sequence[Dividend]) -> bool:
    """Whether the closes before the last payout are whole cents, without having been rounded."""
    closes = _before_last(columns, payouts)
    return in_cents(closes) and any(close != round(close, 4) for close in closes)


def undone(columns: Columns, payouts: Sequence[Dividend]) -> Columns | None:
    """Yahoo scales earlier prices by 1 - payout / close. None unless undoing that gives cents."""
    steps: dict[date, float] = {}
    factor = 1.0
    for payout in reversed(payouts):
        if row := bisect_left(columns.days, payout.day):
            step = 1 + payout.amount / (abs(columns.close[row - 1]) * factor)
            steps[payout.day], factor = steps.get(payout.day, 1) * step, factor * step
    traded = columns.scaled(steps, volume=False)
    before, after = _before_last(columns, payouts), _before_last(traded, payouts)
    is_sure = len(after) >= LEAST_BARS_TRIED and in_cents(after) and not in_cents(before)
    return traded if is_sure else None


def looks_adjusted(columns: Columns, *, knows_splits: bool) -> bool:
    """The latest closes are whole cents, and all before some day are not, nor split from them."""
    closes = columns.close[bisect_left(columns.days, DECIMAL_PRICES) :]
    blocks = [closes[at : at + BARS_TRIED] for at in range(0, len(closes), BARS_TRIED)]
    between = list(takewhile(lambda block: not in_cents(block, 2), blocks))  # half cents do trade
    later = blocks[len(between) + 1 :]
    if len(between) < 2 or not in_cents(closes[-5:]) or not all(in_cents(one, 2) for one in later):
        return False
    last = between[-2]  # the one after it may hold both kinds
    ratios = () if knows_splits else USUAL_SPLITS
    return min(last) > LEAST_IN_CENTS and not any(in_cents(last, ratio) for ratio in ratios)


def _before_last(columns: Columns, payouts: Sequence[Dividend]) -> Sequence[float]:
    stop = bisect_left(columns.days, payouts[-1].day) if payouts else LEAST_BARS_TRIED
    return columns.close[max(0, stop - BARS_TRIED) : stop]
