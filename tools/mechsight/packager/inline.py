"""One readable file that holds an entry point and all of our code that it needs."""

import hashlib
import json
import re
from importlib.resources import files
from pathlib import Path

from mechsight.registry import Component

HEADER = '''"""{name} {version}, built by `mechsight package`. Licence: {license}.

A Mech keeps one file of a package, so this one holds every module and data file of the tool.
They come first, then the importer that serves them, and last the entry point.
"""

FILES = {{}}
'''
# It imports no library until it is called: mech-server loads it on a host that has none of ours.
ENTRY = """from mechsight_core.extras import lacking
from mechsight_core.mech import for_mech

ALLOWED_TOOLS = {tools!r}
LIBRARIES = {libraries!r}


def run(**kwargs):
    if problem := lacking(LIBRARIES):
        return problem, "", {{"status": "error", "error": "SetupError"}}
    from {name} import run

    return run(**kwargs)


run_on_mech = for_mech(run)
"""
MODULE_NAMES = {"beautifulsoup4": "bs4", "python-dateutil": "dateutil"}


def build_component(component: Component, tools: list[str]) -> Component:
    """`tools` are the names that the built package offers."""
    roots = ("mechsight_core", component.name)
    inlined = {"__init__.py": ""}
    for root in roots:
        inlined |= shipped_files(Path(str(files(root))))
    libraries = {module_of(library): library for library in component.config["dependencies"]}
    entry = ENTRY.format(name=component.name, tools=tools, libraries=libraries)
    return Component(component.config, inline(Component(component.config, entry), inlined, roots))


def module_of(library: str) -> str:
    return MODULE_NAMES.get(library, library.replace("-", "_"))


def shipped_files(root: Path) -> dict[str, str]:
    """A package's modules and `data` folders. Model weights stay out: a Mech takes only text."""
    return {
        path.relative_to(root.parent).as_posix(): path.read_text(encoding="utf-8")
        for path in root.rglob("*")
        if path.is_file() and (path.suffix == ".py" or path.parent.name == "data")
    }


def inline(component: Component, inlined: dict[str, str], roots: tuple[str, ...]) -> str:
    digest = hashlib.sha256(json.dumps(inlined, sort_keys=True).encode()).hexdigest()
    build = f"mechsight_{digest[:12]}"
    own_import = re.compile(rf"^( *from )(?=(?:{'|'.join(roots)})\b)", re.MULTILINE)

    def privately(source: str) -> str:
        return own_import.sub(rf"\1{build}.", source)

    parts = [HEADER.format_map(component.config)]
    for path, text in sorted(inlined.items()):
        body = privately(text) if path.endswith(".py") else text
        parts.append(f"FILES[{path!r}] = {literal(body)}\n")
    parts.append(files("mechsight.packager").joinpath("loader.py").read_text(encoding="utf-8"))
    parts.append(f"install({build!r}, FILES)\n")
    parts.append(privately(component.source))
    return "\n\n".join(parts)


def literal(text: str) -> str:
    """A string literal that keeps the text's lines, and where it can, every character."""
    if "'''" not in text and not text.endswith(("'", "\\")):
        return f"r'''{text}'''"
    escaped = text.replace("\\", "\\\\").replace("'", "\\'")
    return f"'''{escaped}'''"
