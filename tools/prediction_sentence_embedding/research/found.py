"""What research has found, once all that may not be evidence is left out."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mechsight_core.request import Request
from prediction_sentence_embedding.pages.cleaning import clean_text
from prediction_sentence_embedding.pages.cutoff import Cutoff, Origin
from prediction_sentence_embedding.pages.dates import iso
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read import read_text_page
from prediction_sentence_embedding.web.odds_sites import is_odds_site, without_odds

OUR_KEY = "mechsight"
# A Mech's delivery holds 262,144 bytes, and the prompt and sources need some of them.
CAPTURED_BYTES, LISTING_BYTES = 150_000, 50_000


@dataclass(frozen=True, slots=True)
class Found:
    pages: Sequence[Page] = ()  # in search order
    queries: Sequence[str] = ()  # those really searched
    capture: dict[str, Any] | None = None  # for a replay, when the operator asked for one
    failed_searches: Sequence[dict[str, str]] = ()
    failed_pages: Sequence[dict[str, str]] = ()

    def report(self) -> dict[str, Any]:
        return {
            "queries": list(self.queries),
            "failed_searches": list(self.failed_searches),
            "failed_pages": list(self.failed_pages),
            **({"source_content": self.capture} if self.capture else {}),
        }


def admit(pages: Iterable[Page], queries: Sequence[str], origin: Origin, request: Request) -> Found:
    """Every page passes here, whatever its origin, so a replay keeps what its capture kept."""
    cutoff = Cutoff.at(request.as_of)

    def is_evidence(page: Page) -> bool:
        if not (page.text or page.title) or not cutoff.admits(page, origin):
            return False
        # Judged again by all that the model may see of it, as it will be in a replay.
        shown = f"{page.text}\n{page.title}"
        return not cutoff.moment or cutoff.admits(read_text_page(shown, page.url))

    kept = []
    for page in pages:
        request.deadline.check("the pages")
        if not is_odds_site(page) and is_evidence(news := without_odds(page)):
            kept.append(news)
    if not request.settings.flag("return_source_content"):
        return Found(kept, list(queries))
    return _captured(kept, list(queries))


def _captured(pages: Sequence[Page], queries: list[str]) -> Found:
    """The forecast reads the shortened pages too, so that a replay sees exactly what it saw."""
    listed, listing_bytes = [], 0
    for page in pages:
        dates = {"date": iso(page.published), "modified": iso(page.modified)}
        entry = {"url": page.url, "title": page.title, **dates}
        if listing_bytes + (size := _size(entry) + _size(page.url)) > LISTING_BYTES:
            break
        listed.append(entry)
        listing_bytes += size
    pages = _shortened(pages[: len(listed)], CAPTURED_BYTES - listing_bytes)
    capture = {
        "mode": "cleaned",
        "pages": {page.url: page.text for page in pages},
        OUR_KEY: {"queries": queries, "pages": listed},
    }
    return Found(pages, queries, capture)


def _shortened(pages: Sequence[Page], left: int) -> list[Page]:
    """Share the bytes evenly. Short pages leave what they do not need to the long ones."""
    fitted = list(pages)
    for done, at in enumerate(sorted(range(len(pages)), key=lambda at: _size(pages[at].text))):
        text, share = pages[at].text, left // (len(pages) - done)
        while (size := _size(text)) > share:
            text = text[: len(text) * share // size]
            text = clean_text(text.rpartition("\n")[0] or text)
        fitted[at] = replace(pages[at], text=text)
        left -= size
    return fitted


def _size(value: object) -> int:
    return len(json.dumps(value))
