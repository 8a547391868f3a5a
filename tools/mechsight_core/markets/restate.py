"""From prices as a source keeps them to prices as they were traded."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate, pairwise

from mechsight_core.markets.columns import Columns
from mechsight_core.markets.history import DAY, Dividend, History, Split
from mechsight_core.markets.splits import restating
from mechsight_core.markets.symbols import has_shares
from mechsight_core.markets.units import whole_currency

MIXES_UNITS = ("GBP", "ZAR", "ILS")  # Yahoo slips between these and their hundredths
UNIT_JUMP = (50, 200)  # a one-day move by this factor is a change of unit, not of price
LONG_WEEKEND = 4 * DAY


def as_traded(
    history: History, columns: Columns, traded: bool | None, *, ends_true: bool = False
) -> tuple[History, Columns]:
    """Undo the splits that prices, volumes and payouts were restated for, and mend what is sure.

    `history` has all but its bars, which the caller makes from the columns that come back.
    `traded` is as for `restating`. `ends_true` vouches for a currency pair's last close.
    """
    symbol, caveats, splits = history.symbol, history.caveats, history.splits or ()
    whole, units = whole_currency(history.currency)
    if symbol.endswith("=X"):
        columns = _with_true_closes(columns, ends_true)
    elif whole in MIXES_UNITS and (
        mended := _in_one_unit(columns, splits, in_hundredths=units > 1)
    ):
        columns = mended
        caveats += (f"The data for {symbol} mixes two units; it was put into one.",)
    if not (splits or has_shares(symbol)):
        return replace(history, caveats=caveats), columns
    found = restating(columns, splits, history.payouts(), traded)
    caveats += tuple(
        f"The data for {symbol} applies the split of {split.day} twice or in part; that was mended."
        for split in found.repaired
    )
    history = replace(
        history,
        dividends=history.dividends and _as_paid(history.dividends, found.steps),
        capital_gains=_as_paid(history.capital_gains, found.steps),
        caveats=caveats,
        jumps=found.jumps,
    )
    return history, columns.scaled(found.steps)


def payouts_apart(
    payouts: Sequence[Dividend], gains: Mapping[date, float], currency: str | None
) -> tuple[tuple[Dividend, ...], tuple[Dividend, ...]]:
    """Dividends and capital gains. Yahoo's dividend includes a gain of the same day."""
    dividends = []
    for day, amount, paid_in in sorted(
        (one.day, one.amount, one.currency or "") for one in payouts
    ):
        if amount > gains.get(day, 0) - 0.001:
            amount = round(amount - gains[day], 8) if day in gains else amount
        (own, own_units), (quoted, units) = whole_currency(paid_in), whole_currency(currency)
        if own == quoted:
            amount, paid_in = amount * units / own_units, ""
        if amount > (0.001 if day in gains else 0):
            dividends.append(Dividend(day, amount, paid_in or None))
    return tuple(dividends), tuple(Dividend(*gain) for gain in sorted(gains.items()))


def _as_paid(payouts: Sequence[Dividend], steps: Mapping[date, float]) -> tuple[Dividend, ...]:
    """Yahoo restates dividends for some spin-offs and not others. One left alone is still round."""
    is_split = {day: Split(day, step).terms is not None for day, step in steps.items()}
    paid = []
    for payout in payouts:
        later = [day for day in steps if day > payout.day]
        amount = payout.amount * math.prod(steps[day] for day in later if is_split[day])
        if not math.isclose(amount, round(amount, 3), abs_tol=2e-6):
            amount *= math.prod(steps[day] for day in later if not is_split[day])
        paid.append(Dividend(payout.day, amount, payout.currency))
    return tuple(paid)


def _with_true_closes(columns: Columns, ends_true: bool) -> Columns:
    """Yahoo's close for a currency pair is about that day's open. The next open is the real one."""
    days, opens, closes = columns.days, columns.open, list(columns.close)
    rows = [
        (row, abs(closes[row] - own), abs(closes[row] - following), following)
        for row, (own, following) in enumerate(pairwise(opens))
        if own and following and days[row + 1] - days[row] <= LONG_WEEKEND
    ]
    if (
        sum(2 * to_own < to_next for _, to_own, to_next, _ in rows[-250:]) * 2 < len(rows[-250:])
        or not rows
    ):
        return columns
    for row, to_own, to_next, following in rows:
        high, low = columns.high[row], columns.low[row]
        if to_own < to_next:  # Monday's open can lie outside Friday's range
            closes[row] = (
                min(max(following, low), high) if high and low and high > low else following
            )
    columns = replace(columns, close=closes)
    opening, high, low = opens[-1], columns.high[-1], columns.low[-1]
    is_unknown = opening and high and low and abs(closes[-1] - opening) < (high - low) / 20
    return columns.keep(range(len(days) - 1)) if is_unknown and not ends_true else columns


def _in_one_unit(
    columns: Columns, splits: Sequence[Split], *, in_hundredths: bool
) -> Columns | None:
    """None if they already are."""
    closes, others = columns.close, columns.prices[:3]
    prices = [price for column in columns.prices for price in filter(None, column)]
    if not prices or max(prices) < UNIT_JUMP[0] * min(prices):
        return None
    split_days = {
        split.day for split in splits if not 1 / UNIT_JUMP[0] < split.ratio < UNIT_JUMP[0]
    }
    steps = (
        0 if day in split_days else _unit_step(before, after)
        for day, before, after in zip(columns.days[1:], closes, closes[1:], strict=False)
    )
    levels = list(accumulate(steps, initial=0))
    wanted = max(levels) if in_hundredths else min(levels)
    closes = [
        close * 100.0 ** (wanted - level) for close, level in zip(closes, levels, strict=True)
    ]
    opens, highs, lows = (  # one row can hold both units
        [
            one and one * 100.0 ** _unit_step(one, close)
            for one, close in zip(column, closes, strict=True)
        ]
        for column in others
    )
    mended = Columns(columns.days, opens, highs, lows, closes, columns.volume)
    return None if mended == columns else mended


def _unit_step(before: float, after: float) -> int:
    least, most = UNIT_JUMP
    return (least < after / before < most) - (least < before / after < most)
