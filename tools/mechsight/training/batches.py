"""Rows as tokens, packed end to end so that almost no work goes into padding."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import torch

from mechsight.training.config import Config
from mechsight.training.rows import Row, draw_rows
from stock_price_chat.local.protocol import Codec

NO_LOSS = -100
WAITING_ROWS = 24  # how far ahead to look for a row that fills the end of a line


@dataclass(frozen=True, slots=True)
class Example:
    ids: list[int]
    targets: list[int]  # the token after each of `ids`, where the model is the one to write it


@dataclass(frozen=True, slots=True)
class Batch:
    ids: torch.Tensor
    targets: torch.Tensor
    positions: torch.Tensor  # back to 0 at the start of each row
    rows: int


def encode_row(row: Row, codec: Codec) -> Example:
    turn = codec.turn(row.prompt)
    parts = [(codec.prompt(turn), False), (codec.reading(row.reading, turn), True)]
    if row.knowledge:
        parts += [(codec.knowledge(row.knowledge), False), (codec.response(row.response), True)]
    ids = [token for tokens, _ in parts for token in tokens]
    targets = [token if written else NO_LOSS for tokens, written in parts for token in tokens]
    return Example(ids[:-1], targets[1:])


def training_batches(config: Config, codec: Codec) -> Iterator[Batch]:
    """An endless stream in which no row comes twice."""
    examples = (encode_row(row, codec) for row in draw_rows(config))
    lines = _packed(examples, config.line_tokens)
    while True:
        yield to_batch(list(islice(lines, config.lines_per_step)), config.line_tokens)


def _packed(examples: Iterator[Example], width: int) -> Iterator[list[Example]]:
    fitting = (example for example in examples if len(example.ids) <= width)
    waiting: list[Example] = []
    while True:
        waiting += islice(fitting, WAITING_ROWS - len(waiting))
        line, room = [], width
        for example in list(waiting):
            if len(example.ids) <= room:
                line.append(example)
                waiting.remove(example)
                room -= len(example.ids)
        yield line


def to_batch(lines: list[list[Example]], width: int) -> Batch:
    ids = torch.zeros(len(lines), width, dtype=torch.long)
    positions = torch.zeros_like(ids)
    targets = torch.full_like(ids, NO_LOSS)
    for number, line in enumerate(lines):
        start = 0
        for example in line:
            end = start + len(example.ids)
            ids[number, start:end] = torch.tensor(example.ids)
            targets[number, start:end] = torch.tensor(example.targets)
            positions[number, start:end] = torch.arange(end - start)
            start = end
    return Batch(ids, targets, positions, rows=sum(map(len, lines)))
