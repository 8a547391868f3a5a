"""The data behind an answer, as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.tables import MOST_ROWS

T = TypeVar("T")

MOST_BARS = 600  # over all listings: about 40 kB, where a Mech delivers at most 262 kB
ROWS_A_FIGURE = 10  # what its sentence and metadata weigh
FACT_COLUMNS = ("symbol", "date", "metric", "value", "currency")
BAR_COLUMNS = ("symbol", "date", "open", "high", "low", "close", "volume", "currency")


def knowledge_csv(figures: Sequence[Figure]) -> str:
    if figures and all(figure.bars for figure in figures):
        return _csv(BAR_COLUMNS, (row.values() for row in bar_rows(figures)))
    facts = [(figure.symbol, *fact) for figure in figures for fact in figure.knowledge()]
    return _csv(FACT_COLUMNS, facts) if figures else ""


def table_rows(figures: Sequence[Figure]) -> list[dict[str, Any]]:
    """Every table's rows, but for a price history, which has its bars."""
    return [
        {
            "answer": position,
            "symbol": figure.symbol,
            "label": row.label,
            "date": row.day.isoformat(),
            "value": row.value,
        }
        for position, figure in enumerate(figures)
        for row in (() if figure.bars else figure.rows)
    ]


def within_limits(figures: Sequence[Figure]) -> list[Figure]:
    """Long tables are thinned alike, until all the rows fit one delivery. Each says so."""
    counts = sorted(len(figure.rows) for figure in figures)
    room = MOST_ROWS - ROWS_A_FIGURE * (len(figures) - 1)
    shares = ((room - sum(counts[:n])) // (len(counts) - n) for n in range(len(counts)))
    most = max(shares) if figures and sum(counts) > room else room
    for figure in figures:
        if len(figure.rows) > most:
            figure.window.notes.append(
                f"To fit, {most:,} evenly spaced rows are listed; a shorter period lists every row."
            )
        if len(figure.bars) > (bars := MOST_BARS // len(figures)):
            figure.window.notes.append(
                f"The knowledge lists {bars} evenly spaced days; a shorter range lists every day."
            )
    return [replace(figure, rows=tuple(thinned(figure.rows, most))) for figure in figures]


def bar_rows(figures: Sequence[Figure]) -> list[dict[str, Any]]:
    """A history's bars as traded, thinned evenly when there are too many to deliver."""
    rows = []
    for figure in figures:
        rounded = figure.window.quoting.rounded
        for bar in thinned(figure.bars, MOST_BARS // len(figures)):
            prices = (price and rounded(price) for price in bar[1:5])
            volume, currency = bar.volume and round(bar.volume), figure.window.history.currency
            cells = (figure.symbol, bar.day.isoformat(), *prices, volume, currency)
            rows.append(dict(zip(BAR_COLUMNS, cells, strict=True)))
    return rows


def thinned(items: Sequence[T], most: int) -> Sequence[T]:
    """At most `most` evenly spaced items, the first and last among them."""
    if len(items) <= most:
        return items
    return [items[round(n * (len(items) - 1) / (most - 1))] for n in range(most)]


def _csv(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *rows])
    return text.getvalue()
