"""`mechsight chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress

import typer

from mechsight.commands.stock import (
    ChartOption,
    DateOption,
    JsonOption,
    PlannerOption,
    PricesOption,
    answer_one,
    stock_request,
)

WELCOME = (
    'Ask about a stock, then follow up: "and Microsoft?". "help" lists what I can answer, '
    '"new" starts over, "quit" leaves.'
)


def chat(
    date: DateOption = None,
    prices_dir: PricesOption = None,
    planner: PlannerOption = None,
    as_json: JsonOption = False,
    chart: ChartOption = None,
) -> None:
    """Ask stock questions one after another, with follow-ups.

    Example: mechsight chat --prices-dir examples/prices --date 2013-03-01

    Piped questions are read a line each; the exit status is then 1 if any of them failed.
    """
    from stock_price_chat.long_chat import shortened
    from stock_price_chat.options import MOST_QUESTION_CHARS

    request = stock_request(date, prices_dir, planner)
    if sys.stdin.isatty():
        _load_model(request["api_keys"])
    turns: list[str] = []
    failed = False
    for question in _questions():
        if question.lower() in ("quit", "exit"):
            break
        if question.lower() == "new":
            turns.clear()
        elif question:
            history = [{"input": one} for one in turns]
            turn = {**request, "prompt": question, "chat_history": history}
            metadata = answer_one(turn, as_json, chart)
            failed |= metadata["status"] == "error"
            day = metadata["end"] if metadata["start"] == metadata["end"] else None
            if len(question) <= MOST_QUESTION_CHARS:  # or it would spoil every later turn
                turns = shortened([*turns, question], day)
    raise typer.Exit(1 if failed and not sys.stdin.isatty() else 0)


def _load_model(api_keys: dict[str, str]) -> None:
    """In the background, while the user types, if a question could come to need it."""
    from mechsight_core.models import has_hosted_model
    from mechsight_core.settings import Settings
    from stock_price_chat.local import preload

    settings = Settings(api_keys)
    planner = settings.choice("stock_planner")
    reads = planner == "local" or (planner == "auto" and not has_hosted_model(settings))
    if reads or settings.choice("stock_sentence") == "model":
        preload(settings)


def _questions() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from (one.strip() for line in sys.stdin for one in line.splitlines())
        return
    with suppress(ImportError):  # Windows has none
        import readline  # noqa: F401 - gives `input` line editing and recall
    typer.echo(WELCOME, err=True)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            typer.echo(err=True)
            yield input("> " if sys.stdout.isatty() else "").strip()
    typer.echo(err=True)
