"""Score each planner on the evaluation split, by kind of question, as Markdown tables.

python scripts/evaluate_stock_model.py [--rows 500] [--planner local --planner openai]

Set MECHSIGHT_STOCK_ADAPTER to score an adapter of your own.
"""

import sys
from collections.abc import Sequence
from dataclasses import astuple
from statistics import fmean
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from mechsight.training.config import load_config
from mechsight.training.evaluate import Score, score_row
from mechsight.training.rows import make_row
from mechsight_core.errors import ToolError

COLUMNS = ("rows", "right", "wrong", "symbol", "date", "price", "ROUGE-1", "ROUGE-2", "ROUGE-L")
ORIGINAL = (
    "The original Llama 2 7B LoRA published symbol 86.0, date 93.7 and price 80.0. Those are from "
    "its own, simpler questions and against faulty labels, so they do not compare with the above."
)


def table_row(kind: str, scores: Sequence[Score]) -> str:
    _, *columns = zip(*map(astuple, scores), strict=True)
    known = ([value for value in column if value is not None] for column in columns)
    cells = (f"{100 * fmean(values):.1f}" if values else "" for values in known)
    return f"| {kind} | {len(scores)} | {' | '.join(cells)} |"


def main(rows: Annotated[int, typer.Option(min=1)] = 500, planner: list[str] | None = None) -> None:
    seed = load_config().seed
    split = [make_row(seed, number, held_out=True) for number in range(rows)]
    for name in planner or ("rules", "local", "auto"):
        try:
            scores = [
                score_row(row, name) for row in track(split, name, console=Console(stderr=True))
            ]
        except ToolError as error:
            sys.exit(str(error))
        print(f"| {name} | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
        for kind in sorted({score.kind for score in scores}):
            print(table_row(kind, [score for score in scores if score.kind == kind]))
        print(table_row("all", scores), end="\n\n")
    print(ORIGINAL)


if __name__ == "__main__":
    typer.run(main)
