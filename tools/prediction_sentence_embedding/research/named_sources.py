"""The addresses that a market's rules give as its resolution source."""

import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from prediction_sentence_embedding.pages.page import Page, is_address
from prediction_sentence_embedding.web.hits import distinct, is_readable

MOST_SOURCES = 2
ADDRESS = re.compile(
    r"""
    (?: https?://
      | (?<![\w./@-]) (?: www\. | (?:[a-z\d-]+\.)+(?:com|gov|org|net|int|io)(?:\.[a-z]{2})?/ ) )
    (?: (?![,;]\W?(?:https?://|www\.)) [^\s<>"“”«»()\[\]\\—…，。、；（）]
      | \(\w{1,80}\)  # brackets count only in pairs, as in Wikipedia's "Mercury_(planet)"
    )+
    """,
    re.IGNORECASE | re.VERBOSE,
)
SCHEME = re.compile(r"(?i)https?://")
PORTS = {"http": 80, "https": 443}
RESOLVES = re.compile(r"(?i)resol|source|according to|as (?:reported|published|shown|listed)")
CUE_REACH = 200


def named_sources(rules: str) -> list[str]:
    """Rules also link to background, so addresses that follow talk of resolving come first."""

    def is_background(found: re.Match[str]) -> bool:
        before = rules[max(found.start() - CUE_REACH, 0) : found.start()].rpartition("\n\n")[2]
        return not RESOLVES.search(before)

    urls = (_tidy(found[0]) for found in sorted(ADDRESS.finditer(rules), key=is_background))
    pages = (page for url in urls if is_address(url) and is_readable(page := Page(url)))
    return [page.url for page in distinct(pages)[:MOST_SOURCES]]


def _tidy(address: str) -> str:
    address = address.replace("&amp;", "&").rstrip(".,;:!?'’*`")
    return address if SCHEME.match(address) else f"https://{address}"


def is_listed(hosts: Iterable[str], url: str) -> bool:
    """An entry is a host, or an address on it. One that gives a port opens only that port."""
    asked = urlsplit(url)
    port = asked.port or PORTS.get(asked.scheme)
    for host in hosts:
        with suppress(ValueError):
            listed = urlsplit(host if "//" in host else f"//{host}")
            if listed.hostname == asked.hostname and listed.port in (None, port):
                return True
    return False
