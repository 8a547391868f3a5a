"""The figures in words: one statement each, how they compare, then the notes."""

from collections.abc import Sequence

from stock_price_chat.action import Metric
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.find import Findings
from stock_price_chat.wording import listed, named

COMPARED: dict[Metric, str] = {
    "close": "price",
    "open": "open",
    "high": "high",
    "low": "low",
    "average": "average",
    "volume": "volume",
    "dividend": "dividend per share",
    "market_cap": "market cap",
}
MOST_ON_ONE_LINE = 2
MOST_CLOSES_LISTED = 50


def statements(findings: Findings, metric: Metric) -> str:
    lines = [f"{named(one.window.listing)} {one.statement}." for one in findings.figures]
    separator = "\n" if len(lines) > MOST_ON_ONE_LINE else " "
    return separator.join(filter(None, [*lines, _comparison(findings.figures, metric)]))


def notes(findings: Findings) -> list[str]:
    """Each once, with what could not be answered first."""
    said = [note for figure in findings.figures for note in figure.window.notes]
    return list(dict.fromkeys([*map(str, findings.failures), *said]))


def daily_closes(figures: Sequence[Figure]) -> str:
    """A short history in full, a line a day. A longer one is left to the knowledge."""
    lines = [
        f"\n{figure.symbol} {bar.day} {figure.window.quoting.text(bar.close)}"
        for figure in figures
        for bar in (figure.bars if 1 < len(figure.bars) <= MOST_CLOSES_LISTED else ())
    ]
    return "".join(lines) if len(lines) <= MOST_CLOSES_LISTED else ""


def _comparison(figures: Sequence[Figure], metric: Metric) -> str:
    if len(figures) < 2 or metric in ("split", "history"):
        return ""
    if len({figure.unit for figure in figures}) > 1:
        return "These are in different units, so they are not ranked."
    ranked = sorted(figures, key=lambda figure: figure.value or 0, reverse=True)
    best, worst = ranked[0].value or 0, ranked[-1].value or 0
    if best == worst:
        return "They are level."
    top, bottom = (
        listed([one.window.listing.name for one in ranked if one.value == value])
        for value in (best, worst)
    )
    is_pair = len(figures) == 2
    if metric in COMPARED:
        if is_pair:
            return f"{top} had the higher {COMPARED[metric]}."
        return f"{top} had the highest {COMPARED[metric]}, and {bottom} the lowest."
    if not is_pair:
        return f"{top} did best, and {bottom} did worst."
    margin = f", by {best - worst:,.2f} percentage points" if metric == "return" else " of the two"
    return f"{top} did better{margin}."
