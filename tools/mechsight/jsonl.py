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

from mechsight.terminal import file_trouble
from mechsight_core.errors import SetupError
from mechsight_core.files import read_text

Row = dict[str, Any]

MOST_INPUT_BYTES = 200_000_000
MOST_BROKEN_ITEMS = 100  # each costs a pass over the file; past them it is read line by line
ITEM_START = re.compile(r"[^\s,]")
TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[\[\]{},]|\n(?P<indent>[ \t]*)(?P<object>(?=\{))?')


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    row: Row | None  # None when the text is no JSON object


def read_lines(path: Path) -> Iterator[Line]:
    """One object a line, or objects spread over lines, bare or in one JSON array."""
    text = re.sub(r"\r\n?", "\n", read_text(path, MOST_INPUT_BYTES))
    first = next(_by_line(text), None)
    is_spread = first is not None and first.row is None
    return _by_item(text) if is_spread else _by_line(text)


def _by_line(text: str, first: int = 1) -> Iterator[Line]:
    lines = enumerate(text.split("\n"), first)
    return (_parse(number, line) for number, line in lines if line.strip())


def _parse(number: int, text: str) -> Line:
    try:
        value = json.loads(text.strip().removesuffix(","))
    except (ValueError, RecursionError):
        value = None
    return Line(number, text, value if isinstance(value, dict) else None)


def _by_item(text: str) -> Iterator[Line]:
    """The items of a pretty-printed file or an array. A bad one spoils only itself."""
    decoder, in_array, broken = json.JSONDecoder(), False, 0
    end, number, counted = 0, 1, 0
    while found := ITEM_START.search(text, end):
        start, end = found.span()
        if found[0] == ("]" if in_array else "["):
            in_array = not in_array
            continue
        number, counted = number + text.count("\n", counted, start), start
        if broken == MOST_BROKEN_ITEMS:
            yield from _by_line(text[start:], number)
            return
        value = None
        if found[0] in "{[":
            try:
                value, end = decoder.raw_decode(text, start)
            except (ValueError, RecursionError):
                broken += 1
        if value is None:
            end = max(end, _end_of_bad_item(text, start, in_array))
        yield Line(number, text[start:end], value if isinstance(value, dict) else None)


def _end_of_bad_item(text: str, start: int, in_array: bool) -> int:
    """Where its brackets balance or, if they never do, where the next object lines up with it."""
    depth = 0
    for token in TOKEN.finditer(text, start):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token["indent"] is None:
            is_end = in_array and (depth < 0 or (depth == 0 and token[0] == ","))
        elif token["object"] is None:
            is_end = depth <= 0
        else:
            column = start - text.rfind("\n", 0, start) - 1
            is_end = depth <= 0 or len(token["indent"]) <= column
        if is_end:
            return token.start()
    return len(text)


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
            raise SetupError(file_trouble(error, path)) from None

    def rows(self) -> Iterator[Row]:
        """The rows so far, less any that a kill cut short."""
        if not self._path.is_file():  # a device may never end
            return
        with self._path.open(encoding="utf-8", errors="replace") as file:
            for number, text in enumerate(file, 1):
                if (row := _parse(number, text).row) is not None:
                    yield row

    def append(self, row: Row) -> None:
        try:
            self._write(row)
        except OSError as error:
            raise SetupError(file_trouble(error, self._path)) from None

    def _write(self, row: Row) -> None:
        with self._writing, self._path.open("a+b") as file:
            # A kill can leave half a line; the next row must not join it.
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            opening = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(opening + json.dumps(row).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
