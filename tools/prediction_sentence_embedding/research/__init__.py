"""Find and read the pages for a question, with every wait overlapping the others."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from datetime import date, time, timedelta, timezone
from pathlib import Path

from mechsight_core.deadline import Deadline, start
from mechsight_core.request import Request
from mechsight_core.serve import Metadata
from prediction_sentence_embedding.pages.dates import is_past
from prediction_sentence_embedding.pages.page import Gathered, Page
from prediction_sentence_embedding.research.source_content import gathered, supplied_pages
from prediction_sentence_embedding.web.hits import Shortlist, distinct, new_queries

QUERIES_SHARE = 0.5  # of our own part: later queries would leave no time to read their pages


class Research:
    """The pages for one request, from the web, a folder or the request itself."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._found = supplied_pages(request) or Gathered([], [])
        self.takes_queries = request.extras.get("source_content") is None

    @property
    def queries(self) -> list[str]:
        return self._found.queries

    def search(
        self, queries: Sequence[str], within: Deadline, later: Future[list[str]] | None = None
    ) -> list[Page]:
        """All pages found so far. `later` brings queries that are still being written."""
        if self.takes_queries:
            new = _gather(queries, later or start(list), self._request, within)
            pages = distinct([*self._found.pages, *new.pages])
            self._found = gathered(pages, new_queries([*self.queries, *new.queries]), self._request)
        return self._found.pages

    def report(self) -> Metadata:
        capture = self._found.source_content
        return {"queries": self.queries, **({"source_content": capture} if capture else {})}


def choose_research(request: Request) -> Research:
    return Research(request)


def _gather(
    first: Sequence[str], queries: Future[list[str]], request: Request, deadline: Deadline
) -> Gathered:
    """Finding nothing gives no pages; a search that failed outright raises ServiceError."""
    queries_by = deadline.within(deadline.remaining() * QUERIES_SHARE)
    if folder := request.settings.folder("pages_dir"):
        wait([queries], timeout=queries_by.remaining())
        asked = new_queries([*first, *_written(queries)])
        return gathered(_from_folder(folder, asked, request, deadline), asked, request)

    from prediction_sentence_embedding.web.crawl import Crawl  # requests is slow to import

    last_day = _last_whole_day(request)
    with Crawl(request.settings, last_day, deadline) as crawl:
        crawl.search(first)
        crawl.work_until(queries, queries_by)
        crawl.search(_written(queries))
        pages = crawl.finish()
    if last_day:
        # Search engines' date filters leak, and one late page gives away the outcome.
        dated = (page for page in pages if page.published or page.modified)
        pages = [page for page in dated if not page.changed_after(last_day)]
    return gathered(pages, crawl.queries, request)


def _written(queries: Future[list[str]]) -> list[str]:
    """Without the model's queries, the question alone is searched."""
    return queries.result() if queries.done() and not queries.exception() else []


def _from_folder(
    folder: Path, queries: Sequence[str], request: Request, deadline: Deadline
) -> list[Page]:
    from prediction_sentence_embedding.research.folder import read_folder, search_saved

    shortlist = Shortlist()
    last_day = _last_whole_day(request) or request.as_of.date()
    for hits in search_saved(read_folder(folder, deadline), queries, last_day):
        shortlist.take(hits)
    return shortlist.in_order()


def _last_whole_day(request: Request) -> date | None:
    """For a request about the past, the last UTC day that had ended: few pages give a time."""
    if not is_past(request.as_of):
        return None
    moment = request.as_of.astimezone(timezone.utc)
    return moment.date() - timedelta(days=0 if moment.time() >= time(23, 59) else 1)
