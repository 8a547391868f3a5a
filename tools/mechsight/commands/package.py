"""`mechsight package`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def package(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("dist"),
    name: Annotated[str, typer.Option(help="Your Mech's name on the Mech Hub.")] = "Mechsight",
) -> None:
    """Build the Mech packages and their Hub metadata.

    Example: mechsight package --name "My Mech"

    Prints the value for the Mech's TOOLS_TO_PACKAGE_HASH.
    """
    from mechsight.packager.hub import hub_metadata
    from mechsight.packager.inline import build_component
    from mechsight.registry import read_components, source_registry, write_locked

    registry = out / "packages"
    if registry.resolve() == source_registry().resolve():
        raise typer.BadParameter("that would overwrite the source packages.", param_hint="--out")
    sources = read_components(source_registry())
    hashes = write_locked([build_component(component) for component in sources], registry)
    metadata = out / "metadata.json"
    metadata.write_text(json.dumps(hub_metadata(name, sources), indent=2) + "\n", encoding="utf-8")
    typer.echo(f"Wrote {registry} and {metadata}.", err=True)
    typer.echo(json.dumps({tool: hashes[each.id] for each in sources for tool in each.tools()}))
