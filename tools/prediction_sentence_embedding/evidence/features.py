"""What is known about each candidate, as numbers. None depends on the kind of question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np

from prediction_sentence_embedding.cleaning import one_line
from prediction_sentence_embedding.evidence.candidates import TITLE, Candidate
from prediction_sentence_embedding.evidence.embedders import Embedder, unit_rows
from prediction_sentence_embedding.keywords import Vector, bm25, count_terms, terms
from prediction_sentence_embedding.page import Page

MOST_ASK_CHARS = 1_500  # of the question, the rules or a query
OTHER_ASKS_SHARE = 0.35  # how much the queries and rules count beside the question
UNDATED_AGE_DAYS = 60
LEADERS = 12  # the best matches, whose other words say what the story is about
NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+")
FIGURE = re.compile(r"\d[\d.,]*")


@dataclass(frozen=True, slots=True)
class Topic:
    question: str
    queries: Sequence[str]
    rules: str
    as_of: date


@dataclass(frozen=True, slots=True)
class Pool:
    pages: Sequence[Page]
    candidates: Sequence[Candidate]
    vectors: Vector  # a unit row for each candidate
    features: dict[str, Vector]


def describe(
    topic: Topic, pages: Sequence[Page], candidates: Sequence[Candidate], embedder: Embedder
) -> Pool:
    vectors = unit_rows(embedder.embed_documents([each.sentence.text for each in candidates]))
    features = _match(topic, candidates, vectors, embedder)
    features |= _shape(candidates)
    features |= _page_features(topic, pages, candidates, features)
    features |= _agreement(topic, candidates, vectors, features)
    return Pool(pages, candidates, vectors, features)


def _match(
    topic: Topic, candidates: Sequence[Candidate], vectors: Vector, embedder: Embedder
) -> dict[str, Vector]:
    """How well each candidate matches the question, in words and in meaning."""
    texts = [topic.question, *topic.queries, topic.rules]
    question, *others = [one_line(text[:MOST_ASK_CHARS]) for text in texts]
    asks = [question, *(ask for ask in others if ask and ask != question)]
    documents = [each.terms for each in candidates]
    keywords = _blend([_scaled(bm25(terms(ask), documents)) for ask in asks])
    meaning = _blend([vectors @ unit_rows(embedder.embed_query(ask)) for ask in asks])
    wanted = terms(question)
    pairs = set(pairwise(wanted))
    return {
        "keywords": keywords,
        "meaning": meaning,
        "meaning_gap": meaning - meaning.max(),
        "coverage": np.array([(count_terms(wanted, documents) > 0).sum(axis=1)])[0]
        / max(len(set(wanted)), 1),
        "phrases": np.log1p([len(pairs.intersection(pairwise(each))) for each in documents]),
        "keywords_before": np.append(0, keywords[:-1]),
        "keywords_after": np.append(keywords[1:], 0),
    }


def _blend(matches: Sequence[Vector]) -> Vector:
    question, *others = matches
    if not others:
        return question
    return np.asarray((1 - OTHER_ASKS_SHARE) * question + OTHER_ASKS_SHARE * np.max(others, axis=0))


def _shape(candidates: Sequence[Candidate]) -> dict[str, Vector]:
    sentences = [each.sentence for each in candidates]
    return {
        "is_title": np.array([each.paragraph == TITLE for each in sentences], float),
        "depth": np.log1p([each.place for each in sentences]),
        "length": np.log1p([len(each.terms) for each in candidates]),
        "names": np.log1p([len(NAME.findall(each.text)) for each in sentences]),
        "figures": np.log1p([len(FIGURE.findall(each.text)) for each in sentences]),
    }


def _page_features(
    topic: Topic, pages: Sequence[Page], candidates: Sequence[Candidate], match: dict[str, Vector]
) -> dict[str, Vector]:
    page_of = np.array([each.sentence.page for each in candidates])
    # An old article that was touched yesterday is still old.
    ages = np.array(
        [(topic.as_of - p.published).days if p.published else UNDATED_AGE_DAYS for p in pages]
    )

    def page_best(values: Vector) -> Vector:
        best = np.zeros(len(pages))
        np.maximum.at(best, page_of, values)
        return best[page_of]

    is_opening = np.array([each.sentence.place < 3 for each in candidates])
    return {
        "search_rank": np.log1p(page_of),
        "age": np.log1p(ages)[page_of],
        "is_fresh": np.exp(-ages / 10)[page_of],
        "page_length": np.log1p(np.bincount(page_of))[page_of],
        "page_keywords": page_best(match["keywords"]),
        "page_meaning": page_best(match["meaning"]) - match["meaning"].max(),
        "opening_meaning": page_best(match["meaning"] * is_opening),
    }


def _agreement(
    topic: Topic, candidates: Sequence[Candidate], vectors: Vector, known: dict[str, Vector]
) -> dict[str, Vector]:
    return {}


def _scaled(values: Vector) -> Vector:
    return values / max(float(values.max()), 1e-9)
