"""An Olas package registry on disk: packages.json and AUTHOR/customs/NAME folders."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import yaml

from mechsight_core.errors import BadRequest, SetupError, quoted

Index = dict[str, dict[str, str]]  # packages.json


@dataclass(frozen=True, slots=True)
class Component:
    """The two files of a package that a Mech keeps."""

    config: dict[str, Any]  # component.yaml
    source: str  # the entry point

    @property
    def name(self) -> str:
        return str(self.config["name"])

    def folder(self, registry: Path) -> Path:
        return registry / str(self.config["author"]) / "customs" / self.name

    @property
    def id(self) -> str:
        return "custom/{author}/{name}/{version}".format_map(self.config)

    def load(self) -> dict[str, Any]:
        """Run the entry point as a Mech does for each request, and return its names."""
        names: dict[str, Any] = {}
        exec(_compiled(self.source), names)
        return names

    def tools(self) -> list[str]:
        return list(self.load()["ALLOWED_TOOLS"])


@lru_cache(maxsize=8)
def _compiled(source: str) -> CodeType:
    return compile(source, "<string>", "exec")


def source_registry() -> Path:
    """Our own unbuilt packages: inside the wheel, or at the root of a checkout."""
    here = Path(__file__).parent
    in_wheel = here / "packages"
    return in_wheel if in_wheel.is_dir() else here.parents[1] / "packages"


def read_components(registry: Path) -> list[Component]:
    components = []
    for path in sorted(registry.glob("*/customs/*/component.yaml")):
        try:
            config = yaml.safe_load(path.read_bytes())
            source = (path.parent / config["entry_point"]).read_text(encoding="utf-8")
        except (yaml.YAMLError, KeyError, TypeError, UnicodeError):
            raise SetupError(f"{path.parent} is no whole package. Build it again.") from None
        components.append(Component(config, source))
    if not components:
        raise SetupError(
            f"{registry} holds no packages. Run `mechsight package`, then name dist/packages."
        )
    return components


def sold(components: list[Component], wanted: Sequence[str] | None) -> dict[str, list[str]]:
    """The tool names to sell, by package. A package's own name stands for all of its tools."""
    tools = {component.name: component.tools() for component in components}
    known = [tool for names in tools.values() for tool in names]
    asked = " ".join(wanted or ()).replace(",", " ").split()
    for name in asked:
        if name not in known and name not in tools:
            raise BadRequest(f"No tool is called {quoted(name)}. Use: {', '.join(known)}.")
    return {
        package: [tool for tool in names if not asked or tool in asked or package in asked]
        for package, names in tools.items()
    }


def read_hashes(registry: Path) -> dict[str, str]:
    """Each component's content hash, by its id. Empty for a registry that was never locked."""
    return _read_index(registry)["dev"]


def write_locked(components: list[Component], registry: Path) -> dict[str, str]:
    """Write the packages as `autonomy packages lock` would leave them. Return their hashes."""
    from aea.helpers.ipfs.base import IPFSHashOnly

    listed = _read_index(registry)
    for component in components:
        config, folder = component.config, component.folder(registry)
        folder.mkdir(parents=True, exist_ok=True)
        entry = folder / config["entry_point"]
        entry.write_bytes(component.source.encode())
        fingerprint = {entry.name: IPFSHashOnly.get(str(entry), wrap=False)}
        locked = yaml.safe_dump({**config, "fingerprint": fingerprint}, sort_keys=False)
        (folder / "component.yaml").write_bytes(locked.encode())
        _unlist(component, listed)
        listed["dev"][component.id] = IPFSHashOnly.get(str(folder))
    _write_index(listed, registry)
    return listed["dev"]


def withdraw(component: Component, registry: Path) -> bool:
    """Remove an earlier build, which a Mech would go on selling. False if there was none."""
    folder, listed = component.folder(registry), _read_index(registry)
    if not (folder / "component.yaml").exists():
        return False
    for name in ("component.yaml", component.config["entry_point"]):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # the operator's own files stay
        folder.rmdir()
    _unlist(component, listed)
    _write_index(listed, registry)
    return True


def _unlist(component: Component, listed: Index) -> None:
    """Under any version: a folder holds only one."""
    stem = component.id.rpartition("/")[0]
    listed["dev"] = {id: cid for id, cid in listed["dev"].items() if id.rpartition("/")[0] != stem}


def _read_index(registry: Path) -> Index:
    index = registry / "packages.json"
    if not index.exists():
        return {"dev": {}, "third_party": {}}
    with suppress(ValueError):
        match json.loads(index.read_bytes()):
            case {"dev": dict()} as listed:
                return dict(listed)
    raise SetupError(f'{index} is no JSON object with a "dev" part. Mend or remove it.')


def _write_index(listed: Index, registry: Path) -> None:
    # It also lists the operator's other packages, which a full disk must not wipe.
    draft = registry / "packages.json.part"
    draft.write_bytes(json.dumps(listed, indent=4).encode())
    draft.replace(registry / "packages.json")
