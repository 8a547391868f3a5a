"""JSON Lines: reading what users wrote, and a journal of finished work that survives a kill."""

import json
import os
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text

Row = dict[str, Any]

MOST_INPUT_BYTES = 200_000_000
BETWEEN_ROWS = re.compile(r"[\s,\[\]]*")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    row: Row | None  # None when the text is no JSON object


def read_lines(path: Path) -> Iterator[Line]:
    """One object a line, or objects spread over lines, bare or in one JSON array."""
    text = re.sub(r"\r\n?", "\n", read_text(path, MOST_INPUT_BYTES))
    lines = [
        _parse(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    ]
    if lines and lines[0].row is None and (spread := _spread_objects(text)):
        return iter(spread)
    return iter(lines)


def _parse(number: int, text: str) -> Line:
    try:
        value = json.loads(text.strip().removesuffix(","))
    except (ValueError, RecursionError):
        value = None
    return Line(number, text, value if isinstance(value, dict) else None)


def _spread_objects(text: str) -> list[Line]:
    """Every object of a pretty-printed file; none if any part of it is something else."""
    decoder, found, end, number, counted = json.JSONDecoder(), [], 0, 1, 0
    while (gap := BETWEEN_ROWS.match(text, end)) and (start := gap.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            return []
        if not isinstance(value, dict):
            return []
        number, counted = number + text.count("\n", counted, start), start
        found.append(Line(number, text[start:end], value))
    return found


class Journal:
    """An append-only file of rows. A row is on disk before `append` returns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writing = threading.Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            # Held while the journal lives: two runs on one file would pay for everything twice.
            self._owner = FileLock(f"{path}.lock", is_singleton=True, thread_local=False)
            self._owner.acquire(timeout=1)
        except Timeout:
            raise SetupError(f"Another run is writing {path}. Let it finish first.") from None
        except OSError as error:
            raise SetupError(f"Cannot write {path}: {error.strerror}. Name another file.") from None

    def rows(self) -> Iterator[Row]:
        """The rows so far, less any that a kill cut short."""
        with self._path.open(encoding="utf-8", errors="replace") as file:
            for number, text in enumerate(file, 1):
                if (row := _parse(number, text).row) is not None:
                    yield row

    def append(self, row: Row) -> None:
        with self._writing, self._path.open("a+b") as file:
            # A kill can leave half a line; the next row must not join it.
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            opening = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(opening + json.dumps(row).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
