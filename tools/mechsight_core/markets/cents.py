"""US shares trade in whole cents, so fractions of a cent show that a price was restated."""

from collections.abc import Callable, Sequence
from datetime import date

from mechsight_core.markets.columns import Columns
from mechsight_core.markets.history import Split

DECIMAL_PRICES = date(2001, 4, 9)  # they traded in sixteenths until then
LEAST_IN_CENTS = 2  # penny shares have finer steps
USUAL_SPLITS = (1.5, 2, 3, 4, 5, 6, 7, 8, 10, 15, 20, 25, 50)
LEAST_DATABLE = 3  # after a smaller split, too many restated days are in whole cents by chance
ROWS_TRIED = 10
EXACT = 0.04  # of a cent: what rounding leaves


def in_cents(prices: Sequence[float], times: float = 1, room: float = 0.1) -> bool:
    """Nearly all of them; a fifth would be by chance."""
    near = sum(abs(cents - round(cents)) < room for cents in (one * times * 100 for one in prices))
    return near >= 0.75 * len(prices)


def splits_in_cents(
    columns: Columns, adjusted: Callable[[date], float | None] | None
) -> list[Split]:
    """The splits that a file was restated for: a quarter of a cent is left by 4 for 1.

    There are none unless each can be dated, and together they put the whole file in cents.
    """
    closes, splits, factor = columns.close, [], 1.0
    is_restated = in_cents(closes[-ROWS_TRIED:], 1, EXACT) and not in_cents(closes[:ROWS_TRIED])
    if not is_restated or columns.days[0] < DECIMAL_PRICES:
        return []
    for stop in range(len(closes) - ROWS_TRIED, 2 * ROWS_TRIED, -ROWS_TRIED):
        if in_cents(closes[stop - ROWS_TRIED : stop], factor, EXACT):
            continue
        near = range(stop - ROWS_TRIED, stop + ROWS_TRIED - 1)
        row = max(one for one in near if not _are_whole(columns, range(one, one + 1), factor))
        before = range(row - ROWS_TRIED + 1, row + 1)
        ratio = next((one for one in USUAL_SPLITS if _are_whole(columns, before, factor * one)), 0)
        # Tenths of a cent may be only as many decimals as the file has, unless Adj Close has more.
        finest = [(adjusted and adjusted(columns.days[row])) or 0]
        is_rounding = factor * ratio == 10 and in_cents(finest, 10, 1e-3)
        if ratio < LEAST_DATABLE or is_rounding or not _is_last_restated(columns, row, factor):
            return []
        splits.append(Split(columns.days[row + 1], ratio))
        factor *= ratio
    return splits[::-1] if in_cents(closes[:ROWS_TRIED], factor, EXACT) else []


def _is_last_restated(columns: Columns, row: int, factor: float) -> bool:
    """One trade at half a cent is no sign, and nor are a penny share's finer steps."""
    prices = [column[row] or 0 for column in columns.prices]
    signs = sum(not in_cents([one], factor * times, EXACT) for one in prices for times in (1, 2))
    after = range(row + 1, row + 1 + ROWS_TRIED)
    return (
        signs > 1 and min(prices) * factor > LEAST_IN_CENTS and _are_whole(columns, after, factor)
    )


def _are_whole(columns: Columns, rows: range, factor: float) -> bool:
    return all(
        price and in_cents([price], factor, EXACT)
        for column in columns.prices
        for price in column[rows.start : rows.stop]
    )
