"""Fill the budget with the best candidates, preferring what has not been said yet."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from prediction_sentence_embedding.evidence.candidates import Candidate, Sentence
from prediction_sentence_embedding.evidence.features import Pool
from prediction_sentence_embedding.evidence.quoting import Source, label, quote
from prediction_sentence_embedding.evidence.tokens import count_tokens
from prediction_sentence_embedding.pages.keywords import Vector

REPEAT_COST = 2.5  # for each unit of cosine with the nearest sentence already chosen
SAME_WORDS = 0.75  # two sentences that share so many of their words are one, lightly edited
DECISIVE = re.compile(r"\d[\d.,]*\d|\d|\b(?:not?|never)\b|n['’]t")  # unless they differ in these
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
    claims = scores.copy()
    likeness = np.zeros(len(claims))
    taken: list[Candidate] = []
    quoted: dict[int, set[Sentence]] = {}  # by page
    misfits = 0
    while misfits < MOST_MISFITS and np.isfinite(claims).any():
        best = int(np.argmax(claims - REPEAT_COST * likeness))
        claims[best] = -math.inf
        candidate = pool.candidates[best]
        if likeness[best] > SAME_WORDS and any(_says_the_same(candidate, each) for each in taken):
            continue
        page = candidate.sentence.page
        new = {candidate.sentence, *candidate.context} - quoted.get(page, set())
        heading = [] if page in quoted else [label(pool.pages[page])]
        if (left := budget.after([*heading, *(quote(each.text) for each in new)])) is None:
            misfits += 1
            continue
        budget = left
        taken.append(candidate)
        quoted.setdefault(page, set()).update(new)
        likeness = np.maximum(likeness, pool.vectors @ pool.vectors[best])
    return tuple(Source(pool.pages[page], _passages(found)) for page, found in quoted.items())


def _says_the_same(new: Candidate, old: Candidate) -> bool:
    """One changed word may be the news ("raised", "cut"), so an edit may only add or drop some."""
    fewer, more = sorted((set(new.terms), set(old.terms)), key=len)
    return (
        new.sentence.page != old.sentence.page
        and fewer <= more
        and len(fewer) >= SAME_WORDS * len(more)
        and DECISIVE.findall(new.sentence.text) == DECISIVE.findall(old.sentence.text)
    )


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
