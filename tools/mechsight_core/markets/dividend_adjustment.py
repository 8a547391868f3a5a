"""Closes that were lowered for dividends. They give themselves away by falling between cents."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from itertools import pairwise, takewhile
from typing import Literal

from mechsight_core.markets.cents import DECIMAL_PRICES, LEAST_IN_CENTS, in_cents
from mechsight_core.markets.columns import Columns
from mechsight_core.markets.history import Dividend

BARS_TRIED, LEAST_BARS_TRIED = 40, 10
MOST_BARS_SINCE_DIVIDEND = 300
MOST_IN_CENTS = 20_000  # beyond it, Yahoo's seven digits do not reach to cents
SPLITS_IN_ALL = (1.5, *range(3, 51))  # several multiply: Apple's two last make 28

Verdict = Literal["traded", "adjusted", "unsure"]


def undone(columns: Columns, payouts: Sequence[Dividend]) -> Columns | None:
    """Yahoo scales earlier prices by 1 - payout / close. None unless undoing that gives cents."""
    before = _before(columns, payouts[-1].day) if payouts else ()
    if len(before) < LEAST_BARS_TRIED or in_cents(before):
        return None
    steps: dict[date, float] = {}
    factor = 1.0
    for payout in reversed(payouts):
        if row := bisect_left(columns.days, payout.day):
            step = 1 + payout.amount / (abs(columns.close[row - 1]) * factor)
            steps[payout.day], factor = steps.get(payout.day, 1) * step, factor * step
    traded = columns.scaled(steps, volume=False)
    tried = [_before(traded, day) for day in steps if day.year > DECIMAL_PRICES.year]
    return traded if tried and all(in_cents(one) or in_cents(one, 2) for one in tried) else None


def judge_suspect(columns: Columns, payouts: Sequence[Dividend]) -> Verdict:
    """For a file in a form that is usually adjusted. Rounding to cents hides the usual sign."""
    closes = _before(columns, payouts[-1].day) if payouts else columns.close[:BARS_TRIED]
    if not in_cents(closes):
        return "adjusted"
    is_whole = len(closes) >= LEAST_BARS_TRIED and all(close % 0.5 == 0 for close in closes)
    if is_whole or any(abs(close - round(close, 2)) > 1e-9 for close in closes):
        return "traded"
    return "adjusted" if not payouts or _lacks_ex_day_drops(columns, payouts) else "unsure"


def looks_adjusted(columns: Columns) -> bool:
    """All closes up to some recent day are ones that no exchange quotes, nor split from such."""
    closes = columns.close[bisect_left(columns.days, DECIMAL_PRICES) :]
    starts = range(0, len(closes), BARS_TRIED)
    blocks = (closes[at : at + BARS_TRIED] for at in starts)
    between = list(takewhile(lambda block: not in_cents(block, 2), blocks))  # half cents do trade
    if not between or len(closes) - len(between) * BARS_TRIED > MOST_BARS_SINCE_DIVIDEND:
        return False
    last = between[-2:][0]  # the very last may hold both kinds
    rounding = 0.0051 if in_cents(last, 100, 0.001) else 0  # of a cent, left by four decimals
    return (
        len(last) >= LEAST_BARS_TRIED
        and LEAST_IN_CENTS < min(last) < MOST_IN_CENTS
        and not any(in_cents(last, ratio, max(0.1, ratio * rounding)) for ratio in SPLITS_IN_ALL)
    )


def _lacks_ex_day_drops(columns: Columns, payouts: Sequence[Dividend]) -> bool:
    """A traded price falls by the dividend. Whether no fall is the likelier, by 20 to 1."""
    closes = columns.close
    rows = [(bisect_left(columns.days, one.day), one.amount) for one in payouts]
    pairs = [
        (amount / closes[row - 1], closes[row] / closes[row - 1] - 1)
        for row, amount in rows
        if 0 < row < len(closes)
    ]
    variance = sum(min(abs(two / one - 1), 0.1) ** 2 for one, two in pairwise(closes)) / len(closes)
    return sum(paid * (move + paid / 2) for paid, move in pairs) > 3 * max(variance, 1e-4)


def _before(columns: Columns, day: date) -> Sequence[float]:
    stop = bisect_left(columns.days, day)
    return columns.close[max(0, stop - BARS_TRIED) : stop]
