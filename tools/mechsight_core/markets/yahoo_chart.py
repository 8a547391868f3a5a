"""A reply of Yahoo's chart service, read into a History."""

import math
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone
from typing import Any

from mechsight_core.markets.exchanges import Exchange, exchange_of
from mechsight_core.markets.history import Bar, Dividend, History, Live, Split
from mechsight_core.markets.restate import as_traded

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def moment(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=seconds)  # `fromtimestamp` refuses early years on Windows


def number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def read_chart(symbol: str, chart: Mapping[str, Any], now: datetime) -> History:
    meta, events = chart["meta"], chart.get("events") or {}
    exchange = exchange_of(symbol, meta["exchangeTimezoneName"])

    def day(seconds: float) -> date:
        return exchange.day_at(moment(seconds))

    bars = _bars(chart, exchange)
    live = None
    if bars and _is_trading(bars[-1].day, exchange, meta, now):
        quoted_at = meta.get("regularMarketTime")
        live = Live(bars.pop(), min(now, moment(quoted_at)) if quoted_at else now)
    ratios = {
        day(split["date"]): number(split["numerator"] / split["denominator"])
        for split in events.get("splits", {}).values()
    }
    paid = [
        (day(dividend["date"]), amount)
        for dividend in events.get("dividends", {}).values()
        if (amount := number(dividend["amount"]))
    ]
    listed = meta.get("firstTradeDate")
    currency = meta.get("currency")
    return as_traded(
        History(
            symbol=symbol,
            exchange=exchange,
            currency=currency if isinstance(currency, str) and currency.isalpha() else None,
            bars=tuple(bars),
            splits=tuple(Split(on, ratio) for on, ratio in sorted(ratios.items()) if ratio),
            dividends=tuple(Dividend(*one) for one in sorted(paid)),
            live=live,
            listed_on=None if listed is None else day(listed),
        )
    )


def _bars(chart: Mapping[str, Any], exchange: Exchange) -> list[Bar]:
    stamps = chart.get("timestamp") or []
    quote = chart["indicators"]["quote"][0]
    columns = [
        map(number, quote.get(name, [None] * len(stamps)))
        for name in ("open", "high", "low", "close", "volume")
    ]
    bars = {}  # by day: the last one can come twice, the later row being the fresher
    for stamp, opening, high, low, close, volume in zip(stamps, *columns, strict=True):
        if close:
            day = exchange.day_at(moment(stamp))
            bars[day] = Bar(day, opening or None, high or None, low or None, close, volume)
    return [bars[day] for day in sorted(bars)]


def _is_trading(day: date, exchange: Exchange, meta: Mapping[str, Any], now: datetime) -> bool:
    """Yahoo's hours for the day where it gives them, else ours."""
    hours = meta.get("currentTradingPeriod", {}).get("regular")
    if hours and exchange.day_at(moment(hours["start"])) == day:
        return now < moment(hours["end"])
    return not exchange.has_closed(day, now)
