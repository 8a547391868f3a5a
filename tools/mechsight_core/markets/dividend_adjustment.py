"""Closes that were lowered for dividends. They give themselves away by falling between cents."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from itertools import pairwise, takewhile
from statistics import fmean
from typing import Literal

from mechsight_core.markets.columns import Columns
from mechsight_core.markets.history import Dividend

BARS_TRIED, LEAST_BARS_TRIED = 40, 10
DECIMAL_PRICES = date(2001, 4, 9)  # US shares traded in sixteenths until then
LEAST_IN_CENTS = 2  # penny shares have finer steps
MOST_BARS_SINCE_DIVIDEND = 300
USUAL_SPLITS = (1.5, 3, 4, 5, 6, 7, 8, 10, 15, 20, 25, 50)

Verdict = Literal["traded", "adjusted", "unsure"]


def undone(columns: Columns, payouts: Sequence[Dividend]) -> Columns | None:
    """Yahoo scales earlier prices by 1 - payout / close. None unless undoing that gives cents."""
    before = _before(columns, payouts[-1].day) if payouts else ()
    if len(before) < LEAST_BARS_TRIED or _in_cents(before):
        return None
    steps: dict[date, float] = {}
    factor = 1.0
    for payout in reversed(payouts):
        if row := bisect_left(columns.days, payout.day):
            step = 1 + payout.amount / (abs(columns.close[row - 1]) * factor)
            steps[payout.day], factor = steps.get(payout.day, 1) * step, factor * step
    traded = columns.scaled(steps, volume=False)
    tried = [_before(traded, day) for day in steps if day.year > DECIMAL_PRICES.year]
    return traded if tried and all(_in_cents(one) or _in_cents(one, 2) for one in tried) else None


def judge_suspect(columns: Columns, payouts: Sequence[Dividend]) -> Verdict:
    """For a file in a form that is usually adjusted. Rounding to cents hides the usual sign."""
    closes = _before(columns, payouts[-1].day) if payouts else columns.close[:BARS_TRIED]
    if not _in_cents(closes):
        return "adjusted"
    is_whole = len(closes) >= LEAST_BARS_TRIED and all(close % 0.5 == 0 for close in closes)
    if is_whole or any(abs(close - round(close, 2)) > 1e-9 for close in closes):
        return "traded"
    return "adjusted" if not payouts or _lacks_ex_day_drops(columns, payouts) else "unsure"


def looks_adjusted(columns: Columns, *, knows_splits: bool) -> bool:
    """The latest closes are whole cents, and all before some day are not, nor split from them."""
    closes = columns.close[bisect_left(columns.days, DECIMAL_PRICES) :]
    blocks = [closes[at : at + BARS_TRIED] for at in range(0, len(closes), BARS_TRIED)]
    between = list(takewhile(lambda block: not _in_cents(block, 2), blocks))  # half cents do trade
    since = len(closes) - len(between) * BARS_TRIED
    if len(between) < 2 or since > MOST_BARS_SINCE_DIVIDEND or not _in_cents(closes[-2:], 1, 0.01):
        return False
    last = between[-2]  # the one after it may hold both kinds
    ratios = () if knows_splits else USUAL_SPLITS
    return min(last) > LEAST_IN_CENTS and not any(_in_cents(last, ratio) for ratio in ratios)


def _lacks_ex_day_drops(columns: Columns, payouts: Sequence[Dividend]) -> bool:
    """A traded price falls by the dividend. Whether no fall is the likelier, by 20 to 1."""
    closes = columns.close
    rows = [(bisect_left(columns.days, one.day), one.amount) for one in payouts]
    pairs = [
        (amount / closes[row - 1], closes[row] / closes[row - 1] - 1)
        for row, amount in rows
        if 0 < row < len(closes)
    ]
    variance = fmean([min(abs(two / one - 1), 0.1) ** 2 for one, two in pairwise(closes)] or [0])
    return sum(paid * (move + paid / 2) for paid, move in pairs) > 3 * max(variance, 1e-4)


def _in_cents(closes: Sequence[float], times: float = 1, room: float = 0.1) -> bool:
    """Nearly all of them; a fifth would be by chance."""
    near = sum(abs(cents - round(cents)) < room for cents in (one * times * 100 for one in closes))
    return near >= 0.75 * len(closes)


def _before(columns: Columns, day: date) -> Sequence[float]:
    stop = bisect_left(columns.days, day)
    return columns.close[max(0, stop - BARS_TRIED) : stop]
