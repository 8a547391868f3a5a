import ast
import json
import re
import sys

from hypothesis import example, given
from hypothesis import strategies as st

from mechsight.packager.inline import build_component, inline, literal
from mechsight.registry import (
    Component,
    read_components,
    read_hashes,
    source_registry,
    write_locked,
)
from support.trader import takes_for_forecaster

CONFIG = {"name": "greeter", "version": "1", "license": "MIT"}


def greeter(greeting):
    files = {
        "__init__.py": "",
        "greeter/__init__.py": "def greet():\n  from greeter.words import HI\n  return HI\n",
        "greeter/words.py": "import pkgutil\nHI = [pkgutil.get_data(__package__, 'data/hi.txt')]",
        "greeter/data/hi.txt": greeting,
    }
    entry = Component(CONFIG, "from greeter import greet")
    return Component(CONFIG, inline(entry, files, ("greeter",)))


def test_two_builds_in_one_worker_keep_their_own_code_and_data():
    first, second = greeter("hello"), greeter("bonjour")
    greetings = [build.load()["greet"]() for build in (first, second, first)]
    assert greetings == [[b"hello"], [b"bonjour"], [b"hello"]]
    assert "greeter" not in sys.modules


def test_modules_stay_loaded_between_requests():
    build = greeter("hola")
    state, finders = build.load()["greet"](), len(sys.meta_path)
    assert build.load()["greet"]() is state
    assert len(sys.meta_path) == finders


@given(st.text("'\"\\\nan é"))
@example("\\'''")
def test_any_text_survives_being_inlined(text):
    assert ast.literal_eval(literal(text)) == text


def test_a_built_package_imports_nothing_of_ours_from_outside_itself(dist):
    ours = r"(?m)^\s*(from|import) (mechsight_core|mechsight|stock_price_chat|prediction_\w+)\b"
    for component in read_components(dist / "packages"):
        assert not re.search(ours, component.source)


def test_the_same_source_builds_to_the_same_hashes(dist, tmp_path):
    built = [build_component(each, each.tools()) for each in read_components(source_registry())]
    assert write_locked(built, tmp_path) == read_hashes(dist / "packages")


def test_the_committed_packages_are_locked(tmp_path):
    fresh = write_locked(read_components(source_registry()), tmp_path)
    assert fresh == read_hashes(source_registry()), "Run scripts/lock_packages.py"


def test_the_trader_takes_the_forecasters_and_never_the_stock_tool(dist):
    listings = json.loads((dist / "metadata.json").read_text())["toolMetadata"]
    taken = {tool for tool, listing in listings.items() if takes_for_forecaster(listing)}
    assert set(listings) - taken == {"stock-price-chat"}
    assert "prediction-sentence-embedding" in taken


def test_the_stock_tool_is_passed_over_even_under_the_forecast_schema(dist):
    listings = json.loads((dist / "metadata.json").read_text())["toolMetadata"]
    output = listings["prediction-sentence-embedding"]["output"]
    assert not takes_for_forecaster({**listings["stock-price-chat"], "output": output})
