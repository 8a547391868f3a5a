"""Matching by words: stems, and BM25 over them."""

import re
from collections.abc import Sequence
from functools import lru_cache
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
K1, B = 1.2, 0.5


def terms(text: str) -> list[str]:
    return [_stem(word) for word in WORD.findall(text.casefold()) if word not in STOP_WORDS]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return ENDING.sub("", word)[:STEM_CHARS] if word.isalpha() else word


def count_terms(query: Sequence[str], documents: Sequence[Sequence[str]]) -> Vector:
    """A row for each document, and a column for each distinct term of the query."""
    column = {term: at for at, term in enumerate(dict.fromkeys(query))}
    counts = np.zeros((len(documents), len(column)), np.float32)
    for row, document in enumerate(documents):
        for term in document:
            if term in column:
                counts[row, column[term]] += 1
    return counts


def rarity(counts: Vector) -> Vector:
    """Each term's inverse document frequency."""
    holders = np.count_nonzero(counts, axis=0)
    return np.asarray(np.log1p((len(counts) - holders + 0.5) / (holders + 0.5)))


def bm25(query: Sequence[str], documents: Sequence[Sequence[str]]) -> Vector:
    """Robertson and Zaragoza, "The Probabilistic Relevance Framework" (2009), section 3.4."""
    counts = count_terms(query, documents)
    lengths = np.array([len(document) for document in documents])
    usual_length = max(lengths.sum(), 1) / max(len(documents), 1)
    damping = K1 * (1 - B + B * lengths / usual_length)
    return np.asarray((counts / (counts + damping[:, None])) @ rarity(counts))
