"""Search a folder of saved pages instead of the web."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from pathlib import Path

from mechsight_core.deadline import Deadline
from mechsight_core.errors import SetupError
from prediction_sentence_embedding.pages.keywords import bm25, terms
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read import read_saved_page

SUFFIXES = (".html", ".htm", ".txt", ".md")
MOST_FILES = 500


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


def search_saved(pages: Sequence[Page], queries: Sequence[str], last_day: date) -> list[list[Page]]:
    """For each query, the pages that share a word with it, best first."""
    known = [page for page in pages if not page.changed_after(last_day)]
    documents = [terms(f"{page.title}\n{page.text}") for page in known]
    rankings = []
    for query in queries:
        scores = bm25(terms(query), documents)
        rankings.append([known[at] for at in (-scores).argsort(kind="stable") if scores[at] > 0])
    return rankings
