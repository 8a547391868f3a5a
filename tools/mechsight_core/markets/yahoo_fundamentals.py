"""Company figures from Yahoo, which keeps only today's, apart from a few years of accounts."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, Literal
from urllib.parse import quote

from mechsight_core.deadline import Deadline
from mechsight_core.markets.exchanges import Exchange, exchange_of
from mechsight_core.markets.fundamentals import (
    Earnings,
    Item,
    Per,
    Quote,
    Reported,
    Snapshot,
    Statement,
    Targets,
)
from mechsight_core.markets.history import NoData
from mechsight_core.markets.units import whole_currency
from mechsight_core.markets.yahoo_chart import currency_code, moment, number
from mechsight_core.markets.yahoo_client import get_json, reading

QUOTE = "https://query1.finance.yahoo.com/v7/finance/quote"
SUMMARY = "https://query2.finance.yahoo.com/v10/finance/quoteSummary/"
SERIES = "https://query2.finance.yahoo.com/ws/fundamentals-timeseries/v1/finance/timeseries/"
ITEMS: Mapping[Item, str] = {
    "revenue": "TotalRevenue",
    "gross_profit": "GrossProfit",
    "operating_income": "OperatingIncome",
    "net_income": "NetIncome",
    "eps": "DilutedEPS",
    "ebitda": "EBITDA",
    "free_cash_flow": "FreeCashFlow",
}
FUNDS = ("ETF", "MUTUALFUND", "MONEYMARKET")
SESSIONS: tuple[Literal["pre", "post"], ...] = ("pre", "post")
PRESENT = timedelta(minutes=15)  # a request's own time lags the clock a little
PUBLISHED_WITHIN = timedelta(days=90)  # of a period's end: the SEC's longest limit
ACCOUNTS_KEPT = timedelta(days=6 * 366)


@dataclass(frozen=True, slots=True)
class YahooFundamentals:
    symbol: str
    at: datetime
    now: datetime
    base_url: str
    deadline: Deadline

    def snapshot(self) -> Snapshot:
        with reading():
            fields = self._known_quote()
            if not fields:
                raise self._lacks("company figures")
            eps = _figure(fields, "epsTrailingTwelveMonths")
            is_fund = fields.get("quoteType") in FUNDS
            currency, units = whole_currency(self._currency(fields))
            price, forward_eps = (
                _figure(fields, "regularMarketPrice"),
                _figure(fields, "epsForward"),
            )

            def ratio(name: str, earnings: float | None) -> float | None:
                given = _figure(fields, name)
                if not given or given < 0 or (earnings or 0) < 0:  # a price over a loss
                    return None
                is_in_pence = units != 1 and price and earnings and given * earnings > price / 10
                return given / units if is_in_pence else given  # set against pounds

            return Snapshot(
                day=self._day(fields),
                currency=currency,
                pe=ratio("trailingPE", eps),
                forward_pe=ratio("forwardPE", forward_eps),
                eps=eps,
                forward_eps=forward_eps,
                shares=None if is_fund else _figure(fields, "sharesOutstanding"),
                net_assets=_figure(fields, "netAssets"),
                out_of_hours=tuple(
                    Quote(traded, moment(stamp), session)
                    for session in SESSIONS
                    if (traded := _figure(fields, f"{session}MarketPrice"))
                    and (stamp := _figure(fields, f"{session}MarketTime"))
                ),
            )

    def next_earnings(self) -> Earnings:
        with reading():
            fields = self._known_quote()
            names = ("earningsTimestampStart", "earningsTimestampEnd")
            coming = self._coming([fields.get(name) for name in names])
            coming = coming or self._coming([fields.get("earningsTimestamp")])
            calendar = fields
            if not coming and fields.get("quoteType", "EQUITY") == "EQUITY":
                calendar = self._summary("calendarEvents").get("earnings") or {}
                coming = self._coming(calendar.get("earningsDate") or [])
            if not coming:
                raise self._lacks("date of the next earnings")
            first, last = (self._exchange(fields).day_at(coming[n]) for n in (0, -1))
            is_estimate = bool(calendar.get("isEarningsDateEstimate")) or first != last
            return Earnings(coming[0], first, last, is_estimate)

    def targets(self) -> Targets:
        with reading():
            fields, data = self._known_quote(), self._summary("financialData")
            mean, median, low, high = (
                _figure(data, f"target{name}Price") for name in ("Mean", "Median", "Low", "High")
            )
            if not mean:
                raise self._lacks("analysts' targets")
            count = int(_figure(data, "numberOfAnalystOpinions") or 0) or None
            return Targets(
                mean, median, low, high, count, self._currency(fields), self._day(fields)
            )

    def statement(self, item: Item, per: Per) -> Statement:
        name = f"{'quarterly' if per == 'quarter' else 'annual'}{ITEMS[item]}"
        first = int((self.now - ACCOUNTS_KEPT).timestamp())
        params = {"type": name, "period1": first, "period2": int(self.now.timestamp())}
        reply = self._get(SERIES + quote(self.symbol), symbol=self.symbol, **params)
        with reading():
            periods = [
                Reported(
                    date.fromisoformat(row["asOfDate"]),
                    int(row.get("periodType", "").strip("TM") or (3 if per == "quarter" else 12)),
                    value,
                    currency_code(row.get("currencyCode")),
                )
                for series in (reply.get("timeseries") or {}).get("result") or ()
                for row in series.get(name) or ()
                if row and (value := _figure(row, "reportedValue")) is not None
            ]
        if not periods:
            noun = item.upper() if item in ("eps", "ebitda") else item.replace("_", " ")
            remedy = "Ask by year." if per == "quarter" else "Ask for its prices."
            raise NoData(f"Yahoo Finance has no {noun} by {per} for {self.symbol}. {remedy}")
        periods.sort(key=lambda one: one.end)
        today = self.at.date()
        known_to = date.max if self._is_present else today - PUBLISHED_WITHIN
        return Statement(
            self.symbol,
            tuple(one for one in periods if one.end <= known_to),
            tuple(one.end for one in periods if known_to < one.end < today),
        )

    @property
    def _is_present(self) -> bool:
        return self.now - self.at < PRESENT

    def _known_quote(self) -> Mapping[str, Any]:
        """The quote holds for an earlier `at` too, if nothing has traded since."""
        fields = latest_quote(self.symbol, self.now, self.base_url, self.deadline)
        stamps = [_figure(fields, f"{session}MarketTime") for session in ("regular", *SESSIONS)]
        latest = max(filter(None, stamps), default=None)
        if self._is_present or (latest and moment(latest) <= self.at):
            return fields
        raise NoData(
            f"Yahoo Finance has only today's company figures for {self.symbol}, and cannot say "
            f"what was known on {self.at.date()}. Ask as of today."
        )

    def _summary(self, module: str) -> Mapping[str, Any]:
        reply = self._get(SUMMARY + quote(self.symbol), modules=module, formatted="false")
        results = (reply.get("quoteSummary") or {}).get("result") or [{}]
        return results[0].get(module) or {}

    def _coming(self, stamps: list[Any]) -> list[datetime]:
        """Yahoo leaves the last report's time in place until it hears of the next."""
        times = sorted(moment(stamp) for stamp in map(_raw, stamps) if stamp)
        return [max(time, self.at) for time in times] if times and times[-1] > self.at else []

    def _exchange(self, fields: Mapping[str, Any]) -> Exchange:
        return exchange_of(self.symbol, fields.get("exchangeTimezoneName"))

    def _day(self, fields: Mapping[str, Any]) -> date:
        stamp = _figure(fields, "regularMarketTime")
        return self._exchange(fields).day_at(moment(stamp) if stamp else min(self.at, self.now))

    def _currency(self, fields: Mapping[str, Any]) -> str | None:
        return currency_code(fields.get("currency")) or self._exchange(fields).currency

    def _lacks(self, what: str) -> NoData:
        return NoData(f"Yahoo Finance has no {what} for {self.symbol}. Ask for its prices.")

    def _get(self, url: str, **params: object) -> Any:
        return get_json(url, params, self.base_url, self.deadline)


def latest_quote(
    symbol: str, now: datetime, base_url: str, deadline: Deadline
) -> Mapping[str, Any]:
    """Empty if Yahoo has none."""
    kept = _kept_quotes(base_url, symbol, int(now.timestamp()) // 30)
    if not kept:
        reply = get_json(QUOTE, {"symbols": symbol, "formatted": "false"}, base_url, deadline)
        with reading():
            kept.append(dict((reply["quoteResponse"]["result"] or [{}])[0]))
    return kept[0]


@lru_cache(maxsize=64)
def _kept_quotes(base_url: str, symbol: str, half_minute: int) -> list[Mapping[str, Any]]:
    return []


def _raw(value: Any) -> float | None:
    return number(value.get("raw") if isinstance(value, dict) else value)


def _figure(fields: Mapping[str, Any], name: str) -> float | None:
    return _raw(fields.get(name))
