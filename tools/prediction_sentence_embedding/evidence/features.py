"""What is known about each candidate, as numbers. None depends on the kind of question."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain

import numpy as np

from prediction_sentence_embedding.evidence.candidates import Candidate
from prediction_sentence_embedding.evidence.embedders import Embedder, unit_rows
from prediction_sentence_embedding.pages.cleaning import one_line
from prediction_sentence_embedding.pages.keywords import Index, Vector, rarity, terms, weighted_rows
from prediction_sentence_embedding.pages.page import Page

Features = dict[str, Vector]

MOST_ASK_CHARS = 1_500  # of the question, the rules or a query
MOST_QUERIES = 12
SETTING_SHARE = 1.0  # how much the headings over a line count in its meaning, beside its own words
OTHER_ASKS_SHARE = 0.6  # how much the queries and rules count beside the question
UNDATED_AGE_DAYS = 30
UNDATED_DATA_AGE_DAYS = 7  # a counter with no date is usually kept current
RECENT_DAYS = 30
OPENING_SENTENCES = 3  # the title is one of them
SHORT_CHARS = 50  # being shorter than this earns nothing more
# A rough first ranking picks the leaders, whose other words say what the story is about.
LEADERS = 40
FIRST_RANKING = {
    "keywords": 1.5,
    "meaning": 4.0,
    "nearby_coverage": 2.0,
    "opening_meaning": 2.0,
    "page_keywords": 1.5,
    "age": -0.6,
    "search_rank": -0.3,
    "depth": -0.2,
}
NAME_OR_FIGURE = re.compile(r"\b[A-Z]\w+|\d+")
PERSONAL = re.compile(r"\b(?:I|[Ww]e|[Yy]ou|my|our|your)\b")


@dataclass(frozen=True, slots=True)
class Topic:
    question: str
    as_of: date
    queries: Sequence[str] = ()
    rules: str = ""


@dataclass(frozen=True, slots=True)
class Pool:
    pages: Sequence[Page]
    candidates: Sequence[Candidate]
    vectors: Vector  # a unit row for each candidate
    features: Features


def describe(
    topic: Topic, pages: Sequence[Page], candidates: Sequence[Candidate], embedder: Embedder
) -> Pool:
    texts = (topic.question, *topic.queries[:MOST_QUERIES], topic.rules)
    question, *others = [one_line(text[:MOST_ASK_CHARS]) for text in texts]
    asks = [question, *(ask for ask in others if ask and ask != question)]
    asked = set(terms(question))
    vectors = _vectors(candidates, embedder)
    meanings = [weighted_rows(vectors, unit_rows(embedder.embed_query(ask))) for ask in asks]
    features = _match(asks, meanings, candidates) | _style(candidates, asked)
    features |= _of_the_page(pages, topic.as_of, candidates, features)
    features["echo"] = _echo(candidates, asked, weighted_sum(features, FIRST_RANKING))
    return Pool(pages, candidates, vectors, features)


def _vectors(candidates: Sequence[Candidate], embedder: Embedder) -> Vector:
    texts = chain.from_iterable((each.sentence.text, *each.setting) for each in candidates)
    row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    rows = unit_rows(embedder.embed_documents(list(row_of)))
    vectors = rows[[row_of[each.sentence.text] for each in candidates]]
    settings = {
        setting: unit_rows(rows[[row_of[label] for label in setting]].sum(axis=0))
        for setting in {each.setting for each in candidates if each.setting}
    }
    for vector, candidate in zip(vectors, candidates, strict=True):
        if candidate.setting:
            vector += SETTING_SHARE * settings[candidate.setting]
    return unit_rows(vectors)


def weighted_sum(features: Features, weights: dict[str, float]) -> Vector:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def best_by_page(values: Vector, candidates: Sequence[Candidate], page_count: int) -> Vector:
    best = np.zeros(page_count)
    np.maximum.at(best, [each.sentence.page for each in candidates], values)
    return best


def _match(
    asks: Sequence[str], meanings: Sequence[Vector], candidates: Sequence[Candidate]
) -> Features:
    """How well each candidate and its neighbours match what is asked, in words and in meaning."""
    index = Index([each.terms + each.setting_terms for each in candidates])
    keywords, coverage, nearby = [], [], []
    for ask in asks:
        counts = index.counts(terms(ask))
        scores, held = index.bm25(counts), counts > 0
        keywords.append(scores / max(scores.max(), 1e-9))
        coverage.append(held.sum(axis=1) / max(held.shape[1], 1))
        nearby.append(_nearby_coverage(held))
    meaning = _blend(meanings)
    return {
        "keywords": _blend(keywords),
        "meaning": meaning,
        "meaning_before": np.pad(meaning[:-1], (1, 0)),
        "meaning_after": np.pad(meaning[1:], (0, 1)),
        "coverage": _blend(coverage),
        "nearby_coverage": _blend(nearby),
    }


def _nearby_coverage(held: Vector) -> Vector:
    """The share of an ask's terms, rare ones counting most, in a candidate or a neighbour."""
    worth = rarity(held) * held.any(axis=0)
    padded = np.pad(held, ((1, 1), (0, 0)))
    nearby = (padded[:-2] | held | padded[2:]).astype(np.float32)
    return np.asarray(weighted_rows(nearby, worth) / max(worth.sum(), 1e-9))


def _blend(matches: Sequence[Vector]) -> Vector:
    """The match with the question, raised towards any better one with a query or the rules."""
    question = matches[0]
    return np.asarray(question + OTHER_ASKS_SHARE * (np.max(matches, axis=0) - question))


def _style(candidates: Sequence[Candidate], asked: set[str]) -> Features:
    """Facts come early, hold names and figures, and are seldom told in the first person."""
    texts = [each.sentence.text for each in candidates]
    specifics = [set(terms(" ".join(NAME_OR_FIGURE.findall(text)))) - asked for text in texts]
    return {
        "depth": np.log1p([each.sentence.place for each in candidates]),
        "length": np.log([max(len(text), SHORT_CHARS) for text in texts]),
        "specifics": np.log1p([len(each) for each in specifics]),
        "is_personal": np.array([bool(PERSONAL.search(text)) for text in texts], float),
    }


def _of_the_page(
    pages: Sequence[Page], as_of: date, candidates: Sequence[Candidate], match: Features
) -> Features:
    page_of = np.array([each.sentence.page for each in candidates])
    is_opening = np.array([each.sentence.place < OPENING_SENTENCES for each in candidates])
    # Age runs from publication: an old article that was touched yesterday is still old.
    published = np.array([_age(page.published, as_of, UNDATED_AGE_DAYS) for page in pages])
    changed = np.array(
        [_age(page.modified or page.published, as_of, UNDATED_DATA_AGE_DAYS) for page in pages]
    )
    is_current = [each.is_current for each in candidates]
    ages = np.where(is_current, changed[page_of], published[page_of])
    sizes = np.bincount(page_of, [not (each.is_scrap or each.part.block) for each in candidates])
    return {
        "search_rank": np.log1p(page_of),
        "age": np.log1p(ages),
        "is_recent": 1 / (1 + (ages / RECENT_DAYS) ** 2),
        "page_length": np.log1p(sizes)[page_of],
        "page_keywords": best_by_page(match["keywords"], candidates, len(pages))[page_of],
        "opening_meaning": best_by_page(match["meaning"] * is_opening, candidates, len(pages))[
            page_of
        ],
    }


def _age(day: date | None, as_of: date, undated: int) -> int:
    return max((as_of - day).days, 0) if day else undated


def _echo(candidates: Sequence[Candidate], asked: set[str], first_scores: Vector) -> Vector:
    """How far the leaders repeat a candidate's rarer words: what many report is likely the news."""
    leaders = np.argsort(-first_scores)[:LEADERS]
    say = np.zeros(len(candidates))
    say[leaders] = np.exp(first_scores[leaders] - first_scores.max())
    say /= say.sum()
    news = [set(each.terms) - asked for each in candidates]
    holders = Counter(term for each in news for term in each)
    votes: dict[str, float] = defaultdict(float)
    for leader in leaders:
        for term in news[leader]:
            votes[term] += float(say[leader])
    rare = {term: math.log(len(candidates) / holders[term]) for term in votes}
    echoes = [
        math.fsum((votes[term] - own) * rare[term] for term in each if term in votes)
        for each, own in zip(news, say.tolist(), strict=True)
    ]
    return np.log1p(np.maximum(echoes, 0))
