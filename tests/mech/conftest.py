import pytest
from typer.testing import CliRunner

from mechsight.cli import app
from mechsight.registry import read_components
from mechsight_core.keychain import KeyChain


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    assert CliRunner().invoke(app, ["package", "--out", str(folder)]).exit_code == 0
    return folder


@pytest.fixture(scope="session")
def call_built(dist):
    """Call a built package in this process, as a Mech's worker does. Returns the six slots."""
    components = read_components(dist / "packages")
    by_tool = {tool: component for component in components for tool in component.tools()}

    def call(request, settings, **changes):
        entry = by_tool[request["tool"]].load()["run_on_mech"]
        return entry(**{**request, **changes, "api_keys": KeyChain(settings)})

    return call
