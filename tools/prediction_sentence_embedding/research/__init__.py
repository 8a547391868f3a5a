"""Where a request's pages come from: the web, a folder, or the request itself."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Protocol

from mechsight_core.deadline import Deadline
from mechsight_core.request import Request
from prediction_sentence_embedding.pages.cutoff import Origin
from prediction_sentence_embedding.research.found import Found


class Research(Protocol):
    @property
    def origin(self) -> Origin: ...

    def search(
        self, queries: Sequence[str], within: Deadline, later: Future[list[str]] | None = None
    ) -> Found:
        """All that this and earlier calls have found. `later` brings queries still being written.

        Finding nothing gives no pages; a search that failed outright raises ServiceError.
        """


def choose_research(request: Request, rules: str = "") -> Research:
    """Each is imported only when chosen: the web's needs requests, and the folder's numpy."""
    if request.extras.get("source_content") is not None:
        from prediction_sentence_embedding.research.supplied import SuppliedResearch

        return SuppliedResearch(request)
    if folder := request.settings.folder("pages_dir"):
        from prediction_sentence_embedding.research.folder import FolderResearch

        return FolderResearch(folder, request)
    from prediction_sentence_embedding.research.live import LiveResearch

    return LiveResearch(request, rules)
