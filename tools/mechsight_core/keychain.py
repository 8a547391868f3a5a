"""A stand-in for the Mech's KeyChain, for callers that bring a plain mapping."""

from collections import deque
from collections.abc import Mapping


class KeyChain:
    """Each name has one value, or several keys that take turns."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = {
            name: deque(value if isinstance(value, list | tuple) else [value])
            for name, value in values.items()
        }

    def get(self, name: str, default: object) -> object:
        values = self._values.get(name)
        return values[0] if values else default

    def rotate(self, name: str) -> None:
        self._values[name].rotate(-1)

    def max_retries(self) -> dict[str, int]:
        return {name: len(values) for name, values in self._values.items()}
