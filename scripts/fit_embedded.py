"""Fit how far the embedded model's log-odds are shrunk, from a backtest of it.

    python scripts/fit_embedded.py runs/quiz runs/quiz-blind

The first folder has the backtest with evidence and the second the one without. Copy the last lines
into prediction_sentence_embedding/embedded.py.
"""

from pathlib import Path

import numpy as np
import typer

from mechsight.backtest import ledger, results
from mechsight.backtest.fitting import FOLDS, fit_logistic
from mechsight.backtest.scores import Floats, score
from mechsight.backtest.terminal import score_table
from mechsight.jsonl import Journal, read_lines
from prediction_sentence_embedding.models.embedded import MOST_LOG_ODDS
from prediction_sentence_embedding.pooling import probability


def raw_log_odds(folder: Path) -> dict[str, float]:
    return {
        row["finished"]: row["metadata"]["raw_log_odds"]
        for row in Journal(folder / ledger.FILE_NAME).rows()
        if "raw_log_odds" in row.get("metadata", {})
    }


def fit_shrinkage(raw: Floats, outcomes: Floats) -> tuple[float, float]:
    """The slope, and the centre: the raw log-odds at which Yes and No are equally likely."""
    slope, intercept = fit_logistic(raw - raw.mean(), outcomes, np.ones(len(raw)))
    return slope, float(raw.mean() - (intercept / slope if slope else 0))


def main(with_evidence: Path, without_evidence: Path) -> None:
    rows = [line.row for line in read_lines(with_evidence / results.FILE_NAME) if line.row]
    seeing, blind = raw_log_odds(with_evidence), raw_log_odds(without_evidence)
    outcome_of = {
        row["key"]: row["outcome"] for row in rows if row["key"] in seeing and row["key"] in blind
    }
    keys, outcomes = list(outcome_of), list(outcome_of.values())
    raw, raw_blind = (np.array([odds[key] for key in keys]) for odds in (seeing, blind))
    y, fold = np.array(outcomes, dtype=float), np.arange(len(keys)) % FOLDS
    fits = [fit_shrinkage(raw[fold != held], y[fold != held]) for held in range(FOLDS)]

    def held_out(odds: Floats) -> list[float]:
        slopes, centres = np.array(fits)[fold].T
        shrunk = np.clip(slopes * (odds - centres), -MOST_LOG_ODDS, MOST_LOG_ODDS)
        return list(map(probability, shrunk))

    contenders = {
        "Evidence, shrunk": held_out(raw),
        "Evidence, raw": list(map(probability, raw)),
        "None, shrunk": held_out(raw_blind),
        "None, raw": list(map(probability, raw_blind)),
        "Always 0.5": [0.5] * len(keys),
    }
    scores = [score(name, p, outcomes, keys, held_out(raw)) for name, p in contenders.items()]
    print(score_table(scores, "First row's Brier gain"))
    print("\n".join(f"AUC, {one.name}: {one.auc}" for one in scores))
    print("SLOPE, CENTRE = {:.2f}, {:.2f}".format(*fit_shrinkage(raw, y)))
    if auc := scores[1].auc:
        print(f"SKILL = {2 * auc.value - 1:.2f}")


if __name__ == "__main__":
    typer.run(main)
