"""A stand-in for Yahoo Finance. Point the `yahoo_base_url` setting at it.

with serve(FakeYahoo()) as server:
    run(..., api_keys={"yahoo_base_url": server.url})

For a fault, wrap it: `serve(lambda call: Response(status=429) if failing else yahoo(call))`.
"""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from support.loopback import Call, Response


def weekdays(first: date, last: date) -> list[date]:
    days = (first + timedelta(days=n) for n in range((last - first).days + 1))
    return [day for day in days if day.weekday() < 5]


@dataclass
class Security:
    """Invented prices, restated for splits as Yahoo keeps them."""

    name: str
    closes: dict[date, float | None]
    currency: str = "USD"
    zone: str = "America/New_York"
    splits: dict[date, tuple[int, int]] = field(default_factory=dict)
    dividends: dict[date, float] = field(default_factory=dict)
    market_cap: float | None = None
    share_counts: dict[date, int] = field(default_factory=dict)
    exchange: str = "NMS"
    kind: str = "EQUITY"
    meta: dict = field(default_factory=dict)  # overrides, in a chart
    events: dict = field(default_factory=dict)  # likewise: {"capitalGains": {day: {"amount": 1}}}
    quote: dict = field(default_factory=dict)  # overrides, in a quote
    summary: dict = field(default_factory=dict)  # by module, such as "financialData"
    series: dict = field(default_factory=dict)  # as in {"quarterlyTotalRevenue": {day: value}}

    def stamp(self, day: date) -> int:
        return int(datetime.combine(day, time(9, 30), ZoneInfo(self.zone)).timestamp())


def usual_securities() -> dict[str, Security]:
    """Every weekday from 2020 to today. Apple's close on 28 August 2020 comes out at 499.23."""
    days = weekdays(date(2020, 1, 2), date.today())
    rising = {day: 100 + n / 10 for n, day in enumerate(days)}
    apple = {**rising, date(2020, 8, 28): 124.8075}
    return {
        "AAPL": Security("Apple Inc.", apple, splits={date(2020, 8, 31): (4, 1)}, market_cap=4e12),
        "MSFT": Security("Microsoft Corporation", rising, dividends={date(2024, 2, 14): 0.75}),
        "NVDA": Security("NVIDIA Corporation", rising),
        "TSLA": Security("Tesla, Inc.", rising),
    }


@dataclass
class FakeYahoo:
    securities: dict[str, Security] = field(default_factory=usual_securities)

    def __call__(self, call: Call) -> Response:
        symbol = unquote(call.path.rpartition("/")[2])
        if call.path.endswith("/getcrumb"):
            return Response("crumb", content_type="text/plain")
        if "/finance/chart/" in call.path:
            return self.chart(symbol, int(call.query["period1"]), int(call.query["period2"]))
        if call.path.endswith("/finance/quote"):
            return self.quote(call.query["symbols"])
        if call.path.endswith("/finance/search"):
            return self.search(call.query["q"])
        if "/finance/quoteSummary/" in call.path:
            return Response({"quoteSummary": {"result": [self.securities[symbol].summary]}})
        if "/finance/timeseries/" in call.path and "type" in call.query:
            return self.accounts(self.securities[symbol], call.query["type"])
        if "/finance/timeseries/" in call.path:
            security = self.securities[symbol]
            counts = security.share_counts
            series = {"timestamp": [*map(security.stamp, counts)], "shares_out": [*counts.values()]}
            return Response({"timeseries": {"result": [series]}})
        return Response("<html></html>", content_type="text/html")  # cookie and consent pages

    def chart(self, symbol: str, start: int, end: int) -> Response:
        if not (security := self.securities.get(symbol)):
            error = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
            return Response({"chart": {"result": None, "error": error}}, status=404)

        def within(by_day):
            stamped = ((security.stamp(day), value) for day, value in sorted(by_day.items()))
            return {stamp: value for stamp, value in stamped if start <= stamp < end}

        closes = within(security.closes)
        quote = {
            name: [close and close * factor for close in closes.values()]
            for name, factor in {"open": 0.995, "high": 1.01, "low": 0.99, "close": 1}.items()
        }
        splits = {
            stamp: {"date": stamp, "numerator": new, "denominator": old}
            for stamp, (new, old) in within(security.splits).items()
        }
        dividends = {
            stamp: {"date": stamp, "amount": amount}
            for stamp, amount in within(security.dividends).items()
        }
        events = {
            kind: {stamp: {"date": stamp, **event} for stamp, event in within(by_day).items()}
            for kind, by_day in security.events.items()
        }
        result = {
            "meta": {
                "symbol": symbol,
                "longName": security.name,
                "instrumentType": security.kind,
                "currency": security.currency,
                "exchangeTimezoneName": security.zone,
                "firstTradeDate": security.stamp(min(security.closes)),
                **security.meta,
            },
            "timestamp": list(closes),
            "events": {"splits": splits, "dividends": dividends, **events},
            "indicators": {"quote": [{**quote, "volume": [1_000_000] * len(closes)}]},
        }
        return Response({"chart": {"result": [result], "error": None}})

    def quote(self, symbol: str) -> Response:
        if not (security := self.securities.get(symbol)):
            return Response({"quoteResponse": {"result": [], "error": None}})
        result = {
            "symbol": symbol,
            "quoteType": security.kind,
            "currency": security.currency,
            "marketCap": security.market_cap,
            "regularMarketPrice": security.closes[max(security.closes)],
            **security.quote,
        }
        return Response({"quoteResponse": {"result": [result], "error": None}})

    def accounts(self, security: Security, name: str) -> Response:
        rows = [
            {
                "asOfDate": str(end),
                "periodType": "3M" if name.startswith("quarterly") else "12M",
                "currencyCode": security.quote.get("financialCurrency", security.currency.upper()),
                "reportedValue": {"raw": value},
            }
            for end, value in security.series.get(name, {}).items()
        ]
        return Response({"timeseries": {"result": [{name: rows} if rows else {}]}})

    def search(self, text: str) -> Response:
        quotes = [
            {
                "symbol": symbol,
                "longname": one.name,
                "quoteType": one.kind,
                "exchange": one.exchange,
            }
            for symbol, one in self.securities.items()
            if text.lower() in one.name.lower()
        ]
        return Response({"quotes": quotes, "news": []})
