"""`mechsight doctor`."""

from typing import Annotated

import typer

from mechsight.commands.dispatch import KeysOption
from mechsight.commands.package import ToolsOption
from mechsight.terminal import say
from mechsight_core.errors import ToolError

PATIENCE_S = 1800  # enough to download a model


def doctor(
    keys: KeysOption = None,
    tools: ToolsOption = None,
    mech: Annotated[
        bool,
        typer.Option("--mech", help="Judge as a packaged tool, where local models are opt-in."),
    ] = False,
) -> None:
    """Show the settings, try each service, and warm up.

    Example: mechsight doctor --keys examples/api_keys.json

    Makes one search and one short call to each hosted model. Exits with 1 if anything is broken.
    """
    from mechsight.doctor.configured import configured, misspelt
    from mechsight.doctor.probes import probes_for
    from mechsight.operator_keys import read_keychain
    from mechsight.registry import read_components, sold, source_registry
    from mechsight_core.deadline import Deadline
    from mechsight_core.request import read_request
    from mechsight_core.settings import Settings

    selling = sold(read_components(source_registry()), tools)
    probes = probes_for(selling["prediction_sentence_embedding"], bool(selling["stock_price_chat"]))
    keychain = read_keychain(keys)
    settings = Settings(keychain, on_mech=mech)
    for name, value in list(configured(settings)) or [("Nothing is set", "see docs/settings.md")]:
        say(f"{name:<23}{value}")
    say()
    problems = list(misspelt(keychain.max_retries()))
    for problem in problems:
        say(f"BROKEN {'Settings':<16}{problem}")
    asked = {"tool": "doctor", "prompt": "Does it work?"}
    request = read_request(asked, ["doctor"], settings, Deadline(PATIENCE_S))
    for part, probe in probes.items():
        try:
            say(f"ok     {part:<16}{probe(request)}")
        except ToolError as error:
            problems.append(str(error))
            say(f"BROKEN {part:<16}{error}")
    raise typer.Exit(1 if problems else 0)
