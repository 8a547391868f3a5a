"""`mechsight package`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from mechsight.terminal import say

ToolsOption = Annotated[
    list[str] | None,
    typer.Option("--tool", help="A tool name that you sell; repeat it for more. Default: all."),
]


def package(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("dist"),
    name: Annotated[str, typer.Option(help="Your Mech's name on the Mech Hub.")] = "Mechsight",
    tools: ToolsOption = None,
    chain: Annotated[
        Literal["gnosis", "base", "polygon", "optimism"], typer.Option(help="Your Mech's chain.")
    ] = "gnosis",
) -> None:
    """Build the Mech packages and their Hub metadata.

    Example: mechsight package --name "My Mech" --tool prediction-sentence-embedding

    Prints the value for the Mech's TOOLS_TO_PACKAGE_HASH, and on stderr the commands that deploy.
    """
    from mechsight.packager.hub import write_metadata
    from mechsight.packager.inline import build_component
    from mechsight.packager.steps import deploy_steps, is_workspace
    from mechsight.registry import read_components, sold, source_registry, withdraw, write_locked

    out = out.expanduser()
    registry = out / "packages"
    if registry.resolve() == source_registry().resolve():
        raise typer.BadParameter("that would overwrite the source packages.", param_hint="--out")
    sources = read_components(source_registry())
    selling = sold(sources, tools)
    built = [build_component(each, names) for each in sources if (names := selling[each.name])]
    hashes = write_locked(built, registry)
    say(f"Wrote {registry}.", err=True)
    for source in sources:
        if not selling[source.name] and withdraw(source, registry):
            say(f"Removed the earlier build of {source.name}, which you do not sell.", err=True)
    say(write_metadata(out / "metadata.json", name, sources, selling), err=True)
    again = ["--name", name, "--chain", chain, *(f"--tool={tool}" for tool in tools or ())]
    say(f"\n{deploy_steps(built, name, chain, [] if is_workspace(out) else again)}\n", err=True)
    say(json.dumps({tool: hashes[each.id] for each in built for tool in selling[each.name]}))
