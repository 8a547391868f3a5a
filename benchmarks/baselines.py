"""Two other ways to choose evidence, written from descriptions of the tools that use them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from prediction_sentence_embedding.evidence.embedders import unit_rows
from prediction_sentence_embedding.pages.page import Page

OPENING_PAGES, OPENING_WORDS = 5, 400
LEAST_WORDS = 5


def page_openings(pages: Sequence[Page]) -> str:
    """As production Mech tools do: the title and first words of each top result."""
    return "\n\n".join(
        f"{page.title}\n{' '.join(page.text.split()[:OPENING_WORDS])}"
        for page in pages[:OPENING_PAGES]
    )


def spacy_ranking(question: str, pages: Sequence[Page], model: str) -> str:
    """As the original tool did: all sentences, with their dates, by likeness to the question."""
    pipeline = _pipeline(model)
    found = {
        sentence.text.strip(): (page.published, sentence.vector)
        for page in pages
        for sentence in pipeline(page.text).sents
        if len(sentence.text.split()) >= LEAST_WORDS
    }
    if not found:
        return ""
    lines = [f"- ({day or 'undated'}) {text}" for text, (day, _) in found.items()]
    vectors = unit_rows([vector for _, vector in found.values()])
    return "\n".join(lines[at] for at in np.argsort(-vectors @ pipeline(question).vector))


def visible_text(html: str) -> str:
    """The original tool's reading of a page: all its text but scripts, menus and the like."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(html, "html.parser")
    for element in soup(["script", "style", "header", "footer", "aside", "nav", "form", "button"]):
        element.decompose()
    return " ".join(soup.get_text(" ").split())


@cache
def _pipeline(model: str) -> Any:
    import spacy

    # The parser finds the sentences. Leaving out the rest changes nothing but the time taken.
    return spacy.load(model, enable=["tok2vec", "parser"])
