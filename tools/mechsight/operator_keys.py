"""An operator's keys and settings, from a file in the form of a Mech's API_KEYS."""

import json
from pathlib import Path

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from mechsight_core.keychain import KeyChain

MOST_BYTES = 1_000_000
FORM = 'Write it as {"openai": ["sk-..."]}, with no comments and no comma before a bracket.'


def read_keychain(path: Path | None, **overrides: str) -> KeyChain:
    """With no file the chain is empty, and every setting comes from the environment."""
    try:
        values = json.loads(read_text(path, MOST_BYTES)) if path else {}
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise SetupError(f"{path} is not JSON at {place}. {FORM}") from None
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise SetupError(f"{path} is no JSON object. {FORM}")
    return KeyChain({**values, **overrides})
