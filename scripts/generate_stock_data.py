"""Write the stock model's data as JSON lines: the rows that training draws, in the same order.

python scripts/generate_stock_data.py > train.jsonl
"""

import json
from dataclasses import asdict
from pathlib import Path

import typer

from mechsight.training.config import load_config
from mechsight.training.rows import make_row


def main(rows: int = 100_000, held_out: bool = False, config: Path | None = None) -> None:
    seed = load_config(config).seed
    for number in range(rows):
        print(json.dumps(asdict(make_row(seed, number, held_out=held_out))))


if __name__ == "__main__":
    typer.run(main)
