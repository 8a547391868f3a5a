"""Download one page, from a server that may be slow, hostile or not a web site at all."""

from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

import requests

from prediction_sentence_embedding.pages.page import MOST_PAGE_BYTES
from prediction_sentence_embedding.web.transport import FAILURES, Lines, read_body

MOST_REDIRECTS = 5
READABLE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Mechsight/0.1)",
    "Accept": ", ".join(READABLE_TYPES),
    "Accept-Language": "en, *;q=0.5",
    "Connection": "close",  # the next question will need other sites
}


@dataclass(frozen=True, slots=True)
class Download:
    body: bytes
    content_type: str  # the whole header, which may name the encoding


def fetch_page(url: str, lines: Lines, *, public_only: bool) -> Download | None:
    """None for a page that is blocked, missing, out of bounds or not text."""
    with suppress(*FAILURES):
        for _ in range(MOST_REDIRECTS + 1):
            request = requests.Request("GET", url, headers=dict(HEADERS))
            with lines.call(request, public_only=public_only) as response:
                if not response.is_redirect:
                    return _download(response)
                url = urljoin(url, response.headers["Location"])
    return None


def _download(response: requests.Response) -> Download | None:
    content_type = response.headers.get("Content-Type", "text/html").lower()
    if response.status_code != requests.codes.ok or not content_type.startswith(READABLE_TYPES):
        return None
    return Download(read_body(response, MOST_PAGE_BYTES), content_type)
