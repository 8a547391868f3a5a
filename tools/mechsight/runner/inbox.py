"""Requests from a file, each with its id."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from mechsight.jsonl import Line, read_lines
from mechsight_core.errors import BadRequest


@dataclass(frozen=True, slots=True)
class Incoming:
    id: int
    line: Line


def read_inbox(path: Path) -> list[Incoming]:
    """As on chain, an id is 32 bytes hashed from the request and a counter.

    The counter tells repeats of one request apart, so ids survive edits elsewhere in the file.
    """
    repeats: Counter[str] = Counter()
    inbox = []
    for line in read_lines(path):
        content = line.text if line.row is None else json.dumps(line.row, sort_keys=True)
        repeats[content] += 1
        digest = hashlib.sha256(f"{repeats[content]} {content}".encode()).digest()
        inbox.append(Incoming(int.from_bytes(digest, "big"), line))
    if not inbox:
        raise BadRequest(f'{path} is empty. Write a request a line: {{"tool": ..., "prompt": ...}}')
    return inbox
