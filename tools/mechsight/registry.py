"""An Olas package registry on disk: packages.json and AUTHOR/customs/NAME folders."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mechsight_core.errors import SetupError


@dataclass(frozen=True, slots=True)
class Component:
    """The two files of a package that a Mech keeps."""

    config: dict[str, Any]  # component.yaml
    source: str  # the entry point

    @property
    def id(self) -> str:
        return "custom/{author}/{name}/{version}".format_map(self.config)

    def load(self) -> dict[str, Any]:
        """Run the entry point as a Mech does for each request, and return its names."""
        names: dict[str, Any] = {}
        exec(self.source, names)
        return names

    def tools(self) -> list[str]:
        return list(self.load()["ALLOWED_TOOLS"])


def source_registry() -> Path:
    """Our own unbuilt packages: inside the wheel, or at the root of a checkout."""
    here = Path(__file__).parent
    in_wheel = here / "packages"
    return in_wheel if in_wheel.is_dir() else here.parents[1] / "packages"


def read_components(registry: Path) -> list[Component]:
    components = []
    for path in sorted(registry.glob("*/customs/*/component.yaml")):
        config = yaml.safe_load(path.read_bytes())
        source = (path.parent / config["entry_point"]).read_text(encoding="utf-8")
        components.append(Component(config, source))
    if not components:
        raise SetupError(
            f"{registry} holds no packages. Run `mechsight package`, then name dist/packages."
        )
    return components


def read_hashes(registry: Path) -> dict[str, str]:
    """Each component's content hash, by its id. Empty for a registry that was never locked."""
    index = registry / "packages.json"
    return dict(json.loads(index.read_bytes())["dev"]) if index.exists() else {}


def write_locked(components: list[Component], registry: Path) -> dict[str, str]:
    """Write the packages as `autonomy packages lock` would leave them. Return their hashes."""
    from aea.helpers.ipfs.base import IPFSHashOnly

    index = registry / "packages.json"
    listed = json.loads(index.read_bytes()) if index.exists() else {"dev": {}, "third_party": {}}
    for component in components:
        config = component.config
        folder = registry / config["author"] / "customs" / config["name"]
        folder.mkdir(parents=True, exist_ok=True)
        entry = folder / config["entry_point"]
        entry.write_bytes(component.source.encode())
        fingerprint = {entry.name: IPFSHashOnly.get(str(entry), wrap=False)}
        locked = yaml.safe_dump({**config, "fingerprint": fingerprint}, sort_keys=False)
        (folder / "component.yaml").write_bytes(locked.encode())
        listed["dev"][component.id] = IPFSHashOnly.get(str(folder))
    index.write_bytes(json.dumps(listed, indent=4).encode())
    return read_hashes(registry)
