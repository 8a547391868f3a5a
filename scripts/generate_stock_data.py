"""Write the stock model's data as JSON lines: the rows that training draws, in the same order.

python scripts/generate_stock_data.py > train.jsonl
"""

import json
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import typer

from mechsight.training.config import load_config
from mechsight.training.rows import draw_rows


def main(rows: int = 100_000, held_out: bool = False, config: Path | None = None) -> None:
    for row in islice(draw_rows(load_config(config), held_out=held_out), rows):
        print(json.dumps(asdict(row)))


if __name__ == "__main__":
    typer.run(main)
