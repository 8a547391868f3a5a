"""An answer's rows as tables, and its period as a small chart.

The layout is plain padding: rich would take as long over a long table as all the rest together.
"""

import shutil
from collections.abc import Iterator, Sequence

import typer

from mechsight.stock_view.curves import Curve, curves_of
from mechsight_core.request import printable
from stock_price_chat import Answer
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.tables import noun_of
from stock_price_chat.knowledge import thinned

BLOCKS = " ▁▂▃▄▅▆▇█"
CHART_HEIGHT, CHART_WIDTH, SPARK_WIDTH = 6, 60, 24
GUTTER = "   "


def show_details(answer: Answer) -> None:
    width = shutil.get_terminal_size().columns
    ranges = [figure for figure in answer.figures if figure.window.is_range]
    curves = [curve for figure in ranges for curve in curves_of(figure)[:1]]
    curves = [curve for curve in curves if len(curve.line) > 1 and not curve.is_bars]
    blocks = [_side_by_side(curves)] if curves[1:] else [_chart(one, width) for one in curves]
    alike: dict[object, list[Figure]] = {}
    for figure in (one for one in answer.figures if one.rows):
        if figure.bars:
            blocks.append(_bars(figure))
        else:
            alike.setdefault(tuple(row.label for row in figure.rows), []).append(figure)
    for figures in alike.values():
        blocks += _tables(figures, width)
    for lines in blocks:
        typer.echo("\n".join(["", *lines]))


def _chart(curve: Curve, width: int) -> list[str]:
    line, values = curve.line, curve.line.values.tolist()
    top, bottom = (printable(line.form.text(value)) for value in (max(values), min(values)))
    margin = max(len(top), len(bottom))
    rows = _block_rows(values, max(2, min(CHART_WIDTH, width - margin - 3)), CHART_HEIGHT)
    labels = [top, *[""] * (CHART_HEIGHT - 2), bottom]
    first, last = line.day(0).isoformat(), line.day(-1).isoformat()
    captions = [
        f"{first} {last:>{max(0, len(rows[0]) - len(first) - 1)}}",
        line.noun + ", adjusted for splits" * curve.adjusted,
    ]
    return [
        *(f"{a:>{margin}} │{_coloured(b, curve)}" for a, b in zip(labels, rows, strict=True)),
        *(" " * (margin + 2) + typer.style(caption, dim=True) for caption in captions),
    ]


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


def _bars(figure: Figure) -> list[str]:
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
    return _table([(figure.symbol, "Open", "High", "Low", "Close", "Volume"), *rows])


def _tables(figures: Sequence[Figure], width: int) -> Iterator[list[str]]:
    """Figures with the same labels get a column each, as many to a table as fit."""
    labels = ["", *(row.label for row in figures[0].rows)]
    columns = [labels]
    for figure in figures:
        heading = f"{figure.symbol} {noun_of(figure.scope)}"
        column = [heading, *(row.text for row in figure.rows)]
        needed = sum(max(map(len, one)) + len(GUTTER) for one in (*columns, column))
        if columns[1:] and needed > width:
            yield _table(list(zip(*columns, strict=True)))
            columns = [labels]
        columns.append(column)
    yield _table(list(zip(*columns, strict=True)))


def _side_by_side(curves: Sequence[Curve]) -> list[str]:
    rows = [
        (curve.name, *(curve.line.form.text(curve.line.values[end]) for end in (0, -1)))
        for curve in curves
    ]
    heading, rule, *lines = _table([("", "First", "Last"), *rows])
    sparks = (_block_rows(curve.line.values.tolist(), SPARK_WIDTH, 1)[0] for curve in curves)
    lines = [
        line + GUTTER + _coloured(spark, curve)
        for line, spark, curve in zip(lines, sparks, curves, strict=True)
    ]
    caption = [typer.style(" Adjusted for splits", dim=True)] * any(x.adjusted for x in curves)
    return [heading, rule, *lines, *caption]


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first row is the headings. Data never passes for an escape code."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    heading, *lines = (
        printable(GUTTER.join([f" {label:<{first}}", *map(str.rjust, cells, others)]))
        for label, *cells in rows
    )
    return [typer.style(heading, bold=True), "─" * (len(heading) + 1), *lines]


def _coloured(text: str, curve: Curve) -> str:
    return typer.style(text, fg="green" if curve.line.values[-1] >= curve.line.values[0] else "red")
