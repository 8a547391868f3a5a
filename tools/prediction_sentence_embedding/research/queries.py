"""The queries of one request: tidied, and each searched once."""

from collections.abc import Iterable
from concurrent.futures import Future

from prediction_sentence_embedding.pages.cleaning import one_line

MOST_QUERY_CHARS = 400  # the most that Tavily takes
WRITING_SHARE = 0.5  # of a round: later queries would leave no time to read their pages


def new_queries(queries: Iterable[str], asked: Iterable[str] = ()) -> list[str]:
    seen = {"", *(query.casefold() for query in asked)}
    new = []
    for query in (one_line(query[:MOST_QUERY_CHARS]) for query in queries):
        if query.casefold() not in seen:
            seen.add(query.casefold())
            new.append(query)
    return new


def written(queries: Future[list[str]]) -> list[str]:
    """Without the model's queries, the question alone is searched."""
    return queries.result() if queries.done() and not queries.exception() else []
