"""Fill the budget with the best candidates, preferring what has not been said yet."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from prediction_sentence_embedding.evidence.candidates import Candidate
from prediction_sentence_embedding.evidence.features import Pool
from prediction_sentence_embedding.evidence.outline import Part, Sentence
from prediction_sentence_embedding.evidence.quoting import Source, label, quote
from prediction_sentence_embedding.evidence.tokens import count_tokens
from prediction_sentence_embedding.pages.keywords import Vector, weighted_rows
from prediction_sentence_embedding.pages.page import Page

REPEAT_COST = 2.5  # for each unit of cosine with the nearest sentence already chosen
SAME_WORDS = 0.75  # two sentences that share so many of their words are one, lightly edited
DECISIVE = re.compile(r"\d[\d.,]*\d|\d|\b(?:not?|never)\b|n['’]t")  # unless they differ in these
CROWDING_COST = 0.1  # for each line already chosen from the same table or list
MOST_WEIGHED = 1_200  # candidates compared with each other; the rest follow by score
BLOCK_SHARE = 0.2  # of the budget, for the rest of a line's table or list
FIRST_LINES, LAST_LINES = 4, 2
WORD_CHARS, TOKEN_CHARS, LINE_CHARS = 5, 3, 8
MOST_MISFITS = 30  # so many candidates too long for what is left, and the budget counts as full


@dataclass(frozen=True, slots=True)
class Budget:
    words: float | None
    tokens: float | None

    @property
    def chars(self) -> float:
        """Roughly."""
        limits = ((self.words, WORD_CHARS), (self.tokens, TOKEN_CHARS))
        return min((most * chars for most, chars in limits if most is not None), default=math.inf)

    def after(self, lines: Sequence[str]) -> "Budget | None":
        """What is left after these lines of the prompt, or None if they do not fit."""
        text = "".join(f"{line}\n\n" for line in lines)
        words = None if self.words is None else self.words - len(text.split())
        tokens = None if self.tokens is None else self.tokens - count_tokens(text)
        return Budget(words, tokens) if min(words or 0, tokens or 0) >= 0 else None


def pack(pool: Pool, scores: Vector, budget: Budget) -> tuple[Source, ...]:
    quotes = _Quotes(pool.pages, budget)
    order = np.argsort(-scores, kind="stable")
    for candidate in chain(
        _most_novel(pool, scores, order[:MOST_WEIGHED]),
        (pool.candidates[at] for at in order[MOST_WEIGHED:]),
    ):
        quotes.add(candidate)
        if quotes.misfits >= MOST_MISFITS:
            break
    return quotes.sources()


def _most_novel(pool: Pool, scores: Vector, leaders: Vector) -> Iterator[Candidate]:
    """The best first, with each marked down for its likeness to those before it."""
    claims, vectors = scores[leaders], pool.vectors[leaders]
    candidates = [pool.candidates[at] for at in leaders]
    blocks = np.array([id(each.part.block) for each in candidates])
    likeness, nearest = np.zeros(len(claims)), np.zeros(len(claims), int)
    for _ in candidates:
        best = int(np.argmax(claims - REPEAT_COST * likeness))
        claims[best], candidate = -math.inf, candidates[best]
        if likeness[best] > SAME_WORDS and _says_the_same(candidate, candidates[nearest[best]]):
            continue
        yield candidate
        cosines = weighted_rows(vectors, vectors[best])
        nearest[cosines > likeness] = best
        likeness = np.maximum(likeness, cosines)
        if candidate.part.block:
            claims[blocks == blocks[best]] -= CROWDING_COST


class _Quotes:
    def __init__(self, pages: Sequence[Page], budget: Budget) -> None:
        self.misfits = 0
        self._pages, self._left = pages, budget
        self._most_block_chars = BLOCK_SHARE * budget.chars
        self._quoted: dict[int, set[Sentence]] = {}  # by page
        self._begun: set[Sentence] = set()  # the first line of each block that has been tried

    def add(self, candidate: Candidate) -> None:
        page, needed = candidate.sentence.page, {candidate.sentence, *candidate.context}
        heading = [] if page in self._quoted else [label(self._pages[page])]
        for extra in [*self._surroundings(candidate.part), ()]:
            new = needed.union(extra) - self._quoted.get(page, set())
            if left := self._left.after([*heading, *(quote(each.text) for each in new)]):
                self._left = left
                self._quoted.setdefault(page, set()).update(new)
                return
        self.misfits += 1

    def _surroundings(self, part: Part) -> Iterator[Sequence[Sentence]]:
        """A table or list is quoted whole, or else with its ends: the leaders and the latest."""
        if not (block := part.block):
            return
        at = part.sentence.place - block[0].place
        choices = [block[max(at - 1, 0) : at + 2]]
        if block[0] not in self._begun:
            self._begun.add(block[0])
            choices = [block, [*block[:FIRST_LINES], *choices[0], *block[-LAST_LINES:]], []]
        for lines in ([*part.headings, *each] for each in choices):
            if sum(len(each.text) + LINE_CHARS for each in lines) <= self._most_block_chars:
                yield lines

    def sources(self) -> tuple[Source, ...]:
        found = self._quoted.items()
        return tuple(Source(self._pages[page], _passages(sentences)) for page, sentences in found)


def _says_the_same(new: Candidate, old: Candidate) -> bool:
    """One changed word may be the news ("raised", "cut"), so an edit may only add or drop some."""
    fewer, more = sorted((set(new.terms), set(old.terms)), key=len)
    return (
        new.sentence.page != old.sentence.page
        and not new.part.block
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
