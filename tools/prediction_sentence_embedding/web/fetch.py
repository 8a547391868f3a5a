"""Download one page, from a server that may be slow, hostile or not a web site at all."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urljoin

import requests

from mechsight_core.errors import ServiceError
from prediction_sentence_embedding.pages.page import MOST_PAGE_BYTES, Page
from prediction_sentence_embedding.web.odds_sites import is_odds_site
from prediction_sentence_embedding.web.transport import FAILURES, Lines, read_body

MOST_REDIRECTS = 5
READABLE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
ALSO_TEXT = re.compile(r"^(?:text/(?:csv|markdown|tab-separated-values)|application/json)\b")
HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Mechsight/0.2)",
    "Accept": ", ".join([*READABLE_TYPES, "*/*;q=0.1"]),
    "Accept-Language": "en, *;q=0.5",
    "Connection": "close",  # the next question will need other sites
}


@dataclass(frozen=True, slots=True)
class Download:
    url: str  # where the redirects ended
    body: bytes
    content_type: str  # the whole header, which may name the encoding


def fetch_page(url: str, lines: Lines, may_be_private: Callable[[str], bool]) -> Download:
    """`may_be_private` is asked about each address on the way. A ServiceError says what failed."""
    try:
        for _ in range(MOST_REDIRECTS + 1):
            # As requests rewrites it, so that the host asked about is the one connected to.
            url = str(requests.Request("GET", url).prepare().url)
            if is_odds_site(Page(url)):
                raise ServiceError("It leads to a prediction market.")
            request = requests.Request("GET", url, headers=dict(HEADERS))
            public_only = not may_be_private(url)
            with lines.call(request, public_only=public_only) as response:
                if not response.is_redirect:
                    return _download(url, response)
                url = urljoin(url, response.headers["Location"])
    except FAILURES:
        # One wording for both, so that a stranger learns nothing of a private network.
        raise ServiceError("It could not be reached, or is not public.") from None
    raise ServiceError("It redirects too often.")


def _download(url: str, response: requests.Response) -> Download:
    declared = response.headers.get("Content-Type", "text/html").lower()
    content_type = ALSO_TEXT.sub("text/plain", declared)
    if response.status_code != requests.codes.ok:
        raise ServiceError(f"It answered HTTP {response.status_code}.")
    if not content_type.startswith(READABLE_TYPES):
        raise ServiceError("It is not a web page or plain text.")
    return Download(url, read_body(response, MOST_PAGE_BYTES), content_type)
