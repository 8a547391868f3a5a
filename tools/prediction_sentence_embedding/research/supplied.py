"""Pages that come with the request, and the capture that lets a search be replayed.

The shapes are those of Olas's benchmark: `pages` and `pdfs` map addresses to content, and
`serper_response` or `serper_results` lists the hits. Our captures add `mechsight`, which keeps
the order, titles, dates and queries.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from mechsight_core.deadline import Deadline
from mechsight_core.errors import BadRequest, quoted
from mechsight_core.request import Request
from prediction_sentence_embedding.pages.cutoff import Cutoff, Origin
from prediction_sentence_embedding.pages.page import Page, is_address
from prediction_sentence_embedding.pages.read import read_page, read_text_page
from prediction_sentence_embedding.research.found import OUR_KEY, Found, admit
from prediction_sentence_embedding.research.queries import new_queries
from prediction_sentence_embedding.web.hits import (
    fill_from_hit,
    identity,
    known_as_later,
    read_hits,
)

MOST_PAGES = 200
MOST_CHARS = {"cleaned": 2_000_000, "raw": 20_000_000}
MOST_QUERIES = 10
KINDS: dict[type, str] = {dict: "a JSON object", list: "a list", str: "text"}


class SuppliedResearch:
    origin: Origin = "supplied"

    def __init__(self, request: Request) -> None:
        content = _checked(request.extras["source_content"], dict, "source_content")
        mode = content.get("mode") or "cleaned"
        if not isinstance(mode, str) or mode not in MOST_CHARS:
            raise BadRequest(f"source_content's mode is {quoted(mode)}. Set it to cleaned or raw.")
        ours = _part(content, OUR_KEY, dict)
        listed = _part(ours, "pages", list)
        self._request, self._is_capture = request, bool(listed)
        self._saved_at = request.as_of if request.is_dated else None
        hits = read_hits(listed or _serper_rows(content), self._saved_at)
        self._hits = {hit.url: hit for hit in hits}
        pages, pdfs = _texts(content, "pages"), _texts(content, "pdfs")
        self._html = pages if mode == "raw" else {}
        self._texts = {**pdfs, **{url: text for url, text in pages.items() if text}}
        self._urls = list(dict.fromkeys([*self._hits, *pages, *pdfs]))
        _check_count(self._urls)
        if sum(map(len, [*pages.values(), *pdfs.values()])) > MOST_CHARS[mode]:
            raise BadRequest(f"source_content is over {MOST_CHARS[mode]:,} characters. Send less.")
        queries = _part(ours, "queries", list)[:MOST_QUERIES]
        self._queries = new_queries(query for query in queries if type(query) is str)
        self._later = known_as_later(hits, Cutoff.at(request.as_of), self.origin)

    def search(
        self, queries: Sequence[str], within: Deadline, later: Future[list[str]] | None = None
    ) -> Found:
        """The pages are all there is, whatever is asked."""
        return admit(self._pages(), self._queries, self.origin, self._request)

    def _pages(self) -> Iterator[Page]:
        for url in self._urls:
            if identity(url) in self._later:
                continue
            if url in self._html:
                page = read_page(self._html[url], url, saved_at=self._saved_at)
            else:
                page = read_text_page(self._texts.get(url, ""), url, self._saved_at)
            if self._is_capture and url in self._hits:  # its listing is what the forecast saw
                page = Page(url, text=page.text)
            yield fill_from_hit(page, self._hits.get(url, Page(url)))


def _serper_rows(content: Mapping[str, Any]) -> list[Any]:
    response = _part(content, "serper_response", dict)
    lists = [_part(response, "news", list), _part(response, "organic", list)]
    return [row for rows in [*lists, _part(content, "serper_results", list)] for row in rows]


def _texts(content: Mapping[str, Any], name: str) -> dict[str, str]:
    texts = _part(content, name, dict)
    if not all(isinstance(url, str) and is_address(url) for url in texts):
        raise BadRequest(f"source_content's {name} must map each page's address to its content.")
    what = f"An entry of source_content's {name}"
    return {url: _checked("" if text is None else text, str, what) for url, text in texts.items()}


def _part(content: Mapping[str, Any], name: str, kind: type) -> Any:
    value = content.get(name)
    part = kind() if value is None else _checked(value, kind, f"source_content's {name}")
    _check_count(part)
    return part


def _checked(value: Any, kind: type, what: str) -> Any:
    if not isinstance(value, kind):
        raise BadRequest(f"{what} is {quoted(value)}. Send {KINDS[kind]}.")
    return value


def _check_count(entries: Sequence[object]) -> None:
    if len(entries) > MOST_PAGES:
        raise BadRequest(f"source_content lists over {MOST_PAGES} pages. Send fewer.")
