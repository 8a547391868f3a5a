"""Searches, downloads and readings side by side, and the rule for when to stop waiting."""

import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from mechsight_core.deadline import Deadline, start
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read import read_download
from prediction_sentence_embedding.web.choice import web_search
from prediction_sentence_embedding.web.fetch import Download, fetch_page
from prediction_sentence_embedding.web.hits import (
    KEPT_HITS,
    Shortlist,
    fill_from_hit,
    new_queries,
)
from prediction_sentence_embedding.web.transport import Lines


@dataclass(frozen=True, slots=True)
class Patience:
    least_s: float  # granted however much has arrived
    most_s: float  # granted however little


SEARCH, PAGE = Patience(4.0, 20.0), Patience(1.0, 8.0)
# Once this share of the expected pages has arrived, the rest get this many seconds more.
GRACE_S = {0.5: 1.0, 0.75: 0.25}


@dataclass(frozen=True, slots=True)
class Job:
    patience: Patience
    url: str = ""
    started: float = field(default_factory=time.monotonic)

    def due(self, enough_at: float) -> float:
        least, most = self.patience.least_s, self.patience.most_s
        return self.started + min(most, max(least, enough_at - self.started))


class Crawl:
    """One request's work on the web. Leaving the `with` block hangs up on the stragglers."""

    def __init__(self, settings: Settings, last_day: date | None, deadline: Deadline) -> None:
        self.queries: list[str] = []
        self._lines = Lines()
        self._search = web_search(settings, self._lines)
        self._public_only = not settings.flag("allow_private_hosts")
        self._last_day = last_day
        self._deadline = deadline
        self._shortlist = Shortlist()
        self._searches: list[Future[list[Page]]] = []
        self._waiting: dict[Future[Any], Job] = {}
        self._readings: dict[str, Future[Page]] = {}

    def __enter__(self) -> "Crawl":
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.hang_up()

    def search(self, queries: Iterable[str]) -> None:
        for query in new_queries(queries, self.queries):
            self.queries.append(query)
            self._searches.append(start(self._search, query, self._last_day))
            self._waiting[self._searches[-1]] = Job(SEARCH)

    def work_until(self, other: Future[Any], deadline: Deadline) -> None:
        while not other.done() and (left := deadline.remaining()):
            self._advance(left, other)

    def finish(self) -> list[Page]:
        """The pages in search order. For one that did not arrive, its snippet stands in."""
        enough_at = float("inf")
        while self._waiting:
            now, share = time.monotonic(), self._share_arrived()
            enough_at = min([enough_at, *(now + s for at, s in GRACE_S.items() if share >= at)])
            due = max(job.due(enough_at) for job in self._waiting.values())
            if (left := min(due - now, self._deadline.remaining())) <= 0:
                break
            self._advance(left)
        hits = self._shortlist.in_order()
        if not hits:
            self._raise_if_failed()
        wait(self._readings.values(), timeout=self._deadline.remaining())
        return [fill_from_hit(self._page_read(hit.url), hit) for hit in hits]

    def _advance(self, timeout_s: float, *others: Future[Any]) -> None:
        """Wait for something to end, and start whatever follows from it."""
        wait([*self._waiting, *others], timeout_s, FIRST_COMPLETED)
        for future in [future for future in self._waiting if future.done()]:
            job = self._waiting.pop(future)
            if future.exception() or not future.result():
                continue
            if job.patience is SEARCH:
                self._fetch(future.result())
            else:
                self._read(future.result(), job.url)

    def _fetch(self, hits: list[Page]) -> None:
        known = [hit for hit in hits if not (self._last_day and hit.changed_after(self._last_day))]
        for hit in self._shortlist.take(known):
            download = start(fetch_page, hit.url, self._lines, public_only=self._public_only)
            self._waiting[download] = Job(PAGE, hit.url)

    def _read(self, download: Download, url: str) -> None:
        self._readings[url] = start(read_download, download.body, download.content_type, url)

    def _share_arrived(self) -> float:
        awaited = sum(KEPT_HITS if job.patience is SEARCH else 1 for job in self._waiting.values())
        return len(self._readings) / (len(self._readings) + awaited)

    def _raise_if_failed(self) -> None:
        """With no hits at all, any failure means that we do not know what there was to find."""
        for search in self._searches:
            if not search.done():
                raise self._deadline.exceeded("the search service")
            search.result()

    def _page_read(self, url: str) -> Page:
        reading = self._readings.get(url)
        return reading.result() if reading and reading.done() else Page(url)
