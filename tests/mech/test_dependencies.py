"""What we say we need is what we import, at the versions that tox's `live` environment runs."""

import re
import sys
from pathlib import Path

import pytest

from mechsight.packager.inline import module_of
from mechsight.registry import read_components
from mechsight_core.extras import MODULES

ROOT = Path(__file__).parents[2]
LIVE = dict(re.findall(r"(?m)^([\w-]+)==([\w.]+)", (ROOT / "tests/live-mech.txt").read_text()))
EXTRAS = {"safetensors", *(module for modules in MODULES.values() for module in modules)}


@pytest.fixture
def components(dist):
    return read_components(dist / "packages")


def test_the_lower_bounds_are_the_tested_versions():
    listed = re.search(r"(?s)\ndependencies = \[(.*?)\]", (ROOT / "pyproject.toml").read_text())[1]
    bounds = dict(re.findall(r'"([\w-]+)>=([\w.]+)"', listed))
    assert len(bounds) == listed.count(",")
    assert bounds.items() <= LIVE.items()


def test_each_package_asks_for_the_tested_versions(components):
    for component in components:
        for name, wanted in component.config["dependencies"].items():
            assert wanted == {"version": f">={LIVE[name]}"}


def test_each_package_lists_every_library_that_it_imports(components):
    for component in components:
        found = re.findall(
            r"(?m)^ *(?:from (\w+)[\w.]* import |import (\w+)[\w. ]*$)", component.source
        )
        modules = {
            name for pair in found for name in pair if name and not name.startswith("mechsight")
        }
        libraries = modules - sys.stdlib_module_names - EXTRAS
        assert "openai" in libraries
        assert libraries <= set(map(module_of, component.config["dependencies"]))
