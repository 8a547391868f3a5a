"""Research on the web, with every wait overlapping the others."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from mechsight_core.deadline import Deadline
from mechsight_core.request import Request
from prediction_sentence_embedding.pages.cutoff import Cutoff, Origin
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.research.found import Found, admit
from prediction_sentence_embedding.research.named_sources import is_listed, named_sources
from prediction_sentence_embedding.research.queries import WRITING_SHARE, new_queries, written
from prediction_sentence_embedding.web.crawl import NAMED_PAGE, PAGE, Crawl
from prediction_sentence_embedding.web.hits import (
    Shortlist,
    distinct,
    fill_from_hit,
    identity,
    known_as_later,
)
from prediction_sentence_embedding.web.providers import Search
from prediction_sentence_embedding.web.searcher import Searcher


class LiveResearch:
    origin: Origin = "live"

    def __init__(self, request: Request, rules: str) -> None:
        self._request = request
        self._cutoff = Cutoff.at(request.as_of)
        self._searcher = Searcher(request)
        self._hits_may_be_private = request.settings.flag("allow_private_hosts")
        self._is_listed = partial(is_listed, request.settings.names("source_hosts"))
        self._named = named_sources(rules)
        self._shortlist = Shortlist()
        self._queries: list[str] = []
        self._later: set[str] = set()
        self._read: dict[str, Page] = {}
        self._failed_pages: dict[str, str] = {}

    def search(
        self, queries: Sequence[str], within: Deadline, later: Future[list[str]] | None = None
    ) -> Found:
        with Crawl(self._searcher, self._fetch_best, within) as crawl:
            is_first_round = not self._queries
            self._start(crawl, queries)
            if is_first_round and self._queries:
                crawl.search(Search(self._queries[0], self._cutoff.last_whole_day, is_recent=True))
                # A stranger wrote the rules, so `allow_private_hosts` does not cover these.
                for url in self._named:
                    crawl.fetch(url, self._is_listed, NAMED_PAGE)
            if later:
                crawl.work_until(later, within.within(within.remaining() * WRITING_SHARE))
                self._start(crawl, written(later))
            self._read |= crawl.finish()
            self._failed_pages |= crawl.failed_pages
            if not (hits := self._shortlist.in_order()):
                crawl.raise_if_failed()  # for then we do not know what there was to find
        return self._found(hits)

    def _start(self, crawl: Crawl, queries: Iterable[str]) -> None:
        for query in new_queries(queries, self._queries):
            self._queries.append(query)
            crawl.search(Search(query, self._cutoff.last_whole_day))

    def _fetch_best(self, crawl: Crawl, hits: list[Page]) -> None:
        # A hit with no date may still lead to a page with one.
        self._later |= known_as_later(hits, self._cutoff, "saved")
        for hit in self._shortlist.take(self._earlier(hits)):
            crawl.fetch(hit.url, lambda _: self._hits_may_be_private, PAGE)

    def _earlier(self, pages: Iterable[Page]) -> list[Page]:
        return [page for page in distinct(pages) if identity(page.url) not in self._later]

    def _found(self, hits: list[Page]) -> Found:
        """The rules' own sources come first. For a page that did not arrive, its snippet serves."""
        pages = {url: page for url in self._named if (page := self._read.get(url)) and page.text}
        pages |= {
            hit.url: fill_from_hit(self._read.get(hit.url, Page(hit.url)), hit) for hit in hits
        }
        return replace(
            admit(self._earlier(pages.values()), self._queries, self.origin, self._request),
            failed_searches=list(self._searcher.failures),
            failed_pages=[
                {"url": url, "error": why}
                for url, why in self._failed_pages.items()
                if url not in self._read
            ],
        )
