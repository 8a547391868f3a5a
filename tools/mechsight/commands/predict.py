"""`mechsight predict`."""

import json
import logging
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer

from mechsight.commands.dispatch import KeysOption
from mechsight.commands.stock import PricesOption
from mechsight_core.errors import ToolError

TOOL = "prediction-sentence-embedding"
WIDTH = 88


class Variant(str, Enum):
    conservative = "conservative"
    bold = "bold"
    strong = "strong"


def predict(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="A Yes/No question.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the forecast and its metadata as JSON.")
    ] = False,
    date: Annotated[
        str | None,
        typer.Option(
            "--date", metavar="DATE", help="Forecast as of this ISO date or time, not now."
        ),
    ] = None,
    market_prob: Annotated[
        float | None, typer.Option(min=0, max=1, help="The market's price of Yes, to pool with.")
    ] = None,
    rules: Annotated[str | None, typer.Option(help="The market's resolution rules.")] = None,
    variant: Annotated[
        Variant | None,
        typer.Option(help="bold ignores the price; strong uses a stronger model and more samples."),
    ] = None,
    pages_dir: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Search these saved pages, not the web."),
    ] = None,
    prices_dir: PricesOption = None,
    keys: KeysOption = None,
) -> None:
    """Forecast a Yes/No question, and show its sources.

    Example: mechsight predict "Will the Fed cut rates by 30 June?" --market-prob 0.4
    """
    from mechsight.operator_keys import read_keychain
    from mechsight_core.request import read_time
    from prediction_sentence_embedding import run

    context = {"market_prob": market_prob, "description": rules}
    folders = {"pages_dir": pages_dir, "prices_dir": prices_dir}
    settings = read_keychain(keys, **{name: str(path) for name, path in folders.items() if path})
    with _progress():
        result, _, metadata = run(
            tool=f"{TOOL}-{variant.value}" if variant else TOOL,
            prompt=" ".join(question),
            context_date=date and read_time(date, "--date"),
            request_context={name: value for name, value in context.items() if value is not None},
            api_keys=settings,
        )
    failed = metadata["status"] != "ok"
    if as_json:
        answer = {"error": result} if failed else json.loads(result)
        typer.echo(json.dumps({**answer, "metadata": metadata}, indent=2))
    if failed:
        raise ToolError(result)
    if not as_json:
        typer.echo("\n".join(_describe(json.loads(result), metadata)))


def _describe(forecast: dict[str, float], metadata: dict[str, Any]) -> Iterator[str]:
    pooling, prior = metadata["pooling"], metadata["price_prior"]
    yield (
        f"Yes {forecast['p_yes']:.1%}   confidence {forecast['confidence']:.2f}   "
        f"info_utility {forecast['info_utility']:.2f}\n"
    )
    yield textwrap.fill(metadata["rationale"], WIDTH) + "\n"
    if metadata["deadline"]:
        yield f"Deadline  {metadata['deadline']}"
    yield f"Model     {', '.join(f'{p:.0%}' for p in metadata['samples'])} ({metadata['model']})"
    if prior:
        yield f"Prices    {prior['p_yes']:.1%} that {prior['symbol']} {prior['reading']}"
    elif "no_price_prior" in metadata:
        yield f"Prices    not used: {metadata['no_price_prior']}"
    if pooling["market_prob"] is not None:
        yield f"Market    {pooling['market_prob']:.1%}"
    quoted = [source for source in metadata["sources"] if source["quoted"]]
    yield "\nSources" if quoted else "\nNo evidence was found."
    for source in quoted:
        day = source["published"] or source["modified"] or "undated"
        for lead, text in ((day, source["title"]), ("", source["url"])):
            yield f"  {lead:<10}  {text or source['site']}"
        passages = (text for text in source["quoted"] if text != source["title"])
        if passage := next(passages, None):
            yield f'  {"":<10}  "{textwrap.shorten(passage, WIDTH - 16, placeholder="...")}"'


@contextmanager
def _progress() -> Iterator[None]:
    """The tool logs each step."""
    log, to_stderr = logging.getLogger("mechsight"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(to_stderr)
    log.propagate = False  # some libraries add a root handler, which would repeat each line
    try:
        yield
    finally:
        log.removeHandler(to_stderr)
        log.setLevel(logging.NOTSET)
        log.propagate = True
