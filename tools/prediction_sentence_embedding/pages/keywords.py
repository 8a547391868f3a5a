"""Matching by words: stems, and BM25 over them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[Any]

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese
WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]{{1,40}}")
ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|e|y|(?<!s)s)$")
STEM_CHARS = 7
STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been before being between but by can could
    did do does for from had has have he her his how i if in into is it its many more much no not
    of on or our s she so t than that the their them there these they this those to was we were
    what when where which who whom whose why will with would you your""".split()
)
MOST_QUERY_TERMS = 150
K1, B = 1.2, 0.5


def terms(text: str) -> list[str]:
    return [_stem(word) for word in WORD.findall(text.casefold()) if word not in STOP_WORDS]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return ENDING.sub("", word)[:STEM_CHARS] if word.isalpha() else word


class Index:
    """Documents as one run of numbered terms, so that memory grows with the text alone."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._terms = np.fromiter(map(self._numbers.__getitem__, chain(*documents)), np.int32)
        self._lengths = np.array([len(document) for document in documents], np.int32)
        self._rows = np.repeat(np.arange(len(documents)), self._lengths)

    def counts(self, query: Sequence[str]) -> Vector:
        """A row for each document, and a column for each of the query's first distinct terms."""
        asked = list(dict.fromkeys(query))[:MOST_QUERY_TERMS]
        column_of = np.full(len(self._numbers) + 1, -1)
        column_of[[self._numbers.get(term, -1) for term in asked]] = np.arange(len(asked))
        columns = column_of[self._terms]
        counts = np.zeros((len(self._lengths), len(asked)), np.float32)
        np.add.at(counts, (self._rows[columns >= 0], columns[columns >= 0]), np.float32(1))
        return counts

    def bm25(self, counts: Vector) -> Vector:
        """Robertson and Zaragoza, "The Probabilistic Relevance Framework" (2009), section 3.4."""
        usual_length = max(self._lengths.sum(), 1) / max(len(self._lengths), 1)
        damping = (K1 * (1 - B + B * self._lengths / usual_length)).astype(np.float32)
        return weighted_rows(counts / (counts + damping[:, None]), rarity(counts))


def rarity(counts: Vector) -> Vector:
    """Each term's inverse document frequency."""
    holders = np.count_nonzero(counts, axis=0)
    return np.asarray(np.log1p((len(counts) - holders + 0.5) / (holders + 0.5)))


def weighted_rows(rows: Vector, weights: Vector) -> Vector:
    """`rows @ weights` without BLAS, whose threads spin on every core for a product this small."""
    return np.asarray(np.einsum("ij,j->i", rows, weights.astype(rows.dtype)))


def bm25(query: Sequence[str], documents: Sequence[Sequence[str]]) -> Vector:
    index = Index(documents)
    return index.bm25(index.counts(query))
