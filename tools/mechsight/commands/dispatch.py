"""`mechsight dispatch`."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from mechsight.terminal import say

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
        Path | None,
        typer.Option(help="Append deliveries here. A rerun skips those that were answered."),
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
    from mechsight.runner.mech import LocalMech, has_failed

    inbox = read_inbox(requests)
    if out and out.exists() and out.samefile(requests):
        raise typer.BadParameter("that is the file of requests; name another.", param_hint="--out")
    journal = Journal(out) if out else None
    answered, failures = set(), set()
    for row in journal.rows() if journal else ():
        if has_failed(row):
            failures.add(repr((row.get("requestId"), row.get("result"))))
        else:
            answered.add(str(row.get("requestId")))
    waiting = [request for request in inbox if str(request.id) not in answered]
    if done := len(inbox) - len(waiting):
        say(f"{done} of {len(inbox)} requests are already delivered in {out}.", err=True)
    failed = False
    with closing(LocalMech(packages or source_registry(), read_keychain(keys), deadline)) as mech:
        for request in waiting:
            outcome = mech.deliver(request)
            result = outcome.delivery["result"]
            try:
                if journal and repr((request.id, result)) not in failures:  # once is enough
                    journal.append(outcome.delivery)
            finally:  # a full disk must not lose an answer that was paid for
                say(result if brief else json.dumps(outcome.delivery))
            if outcome.problem:
                failed = True
                say(f"Line {request.line.number}: {outcome.problem}", err=True)
    raise typer.Exit(1 if failed else 0)
