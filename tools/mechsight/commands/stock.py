"""`mechsight stock`."""

import logging
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer

from mechsight.terminal import say


class Planner(str, Enum):
    auto = "auto"
    rules = "rules"
    local = "local"
    openai = "openai"


DateOption = Annotated[
    str | None,
    typer.Option("--date", metavar="DATE", help="Answer as of this ISO date or time, not now."),
]
PricesOption = Annotated[
    Path | None,
    typer.Option(exists=True, file_okay=False, help="Read SYMBOL.csv files here, not Yahoo."),
]
PlannerOption = Annotated[Planner | None, typer.Option(help="What reads the question.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")]
ChartOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.html", dir_okay=False, help="Also write an interactive chart."),
]


def stock(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In plain English.")],
    date: DateOption = None,
    prices_dir: PricesOption = None,
    planner: PlannerOption = None,
    as_json: JsonOption = False,
    chart: ChartOption = None,
) -> None:
    """Answer a question about prices, returns, risk, holdings or a company's figures.

    Example: mechsight stock "Apple's close on 25 February 2005" --prices-dir examples/prices

    Ask "help" for every measure. Exits with 1 when there is no figure: a failure, a refusal
    or a question back.
    """
    request = stock_request(date, prices_dir, planner)
    metadata = answer_one({**request, "prompt": " ".join(question)}, as_json, chart)
    raise typer.Exit(0 if metadata["status"] == "ok" else 1)


def stock_request(
    date: str | None, prices_dir: Path | None, planner: Planner | None
) -> dict[str, Any]:
    settings = {"prices_dir": str(prices_dir or ""), "stock_planner": planner and planner.value}
    return {"tool": "stock-price-chat", "context_date": date, "api_keys": settings}


def answer_one(request: dict[str, Any], as_json: bool, chart: Path | None) -> dict[str, Any]:
    """Print the answer and return its metadata."""
    from stock_price_chat import ask

    with _waits_told():
        answer = ask(**request)
    if as_json:
        typer.echo(answer.as_json())
    else:
        say(_wrapped(answer.text), err=answer.metadata["status"] == "error" and not answer.figures)
        if any(figure.window.is_range or figure.rows for figure in answer.figures):
            from mechsight.stock_view.terminal import show_details

            show_details(answer)
    if chart and answer.figures:
        from mechsight.stock_view.page import chart_page

        chart.write_text(chart_page(answer), encoding="utf-8")
        say(f"The chart is in {chart}.", err=True)
    return answer.metadata


@contextmanager
def _waits_told() -> Iterator[None]:
    """The tool logs what it is waiting for, such as its model."""
    log, handler = logging.getLogger("mechsight"), logging.StreamHandler()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _wrapped(text: str) -> str:
    """A terminal would break a line in the middle of a number."""
    if not sys.stdout.isatty():
        return text
    width = shutil.get_terminal_size().columns
    return "\n".join(
        textwrap.fill(line, width, break_on_hyphens=False) for line in text.splitlines()
    )
