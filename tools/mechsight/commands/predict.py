"""`mechsight predict`."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mechsight.commands.dispatch import KeysOption
from mechsight.commands.stock import PricesOption
from mechsight.terminal import say
from mechsight_core.errors import BadRequest, ToolError

if TYPE_CHECKING:
    from mechsight.polymarket.market import Event, Market
    from mechsight_core.settings import Settings

TOOL = "prediction-sentence-embedding"


class Variant(str, Enum):
    conservative = "conservative"
    bold = "bold"
    strong = "strong"


def predict(
    question: Annotated[
        list[str],
        typer.Argument(metavar="QUESTION", help="A Yes/No question, or a Polymarket address."),
    ],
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
    """Forecast a Yes/No question or a Polymarket event, and show the sources.

    Example: mechsight predict "Will the Fed cut rates by 30 June?" --market-prob 0.4

    From an address, it takes the question, rules, price and closing time. An event is researched
    once, and up to 20 of its outcomes are forecast.
    """
    from mechsight.operator_keys import read_keychain
    from mechsight.polymarket.address import is_address, read_address
    from mechsight_core.request import read_time
    from mechsight_core.settings import Settings

    tool, text = f"{TOOL}-{variant.value}" if variant else TOOL, " ".join(question)
    given = {"pages_dir": pages_dir, "prices_dir": prices_dir}
    folders = {name: str(path) for name, path in given.items() if path}
    settings = Settings(read_keychain(keys, **folders))
    if not any(map(is_address, question)):
        context = {"market_prob": market_prob, "description": rules}
        _ask(
            as_json,
            tool=tool,
            prompt=text,
            context_date=date and read_time(date, "--date"),
            request_context={name: value for name, value in context.items() if value is not None},
            api_keys=settings,
        )
        return

    from mechsight.polymarket.client import Polymarket
    from mechsight.polymarket.event import open_markets

    if len(question) > 1 or date or rules or market_prob is not None:
        raise BadRequest(
            "An address brings its own question, rules and price, as they stand now. "
            "Give one address, with no other words, --date, --rules or --market-prob."
        )
    event = Polymarket(settings).event_at(read_address(text))
    markets = open_markets(event)
    if len(markets) == 1:
        request = {"prompt": markets[0].prompt(), "request_context": markets[0].context()}
        _ask(as_json, markets[0], tool=tool, api_keys=settings, **request)
    else:
        capturing = Settings(read_keychain(keys, **folders, return_source_content="true"))
        _ask_event(as_json, event, markets, tool, capturing)


def _ask(as_json: bool, market: "Market | None" = None, **request: Any) -> None:
    from mechsight.forecast_view import forecast_lines, market_json
    from prediction_sentence_embedding.answering import answer

    with _progress():
        given = answer(**request)
    if as_json:
        fields = given.forecast.fields() if given.forecast else {"error": given.result}
        quote = market_json(market) if market else {}
        say(json.dumps({**fields, **quote, "metadata": given.metadata}, indent=2))
    if given.forecast is None:
        raise ToolError(given.result)
    if not as_json:
        say("\n".join(forecast_lines(given.forecast, given.metadata, market)))


def _ask_event(
    as_json: bool, event: "Event", markets: list["Market"], tool: str, settings: "Settings"
) -> None:
    from mechsight.forecast_view import event_json, event_lines
    from mechsight.polymarket.event import forecast_event

    with _progress():
        forecast = forecast_event(event, markets, tool, settings)
    if as_json:
        say(json.dumps(event_json(event, forecast), indent=2))
    else:
        say("\n".join(event_lines(event, forecast)))
    if failed := [each.answer.result for each in forecast.outcomes if each.p_yes is None]:
        raise ToolError(f"{len(failed)} of {len(forecast.outcomes)} outcomes failed. {failed[0]}")


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), err=True)


@contextmanager
def _progress() -> Iterator[None]:
    """The tool logs each step."""
    log, to_stderr = logging.getLogger("mechsight"), _ToStderr()
    log.setLevel(logging.INFO)
    log.addHandler(to_stderr)
    log.propagate = False  # some libraries add a root handler, which would repeat each line
    try:
        yield
    finally:
        log.removeHandler(to_stderr)
        log.setLevel(logging.NOTSET)
        log.propagate = True
