"""Fill the budget with the best candidates, preferring what has not been said yet."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from prediction_sentence_embedding.evidence.candidates import Sentence
from prediction_sentence_embedding.evidence.features import Pool
from prediction_sentence_embedding.evidence.quoting import Source, label, quote
from prediction_sentence_embedding.keywords import Vector
from prediction_sentence_embedding.tokens import count_tokens

LENGTH_COST = 1.0
REPEAT_COST = 2.0
SAME_PAGE_COST = 0.0
COPY_SIMILARITY = 0.97
MOST_MISFITS = 30  # so many candidates too long for what is left, and the budget counts as full


@dataclass(frozen=True, slots=True)
class Budget:
    words: float | None
    tokens: float | None

    def after(self, lines: Sequence[str]) -> "Budget | None":
        """What is left after these lines of the prompt, or None if they do not fit."""
        text = "".join(f"{line}\n\n" for line in lines)
        words = None if self.words is None else self.words - len(text.split())
        tokens = None if self.tokens is None else self.tokens - count_tokens(text)
        return Budget(words, tokens) if min(words or 0, tokens or 0) >= 0 else None


def pack(pool: Pool, scores: Vector, budget: Budget) -> tuple[Source, ...]:
    lengths = np.array(
        [sum(len(s.text.split()) for s in {c.sentence, *c.context}) for c in pool.candidates]
    )
    page_of = np.array([each.sentence.page for each in pool.candidates])
    worth = scores - LENGTH_COST * np.log(lengths + 4)
    likeness = np.zeros(len(worth))  # to the nearest sentence already chosen
    chosen: dict[int, set[Sentence]] = {}
    misfits = 0
    while misfits < MOST_MISFITS and np.isfinite(worth).any():
        best = int(np.argmax(worth - REPEAT_COST * likeness))
        worth[best] = -math.inf
        candidate, page = pool.candidates[best], int(page_of[best])
        new = {candidate.sentence, *candidate.context} - chosen.get(page, set())
        heading = [] if page in chosen else [label(pool.pages[page])]
        if (left := budget.after([*heading, *(quote(each.text) for each in new)])) is None:
            misfits += 1
            continue
        budget = left
        chosen.setdefault(page, set()).update(new)
        likeness = np.maximum(likeness, pool.vectors @ pool.vectors[best])
        worth[page_of == page] -= SAME_PAGE_COST
    return tuple(Source(pool.pages[page], _passages(found)) for page, found in chosen.items())


def _passages(sentences: Iterable[Sentence]) -> tuple[str, ...]:
    """Neighbours in one paragraph read as one passage."""
    passages: list[str] = []
    follows = None
    for sentence in sorted(sentences, key=lambda each: each.place):
        if (sentence.paragraph, sentence.place) == follows:
            passages[-1] += f" {sentence.text}"
        else:
            passages.append(sentence.text)
        follows = (sentence.paragraph, sentence.place + 1)
    return tuple(passages)
