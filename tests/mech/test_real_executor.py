"""These need mech-server's executor, which tox's `live` environment installs."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest

from mechsight.registry import source_registry
from support.openai_server import failure
from support.services import FORECAST, STOCK
from support.trader import bet_on

pytestmark = pytest.mark.skipif(
    not any(distributions(name="mech-server")), reason="mech-server is not installed"
)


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
