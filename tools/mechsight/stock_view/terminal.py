"""An answer's rows as tables, and its period as a small chart."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mechsight.stock_view.curves import Curve, curves_of
from mechsight_core.request import printable
from stock_price_chat import Answer
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.tables import noun_of
from stock_price_chat.knowledge import thinned

BLOCKS = " ▁▂▃▄▅▆▇█"
CHART_HEIGHT, CHART_WIDTH, SPARK_WIDTH = 6, 60, 24
MOST_COLUMNS = 3  # of tables set side by side


def show_details(answer: Answer) -> None:
    console = Console()
    ranges = [figure for figure in answer.figures if figure.window.is_range]
    curves = [curve for figure in ranges for curve in curves_of(figure)[:1]]
    curves = [curve for curve in curves if len(curve.line) > 1 and not curve.is_bars]
    if len(curves) == 1:
        console.print(_chart(curves[0], console.width), end="")
    elif curves:
        console.print("", _side_by_side(curves))
    alike: dict[object, list[Figure]] = {}
    for figure in (one for one in answer.figures if one.rows):
        alike.setdefault(figure.bars or tuple(row.label for row in figure.rows), []).append(figure)
    for figures in alike.values():
        for start in range(0, len(figures), MOST_COLUMNS):
            some = figures[start : start + MOST_COLUMNS]
            console.print("", _bars(some[0]) if some[0].bars else _rows(some))


def _chart(curve: Curve, width: int) -> Text:
    line, values = curve.line, curve.line.values.tolist()
    labels = [line.form.text(max(values)), *[""] * (CHART_HEIGHT - 2), line.form.text(min(values))]
    margin = max(map(len, labels))
    rows = _block_rows(values, max(2, min(CHART_WIDTH, width - margin - 3)), CHART_HEIGHT)
    chart = Text("\n")
    for label, row in zip(labels, rows, strict=True):
        chart.append(f"{printable(label):>{margin}} │").append(f"{row}\n", style=_colour(curve))
    first, last = line.day(0).isoformat(), line.day(-1).isoformat()
    indent, room = " " * (margin + 2), max(0, len(rows[0]) - len(first) - 1)
    chart.append(f"{indent}{first} {last:>{room}}\n", "dim")
    return chart.append(f"{indent}{line.noun}{', adjusted for splits' * curve.adjusted}\n", "dim")


def _block_rows(values: Sequence[float], width: int, height: int) -> list[str]:
    low, spread, steps = min(values), max(values) - min(values) or 1, len(BLOCKS) - 1
    shown = thinned(values, width)
    levels = [1 + round((value - low) / spread * (height * steps - 1)) for value in shown]
    return [
        "".join(
            BLOCKS[min(steps, max(0, level - row * steps))] * (width // len(shown))
            for level in levels
        )
        for row in reversed(range(height))
    ]


def _bars(figure: Figure) -> Table:
    number, days = figure.window.quoting.number, {row.day for row in figure.rows}
    rows = [
        (
            bar.day.isoformat(),
            *(number(price) if price else "" for price in bar[1:5]),
            f"{bar.volume:,.0f}" if bar.volume else "",
        )
        for bar in figure.bars
        if bar.day in days
    ]
    return _table((figure.symbol, "Open", "High", "Low", "Close", "Volume"), rows)


def _rows(figures: Sequence[Figure]) -> Table:
    """Tables with the same labels, a column each."""
    headings = [
        "" if len(one.scope.positions) > 1 else f"{one.symbol} {noun_of(one.scope)}"
        for one in figures
    ]
    rows = zip(*(figure.rows for figure in figures), strict=True)
    return _table(("", *headings), [(row[0].label, *(one.text for one in row)) for row in rows])


def _side_by_side(curves: Sequence[Curve]) -> Table:
    rows: list[tuple[str | Text, ...]] = [
        (
            curve.name,
            *(curve.line.form.text(curve.line.values[end]) for end in (0, -1)),
            Text(_block_rows(curve.line.values.tolist(), SPARK_WIDTH, 1)[0], _colour(curve)),
        )
        for curve in curves
    ]
    table = _table(("", "First", "Last", ""), rows)
    table.caption = "Adjusted for splits" if any(curve.adjusted for curve in curves) else None
    return table


def _table(headings: Sequence[str], rows: Sequence[Sequence[str | Text]]) -> Table:
    """Data is never read as markup or as escape codes."""
    table = Table(
        box=box.SIMPLE_HEAD, caption_justify="left", show_edge=False, show_header=any(headings)
    )
    for position, heading in enumerate(headings):
        title = Text(printable(heading))
        table.add_column(title, justify="right" if position else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    return table


def _colour(curve: Curve) -> str:
    return "green" if curve.line.values[-1] >= curve.line.values[0] else "red"
