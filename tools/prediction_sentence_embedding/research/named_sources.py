"""The addresses that a market's rules give as its resolution source."""

import re

from prediction_sentence_embedding.pages.page import Page, is_address
from prediction_sentence_embedding.web.hits import distinct, is_readable

MOST_SOURCES = 2
# Brackets count only in pairs, as in Wikipedia's "Mercury_(planet)".
ADDRESS = re.compile(r"(?i)(?:https?://|(?<![\w./@-])www\.)(?:[^\s<>\"“”()\[\]]|\(\w{1,80}\))+")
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
    return f"https://{address}" if address.lower().startswith("www.") else address
