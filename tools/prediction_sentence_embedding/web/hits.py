"""What a search gives back: pages known only by their address, title, snippet and date."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from urllib.parse import parse_qsl, urlsplit

from prediction_sentence_embedding.pages.cleaning import one_line
from prediction_sentence_embedding.pages.cutoff import Cutoff, Origin
from prediction_sentence_embedding.pages.dates import believable, now, read_date
from prediction_sentence_embedding.pages.page import (
    MOST_TITLE_CHARS,
    Page,
    is_address,
)
from prediction_sentence_embedding.pages.read import read_text_page
from prediction_sentence_embedding.pages.signs import with_signs
from prediction_sentence_embedding.pages.written_dates import any_date
from prediction_sentence_embedding.web.odds_sites import is_odds_site

MOST_HITS = 10
KEPT_HITS = 3
MOST_SNIPPET_CHARS = 2_000
MOST_DATE_CHARS = 60
SHORT_PAGE_CHARS = 1_500  # bot walls and paywalls are shorter
LEAST_HIT_TERMS = 6  # with fewer, a hit says too little to judge its page by
LEAST_SHARED = 0.25  # of a hit's terms, on the page that it describes
NOT_TEXT = re.compile(r"(?i)\.(?:pdf|png|jpe?g|gif|webp|svg|mp4|xlsx?|zip)$")
TRACKING = re.compile(r"utm_.*|[fg]b?clid|ocid|cmpid|ref|smid")
# Each field's names at Serper and Google, Tavily and SearXNG.
URL, SNIPPET = ("link", "url"), ("snippet", "content")
DATE = ("date", "published_date", "publishedDate")


def read_hits(rows: object, searched_at: datetime | None) -> list[Page]:
    """Read any provider's list of results. "2 days ago" is no date without `searched_at`."""
    return [
        _read_hit(row, url, searched_at)
        for row in (rows if isinstance(rows, list) else [])
        if isinstance(row, dict) and is_address(url := _field(row, URL))
    ]


def _read_hit(row: dict[str, object], url: str, searched_at: datetime | None) -> Page:
    def day(names: Iterable[str]) -> date | None:
        written = read_date(_field(row, names), searched_at)
        # A request may be dated in the future, and its hits with it.
        return written if searched_at and searched_at > now() else believable(written)

    snippet = read_text_page(_field(row, SNIPPET)[:MOST_SNIPPET_CHARS], url, searched_at)
    sign = any_date(_field(row, DATE)[:MOST_DATE_CHARS], searched_at, None)
    hit = Page(
        url=url,
        title=one_line(_field(row, ("title",))[:MOST_TITLE_CHARS]),
        text=snippet.text,
        published=day(DATE) or (believable(sign.day) if sign else None),
        modified=day(("modified",)),
        stamped=snippet.stamped,
        hinted=snippet.last_day,
    )
    return with_signs(hit, [], [sign] if sign else [])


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


def known_as_later(hits: Iterable[Page], cutoff: Cutoff, origin: Origin) -> set[str]:
    """By `identity`. Two hits for one page may differ in their dates, and the later one counts."""
    return {identity(hit.url) for hit in hits if not cutoff.admits(hit, origin)}


def is_readable(hit: Page) -> bool:
    return not NOT_TEXT.search(re.split(r"[?#]", hit.url)[0]) and not is_odds_site(hit)


def distinct(hits: Iterable[Page]) -> list[Page]:
    first: dict[str, Page] = {}
    for hit in hits:
        first.setdefault(identity(hit.url), hit)
    return list(first.values())


def fill_from_hit(page: Page, hit: Page) -> Page:
    """Where a page is blocked or all but empty, what the search knew of it stands in.

    The hit must have passed the cut-off by itself: its date may be later than the page's own.
    """
    is_short = hit.text and len(page.text) < max(SHORT_PAGE_CHARS, len(hit.text))
    text = _with_snippet(page.text, hit) if is_short else page.text
    is_thin = text == hit.text != page.text or len(page.text) < len(hit.text)
    return replace(
        page,
        title=(hit.title or page.title) if is_thin else (page.title or hit.title),
        text=text,
        published=page.published or hit.published,
        modified=page.modified or hit.modified,
    )


def _with_snippet(text: str, hit: Page) -> str:
    """A short page that is not about its hit is a bot wall or a paywall, in whatever language."""
    from prediction_sentence_embedding.pages.keywords import terms  # numpy is slow to import

    found, snippet = set(terms(text)), set(terms(hit.text))
    expected = snippet.union(terms(hit.title))
    if len(expected) >= LEAST_HIT_TERMS and len(expected & found) < LEAST_SHARED * len(expected):
        return hit.text
    return text if text and snippet <= found else f"{hit.text}\n{text}".strip()


class Shortlist:
    """The hits worth reading: the best few of each query that no other query has brought."""

    def __init__(self) -> None:
        self._taken: dict[str, tuple[int, Page]] = {}  # each with its rank in its own results

    def take(self, hits: Sequence[Page]) -> list[Page]:
        new: list[Page] = []
        for rank, hit in enumerate(hits[:MOST_HITS]):
            name = identity(hit.url)
            if len(new) < KEPT_HITS and name not in self._taken and is_readable(hit):
                self._taken[name] = (rank, hit)
                new.append(hit)
        return new

    def in_order(self) -> list[Page]:
        """Every query's first hit, then every query's second, and so on."""
        return [hit for _, hit in sorted(self._taken.values(), key=lambda taken: taken[0])]
