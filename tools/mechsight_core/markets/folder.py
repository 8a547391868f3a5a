"""Prices from the operator's folder of SYMBOL.csv files, with an optional index.json."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timezone
from pathlib import Path

from mechsight_core.files import read_text
from mechsight_core.markets.bars import Bars
from mechsight_core.markets.cache import HistoryCache
from mechsight_core.markets.cents import splits_in_cents
from mechsight_core.markets.columns import Columns
from mechsight_core.markets.dividend_adjustment import (
    Verdict,
    judge_suspect,
    looks_adjusted,
    undone,
)
from mechsight_core.markets.exchanges import check_symbol
from mechsight_core.markets.fundamentals import Fundamentals
from mechsight_core.markets.history import Dividend, History, NoData, Split
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.price_file import PriceFile, read_price_file
from mechsight_core.markets.price_index import (
    MOST_FILE_BYTES,
    Entry,
    Version,
    read_entry,
    version_of,
)
from mechsight_core.markets.restate import as_traded, payouts_apart
from mechsight_core.markets.splits import splits_in_adjusted
from mechsight_core.markets.symbols import has_shares, kind_by_spelling, spelt_symbol

NO_SPLITS = "The file for {} records no splits, so its prices may be restated for later ones."
SPLITS_FOUND = "The file for {} records no splits, so they were worked out from its prices."
ADJUSTMENTS = {
    "adjusted": "The file for {} looks adjusted for dividends, so the traded prices were higher.",
    "unsure": "The file for {} has no Adj Close, so its Close may be adjusted for dividends.",
}
SAVE_UNADJUSTED = "The operator can save it unadjusted: in yfinance, with auto_adjust=False."

_histories: HistoryCache[tuple[Version, Entry]] = HistoryCache()


@dataclass(frozen=True, slots=True)
class PriceFolder:
    folder: Path

    def history(self, symbol: str, first: date | None = None, last: date | None = None) -> History:
        entry = read_entry(self.folder, check_symbol(symbol))
        path = self._find(symbol, entry)
        stamp = version_of(path), entry
        if (kept := _histories.get((path, symbol))) and kept[1] == stamp:
            return kept[0]
        history = _load(path, entry)
        _histories.put((path, symbol), history, stamp)
        return history

    def share_count(self, history: History, day: date) -> float:
        raise NoData(
            f"The market cap of {history.symbol} needs a share count, which price files do not "
            "hold. Ask for its price, or ask a tool that reads Yahoo."
        )

    def listing(self, symbol: str) -> Listing | None:
        entry = read_entry(self.folder, check_symbol(symbol))
        try:
            self._find(symbol, entry)
        except NoData:
            return None
        return Listing(symbol, entry.name or symbol, kind_by_spelling(symbol) or "stock")

    def search(self, name: str) -> list[Listing]:
        """Files go by symbol alone."""
        return []

    def fundamentals(self, symbol: str, at: datetime) -> Fundamentals:
        raise NoData(
            f"Price files hold no earnings, revenue or other company figures for {symbol}. Ask "
            "for its prices, or ask a tool that reads Yahoo."
        )

    def _find(self, symbol: str, entry: Entry) -> Path:
        plain = f"{re.sub('[=^]', '_', symbol)}.csv"
        names = [entry.file] if entry.file else [plain, f"{symbol}.csv"]
        for name in names:
            if (self.folder / name).is_file():
                return self.folder / name
        wanted = {name.lower() for name in names}
        for path in sorted(self.folder.iterdir()):
            respelt = spelt_symbol(path.stem) or path.stem.upper().replace(".", "-")  # as BRK.B
            if path.name.lower() in wanted or f"{respelt}{path.suffix}".lower() in wanted:
                return path
        raise NoData(
            f"There is no price file for {symbol}. The operator can add {Path(names[0]).name} "
            "to prices_dir."
        )


def _load(path: Path, entry: Entry) -> History:
    file = read_price_file(read_text(path, MOST_FILE_BYTES), path.name, entry)
    symbol, columns, exchange = entry.symbol, file.columns, entry.exchange
    paid = [Dividend(*one, file.dividend_currency) for one in (file.dividends or {}).items()]
    dividends, gains = payouts_apart(paid, file.capital_gains, file.currency)
    knows_dividends = entry.dividends == "none paid" or (
        file.dividends is not None and entry.dividends != "not recorded"
    )
    splits, note = _splits(file, entry), None
    if splits is None:
        if file.currency == "USD":
            splits = tuple(splits_in_cents(columns, file.adjusted)) or None
        note = SPLITS_FOUND if splits else NO_SPLITS
    history = History(
        symbol=symbol,
        exchange=exchange,
        currency=file.currency,
        bars=(),
        splits=splits,
        dividends=dividends if knows_dividends else None,
        capital_gains=gains,
        caveats=(note.format(symbol),) if note else (),
    )
    history, columns = as_traded(history, columns, file.is_as_traded or None)
    columns, verdict = _without_dividend_adjustment(history, columns, file, entry)
    if verdict != "traded":
        caveats = (*history.caveats, f"{ADJUSTMENTS[verdict].format(symbol)} {SAVE_UNADJUSTED}")
        history = replace(history, dividend_adjusted=verdict == "adjusted", caveats=caveats)
    bars = Bars(columns)
    saved = datetime.fromtimestamp(path.stat().st_mtime, timezone.utc)
    if bars[-1].day == exchange.day_at(saved) and not exchange.has_closed(bars[-1].day, saved):
        bars = bars[:-1]  # saved during trading, so that row holds no close
    real_moves = {day for day, ratio in entry.splits or () if ratio == 1}
    jumps = tuple(jump for jump in history.jumps if jump.day not in real_moves)
    return replace(history, bars=bars, jumps=jumps)


def _splits(file: PriceFile, entry: Entry) -> tuple[Split, ...] | None:
    ratios = {**(file.splits or {}), **dict(entry.splits or ())}
    if file.adjusted and has_shares(entry.symbol):
        for split in splits_in_adjusted(file.columns, file.adjusted):
            is_near = (abs((day - split.day).days) < 10 for day in ratios if ratios[day] != 1)
            if not any(is_near) and split.day not in (file.dividends or {}):
                ratios[split.day] = split.ratio
    if not ratios and file.splits is None and entry.splits is None and has_shares(entry.symbol):
        return None
    return tuple(Split(day, ratio) for day, ratio in sorted(ratios.items()) if ratio != 1)


def _without_dividend_adjustment(
    history: History, columns: Columns, file: PriceFile, entry: Entry
) -> tuple[Columns, Verdict]:
    payouts = history.payouts()
    pays_nothing = history.dividends is not None and not payouts
    is_sound = pays_nothing or file.adjusted or not has_shares(entry.symbol)
    if entry.prices == "traded" or (is_sound and not entry.prices):
        return columns, "traded"
    if traded := undone(columns, payouts):
        return traded, "traded"
    if entry.prices:
        return columns, "adjusted"
    if file.adjusts_by_default:
        return columns, judge_suspect(columns, payouts)
    return columns, "adjusted" if file.is_quoted and looks_adjusted(columns) else "traded"
