"""Prices from the operator's folder of SYMBOL.csv files, with an optional index.json."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, timezone
from functools import lru_cache
from pathlib import Path
from typing import Any

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from mechsight_core.markets.cache import HistoryCache
from mechsight_core.markets.exchanges import COIN, Exchange, check_symbol, exchange_of
from mechsight_core.markets.fundamentals import Fundamentals
from mechsight_core.markets.history import Dividend, History, NoData, Split
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.price_file import read_price_file
from mechsight_core.markets.restate import as_traded
from mechsight_core.markets.symbols import kind_by_spelling

MOST_FILE_BYTES = 10_000_000
INDEX = "index.json"
DATE_ORDERS = (None, "day-first", "month-first")
NO_SPLITS = "The file for {} records no splits, so its prices may be restated for later ones."
DIVIDEND_ADJUSTED = (
    "The file for {} has no Adj Close, as when yfinance adjusts Close for dividends, so the "
    "traded prices may have been higher. The operator can save it with auto_adjust=False."
)

Version = tuple[int, int]  # a file's time of change and its size


@dataclass(frozen=True, slots=True)
class Entry:
    """What index.json says of a symbol."""

    exchange: Exchange
    name: str | None
    file: str | None
    currency: str | None
    splits: tuple[tuple[date, float], ...] | None
    dividends: str | None  # "recorded", "none paid" or "not recorded"
    date_order: str | None


_histories: HistoryCache[tuple[Version, Entry]] = HistoryCache()


@dataclass(frozen=True, slots=True)
class PriceFolder:
    folder: Path

    def history(self, symbol: str, first: date | None = None, last: date | None = None) -> History:
        entry = self._entry(check_symbol(symbol))
        path = self._find(symbol, entry)
        stamp = _version(path), entry
        if (kept := _histories.get((path, symbol))) and kept[1] == stamp:
            return kept[0]
        history = _load(path, symbol, entry)
        _histories.put((path, symbol), history, stamp)
        return history

    def share_count(self, history: History, day: date) -> float:
        raise NoData(
            f"The market cap of {history.symbol} needs a share count, which price files do not "
            "hold. Ask for its price, or ask a tool that reads Yahoo."
        )

    def listing(self, symbol: str) -> Listing | None:
        entry = self._entry(check_symbol(symbol))
        try:
            self._find(symbol, entry)
        except NoData:
            return None
        return Listing(symbol, entry.name or symbol, kind_by_spelling(symbol) or "stock")

    def fundamentals(self, symbol: str, at: datetime) -> Fundamentals:
        raise NoData(
            f"Price files hold no earnings, revenue or other company figures for {symbol}. Ask "
            "for its prices, or ask a tool that reads Yahoo."
        )

    def _entry(self, symbol: str) -> Entry:
        path = self.folder / INDEX
        try:
            index = _read_index(path, _version(path)) if path.is_file() else {}
            return _read_entry(symbol, index.get(symbol, {}))
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            raise SetupError(
                f"{INDEX} in prices_dir is not valid for {symbol}. The operator must write it like "
                '{"AAPL": {"currency": "USD", "timezone": "America/New_York", '
                '"splits": {"2020-08-31": 4}, "date_order": "day-first"}}.'
            ) from None

    def _find(self, symbol: str, entry: Entry) -> Path:
        plain = f"{re.sub('[=^]', '_', symbol)}.csv"
        names = [entry.file] if entry.file else [plain, f"{symbol}.csv"]
        for name in names:
            if (self.folder / name).is_file():
                return self.folder / name
        wanted = {name.lower() for name in names}
        for path in sorted(self.folder.iterdir()):
            if path.name.lower() in wanted:
                return path
        raise NoData(
            f"There is no price file for {symbol}. The operator can add {Path(names[0]).name} "
            "to prices_dir."
        )


def _version(path: Path) -> Version:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=4)
def _read_index(path: Path, version: Version) -> Any:
    return json.loads(read_text(path, MOST_FILE_BYTES))


def _read_entry(symbol: str, fields: Any) -> Entry:
    def text(name: str) -> str | None:
        return (fields.get(name) or "").strip() or None

    splits = fields.get("splits")
    if splits is not None:
        splits = tuple((date.fromisoformat(day), float(ratio)) for day, ratio in splits.items())
    if text("date_order") not in DATE_ORDERS or any(not 0 < r < 1e6 for _, r in splits or ()):
        raise ValueError(symbol)
    exchange = exchange_of(symbol, text("timezone"))
    currency = "GBp" if text("currency") == "GBX" else text("currency") or exchange.currency
    return Entry(
        exchange,
        text("name"),
        text("file"),
        currency,
        splits,
        text("dividends"),
        text("date_order"),
    )


def _load(path: Path, symbol: str, entry: Entry) -> History:
    file = read_price_file(read_text(path, MOST_FILE_BYTES), path.name, entry.date_order)
    bars, exchange = file.bars, entry.exchange
    saved = datetime.fromtimestamp(path.stat().st_mtime, timezone.utc)
    if bars[-1].day == exchange.day_at(saved) and not exchange.has_closed(bars[-1].day, saved):
        bars = bars[:-1]  # saved during trading, so that row holds no close

    ratios = {**(file.splits or {}), **dict(entry.splits or ())}
    splits = tuple(Split(day, ratio) for day, ratio in sorted(ratios.items()) if ratio != 1)
    has_shares = not (re.search("[=^]", symbol) or COIN.fullmatch(symbol))
    knows_splits = file.splits is not None or entry.splits is not None or not has_shares
    dividends = tuple(Dividend(*paid) for paid in sorted((file.dividends or {}).items()))
    knows_dividends = entry.dividends == "none paid" or (
        file.dividends is not None and entry.dividends != "not recorded"
    )
    caveats = [] if knows_splits else [NO_SPLITS]
    if file.may_be_dividend_adjusted and has_shares and entry.dividends != "none paid":
        caveats.append(DIVIDEND_ADJUSTED)
    return as_traded(
        History(
            symbol=symbol,
            exchange=exchange,
            currency=entry.currency,
            bars=tuple(bars),
            splits=splits if knows_splits else None,
            dividends=dividends if knows_dividends else None,
            dividend_adjusted=DIVIDEND_ADJUSTED in caveats,
            caveats=tuple(caveat.format(symbol) for caveat in caveats),
        )
    )
