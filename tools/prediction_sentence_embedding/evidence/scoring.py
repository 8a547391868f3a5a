"""From features to one score a candidate, by weights that scripts/fit_evidence.py writes."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from mechsight_core.package_data import read_data
from prediction_sentence_embedding.evidence.features import Pool
from prediction_sentence_embedding.keywords import Vector

DEADLINE_BONUS = 1.5  # set by judgement: the fitted cases have no deadlines
TELLING_SOURCES = 3
UNRELATED, DIRECT = 0.15, 0.65  # the match of a sentence on another subject, and on this one


@cache
def fitted_weights() -> dict[str, float]:
    rows = (line.split("\t") for line in read_data(__package__, "data/weights.tsv").splitlines())
    return {name: float(weight) for name, weight in rows}


def score(pool: Pool, weights: Mapping[str, float]) -> Vector:
    """The log-odds, up to a constant, that a candidate holds the deciding fact."""
    bonus = DEADLINE_BONUS * np.array([each.names_deadline for each in pool.candidates])
    return np.asarray(sum(weight * pool.features[name] for name, weight in weights.items()) + bonus)


def relevance(pool: Pool) -> float:
    """1 when three pages each have a sentence squarely on the question; 0 when none comes near."""
    match = (pool.features["meaning"] + pool.features["coverage"]) / 2
    best = np.zeros(max(len(pool.pages), TELLING_SOURCES))
    np.maximum.at(best, [each.sentence.page for each in pool.candidates], match)
    closeness = np.clip(
        (np.sort(best)[::-1][:TELLING_SOURCES] - UNRELATED) / (DIRECT - UNRELATED), 0, 1
    )
    return round(float(np.average(closeness, weights=[3, 2, 1])), 3)
