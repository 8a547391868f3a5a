"""The data behind an answer, as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from stock_price_chat.figures.figure import Figure

T = TypeVar("T")

MOST_BARS = 600  # over all listings: about 40 kB, where a Mech delivers at most 262 kB
FACT_COLUMNS = ("symbol", "date", "metric", "value", "currency")
BAR_COLUMNS = ("symbol", "date", "open", "high", "low", "close", "volume", "currency")


def knowledge_csv(figures: Sequence[Figure]) -> str:
    if bars := bar_rows(figures):
        return _csv(BAR_COLUMNS, (row.values() for row in bars))
    facts = [(figure.symbol, *fact) for figure in figures for fact in figure.facts]
    return _csv(FACT_COLUMNS, facts) if figures else ""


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


def note_thinning(figures: Sequence[Figure]) -> None:
    for figure in figures:
        if len(figure.bars) > (most := MOST_BARS // len(figures)):
            figure.window.notes.append(
                f"The knowledge lists {most} evenly spaced days; a shorter range lists every day."
            )


def thinned(items: Sequence[T], most: int) -> Sequence[T]:
    """At most `most` evenly spaced items, the first and last among them."""
    if len(items) <= most:
        return items
    return [items[round(n * (len(items) - 1) / (most - 1))] for n in range(most)]


def _csv(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *rows])
    return text.getvalue()
