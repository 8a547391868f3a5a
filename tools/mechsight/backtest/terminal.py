"""Scores and progress at a terminal."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event

from mechsight.backtest.contest import FORECASTER, MARKET
from mechsight.backtest.profit import Profit, Takings, dollars
from mechsight.backtest.scores import Score
from mechsight.backtest.splits import Part
from mechsight.backtest.summary import Summary

MOST_FAILURES_SHOWN = 3
MOST_NAME_CHARS = 36


def score_table(scores: Sequence[Score], gain_heading: str) -> str:
    return _table(
        ["", "n", "Brier", "Log loss", gain_heading],
        *([s.name, f"{s.rows:,}", s.brier, s.log_loss, s.gain] for s in scores),
    )


def summary_text(summary: Summary) -> str:
    failures = list(summary.failures.items())[:MOST_FAILURES_SHOWN]
    parts = [
        "\n".join(f"{name:<13} {value}" for name, value in summary.facts().items()),
        score_table(summary.scores, "Forecaster's Brier gain") if summary.scores else "",
        _profit_table(summary.profits) if summary.profits else "",
        *(_split_table(title, parts) for title, parts in summary.splits.items()),
        "\n".join(f"Failed ({count:,}): {message}" for message, count in failures),
        "\n".join(f"Note: {warning}" for warning in summary.warnings),
    ]
    return "\n\n".join(part for part in parts if part)


def _profit_table(profits: Sequence[Profit]) -> str:
    def row(name: str, found: Takings) -> list[object]:
        sums = [dollars(found.staked), dollars(found.profit)]
        return [name, f"{found.bets:,}", *sums, found.roi and found.roi.as_percent()]

    rows = []
    for each in profits:
        rows += [row(each.name, each.at_price), row("  with costs", each.with_costs)]
    return _table(["A trader's bets", "Bets", "Staked", "Profit", "Return"], *rows)


def _split_table(title: str, parts: Sequence[Part]) -> str:
    def row(part: Part) -> list[object]:
        ours, market, bets = part.scores[0], part.score(MARKET), part.profit(FORECASTER)
        gain, roi = market and market.gain, bets and bets.at_price.roi
        name = " ".join(part.name.split())[:MOST_NAME_CHARS]
        takings = [bets and f"{bets.at_price.bets:,}", roi and roi.as_percent()]
        return [name, f"{ours.rows:,}", ours.brier, gain, *takings]

    return _table([title, "n", "Brier", "Gain over the market", "Bets", "Return"], *map(row, parts))


def _table(*rows: Sequence[object]) -> str:
    """Plain text, so that it reads the same in a pipe or a log. An empty column is left out."""
    columns = [
        ["" if cell is None else str(cell) for cell in column]
        for column in zip(*rows, strict=True)
        if any(cell is not None for cell in column[1:])
    ]
    widths = [max(map(len, column)) for column in columns]
    lines = ("  ".join(map(str.ljust, row, widths)) for row in zip(*columns, strict=True))
    return "\n".join(line.rstrip() for line in lines)


@contextmanager
def progress_bar(
    total: int, done: int, spent_usd: Callable[[], float]
) -> Iterator[tuple[Event, Callable[[], None]]]:
    """Yield an event that the first Ctrl-C sets, and a function to call after each question."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

    console, interrupt = Console(stderr=True), Event()

    def on_signal(*_: object) -> None:
        interrupt.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        bar.update(task, description="Finishing paid calls")

    def advance() -> None:
        bar.update(task, advance=1, spent=spent_usd())

    spent = TextColumn("${task.fields[spent]:.4f}")
    columns = [*Progress.get_default_columns(), MofNCompleteColumn(), spent]
    with Progress(*columns, console=console, refresh_per_second=2) as bar:
        task = bar.add_task("Forecasting", total=total, completed=done, spent=spent_usd())
        handlers = {
            kind: signal.signal(kind, on_signal) for kind in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            yield interrupt, advance
        finally:
            for kind, handler in handlers.items():
                signal.signal(kind, handler)
