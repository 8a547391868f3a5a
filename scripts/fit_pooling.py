"""Fit the shipped pooling coefficients, and score them on forecasts that the fit did not see.

    python scripts/fit_pooling.py gpt4_forecasts.jsonl.gz

Each row has round, samples, market_prob and outcome: the GPT-4 forecasts of Halawi et al. 2024
(arXiv 2402.18563). Copy the last line into prediction_sentence_embedding/calibration.py.
"""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import typer

from mechsight.backtest.fitting import fit, held_out_fits
from mechsight.backtest.results import Observation, read_observations
from mechsight.jsonl import read_lines

fit_shipped = partial(fit, with_intercept=False)


def main(forecasts: Path) -> None:
    rows, _ = read_observations(forecasts)
    # The same questions recur in each round and have no ids, so folds stay within a round.
    rounds: dict[int, list[Observation]] = defaultdict(list)
    for line, row in zip(read_lines(forecasts), rows, strict=True):
        rounds[(line.row or {})["round"]].append(row)

    errors: dict[str, list[float]] = defaultdict(list)
    for in_round in rounds.values():
        for row, held in zip(in_round, held_out_fits(in_round, fit_shipped), strict=True):
            for name, p_yes in {
                "mean of the samples": fmean(row.samples),
                "calibrated": replace(row, market_prob=None).pooled(held),
                "the crowd": row.market_prob,
                "pooled with the crowd": row.pooled(held),
            }.items():
                if p_yes is not None:
                    errors[name].append((p_yes - row.outcome) ** 2)

    print(f"Brier on {len(rows):,} forecasts, in five folds within each round:")
    for name, squares in errors.items():
        print(f"  {name:<22} {fmean(squares):.4f}")
    print(f"SHIPPED = {fit_shipped(rows)}")


if __name__ == "__main__":
    typer.run(main)
