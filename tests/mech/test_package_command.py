import json
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from mechsight.cli import app
from mechsight.registry import read_components, read_hashes
from support.services import FORECAST, STOCK

FORECASTER, STOCK_CHAT = FORECAST["tool"], STOCK["tool"]
ASK_THE_PACKAGE = """
import json, sys
names = {}
exec(open(sys.argv[1], encoding="utf-8").read(), names)
result, *_, metadata, keys = names["run_on_mech"](tool=names["ALLOWED_TOOLS"][0], prompt="Hi", api_keys={})
print(json.dumps([result, metadata["status"], keys]))
"""  # noqa: E501


def package(out, *options):
    return CliRunner().invoke(app, ["package", "--out", str(out), *options])


def listed(path):
    return json.loads(path.read_text())["tools"]


def test_only_the_names_that_are_sold_are_built_listed_and_priced(tmp_path):
    result = package(tmp_path, "--tool", FORECASTER)
    [built] = read_components(tmp_path / "packages")
    assert built.tools() == listed(tmp_path / "metadata.json") == [FORECASTER]
    assert list(json.loads(result.stdout)) == [FORECASTER]


def test_a_package_that_is_no_longer_sold_is_withdrawn_and_others_stay(tmp_path):
    (tmp_path / "packages").mkdir()
    theirs = {"custom/acme/echo/0.1.0": "bafy1"}
    older = {"custom/mechsight/stock_price_chat/0.1.0": "bafy2"}
    index = {"dev": theirs | older, "third_party": {}}
    (tmp_path / "packages/packages.json").write_text(json.dumps(index))
    package(tmp_path, "--tool", FORECASTER)
    result = package(tmp_path, "--tool", STOCK_CHAT)
    [built] = read_components(tmp_path / "packages")
    assert set(read_hashes(tmp_path / "packages")) == {*theirs, built.id}
    assert listed(tmp_path / "metadata.json") == [STOCK_CHAT]
    assert "Removed" in result.stderr and "Replaced" in result.stderr


def test_an_unknown_name_is_refused_before_anything_is_written(tmp_path):
    assert STOCK_CHAT in str(package(tmp_path, "--tool", "stocks").exception)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("edit", [lambda text: text.replace("tbd", "logo.png"), lambda _: "notes"])
def test_the_operators_metadata_is_kept(dist, tmp_path, edit):
    theirs = edit((dist / "metadata.json").read_text())
    (tmp_path / "metadata.json").write_text(theirs)
    result = package(tmp_path, "--tool", STOCK_CHAT)
    assert (tmp_path / "metadata.json").read_text() == theirs
    assert listed(tmp_path / "metadata.new.json") == [STOCK_CHAT]
    assert "metadata.new.json" in result.stderr


def test_the_printed_steps_name_every_library_and_keep_the_mechs_name_as_text(tmp_path):
    name = "Al's $(Mech)"
    result = package(tmp_path, "--tool", STOCK_CHAT, "--name", name, "--chain", "base")
    words = shlex.split(result.stderr, comments=True)
    [built] = read_components(tmp_path / "packages")
    asked = {word.partition(">=")[0] for word in words if ">=" in word}
    assert asked == set(built.config["dependencies"])
    assert words.count(name) == 2
    assert "config_mech_base.json" in result.stderr


def test_with_no_library_at_all_a_package_loads_and_names_those_it_lacks(dist):
    for component in read_components(dist / "packages"):
        entry = component.folder(dist / "packages") / component.config["entry_point"]
        bare = [sys.executable, "-I", "-S", "-c", ASK_THE_PACKAGE, entry]
        result, status, keys = json.loads(subprocess.check_output(bare))
        assert all(library in result for library in component.config["dependencies"])
        assert (status, keys) == ("error", {})
