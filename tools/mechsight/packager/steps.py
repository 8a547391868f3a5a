"""The shell commands that take built packages to a running Mech, for mech-server 0.8.6."""

import shlex
from pathlib import Path

from mechsight.registry import Component

WORKSPACE = "~/.operate-mech"  # mech-server's, which `mech setup` makes
# Docker takes this author for a registry on the host. Under any other, a missing image would be
# pulled from whoever holds that name on Docker Hub, and be given the Mech's keys.
IMAGE_AUTHOR = "localhost"


def is_workspace(folder: Path) -> bool:
    return folder.resolve() == Path(WORKSPACE).expanduser().resolve()


def deploy_steps(components: list[Component], name: str, chain: str, again: list[str]) -> str:
    """`again` repeats this build's options, unless it already went into the workspace."""
    libraries = {
        f"{library}{wanted['version']}"
        for component in components
        for library, wanted in component.config["dependencies"].items()
    }
    build_image = [
        f"autonomy build-image --image-author {IMAGE_AUTHOR}",
        f"--service-dir {WORKSPACE}/packages/valory/services/mech_server",
        *(f"-e {shlex.quote(library)}" for library in sorted(libraries)),
    ]
    steps = [
        f"# After `mech setup -c {chain}`, write your keys as the value of API_KEYS in",
        f"# {WORKSPACE}/config/config_mech_{chain}.json. Then run:",
        *([f"mechsight package --out {WORKSPACE} {shlex.join(again)}"] if again else []),
        "autonomy init --author mechsight --remote --ipfs",
        " \\\n    ".join(build_image),
        f"mech prepare-metadata -c {chain} --name {shlex.quote(name)}",
        f"mech update-metadata -c {chain}",
        f"DOCKER_IMAGE_AUTHOR={IMAGE_AUTHOR} mech run -c {chain}",
    ]
    return "\n".join(steps)
