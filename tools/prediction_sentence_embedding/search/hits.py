"""What a search gives back: pages known only by their address, title, snippet and date."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from prediction_sentence_embedding.cleaning import clean_text, one_line
from prediction_sentence_embedding.page import MOST_QUERY_CHARS, MOST_TITLE_CHARS, Page, is_address
from prediction_sentence_embedding.page_dates import believable, read_date

MOST_HITS = 10
KEPT_HITS = 3
MOST_SNIPPET_CHARS = 2_000
TRACKING = re.compile(r"utm_.*|[fg]b?clid|ocid|cmpid|ref|smid")
# Each field's names at Serper and Google, Tavily and SearXNG.
URL, SNIPPET = ("link", "url"), ("snippet", "content")
DATE = ("date", "published_date", "publishedDate")


def read_hits(rows: object) -> list[Page]:
    """Read any provider's list of results, skipping whatever is not a hit."""
    return [
        Page(
            url=url,
            title=one_line(_field(row, ("title",))[:MOST_TITLE_CHARS]),
            text=clean_text(_field(row, SNIPPET)[:MOST_SNIPPET_CHARS]),
            published=believable(read_date(_field(row, DATE))),
            modified=believable(read_date(_field(row, ("modified",)))),
        )
        for row in (rows if isinstance(rows, list) else [])
        if isinstance(row, dict) and is_address(url := _field(row, URL))
    ]


def _field(row: dict[str, object], names: Iterable[str]) -> str:
    return next((value.strip() for name in names if isinstance(value := row.get(name), str)), "")


def identity(url: str) -> str:
    """The same for two addresses that differ only in scheme, "www.", fragment or tracking."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    query = sorted(pair for pair in parse_qsl(parts.query, True) if not TRACKING.fullmatch(pair[0]))
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{query}"


def is_pdf(url: str) -> bool:
    return re.split(r"[?#]", url)[0].lower().endswith(".pdf")


def distinct(hits: Iterable[Page]) -> list[Page]:
    first: dict[str, Page] = {}
    for hit in hits:
        first.setdefault(identity(hit.url), hit)
    return list(first.values())


def fill_from_hit(page: Page, hit: Page) -> Page:
    """Where a page is blocked or all but empty, what the search knew of it stands in."""
    is_thin = len(page.text) < len(hit.text)
    return replace(
        page,
        title=(hit.title or page.title) if is_thin else (page.title or hit.title),
        text=f"{hit.text}\n{page.text}".strip() if is_thin else page.text,
        published=page.published or hit.published,
        modified=page.modified or hit.modified,
    )


def new_queries(queries: Iterable[str], asked: Iterable[str] = ()) -> list[str]:
    seen = {"", *(query.casefold() for query in asked)}
    new = []
    for query in (one_line(query[:MOST_QUERY_CHARS]) for query in queries):
        if query.casefold() not in seen:
            seen.add(query.casefold())
            new.append(query)
    return new


class Shortlist:
    """The hits worth reading: the best few of each query that no other query has brought."""

    def __init__(self) -> None:
        self._taken: dict[str, tuple[int, Page]] = {}  # each with its rank in its own results

    def take(self, hits: Sequence[Page]) -> list[Page]:
        new: list[Page] = []
        for rank, hit in enumerate(hits[:MOST_HITS]):
            name = identity(hit.url)
            if len(new) < KEPT_HITS and name not in self._taken and not is_pdf(hit.url):
                self._taken[name] = (rank, hit)
                new.append(hit)
        return new

    def in_order(self) -> list[Page]:
        """Every query's first hit, then every query's second, and so on."""
        return [hit for _, hit in sorted(self._taken.values(), key=lambda taken: taken[0])]
