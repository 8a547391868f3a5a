"""Optional parts, and the command that adds each."""

from importlib.util import find_spec

from mechsight_core.errors import SetupError

MODULES = {
    "local": ("torch", "transformers", "peft"),
    "google": ("googleapiclient",),
    "langchain": ("langchain_community",),
}


def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in MODULES[extra])


def require_extra(extra: str, purpose: str) -> None:
    """`purpose` opens the message, as in "Google search"."""
    if not has_extra(extra):
        raise SetupError(
            f"{purpose} needs the {extra} extra. "
            f'In a Mechsight checkout, run: pip install ".[{extra}]"'
        )
