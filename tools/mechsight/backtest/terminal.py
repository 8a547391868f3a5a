"""Scores and progress at a terminal."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from mechsight.backtest.scores import Score
from mechsight.backtest.summary import Summary
from mechsight_core.request import printable

MOST_FAILURES_SHOWN = 3


def score_table(scores: Sequence[Score], gain_heading: str) -> str:
    """Plain text of at most 100 columns, so that it reads the same in a pipe or a log."""
    rows = [["", "n", "Brier", "Log loss", gain_heading]] + [
        [row.name, f"{row.rows:,}", str(row.brier), str(row.log_loss), str(row.gain or "")]
        for row in scores
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def summary_text(summary: Summary) -> str:
    failures = list(summary.failures.items())[:MOST_FAILURES_SHOWN]
    parts = [
        "\n".join(f"{name:<13} {value}" for name, value in summary.facts().items()),
        score_table(summary.scores, "Forecaster's Brier gain") if summary.scores else "",
        "\n".join(f"Failed ({count:,}): {message}" for message, count in failures),
        "\n".join(f"Note: {warning}" for warning in summary.warnings),
    ]
    return printable("\n\n".join(part for part in parts if part))


@contextmanager
def progress_bar(
    total: int, done: int, spent_usd: Callable[[], float]
) -> Iterator[tuple[Event, Callable[[], None]]]:
    """Yield an event that the first Ctrl-C sets, and a function to call after each question."""
    console, interrupt = Console(stderr=True), Event()

    def on_signal(*_: object) -> None:
        interrupt.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        bar.update(task, description="Finishing paid calls")

    def advance() -> None:
        bar.update(task, advance=1, spent=spent_usd())

    spent = TextColumn("${task.fields[spent]:.4f}")
    columns = [*Progress.get_default_columns(), MofNCompleteColumn(), spent]
    with Progress(*columns, console=console, disable=done == total, refresh_per_second=2) as bar:
        task = bar.add_task("Forecasting", total=total, completed=done, spent=spent_usd())
        handlers = {
            kind: signal.signal(kind, on_signal) for kind in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            yield interrupt, advance
        finally:
            for kind, handler in handlers.items():
                signal.signal(kind, handler)
