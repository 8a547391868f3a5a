"""Invented price histories, and the answer to a query about them."""

from dataclasses import dataclass
from datetime import date

from mechsight_core.deadline import Deadline
from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.history import Bar, Dividend, History, Split
from mechsight_core.markets.listing import Listing
from mechsight_core.period import Period
from mechsight_core.request import read_request
from mechsight_core.settings import Settings
from stock_price_chat.figures.find import find_figures
from stock_price_chat.query import Query
from stock_price_chat.sentence import notes, statements
from support.yahoo_server import weekdays

day = date.fromisoformat


def history(closes, symbol="ACME", *, splits=None, dividends=None, **fields):
    """Closes as traded, by ISO day. Highs and lows lie 1 away, and 1,000 shares trade."""
    exchange = exchange_of(symbol)
    return History(
        symbol=symbol,
        exchange=exchange,
        currency=exchange.currency,
        bars=tuple(
            Bar(day(on), c - 0.5, c + 1, c - 1, c, 1000) for on, c in sorted(closes.items())
        ),
        splits=tuple(Split(day(on), ratio) for on, ratio in (splits or {}).items()),
        dividends=tuple(Dividend(day(on), paid) for on, paid in (dividends or {}).items()),
        **fields,
    )


def flat(first, last, close, symbol="ACME"):
    """The same close on every trading day."""
    day_off = exchange_of(symbol).day_off
    return {str(on): close for on in weekdays(day(first), day(last)) if not day_off(on)}


def period(start=None, end=None, from_start_close=False):
    return Period(start and day(start), end and day(end), from_start_close)


def on(text):
    return period(text, text)


@dataclass
class Histories:
    by_symbol: dict

    def history(self, symbol, first=None, last=None):
        return self.by_symbol[symbol]


@dataclass
class Answered:
    text: str
    figures: list

    @property
    def value(self):
        return self.figures[0].value


def answer(metric, when, *histories, at="2024-12-31", kind="stock", source=None, **amount):
    source = source or Histories({one.symbol: one for one in histories})
    listings = tuple(Listing(one.symbol, one.symbol, kind) for one in histories)
    kwargs = {"tool": "t", "prompt": "?", "context_date": at}
    request = read_request(kwargs, ["t"], Settings(), Deadline(10))
    findings = find_figures(Query(listings, metric, when, **amount), source, request)
    return Answered(" ".join([statements(findings, metric), *notes(findings)]), findings.figures)
