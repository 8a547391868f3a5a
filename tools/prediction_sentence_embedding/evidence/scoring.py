"""From features to one score a candidate, by weights that scripts/fit_evidence.py writes."""

from collections import Counter
from functools import cache

import numpy as np

from mechsight_core.package_data import read_data
from prediction_sentence_embedding.evidence.features import Pool, best_by_page, weighted_sum
from prediction_sentence_embedding.pages.keywords import Vector
from prediction_sentence_embedding.pages.written_dates import DIGIT

# Set by judgement: the fitted cases have no deadlines, and recall gains nothing by a second source.
DEADLINE_BONUS = 2.5
COPY_PENALTY = 2.5
SCRAP_PENALTY = 10.0  # they fill what is left
DATA_BONUS = 4.0
PROSE_FIRST_CHARS = 3_000  # a budget this small earns data no bonus, and twice this all of it
RAISED_LINES, LATEST_ENTRIES = 3, 3
SOURCE_SHARES = (3, 2, 1)  # in relevance, of the three pages that match best
UNRELATED, DIRECT = 0.1, 0.6  # the match of a sentence on another subject, and on this one


@cache
def fitted_weights() -> dict[str, float]:
    rows = (line.split("\t") for line in read_data(__package__, "data/weights.tsv").splitlines())
    return {name: float(weight) for name, weight in rows}


def score(pool: Pool, weights: dict[str, float]) -> Vector:
    """The logarithm of the claim that each candidate has on the budget."""
    judged = [
        DEADLINE_BONUS * each.names_deadline
        - COPY_PENALTY * each.is_from_copy
        - SCRAP_PENALTY * each.is_scrap
        for each in pool.candidates
    ]
    return np.asarray(weighted_sum(pool.features, weights) + judged)


def with_data_raised(pool: Pool, scores: Vector, budget_chars: float) -> Vector:
    """Raise each page's best figures and best and latest entries: they seldom echo the question.

    They are short and may settle it, so they earn a place once prose has had its first say.
    """
    bonus = DATA_BONUS * float(np.clip(budget_chars / PROSE_FIRST_CHARS - 1, 0, 1))
    raised = scores.copy()
    entries = {each.sentence.page: each.part.entry for each in pool.candidates if each.part.entry}
    taken: Counter[tuple[int, int]] = Counter()
    by_meaning = (pool.candidates[at].part for at in np.argsort(pool.features["meaning"]))
    best = {part.sentence.page: part.entry for part in by_meaning if part.entry}
    for at in np.argsort(-scores):
        part = pool.candidates[at].part
        is_figure = part.block and DIGIT.search(part.sentence.text)
        # Most live blogs put the latest entry first, and some last.
        is_latest = part.entry <= LATEST_ENTRIES or part.entry == entries[part.sentence.page]
        if (is_latest or part.entry == best[part.sentence.page]) if part.entry else is_figure:
            taken[group := (part.sentence.page, part.entry)] += 1
            raised[at] += bonus * (taken[group] <= RAISED_LINES)
    return raised


def relevance(pool: Pool) -> float:
    """1 when three pages each have a sentence squarely on the question; 0 when none comes near."""
    # Both must agree: spaCy's vectors find any two sentences much alike.
    match = np.minimum(pool.features["meaning"], pool.features["coverage"])
    best = best_by_page(match, pool.candidates, len(pool.pages) + len(SOURCE_SHARES))
    closeness = (np.sort(best)[::-1][: len(SOURCE_SHARES)] - UNRELATED) / (DIRECT - UNRELATED)
    return round(float(np.average(closeness.clip(0, 1), weights=SOURCE_SHARES)), 3)
