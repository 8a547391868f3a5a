"""A range in the terminal: a small chart and a table."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mechsight.stock_view.series import Series, series_of
from stock_price_chat import Answer
from stock_price_chat.figures.figure import Figure
from stock_price_chat.knowledge import thinned

BLOCKS = " ▁▂▃▄▅▆▇█"
CHART_HEIGHT, CHART_WIDTH, SPARK_WIDTH = 6, 60, 24
MOST_ROWS = 25


def show_range(answer: Answer) -> None:
    if answer.metadata["metric"] in ("dividend", "split"):
        return  # prices would not show them
    ranges = [figure for figure in answer.figures if len(series_of(figure).bars) > 1]
    console = Console()
    if len(ranges) == 1:
        console.print(_chart(series_of(ranges[0]), console.width))
        console.print(_days(ranges[0]))
    elif ranges:
        console.print()
        console.print(_side_by_side([series_of(figure) for figure in ranges]))


def _chart(series: Series, width: int) -> Text:
    closes = [bar.close for bar in series.bars]
    labels = [series.quoting.text(max(closes)), *[""] * (CHART_HEIGHT - 2)]
    labels.append(series.quoting.text(min(closes)))
    margin = max(map(len, labels))
    rows = _block_rows(closes, max(2, min(CHART_WIDTH, width - margin - 3)), CHART_HEIGHT)
    chart = Text("\n")
    for label, row in zip(labels, rows, strict=True):
        chart.append(f"{label:>{margin}} │").append(f"{row}\n", style=_colour(series))
    first, last = series.bars[0].day.isoformat(), series.bars[-1].day.isoformat()
    chart.append(
        f"{'':{margin + 2}}{first} {last:>{max(0, len(rows[0]) - len(first) - 1)}}\n", "dim"
    )
    if series.adjusted:
        chart.append(f"{'':{margin + 2}}closes adjusted for splits\n", "dim")
    return chart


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


def _days(figure: Figure) -> Table:
    series = series_of(figure)
    bars = figure.window.history.between(series.bars[0].day, series.bars[-1].day)
    # A history is what was asked for; beside any other figure the table is only context.
    shown = thinned(bars, MOST_ROWS if figure.bars else 6)
    caption = f"{len(shown)} of {len(bars):,} days, as traded" if len(shown) < len(bars) else None
    table = _table(("Date", "Open", "High", "Low", "Close", "Volume"), caption)
    for bar in shown:
        prices = (series.quoting.number(price) if price else "" for price in bar[1:5])
        table.add_row(bar.day.isoformat(), *prices, f"{bar.volume:,.0f}" if bar.volume else "")
    return table


def _side_by_side(all_series: Sequence[Series]) -> Table:
    adjusted = any(series.adjusted for series in all_series)
    caption = "Closes adjusted for splits" if adjusted else None
    table = _table(("Symbol", "First", "Last", "Unit", "Closes"), caption)
    for series in all_series:
        closes = [bar.close for bar in series.bars]
        table.add_row(
            Text(series.quoting.listing.symbol),
            series.quoting.number(closes[0]),
            series.quoting.number(closes[-1]),
            Text(series.quoting.unit or ""),
            Text(_block_rows(closes, SPARK_WIDTH, 1)[0], style=_colour(series)),
        )
    return table


def _table(headings: Sequence[str], caption: str | None) -> Table:
    table = Table(box=box.SIMPLE_HEAD, caption=caption, caption_justify="left", show_edge=False)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="right" if position else "left", overflow="fold")
    return table


def _colour(series: Series) -> str:
    return "green" if series.bars[-1].close >= series.bars[0].close else "red"
