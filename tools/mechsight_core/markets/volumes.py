"""A file's volume, in shares or a coin's money. One whose unit is in doubt is left out."""

from collections.abc import Mapping
from contextlib import suppress

from mechsight_core.markets.cells import BadCell, read_number
from mechsight_core.markets.columns import Values
from mechsight_core.markets.sheet import Sheet

LOTS = {"CNY": 100, "TWD": 1000}  # sources there count these without saying so
ROWS_TRIED = 100
LEAST_FRACTIONAL = 10_000  # restating leaves fractions of a share, but not in counts this small
LEAST_COINS = 100  # a day's trading everywhere is worth more than so many


def known_volumes(
    sheet: Sheet, values: Mapping[str, Values], mark: str, currency: str | None, *, is_coin: bool
) -> Values:
    volumes = values["volume"]
    if not any(volumes):  # as brokers write for no figure
        size = None
    elif is_coin:
        size = 1 if "money_volume" in sheet.cells or _is_money(sheet, values) else None
    elif currency in LOTS:
        size = _lot_size(sheet, values, mark, LOTS[currency])
    else:
        tried = list(filter(None, volumes[-ROWS_TRIED:]))
        fractions = sum(one < LEAST_FRACTIONAL and round(one, 6) % 1 > 0 for one in tried)
        size = 1 if 2 * fractions <= len(tried) else None
    return volumes if size == 1 else [size and one and one * size for one in volumes]


def _is_money(sheet: Sheet, values: Mapping[str, Values]) -> bool:
    """A single venue counts coins, and heads its rows by the clock or its volume "Vol."."""
    volumes, closes = (sum(filter(None, values[name])) for name in ("volume", "close"))
    is_spelt_out = "volume" in sheet.headings["volume"].text.lower()
    return is_spelt_out and not sheet.is_by_clock and volumes >= LEAST_COINS * closes


def _lot_size(sheet: Sheet, values: Mapping[str, Values], mark: str, lot: int) -> int | None:
    """By the heading, or by the turnover, which can be in thousands or myriads itself."""
    heading = sheet.headings["volume"]
    if heading.scale != 1 or "股" in heading.text:
        return 1
    rows = zip(values["close"], values["volume"], sheet.cells.get("money_volume", ()), strict=False)
    for close, volume, money in rows:
        if close and volume and money:
            with suppress(BadCell):
                times = (read_number(money, mark) or 0) / close / volume
                sizes = (
                    size
                    for size in (1, lot)
                    for unit in (1, 1e3, 1e4)
                    if 0.5 < times * unit / size < 2
                )
                return next(sizes, None)
            break
    return 1 if "Volume" in heading.text else None  # as the sites abroad head it
