"""Fit the shipped pooling, and score it on events that the fit did not see.

    python scripts/fit_pooling.py gpt4_forecasts.jsonl.gz MARKETS.jsonl.gz...

The first file gives the slope: it has the GPT-4 forecasts of Halawi et al. 2024 (arXiv 2402.18563).
It names no questions, so its folds may share some. All files give the weights. The others hold
question, platform, event_id, market_prob, outcome, and a model's samples or p_yes. Copy the last
line into the forecaster's pooling/calibration.py.
"""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import typer

from mechsight.backtest.fields import Fields
from mechsight.backtest.fitting import FOLDS, fit_model, fit_weights, held_out_fits
from mechsight.backtest.observations import Observation, observe
from mechsight.backtest.scores import score
from mechsight.jsonl import read_lines
from prediction_sentence_embedding.pooling.calibration import Calibration

FIRST_GUESS = 0.2  # of the common weight
USUAL_EVENTS = 100  # in one collection


def read(path: Path) -> list[Observation]:
    rows = []
    for line in read_lines(path):
        fields = Fields(path, line)
        lone = fields.number("p_yes", most=1)
        samples = fields.probabilities("samples") if lone is None else (lone,)
        rows.append(observe(fields, samples, line.number))
    return [row for row in rows if row]


def main(slope_file: Path, markets: list[Path]) -> None:
    plain = read(slope_file)
    slope, _ = fit_model(plain, with_intercept=False)
    fit = partial(fit_weights, start=Calibration(slope, 0.0, FIRST_GUESS))
    files = {path.name: read(path) for path in markets}
    # It is one model's record, as each of the others is, so its size must not set the weights.
    files[slope_file.name] = [
        replace(row, event=f"part {number % USUAL_EVENTS}") for number, row in enumerate(plain)
    ]
    everything = [row for rows in files.values() for row in rows]
    held_out = iter(held_out_fits(everything, fit))

    print(f"Brier in {FOLDS} folds by event, and the gain over the price with its 95% interval:")
    for name, rows in files.items():
        unseen = list(map(Observation.pooled, rows, islice(held_out, len(rows))))
        outcomes, events = [row.outcome for row in rows], [row.event for row in rows]
        price = score("price", [row.market_prob or 0.0 for row in rows], outcomes, events, unseen)
        if gain := price.gain:
            print(
                f"  {name:<26} price {price.brier.value:.4f}, "
                f"pooled {price.brier.value - gain.value:.4f}, "
                f"gain {gain.value:+.4f} ({gain.low:+.4f} to {gain.high:+.4f})"
            )
    print(f"SHIPPED = {fit(everything)}")


if __name__ == "__main__":
    typer.run(main)
