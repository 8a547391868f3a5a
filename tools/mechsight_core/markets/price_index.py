"""index.json, in which the operator says what a price file cannot."""

import json
import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from mechsight_core.markets.exchanges import Exchange, exchange_of
from mechsight_core.markets.units import currency_meant
from mechsight_core.request import printable

INDEX = "index.json"
SPELLINGS = (INDEX, "Index.json", "index.JSON", "INDEX.JSON")
MOST_FILE_BYTES = 10_000_000
CHOICES = {
    "dividends": ("recorded", "none paid", "not recorded"),
    "date_order": ("day-first", "month-first"),
    "decimal_mark": (".", ","),
    "prices": ("traded", "dividend-adjusted"),
}

Version = tuple[int, int]  # a file's time of change and its size


@dataclass(frozen=True, slots=True)
class Entry:
    """What the index says of a symbol. None is what it leaves unsaid."""

    symbol: str
    exchange: Exchange
    name: str | None = None
    file: str | None = None
    currency: str | None = None
    splits: tuple[tuple[date, float], ...] | None = None
    dividends: str | None = None
    date_order: str | None = None
    decimal_mark: str | None = None
    prices: str | None = None


class _BadField(ValueError):
    pass


def read_entry(folder: Path, symbol: str) -> Entry:
    path = next((folder / name for name in SPELLINGS if (folder / name).is_file()), None)
    try:
        index = _read_index(path, version_of(path)) if path else {}
        return _entry(symbol, index.get(symbol) or {})
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError, OSError) as error:
        cause = f"is not valid for {symbol}"
        if isinstance(error, json.JSONDecodeError):
            cause = f"is not valid JSON at line {error.lineno}"
        elif isinstance(error, _BadField):
            cause = f"{cause}: {error}"
        raise SetupError(
            f"{INDEX} in prices_dir {cause}. The operator must write it like "
            '{"AAPL": {"currency": "USD", "timezone": "America/New_York", '
            '"splits": {"2020-08-31": 4}, "date_order": "day-first"}}.'
        ) from None


def version_of(path: Path) -> Version:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=4)
def _read_index(path: Path, version: Version) -> dict[str, Any]:
    index = json.loads(read_text(path, MOST_FILE_BYTES))
    return {symbol.strip().upper(): fields for symbol, fields in index.items()}


def _entry(symbol: str, written: Any) -> Entry:
    fields = {re.sub("[ -]", "_", name.strip().lower()): value for name, value in written.items()}

    def text(name: str) -> str | None:
        return (fields.get(name) or "").strip() or None

    chosen = {name: (text(name) or "").lower() or None for name in CHOICES}
    for field, choices in CHOICES.items():
        if chosen[field] not in (None, *choices):
            raise _BadField(f"{field} must be {' or '.join(map(json.dumps, choices))}")
    splits = fields.get("splits")
    if splits is not None:
        splits = tuple((date.fromisoformat(day), float(ratio)) for day, ratio in splits.items())
        if not all(1e-6 < ratio < 1e6 for _, ratio in splits):
            raise _BadField("a split is the new shares for each old one")
    exchange, currency, name = exchange_of(symbol, text("timezone")), text("currency"), text("name")
    currency = currency and currency_meant(currency, exchange.currency)
    if currency and not re.fullmatch("[A-Za-z]{3}", currency):
        raise _BadField("currency must be a code of three letters")
    return Entry(
        symbol,
        exchange,
        name and " ".join(printable(name).split()),
        text("file"),
        currency,
        splits,
        **chosen,
    )
