"""Searches, downloads and readings side by side, and the rule for when to stop waiting."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any

from mechsight_core.deadline import Deadline, start
from mechsight_core.serve import explain
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read import read_download
from prediction_sentence_embedding.web.fetch import Download, fetch_page
from prediction_sentence_embedding.web.hits import KEPT_HITS
from prediction_sentence_embedding.web.providers import Search
from prediction_sentence_embedding.web.searcher import Searcher
from prediction_sentence_embedding.web.transport import Lines


@dataclass(frozen=True, slots=True)
class Patience:
    least_s: float  # granted however much has arrived
    most_s: float  # granted however little


SEARCH, PAGE = Patience(4.0, 20.0), Patience(1.0, 8.0)
NAMED_PAGE = Patience(3.0, 8.0)  # it has no snippet to stand in for it
# Once this share of the expected pages has arrived, the rest get this many seconds more.
GRACE_S = {0.5: 1.0, 0.75: 0.25}
LATE = "It did not answer in time."


@dataclass(frozen=True, slots=True)
class Job:
    patience: Patience
    subject: str  # a query or an address
    started: float = field(default_factory=time.monotonic)

    def due(self, enough_at: float) -> float:
        least, most = self.patience.least_s, self.patience.most_s
        return self.started + min(most, max(least, enough_at - self.started))


class Crawl:
    """One round of work on the web. Leaving the `with` block hangs up on the stragglers."""

    def __init__(
        self, searcher: Searcher, on_hits: Callable[["Crawl", list[Page]], None], within: Deadline
    ) -> None:
        self.failed_pages: dict[str, str] = {}  # why, by address
        self._searcher, self._on_hits, self._within = searcher, on_hits, within
        self._lines = Lines()
        # One page at a time: threads would not read faster, and only a queue can be cancelled.
        self._reader = ThreadPoolExecutor(1)
        self._searches: list[Future[list[Page]]] = []
        self._waiting: dict[Future[Any], Job] = {}
        self._readings: dict[str, Future[Page]] = {}

    def __enter__(self) -> "Crawl":
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.hang_up()
        self._reader.shutdown(wait=False, cancel_futures=True)

    def search(self, search: Search) -> None:
        self._searches.append(start(self._searcher, search, self._lines, self._within))
        self._waiting[self._searches[-1]] = Job(SEARCH, search.query)

    def fetch(self, url: str, may_be_private: Callable[[str], bool], patience: Patience) -> None:
        self._waiting[start(fetch_page, url, self._lines, may_be_private)] = Job(patience, url)

    def work_until(self, other: Future[Any], deadline: Deadline) -> None:
        while not other.done() and (left := deadline.remaining()):
            self._advance(left, other)

    def finish(self) -> dict[str, Page]:
        """The pages that were read, by address."""
        enough_at = float("inf")
        while self._waiting:
            now, share = time.monotonic(), self._share_arrived()
            enough_at = min([enough_at, *(now + s for at, s in GRACE_S.items() if share >= at)])
            due = max(job.due(enough_at) for job in self._waiting.values())
            if (left := min(due - now, self._within.remaining())) <= 0:
                break
            self._advance(left)
        self._lines.hang_up()
        for job in self._waiting.values():
            if job.patience is SEARCH:
                self._searcher.failures.append({"query": job.subject, "service": "", "error": LATE})
            else:
                self.failed_pages[job.subject] = LATE
        read, _ = wait(self._readings.values(), timeout=self._within.remaining())
        for url in (url for url, reading in self._readings.items() if reading not in read):
            self.failed_pages[url] = "There was no time left to read it."
        return {url: each.result() for url, each in self._readings.items() if each in read}

    def raise_if_failed(self) -> None:
        for search in self._searches:
            if search in self._waiting:
                raise self._within.exceeded("the search service")
            search.result()

    def _advance(self, timeout_s: float, *others: Future[Any]) -> None:
        """Wait for something to end, and start whatever follows from it."""
        wait([*self._waiting, *others], timeout_s, FIRST_COMPLETED)
        for future in [future for future in self._waiting if future.done()]:
            job, error = self._waiting.pop(future), future.exception()
            if job.patience is SEARCH:
                self._on_hits(self, [] if error else future.result())
            elif isinstance(error, Exception):
                self.failed_pages[job.subject] = explain(error)
            else:
                reading = self._reader.submit(_read, future.result(), job.subject)
                self._readings[job.subject] = reading

    def _share_arrived(self) -> float:
        awaited = sum(KEPT_HITS if job.patience is SEARCH else 1 for job in self._waiting.values())
        return len(self._readings) / (len(self._readings) + awaited)


def _read(download: Download, url: str) -> Page:
    """The page keeps the address asked for, but the one it came from may tell its date."""
    return replace(read_download(download.body, download.content_type, download.url), url=url)
