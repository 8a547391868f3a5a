"""Prices, share counts and symbol search from Yahoo Finance."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from typing import Any
from urllib.parse import quote

from mechsight_core.deadline import Deadline
from mechsight_core.markets.cache import HistoryCache
from mechsight_core.markets.exchanges import SYMBOL, check_symbol
from mechsight_core.markets.fundamentals import Fundamentals
from mechsight_core.markets.history import DAY, History, NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.units import whole_currency
from mechsight_core.markets.yahoo_chart import (
    EPOCH,
    KINDS,
    MOST_NAME_CHARS,
    moment,
    named,
    number,
    read_chart,
)
from mechsight_core.markets.yahoo_client import get_json, reading
from mechsight_core.markets.yahoo_fundamentals import FUNDS, SERIES, YahooFundamentals, latest_quote
from mechsight_core.period import ALL_TIME

CHART = "https://query2.finance.yahoo.com/v8/finance/chart/"
SEARCH = "https://query2.finance.yahoo.com/v1/finance/search"

LATEST_KEPT = timedelta(seconds=30)
FINISHED_KEPT = timedelta(hours=6)  # they do not change, but a new split should be heard of
COUNT_HOLDS = timedelta(days=7)  # how far back today's share count serves
COUNT_REPORTED = timedelta(days=200)  # some companies report twice a year
AROUND_SPLIT = timedelta(days=45)  # counts this near a split come in old and new shares alike
MOST_SPAN = timedelta(days=99 * 365)  # some symbols refuse over a hundred years
RECENT = timedelta(days=45)
# Venues that mostly relist shares whose home is elsewhere.
RELISTING = {
    "PNK", "OQB", "OQX", "OEM", "FRA", "STU", "MUN", "BER", "DUS", "HAM", "HAN", "MEX", "BUE",
    "NEO", "IOB", "CXE", "DXE", "VIE", "SAO",
}  # fmt: skip

_histories: HistoryCache[tuple[date, datetime]] = HistoryCache()  # asked from, fetched at


def _now() -> datetime:
    return datetime.now(timezone.utc)


@dataclass(frozen=True, slots=True)
class Yahoo:
    base_url: str  # another server in Yahoo's place; "" for Yahoo itself
    deadline: Deadline
    clock: Callable[[], datetime] = _now

    def history(self, symbol: str, first: date | None = None, last: date | None = None) -> History:
        first, now = max(first or ALL_TIME, ALL_TIME), self.clock()
        key = self.base_url, check_symbol(symbol)
        if kept := _histories.get(key):
            history, (kept_from, fetched) = kept
            # A close fetched on its own day may yet be corrected.
            sure_until = min(history.bars[-1].day, history.exchange.day_at(fetched) - DAY)
            finished = last is not None and last <= sure_until
            if kept_from <= first and now - fetched < (FINISHED_KEPT if finished else LATEST_KEPT):
                return history
        history = self._fetch(symbol, first, now)
        if history.bars:
            _histories.put(key, history, (first, now))
        return history

    def share_count(self, history: History, day: date) -> float:
        symbol, today = history.symbol, history.exchange.day_at(self.clock())
        latest = latest_quote(symbol, self.clock(), self.base_url, self.deadline)
        is_fund = latest.get("quoteType") in FUNDS  # whose market cap rests on an old count
        value = number(latest.get("netAssets" if is_fund else "marketCap"))
        price = number(latest.get("regularMarketPrice"))
        if not value or not price:
            raise NoData(f"Yahoo Finance gives no market cap for {symbol}. Ask for its price.")
        # Yahoo's market cap covers every class of share, which its share counts may not.
        count_now = value / price * whole_currency(history.currency)[1]
        if today - day <= COUNT_HOLDS:
            return count_now / history.split_factor(day)
        counts = {} if is_fund else self._reported_counts(history, day - COUNT_REPORTED)
        if counts and math.isclose(counts[max(counts)], count_now, rel_tol=0.05):
            reported = max((on for on in counts if on <= day), default=None)
            if reported and not history.splits_between(reported - AROUND_SPLIT, day + AROUND_SPLIT):
                return counts[reported]
        raise NoData(
            f"Yahoo Finance has no sure count of all {symbol} shares for that day. "
            "Ask for the market cap now."
        )

    def listing(self, symbol: str) -> Listing | None:
        day = self.clock().date() - RECENT
        with suppress(NoData):
            return self.history(symbol, day, day).listing
        return None

    def fundamentals(self, symbol: str, at: datetime) -> Fundamentals:
        return YahooFundamentals(
            check_symbol(symbol), at, self.clock(), self.base_url, self.deadline
        )

    def search(self, name: str) -> list[Listing]:
        """Yahoo's matches in its own order, but with home exchanges before relistings."""
        with reading():
            hits = self._get(SEARCH, q=name[:MOST_NAME_CHARS], quotesCount=10, newsCount=0)[
                "quotes"
            ]
            usable = [
                hit
                for hit in hits
                if hit.get("quoteType") in KINDS and SYMBOL.fullmatch(hit.get("symbol", ""))
            ]
            usable.sort(key=lambda hit: hit.get("exchange") in RELISTING)
            return [
                named(hit["symbol"], hit.get("longname") or hit.get("shortname"), hit["quoteType"])
                for hit in usable
            ]

    def _fetch(self, symbol: str, first: date, now: datetime) -> History:
        """Always up to the present: every later split is needed to get a traded price back."""
        reply = self._get(
            CHART + quote(symbol),
            **_span(max(min(first, now.date() - 7 * DAY), now.date() - MOST_SPAN), now),
            interval="1d",
            includePrePost="false",
            events="div,splits,capitalGains",
        )
        with reading():
            error = reply["chart"].get("error") or {}
            if error.get("code") == "Not Found" or "Data doesn't exist" in str(error):
                raise NoData(
                    f"Yahoo Finance has no prices for {symbol}, which may be delisted or renamed. "
                    "Check the ticker."
                )
            return read_chart(symbol, reply["chart"]["result"][0], now)

    def _reported_counts(self, history: History, first: date) -> dict[date, float]:
        symbol = history.symbol
        reply = self._get(SERIES + quote(symbol), symbol=symbol, **_span(first, self.clock()))
        with reading():
            series = reply["timeseries"]["result"][0]
            pairs = zip(series.get("timestamp", []), series.get("shares_out", []), strict=False)
            counts = {moment(stamp).date(): number(count) for stamp, count in pairs}
            return {on: count for on, count in counts.items() if count and on >= first}

    def _get(self, url: str, **params: object) -> Any:
        return get_json(url, params, self.base_url, self.deadline)


def _span(first: date, now: datetime) -> dict[str, int]:
    """With a day to spare at each end, whatever the exchange's time zone."""
    start = first - DAY - EPOCH.date()
    return {"period1": int(start.total_seconds()), "period2": int((now + DAY).timestamp())}
