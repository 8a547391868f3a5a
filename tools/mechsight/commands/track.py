"""`mechsight track`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mechsight.commands.backtest import (
    JsonOption,
    MaxUsdOption,
    PriceOption,
    RetryOption,
    ToolOption,
    WorkersOption,
    show,
)
from mechsight.commands.dispatch import KeysOption
from mechsight.commands.predict import TOOL
from mechsight_core.errors import BadRequest

TRADERS_DAYS = 4


def track(
    addresses: Annotated[
        list[str] | None,
        Argument(
            metavar="[ADDRESS]...",
            help="Polymarket events or markets. With none, those that an Olas trader takes.",
        ),
    ] = None,
    out: Annotated[Path, Option(help="Folder for the journal and report.")] = Path("runs/track"),
    category: Annotated[
        list[str] | None,
        Option(metavar="TAG", help="A Polymarket tag, in place of the trader's. May repeat."),
    ] = None,
    days: Annotated[
        int | None,
        Option(
            min=1, max=365, help=f"Take markets that close this soon.  [default: {TRADERS_DAYS}]"
        ),
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="Forecast at most this many more.")] = None,
    settle_only: Annotated[
        bool, Option("--settle-only", help="Settle and report, and forecast nothing new.")
    ] = False,
    tool: ToolOption = TOOL,
    keys: KeysOption = None,
    max_usd: MaxUsdOption = 5.0,
    price: PriceOption = None,
    workers: WorkersOption = 4,
    retry_failed: RetryOption = False,
    as_json: JsonOption = False,
) -> None:
    """Forecast open Polymarket markets, and score them as they settle.

    Example: mechsight track --max-usd 2

    Run it again, daily if you like: it settles what has resolved, and forecasts only new markets.
    """
    from mechsight.backtest.session import Plan
    from mechsight.backtest.tracking import Choice, run_track
    from mechsight.polymarket.address import read_address

    if addresses and (category or days):
        raise BadRequest("Addresses name their markets. Leave them out, or --category and --days.")
    choice = Choice(
        addresses=[read_address(text) for text in addresses or ()],
        categories=["-".join(name.lower().split()) for name in category or ()],
        days=days or TRADERS_DAYS,
    )
    plan = Plan(out, tool, keys, max_usd, price, workers, limit, retry_failed)
    show(run_track(plan, None if settle_only else choice), out, as_json=as_json)
