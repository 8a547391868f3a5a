"""A reply of Yahoo's chart service, read into a History."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, timedelta, timezone
from typing import Any

from mechsight_core.markets.bars import Bar, Bars
from mechsight_core.markets.columns import Columns
from mechsight_core.markets.exchanges import NEW_YORK, Exchange, exchange_of
from mechsight_core.markets.history import Dividend, History, Live, Split
from mechsight_core.markets.listing import Kind, Listing
from mechsight_core.markets.restate import as_traded, payouts_apart
from mechsight_core.markets.units import currency_meant
from mechsight_core.request import printable

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MOST_NAME_CHARS = 100
# After the session's stated end come a closing auction and, outside the US, a delay of 15 to 20
# minutes. Until they are over, the last price is not yet the close.
SETTLING, SETTLING_IN_NEW_YORK = timedelta(minutes=35), timedelta(minutes=5)
KINDS: Mapping[str, Kind] = {
    "EQUITY": "stock",
    "ETF": "etf",
    "MUTUALFUND": "fund",
    "MONEYMARKET": "fund",
    "INDEX": "index",
    "CRYPTOCURRENCY": "crypto",
    "FUTURE": "commodity",
    "CURRENCY": "currency",
}


def moment(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=seconds)  # `fromtimestamp` refuses early years on Windows


def number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def currency_code(value: object) -> str | None:
    is_code = isinstance(value, str) and value.isalpha() and len(value) < 6
    return currency_meant(str(value), None) if is_code else None


def named(symbol: str, name: str | None, quote_type: str | None) -> Listing:
    name = " ".join(printable((name or symbol)[:MOST_NAME_CHARS]).split())
    return Listing(symbol, name, KINDS.get(quote_type or "", "stock"))


def read_chart(symbol: str, chart: Mapping[str, Any], now: datetime) -> History:
    meta, events = chart["meta"], chart.get("events") or {}
    if meta.get("dataGranularity", "1d") != "1d" and chart.get("timestamp"):
        raise ValueError("These bars are not days.")
    exchange = exchange_of(symbol, meta["exchangeTimezoneName"])
    currency, listed = currency_code(meta.get("currency")), meta.get("firstTradeDate")

    def day(seconds: float) -> date:
        return exchange.day_at(moment(seconds))

    def payouts(kind: str) -> list[Dividend]:
        return [
            Dividend(day(event["date"]), amount, currency_code(event.get("currency")))
            for event in events.get(kind, {}).values()
            if (amount := number(event["amount"]))
        ]

    ratios = {
        day(split["date"]): number(split["numerator"] / split["denominator"])
        for split in events.get("splits", {}).values()
        if split["denominator"]
    }
    gained = {gain.day: gain.amount for gain in payouts("capitalGains")}
    dividends, gains = payouts_apart(payouts("dividends"), gained, currency)
    history = History(
        symbol=symbol,
        exchange=exchange,
        currency=currency,
        bars=(),
        splits=tuple(Split(on, by) for on, by in sorted(ratios.items()) if by and by != 1),
        dividends=dividends,
        capital_gains=gains,
        listed_on=None if listed is None else day(listed),
        listing=named(
            symbol, meta.get("longName") or meta.get("shortName"), meta.get("instrumentType")
        ),
    )
    given, quoted = _bars(chart, exchange), _quoted_bar(meta, exchange)
    if quoted and quoted.day in given:
        # The last close can be null for hours, and a currency pair's is not its close.
        bar = given[quoted.day]
        if not bar.close or symbol.endswith("=X"):
            given[quoted.day] = Bar._make(
                own or other for own, other in zip(bar, quoted, strict=True)
            )._replace(close=quoted.close)
    priced = [given[on] for on in sorted(given) if given[on].close]
    is_running = bool(priced) and not _is_final(priced[-1].day, exchange, meta, now)
    is_quoted = bool(priced and quoted and quoted.day == priced[-1].day)
    history, columns = as_traded(
        history, Columns.of(priced), traded=False, ends_true=is_running or is_quoted
    )
    bars = Bars(columns)
    if not is_running:
        return replace(history, bars=bars)
    quoted_at = meta.get("regularMarketTime")
    live = Live(bars[-1], min(now, moment(quoted_at)) if quoted_at else now)
    return replace(history, bars=bars[:-1], live=live)


def _bars(chart: Mapping[str, Any], exchange: Exchange) -> dict[date, Bar]:
    """A close of 0 is one that Yahoo lacks."""
    stamps = chart.get("timestamp") or []
    quote = chart["indicators"]["quote"][0]
    columns = [
        map(number, quote.get(name, [None] * len(stamps)))
        for name in ("open", "high", "low", "close", "volume")
    ]
    bars: dict[date, Bar] = {}  # the last day can come twice, the later row being the fresher
    for stamp, opening, high, low, close, volume in zip(stamps, *columns, strict=True):
        day = exchange.day_at(moment(stamp))
        if close or day not in bars:
            bars[day] = Bar(day, opening or None, high or None, low or None, close or 0, volume)
    return bars


def _quoted_bar(meta: Mapping[str, Any], exchange: Exchange) -> Bar | None:
    """The latest day, by the quote that comes beside the bars."""
    stamp, high, low, price, volume = (
        number(meta.get(f"regularMarket{name}"))
        for name in ("Time", "DayHigh", "DayLow", "Price", "Volume")
    )
    if not stamp or not price:
        return None
    return Bar(exchange.day_at(moment(stamp)), None, high or None, low or None, price, volume)


def _is_final(day: date, exchange: Exchange, meta: Mapping[str, Any], now: datetime) -> bool:
    """By Yahoo's hours for the day where it gives them, else by ours."""
    settled = now - SETTLING
    if exchange == NEW_YORK:  # not all its quotes are live: those over the counter are not
        quoted_at = moment(meta.get("regularMarketTime") or now.timestamp())
        settled = max(settled, min(now - SETTLING_IN_NEW_YORK, quoted_at))
    hours = meta.get("currentTradingPeriod", {}).get("regular")
    if hours and exchange.day_at(moment(hours["start"])) == day:
        return settled >= moment(hours["end"])
    return exchange.has_closed(day, settled)
