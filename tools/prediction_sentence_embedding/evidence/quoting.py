"""Evidence as the prompt shows it: verbatim passages under each source's site and dates."""

import re
from dataclasses import dataclass
from typing import Any

from prediction_sentence_embedding.pages.dates import iso
from prediction_sentence_embedding.pages.page import Page

# Anything that could open or close a tag, a code fence or a model's own markers. "<5%" stays.
MARKUP = re.compile(r"[<＜](?![ =]?[\d$€£.-])|```")
MOST_SITE_CHARS = 60


@dataclass(frozen=True, slots=True)
class Source:
    page: Page
    passages: tuple[str, ...]  # in the page's own order

    def __str__(self) -> str:
        return "\n".join([label(self.page), *map(quote, self.passages)])


@dataclass(frozen=True, slots=True)
class Evidence:
    pages: tuple[Page, ...] = ()  # all that were read, in search order
    sources: tuple[Source, ...] = ()  # those quoted, best first
    relevance: float = 0.0  # from 0 to 1: how closely the best sources speak to the question

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.sources))

    def report(self) -> list[dict[str, Any]]:
        """Every page read and what was quoted from it, for the metadata."""
        quoted = {source.page: source.passages for source in self.sources}
        return [
            {
                "url": page.url,
                "title": page.title,
                "site": page.site,
                "published": iso(page.published),
                "modified": iso(page.modified),
                "quoted": list(quoted.get(page, ())),
            }
            for page in self.pages
        ]


def label(page: Page) -> str:
    """Such as "[example.org, 2026-03-01, updated 2026-03-04]". The first date is publication."""
    site = re.sub(r"[^\w.-]", "", page.site or page.url)[-MOST_SITE_CHARS:]
    parts = [site or "unknown", iso(page.published) or "undated"]
    if page.modified and (not page.published or page.modified > page.published):
        parts.append(f"updated {page.modified}")
    return f"[{', '.join(parts)}]"


def quote(passage: str) -> str:
    """A passage is one line that opens with a quote mark, so it cannot pass for a line of ours."""
    return '"' + MARKUP.sub(lambda found: "'''" if found[0] == "```" else "‹", passage) + '"'
