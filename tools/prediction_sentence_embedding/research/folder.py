"""Research in a folder of saved pages, which are matched by their words."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import lru_cache
from pathlib import Path

from mechsight_core.deadline import Deadline
from mechsight_core.errors import SetupError
from mechsight_core.request import Request
from prediction_sentence_embedding.pages.cutoff import Cutoff, Origin
from prediction_sentence_embedding.pages.keywords import bm25, terms
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read import read_saved_page
from prediction_sentence_embedding.research.found import Found, admit
from prediction_sentence_embedding.research.queries import WRITING_SHARE, new_queries, written
from prediction_sentence_embedding.web.hits import Shortlist

SUFFIXES = (".html", ".htm", ".txt", ".md")
MOST_FILES = 500


class FolderResearch:
    origin: Origin = "saved"

    def __init__(self, folder: Path, request: Request) -> None:
        self._folder, self._request = folder, request
        self._shortlist = Shortlist()
        self._queries: list[str] = []

    def search(
        self, queries: Sequence[str], within: Deadline, later: Future[list[str]] | None = None
    ) -> Found:
        written_by = within.within(within.remaining() * WRITING_SHARE)
        cutoff = Cutoff.at(self._request.as_of)
        saved = [page for page in read_folder(self._folder, within) if cutoff.admits(page, "saved")]
        documents = [_terms_once(page) for page in saved]
        if later:
            wait([later], timeout=written_by.remaining())
            queries = [*queries, *written(later)]
        for query in new_queries(queries, self._queries):
            self._queries.append(query)
            scores = bm25(terms(query), documents)
            best_first = (-scores).argsort(kind="stable")
            self._shortlist.take([saved[at] for at in best_first if scores[at] > 0])
        return admit(self._shortlist.in_order(), self._queries, self.origin, self._request)


def read_folder(folder: Path, deadline: Deadline) -> list[Page]:
    paths = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()
    )
    if not 0 < len(paths) <= MOST_FILES:
        raise SetupError(
            f"pages_dir holds {len(paths):,} saved pages. "
            f"The operator must put 1 to {MOST_FILES} there, ending in {', '.join(SUFFIXES)}."
        )
    pages = []
    for path in paths:
        deadline.check("the saved pages")
        pages.append(_read_once(path, path.stat().st_mtime_ns))
    return pages


@lru_cache(maxsize=MOST_FILES)
def _read_once(path: Path, _modified_ns: int) -> Page:
    return read_saved_page(path)


@lru_cache(maxsize=MOST_FILES)
def _terms_once(page: Page) -> list[str]:
    return terms(f"{page.title}\n{page.text}")
