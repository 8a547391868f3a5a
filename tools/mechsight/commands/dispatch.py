"""`mechsight dispatch`."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

KeysOption = Annotated[
    Path | None, typer.Option(help="Keys and settings, as JSON in the form of a Mech's API_KEYS.")
]


def dispatch(
    requests: Annotated[Path, typer.Argument(help="One JSON request, or JSON Lines.")],
    packages: Annotated[
        Path | None, typer.Option(help="Run built packages, such as dist/packages, not the source.")
    ] = None,
    keys: KeysOption = None,
    out: Annotated[
        Path | None, typer.Option(help="Append deliveries here. A rerun skips those it holds.")
    ] = None,
    deadline: Annotated[float, typer.Option(min=0.1, help="Seconds for each request.")] = 240,
    brief: Annotated[bool, typer.Option("--brief", help="Print only each result.")] = False,
) -> None:
    """Run requests as a Mech would, and print each delivery.

    Example: mechsight dispatch examples/stock_request.json --keys examples/api_keys.json
    """
    from mechsight.jsonl import Journal
    from mechsight.operator_keys import read_keychain
    from mechsight.registry import source_registry
    from mechsight.runner.inbox import read_inbox
    from mechsight.runner.mech import LocalMech

    inbox = read_inbox(requests)
    if out and out.exists() and out.samefile(requests):
        raise typer.BadParameter("that is the file of requests; name another.", param_hint="--out")
    journal = Journal(out) if out else None
    delivered = {row.get("requestId") for row in journal.rows()} if journal else set()
    waiting = [request for request in inbox if request.id not in delivered]
    if done := len(inbox) - len(waiting):
        typer.echo(f"{done} of {len(inbox)} requests are already delivered in {out}.", err=True)
    failed = False
    with closing(LocalMech(packages or source_registry(), read_keychain(keys), deadline)) as mech:
        for request in waiting:
            outcome = mech.deliver(request)
            if journal:
                journal.append(outcome.delivery)
            typer.echo(outcome.delivery["result"] if brief else json.dumps(outcome.delivery))
            if outcome.problem:
                failed = True
                typer.echo(f"Line {request.line.number}: {outcome.problem}", err=True)
    raise typer.Exit(1 if failed else 0)
