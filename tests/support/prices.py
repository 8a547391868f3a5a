"""Invented price histories."""

from datetime import date

from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.history import Bar, Dividend, History, Split
from mechsight_core.period import Period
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
