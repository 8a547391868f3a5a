"""The manual is true: its examples print what it says, and its tables are the code's."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mechsight.cli import app
from mechsight_core.setting_table import SETTINGS

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
COMMANDS = dict(re.findall(r"(?ms)^\$ mechsight (.+?)\n(.*?)(?=^\$ |^```)", README))


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def prints(command, expected):
    printed = CliRunner().invoke(app, shlex.split(command)).stdout
    return doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)


@pytest.mark.parametrize("command", [each for each in COMMANDS if "--pages-dir" not in each])
def test_an_example_on_prices_prints_what_is_shown(command):
    assert prints(command, COMMANDS[command])


@pytest.mark.downloads
def test_the_forecast_example_shows_its_sources(monkeypatch):
    pytest.importorskip("transformers")
    monkeypatch.setenv("MECHSIGHT_DEADLINE_S", "1500")
    [command] = [each for each in COMMANDS if "--pages-dir" in each]
    # The model's last digits differ between processors.
    assert prints(command, re.sub(r"\d+\.\d+", "...", COMMANDS[command]))


def test_the_python_example_prints_what_its_comment_says(capsys):
    [code] = re.findall(r"(?s)```python\n(.*?)```", README)
    exec(code, {})
    assert capsys.readouterr().out == code.rpartition("# ")[2]


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_between_pages_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower()


def test_the_table_of_settings_is_the_codes_own():
    script = runpy.run_path(str(ROOT / "scripts/write_settings_doc.py"))
    assert script["page"]() == (ROOT / "docs/settings.md").read_text(encoding="utf-8")


def test_every_setting_is_read_somewhere():
    sources = (path for path in (ROOT / "tools").rglob("*.py") if path.stem != "setting_table")
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    assert [name for name in SETTINGS if f'"{name.removesuffix("_base_url")}' not in code] == []
