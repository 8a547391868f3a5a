"""What a search gives back: pages known only by their address, title, snippet and date."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

from prediction_sentence_embedding.pages.cleaning import clean_text, one_line
from prediction_sentence_embedding.pages.dates import believable, latest_time, read_date
from prediction_sentence_embedding.pages.page import (
    MOST_QUERY_CHARS,
    MOST_TITLE_CHARS,
    Page,
    is_address,
)

MOST_HITS = 10
KEPT_HITS = 3
MOST_SNIPPET_CHARS = 2_000
SHORT_PAGE_CHARS = 1_500  # bot walls and paywalls are shorter
LEAST_HIT_TERMS = 6  # with fewer, a hit says too little to judge its page by
LEAST_SHARED = 0.25  # of a hit's terms, on the page that it describes
TRACKING = re.compile(r"utm_.*|[fg]b?clid|ocid|cmpid|ref|smid")
# Each field's names at Serper and Google, Tavily and SearXNG.
URL, SNIPPET = ("link", "url"), ("snippet", "content")
DATE = ("date", "published_date", "publishedDate")


def read_hits(rows: object, searched_at: datetime | None) -> list[Page]:
    """Read any provider's list of results. "2 days ago" is no date without `searched_at`."""
    return [
        Page(
            url=url,
            title=one_line(_field(row, ("title",))[:MOST_TITLE_CHARS]),
            text=clean_text(_field(row, SNIPPET)[:MOST_SNIPPET_CHARS]),
            published=believable(read_date(_field(row, DATE), searched_at)),
            modified=believable(read_date(_field(row, ("modified",)))),
            stamped=latest_time([_field(row, DATE)]),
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
    is_short = hit.text and len(page.text) < max(SHORT_PAGE_CHARS, len(hit.text))
    text = _with_snippet(page.text, hit) if is_short else page.text
    is_thin = text == hit.text != page.text or len(page.text) < len(hit.text)
    return replace(
        page,
        title=(hit.title or page.title) if is_thin else (page.title or hit.title),
        text=text,
        published=page.published or hit.published,
        modified=page.modified or hit.modified,
        stamped=page.stamped or hit.stamped,
    )


def _with_snippet(text: str, hit: Page) -> str:
    """A short page that is not about its hit is a bot wall or a paywall, in whatever language."""
    from prediction_sentence_embedding.pages.keywords import terms  # numpy is slow to import

    found, snippet = set(terms(text)), set(terms(hit.text))
    expected = snippet.union(terms(hit.title))
    if len(expected) >= LEAST_HIT_TERMS and len(expected & found) < LEAST_SHARED * len(expected):
        return hit.text
    return text if text and snippet <= found else f"{hit.text}\n{text}".strip()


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
