"""Find and read the pages for a question, with every wait overlapping the others."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from datetime import date, time, timedelta, timezone
from pathlib import Path

from mechsight_core.deadline import Deadline
from mechsight_core.request import Request
from prediction_sentence_embedding.page import Gathered, Page
from prediction_sentence_embedding.page_dates import is_past
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.search.hits import Shortlist, new_queries
from prediction_sentence_embedding.source_content import gathered

DEADLINE_SHARE = 0.45  # the model keeps at least half
QUERIES_SHARE = 0.5  # of our own part: later queries would leave no time to read their pages


def gather_pages(question: Question, queries: Future[list[str]], request: Request) -> Gathered:
    """Finding nothing gives no pages; a search that failed outright raises ServiceError."""
    deadline = request.deadline.within(request.deadline.remaining() * DEADLINE_SHARE)
    queries_by = deadline.within(deadline.remaining() * QUERIES_SHARE)
    if folder := request.settings.folder("pages_dir"):
        wait([queries], timeout=queries_by.remaining())
        asked = new_queries([question.text, *_written(queries)])
        return gathered(_from_folder(folder, asked, request, deadline), asked, request)

    from prediction_sentence_embedding.crawl import Crawl  # requests is slow to import

    last_day = _last_whole_day(request)
    with Crawl(request.settings, last_day, deadline) as crawl:
        crawl.search([question.text])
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
    from prediction_sentence_embedding.search.folder import read_folder, search_saved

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
