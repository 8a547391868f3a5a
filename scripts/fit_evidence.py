"""Fit the weights that rank evidence, and print their cross-validated recall.

    python scripts/fit_evidence.py realtimeqa.jsonl.gz

benchmarks/evidence_cases.py describes the file. Needs scipy.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from prediction_sentence_embedding.evidence import Evidence
from prediction_sentence_embedding.evidence.candidates import find_candidates
from prediction_sentence_embedding.evidence.embedders import wordllama
from prediction_sentence_embedding.evidence.features import Pool, Topic, describe
from prediction_sentence_embedding.evidence.packing import Budget, pack
from prediction_sentence_embedding.evidence.scoring import score
from prediction_sentence_embedding.pages.keywords import Vector

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "benchmarks"))
from evidence_cases import Case, read_cases  # noqa: E402

WEIGHTS = ROOT / "tools/prediction_sentence_embedding/evidence/data/weights.tsv"
BUDGETS = (150, 300, 600)
FOLDS = 5
FITTED_WORDS = 200
LABEL_WORDS = 3  # what a sentence costs beyond its own words
LUCK = 0.1  # added to each case's chance, so that the hopeless ones do not steer the fit
RIDGE = 1.0


@dataclass(frozen=True, slots=True)
class Example:
    case: Case
    pool: Pool
    features: Vector  # a row for each candidate
    words: Vector
    has_answer: Vector


def prepare(case: Case) -> Example:
    candidates = find_candidates(case.pages, deadline=None)
    pool = describe(Topic(case.question, case.as_of), case.pages, candidates, wordllama())
    texts = [each.sentence.text for each in candidates]
    return Example(
        case,
        pool,
        features=np.column_stack(list(pool.features.values())),
        words=np.array([len(text.split()) + LABEL_WORDS for text in texts]),
        has_answer=np.array([case.is_answered_by(text) for text in texts]),
    )


def loss(weights: Vector, example: Example) -> tuple[float, Vector]:
    """A smooth stand-in for missing the answer, and its gradient.

    The budget is shared out in proportion to exp(score), a candidate's share gives its odds of
    being quoted, and the loss is minus the log of the chance that one with the answer is.
    """
    scores = example.features @ weights
    shares = np.exp(scores - scores.max())
    shares /= shares @ example.words
    odds = FITTED_WORDS * shares * example.has_answer
    miss = np.exp(-np.log1p(odds).sum())
    chances = odds / (1 + odds)
    slopes = miss * (chances - chances.sum() * shares * example.words)
    return -np.log(1 - miss + LUCK), -slopes @ example.features / (1 - miss + LUCK)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    spread = np.concatenate([each.features for each in examples]).std(axis=0)

    def objective(scaled: Vector) -> tuple[float, Vector]:
        values, gradients = zip(*(loss(scaled / spread, each) for each in examples), strict=True)
        penalty = RIDGE * float(scaled @ scaled)
        return sum(values) + penalty, np.sum(gradients, axis=0) / spread + 2 * RIDGE * scaled

    best = minimize(objective, np.zeros(len(spread)), jac=True, method="L-BFGS-B", tol=1e-6)
    return dict(zip(examples[0].pool.features, (best.x / spread).round(3).tolist(), strict=True))


def hits(example: Example, weights: dict[str, float]) -> list[bool]:
    scores = score(example.pool, weights)
    packed = (pack(example.pool, scores, Budget(words, None)) for words in BUDGETS)
    return [example.case.is_answered_by(str(Evidence(sources=sources))) for sources in packed]


def cross_validate(examples: Sequence[Example]) -> Vector:
    """Each fold is one stretch of time, so a week's stories are not both learnt and scored."""
    ordered = sorted(examples, key=lambda each: each.case.as_of)
    results = []
    for fold in range(FOLDS):
        start, stop = (len(ordered) * edge // FOLDS for edge in (fold, fold + 1))
        weights = fit(ordered[:start] + ordered[stop:])
        results += [hits(each, weights) for each in ordered[start:stop]]
    return np.asarray(100 * np.mean(results, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    examples = [prepare(case) for case in read_cases(parser.parse_args().cases)]
    WEIGHTS.write_text("".join(f"{name}\t{weight}\n" for name, weight in fit(examples).items()))
    for words, recall in zip(BUDGETS, cross_validate(examples), strict=True):
        print(f"{words} words: cross-validated recall {recall:.1f}% of {len(examples)} cases")


if __name__ == "__main__":
    main()
