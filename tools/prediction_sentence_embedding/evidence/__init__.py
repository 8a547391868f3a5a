"""Select evidence: the passages most likely to decide a question, within a budget.

outline -> candidates -> features -> scores -> packing -> quoting

numpy and the embedder are imported on first use, and never when there are no pages.
"""

from collections.abc import Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

from mechsight_core.settings import Settings
from prediction_sentence_embedding.evidence.quoting import Evidence, Source
from prediction_sentence_embedding.evidence.tokens import load_encoding
from prediction_sentence_embedding.pages.cutoff import Cutoff
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read import read_page

if TYPE_CHECKING:
    from prediction_sentence_embedding.evidence.embedders import Embedder

__all__ = ["Evidence", "Source", "embedder_for", "select_evidence", "warm_up"]

DEFAULT_WORDS = 600
SAMPLE_PAGE = b"<html><body><p>Published 5 March 2020. This page warms up the readers.</p>"


def select_evidence(
    question: str,
    pages: Sequence[Page],
    *,
    as_of: date,
    max_words: int | None = None,
    max_tokens: int | None = None,
    queries: Sequence[str] = (),
    rules: str = "",
    deadline: date | None = None,
    embedder: "Embedder | None" = None,
) -> Evidence:
    """Quote `pages`, given in search order, leaving out those changed after `as_of`.

    Labels count towards both budgets; with neither, there are 600 words. `queries` and `rules`
    say more about what is wanted, and `deadline` is the day that the question turns on.
    """
    day = as_of.date() if isinstance(as_of, datetime) else as_of
    cutoff = Cutoff.at(as_of)
    known = tuple(page for page in pages if cutoff.admits(page))
    if not known:
        return Evidence()

    from prediction_sentence_embedding.evidence.candidates import find_candidates
    from prediction_sentence_embedding.evidence.embedders import wordllama
    from prediction_sentence_embedding.evidence.features import Topic, describe
    from prediction_sentence_embedding.evidence.packing import Budget, pack
    from prediction_sentence_embedding.evidence.scoring import (
        fitted_weights,
        relevance,
        score,
        with_data_raised,
    )

    if not (candidates := find_candidates(known, deadline)):
        return Evidence(known)
    if max_words is None and max_tokens is None:
        max_words = DEFAULT_WORDS
    pool = describe(
        Topic(question, day, queries, rules), known, candidates, embedder or wordllama()
    )
    budget = Budget(max_words, max_tokens)
    scores = with_data_raised(pool, score(pool, fitted_weights()), budget.chars)
    sources = pack(pool, scores, budget)
    return Evidence(known, sources, relevance(pool) if sources else 0.0)


def embedder_for(settings: Settings) -> "Embedder | None":
    """None stands for the default, WordLlama, which is loaded only once there are pages."""
    if settings.choice("embedder") == "wordllama":
        return None

    from prediction_sentence_embedding.evidence.embedders import spacy_vectors

    return spacy_vectors(settings.get("spacy_model"))


def warm_up(settings: Settings) -> None:
    """Load everything that reading and selecting need, in the order that a request needs it."""
    load_encoding()
    page = read_page(SAMPLE_PAGE, "")
    select_evidence("Warm?", [page], as_of=date.max, embedder=embedder_for(settings))
