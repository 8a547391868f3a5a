"""Whether a file's figures behave as a market's do. This catches forms that nobody foresaw."""

from statistics import median

from mechsight_core.errors import SetupError
from mechsight_core.markets.columns import Columns

ROWS_TRIED, LEAST_ROWS, LEAST_ROWS_FOR_MOVES = 120, 3, 20
DEAR_CURRENCIES = ("USD", "EUR", "GBP", "GBp", "CHF", "CAD", "AUD")
MOST_PRICE, MOST_TURNOVER = 5e6, 1e12  # in those; Berkshire and Nvidia reach a seventh of each
MOST_CHEAP_PRICE = 5e7  # a share's, in any currency
LEAST_DONG = 400
RANGE_ROOM = 1.001  # for rounding
WILD_MOVE = 8


def require_plausible(columns: Columns, currency: str | None, name: str, *, is_share: bool) -> None:
    """By the latest rows, since restating can make early prices of any size."""
    latest = Columns(*(column[-ROWS_TRIED:] for column in columns.fields))
    if fault := (
        _wrong_size(latest, currency, is_share)
        or _wrong_moves(latest, is_share)
        or _wrong_order(latest)
    ):
        raise SetupError(f"{name} has {fault}.")


def _wrong_size(columns: Columns, currency: str | None, is_share: bool) -> str | None:
    close = median(columns.close)
    turnover = close * median(volume or 0 for volume in columns.volume) * is_share
    is_dear = currency in DEAR_CURRENCIES
    if close > (MOST_PRICE if is_dear else MOST_CHEAP_PRICE) and (is_dear or is_share):
        return (
            f"prices of {close:,.0f}, so their decimal marks were lost, as in a spreadsheet of "
            "another country. Save the download as it came"
        )
    if is_share and currency == "VND" and close < LEAST_DONG:
        return (
            "prices in thousands of dong. Head the close as Close (000s), and the other prices too"
        )
    if is_dear and turnover > MOST_TURNOVER * (100 if currency == "GBp" else 1):
        return (
            "more trading than any share has: its prices have lost their decimal marks, or its "
            "volume is money. Save the download as it came, or leave out the volume"
        )
    return None


def _wrong_moves(columns: Columns, is_share: bool) -> str | None:
    closes = columns.close
    if is_share and min(closes) < 0:
        return "closes below zero, which are no share's prices. Save the traded prices"
    # A factor of 100 is a slip between pounds and pence, which is mended later.
    sizes = (
        max(closes[row - 1 : row + 1]) / min(closes[row - 1 : row + 1])
        for row in columns.large_moves
    )
    wild = sum(size > WILD_MOVE and not 80 < size < 125 for size in sizes)
    if wild > max(LEAST_ROWS, len(closes) / 20) and max(closes) > 1:
        return (
            "closes that leap tenfold from day to day, as when a spreadsheet of another country "
            "drops decimal marks. Save the download as it came"
        )
    return None


def _wrong_order(columns: Columns) -> str | None:
    remedy = "Check the order of its headings, and that none of its prices is adjusted"
    rows = zip(columns.high, columns.low, columns.open, columns.close, strict=True)
    outside = [
        max(low, opening or close, close) > high * RANGE_ROOM
        or min(opening or close, close) * RANGE_ROOM < low
        for high, low, opening, close in rows
        if high and low and high != low and close > 0
    ]
    if sum(outside) >= max(LEAST_ROWS, len(outside) / 2):
        return f"prices outside their day's high and low. {remedy}"
    # From a close to the next open is a night. From an open to the next close is two days more.
    opens, closes = columns.open, columns.close
    moves = [
        (abs(next_open - close), abs(next_close - opening))
        for opening, close, next_open, next_close in zip(
            opens, closes, opens[1:], closes[1:], strict=False
        )
        if opening and next_open and opening != close
    ]
    nights, spans = map(sum, zip(*moves, strict=True)) if moves else (0, 0)
    if len(moves) >= LEAST_ROWS_FOR_MOVES and nights > 1.5 * spans:
        return f"opens that behave as closes, and closes as opens. {remedy}"
    return None
