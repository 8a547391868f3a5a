"""These need mech-server's executor, which tox's `live` environment installs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mechsight.registry import read_components, source_registry
from support.openai_server import failure
from support.services import FORECAST, STOCK
from support.trader import bet_on

pytest.importorskip("mtd")  # mech-server's command line

STAND_IN_DOCKER = '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/docker-arguments"\n'
MAKE_WORKSPACE = """
from mtd.context import build_context
from mtd.workspace import initialize_workspace
initialize_workspace(build_context())
"""
# What `mech prepare-metadata` does before it publishes, and the image that `mech run` then starts.
PREPARE = """
import json, mtd, runpy
from aea.helpers.ipfs.base import IPFSHashOnly
from autonomy.configurations.loader import load_service_config
from autonomy.constants import OAR_IMAGE
from mtd.context import build_context
# By path, since its package imports the chain's libraries.
generate = runpy.run_path(f"{mtd.__path__[0]}/services/metadata/generate.py")
context = build_context()
generate["generate_metadata"](context.packages_dir, context.metadata_path, name="Mine")
service = context.packages_dir / "valory/services/mech_server"
config = json.loads((context.config_dir / "config_mech_gnosis.json").read_text())
assert config["hash"] == IPFSHashOnly.get(str(service)) and "API_KEYS" in config["env_variables"]
agent = load_service_config(service).agent
print(OAR_IMAGE.format(image_author="localhost", agent=agent.name, version=agent.hash))
"""


def test_both_built_packages_deliver_and_a_limited_key_stays_rotated(dist, services):
    services.faults["model"] = lambda call: (
        failure(429) if call.headers["Authorization"] == "Bearer limited" else None
    )
    api_keys = {name: [value] for name, value in services.settings.items()}
    api_keys["openai"].insert(0, "limited")
    api_keys["allowed_models"] = []
    job = {
        "api_keys": api_keys,
        "requests": [FORECAST, STOCK, {**FORECAST, "prompt": " "}, FORECAST],
    }
    command = [sys.executable, "-I", Path(__file__).with_name("real_executor.py"), dist]
    done = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    forecast, stock, refusal, again = json.loads(done.stdout)

    assert bet_on(forecast["result"]) == bet_on(again["result"]) == pytest.approx(0.3, abs=0.05)
    assert forecast["metadata"]["params"]["sources"][0]["quoted"]
    assert forecast["cost_dict"]["total_tokens"] == 4 * 1100
    assert "499.23" in stock["result"]
    assert stock["metadata"]["params"]["action"]["params"]["symbol"] == "AAPL"
    assert refusal["result"].startswith("The prompt is empty")
    keys_used = [call.headers["Authorization"] for call in services.calls_to("model")]
    assert keys_used.count("Bearer limited") == 1


def test_autonomy_accepts_the_locks_of_source_and_built_packages(dist, tmp_path):
    shutil.copytree(source_registry(), tmp_path / "packages")
    command = [Path(sys.executable).with_name("autonomy"), "packages", "lock", "--check"]
    for folder in (tmp_path, dist):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_printed_steps_build_the_image_that_mech_server_starts(tmp_path):
    """Docker's arguments are recorded, and the steps that need a chain or IPFS are left out."""
    (docker := tmp_path / "docker").write_text(STAND_IN_DOCKER)
    docker.chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.defpath])
    environment = os.environ | {"HOME": str(tmp_path), "PATH": path}

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    sold = [FORECAST["tool"], STOCK["tool"]]
    run(sys.executable, "-c", MAKE_WORKSPACE)
    printed = run(sys.executable, "-m", "mechsight", "package", "--tool", ",".join(sold)).stderr
    steps = printed[printed.index("mechsight package") : printed.index("mech prepare-metadata")]
    run("sh", "-ec", f"python -m {steps}")
    image = run(sys.executable, "-c", PREPARE).stdout.split()[-1]

    assert "DOCKER_IMAGE_AUTHOR=localhost mech run" in printed
    assert (
        sorted(json.loads((tmp_path / ".operate-mech/metadata.json").read_text())["tools"]) == sold
    )
    arguments = (tmp_path / "docker-arguments").read_text().splitlines()
    assert arguments[arguments.index("--tag") + 1] == image
    [installed] = [each for each in arguments if each.startswith("EXTRA_DEPENDENCIES=")]
    for component in read_components(tmp_path / "dist/packages"):
        assert all(f"-e {name}>=" in installed for name in component.config["dependencies"])
