"""Invented prices, and the prior that a question gets on them."""

from dataclasses import replace
from datetime import date, datetime, timedelta, timezone

from mechsight_core.markets.bars import Bar
from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.history import History
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists.prices.outlook import Known
from prediction_sentence_embedding.specialists.prices.prior import compute_prior
from prediction_sentence_embedding.specialists.prices.wording import read_market

NOW = datetime(2026, 3, 10, 23, 59, 59, tzinfo=timezone.utc)  # a Tuesday
SPIKE = date(2026, 3, 3)


def history(symbol="TSLA", price=100.0, last=date(2026, 3, 10), days=120, **changes):
    """Prices that swing by 2% a day from their listing on, and once traded 30% higher."""
    exchange = exchange_of(symbol)
    days = [day for n in range(days) if not exchange.day_off(day := last - timedelta(n))]
    closes = {day: price * (1.02 if n % 2 else 1) for n, day in enumerate(days)}
    bars = [
        Bar(day, close, price * 1.3 if day == SPIKE else close * 1.001, close * 0.999, close, 1)
        for day, close in sorted(closes.items())
    ]
    whole = History(symbol, exchange, exchange.currency, tuple(bars), (), (), listed_on=min(days))
    return replace(whole, **changes)


def prior(text, prices=None, now=NOW, *, quote=None, earnings=None, saved_by=None, **context):
    market = read_market(Question(text, **context), now)
    known = Known((prices or history()).known_at(now), now, quote, earnings, saved_by)
    return compute_prior(market, known)


def as_csv(bars, columns="Open,High,Low,Close"):
    names = columns.lower().split(",")
    rows = (",".join(str(getattr(bar, name)) for name in ("day", *names)) for bar in bars)
    return "\n".join([f"Date,{columns}", *rows])
