"""The operator's settings and keys: from `api_keys`, else from the environment."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from mechsight_core.errors import SetupError
from mechsight_core.keychain import KeyChain
from mechsight_core.setting_table import SETTINGS

# Olas's benchmark fills missing keys with the first, and mech-server's template with the second.
UNSET = ("", "dummy_api_key")
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Settings:
    """Errors name a setting but never repeat its value, which may be a key or a path."""

    def __init__(self, api_keys: Any = None, *, on_mech: bool = False) -> None:
        if api_keys is None or isinstance(api_keys, Mapping):
            api_keys = KeyChain(api_keys or {})
        self._keychain = api_keys
        self._rotation = threading.Lock()
        self.on_mech = on_mech  # True in a packaged tool, where local models are opt-in

    def get(self, name: str) -> str:
        return self.given(name) or SETTINGS[name].default

    def given(self, name: str) -> str:
        """What the operator set, or "" where they set nothing."""
        for value in (
            self._from_keychain(name),
            os.environ.get(f"MECHSIGHT_{name.upper()}"),
            os.environ.get(SETTINGS[name].variable),
        ):
            if value is not None and (text := str(value).strip()) not in UNSET:
                return text
        return ""

    def _from_keychain(self, name: str) -> object:
        if not hasattr(self._keychain, "rotate"):
            raise SetupError("api_keys must be a KeyChain or a mapping of names to values.")
        try:
            return self._keychain.get(name, None)
        except IndexError:  # a Mech's KeyChain, on a name whose list is empty
            return None

    def choice(self, name: str) -> str:
        return self._one_of(name, SETTINGS[name].choices)

    def flag(self, name: str) -> bool:
        return self._one_of(name, YES + NO) in YES

    def _one_of(self, name: str, choices: Sequence[str]) -> str:
        value = self.get(name).lower()
        if value and value not in choices:
            raise SetupError(f"The operator must set {name} to one of: {', '.join(choices)}.")
        return value

    def names(self, name: str) -> list[str]:
        return self.get(name).replace(",", " ").split()

    def number(self, name: str) -> float:
        least, most = SETTINGS[name].bounds
        problem = SetupError(f"The operator must set {name} to a number from {least} to {most}.")
        try:
            value = float(self.get(name))
        except ValueError:
            raise problem from None
        if not least <= value <= most:
            raise problem
        return value

    def folder(self, name: str) -> Path | None:
        if not (value := self.get(name)):
            return None
        path = Path(value).expanduser()
        if not path.is_dir():
            raise SetupError(f"The operator must set {name} to a folder that exists.")
        return path

    def keys_in_turn(self, name: str) -> Iterator[str]:
        """Yield each key once. Asking for the next says the last failed, and rotates the chain."""
        key = self.get(name)
        yield key
        for _ in range(self._keychain.max_retries().get(name, 1) - 1):
            with self._rotation:
                # Calls side by side all see one key fail; only the first moves the chain on.
                if self.get(name) == key:
                    self._keychain.rotate(name)
                key = self.get(name)
            yield key
