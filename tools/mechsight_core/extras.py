"""Libraries that may be absent, and how to add each."""

from collections.abc import Mapping
from importlib.util import find_spec

from mechsight_core.errors import SetupError

MODULES = {
    "local": ("torch", "transformers", "peft"),
    "google": ("googleapiclient",),
    "langchain": ("langchain_community", "spacy"),
    "mcp": ("mcp",),
}


def has_extra(extra: str) -> bool:
    return all(map(_is_installed, MODULES[extra]))


def require_extra(extra: str, purpose: str) -> None:
    """`purpose` opens the message, as in "Google search"."""
    if not has_extra(extra):
        raise SetupError(
            f"{purpose} needs the {extra} extra. "
            f'In a Mechsight checkout, run: pip install ".[{extra}]"'
        )


def lacking(libraries: Mapping[str, str]) -> str:
    """What to tell a Mech that lacks some of `libraries`, given by module; else nothing.

    Asked before any work, since a forecast might otherwise go ahead without, say, its pages.
    """
    absent = [library for module, library in libraries.items() if not _is_installed(module)]
    if not absent:
        return ""
    return (
        f"This Mech lacks libraries that the tool needs: {', '.join(absent)}. "
        "The operator must build the agent's image as `mechsight package` says."
    )


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:
        return False
