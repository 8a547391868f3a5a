"""Which lines are the page's article. trafilatura judges, on a bare copy of the page."""

import re
from collections import Counter
from inspect import signature
from typing import Any
from unicodedata import normalize

import requests  # noqa: F401 - it silences the warning about SOCKS that trafilatura would set off
import trafilatura
from lxml.etree import SubElement
from lxml.html import Element, HtmlElement

from prediction_sentence_embedding.pages.read.boxes import Boxes, Place
from prediction_sentence_embedding.pages.read.lines import INLINE, Line
from prediction_sentence_embedding.pages.read.markup import MOST_NAME_CHARS

# trafilatura 2 renamed the option.
FAST = "fast" if "fast" in signature(trafilatura.extract).parameters else "no_fallback"
OPTIONS: dict[str, Any] = {FAST: True, "include_comments": False}
NAMING = ("class", "id", "itemprop", "role")
PLAIN_TAG = re.compile(r"[a-z][a-z\d]{0,12}")
NOT_LETTERS = re.compile(r"[\W_]+")
LEAST_OWN_CHARS = 700  # with less, the article may be in a box with a misleading name
TELLING_CHARS = 30  # so many letters of a line are enough to know it by
# trafilatura reads an element again for each box around it, and some boxes for each other one.
MOST_ELEMENTS = 2_500
MOST_READINGS = 50_000
CHARS_A_READING = 100


def article_lines(lines: list[Line], boxes: Boxes) -> set[Line]:
    """A page too big or too tangled to be judged in good time has no article."""
    own = [line for line in lines if boxes.place(line.box) < Place.FOREIGN]
    if sum(len(line.text) for line in own if line.is_prose) >= LEAST_OWN_CHARS:
        lines = own
    copy = _Copy()
    if not all(copy.add(line) for line in lines):
        return set()
    extracted = [
        _letters(each) for each in (trafilatura.extract(copy.root, **OPTIONS) or "").split("\n")
    ]
    whole, known = "".join(extracted), Counter(extracted)
    taken: Counter[str] = Counter()  # a teaser may repeat a sentence of the article
    chosen, short = set(), []
    for at, line in sorted(enumerate(lines), key=lambda each: boxes.place(each[1].box)):
        letters = _letters(line.text)
        if len(letters) < TELLING_CHARS:
            short += [at] if letters and letters in known else []
        elif taken[letters] < (
            known[letters] or (letters[:TELLING_CHARS] in whole and letters in whole)
        ):
            taken[letters] += 1
            chosen.add(line)
    # A short line may stand in a menu too, so it must touch the article.
    for at in [*sorted(short), *sorted(short, reverse=True)]:
        if not taken or not chosen.isdisjoint(lines[max(at - 2, 0) : at + 3]):
            chosen.add(lines[at])
    return chosen


def _letters(text: str) -> str:
    return NOT_LETTERS.sub("", normalize("NFC", text))


class _Copy:
    """Only the lines, the boxes around them and their names: a fraction of the page's elements."""

    def __init__(self) -> None:
        self.root = Element("html")
        self._twins: dict[HtmlElement, tuple[HtmlElement, int]] = {}  # each with its depth
        self._elements = self._readings = 0

    def add(self, line: Line) -> bool:
        """False once the copy is too costly to judge."""
        twin, depth = self._twin(line.box)
        if line.kind == "row" or (twin.tag == "div" and line.kind == "record"):
            twin = SubElement(twin, "p")
        elif len(twin) or twin.text:
            SubElement(twin, "br")
        plain = line.text[: max(len(line.text) - line.linked, 0)] if not line.is_link else ""
        if len(twin):
            twin[-1].tail = plain
        else:
            twin.text = plain
        if line.linked:
            SubElement(twin, "a", href="/").text = line.text[len(plain) :]
        self._elements += 1
        self._readings += depth * (1 + len(line.text) // CHARS_A_READING)
        return self._elements <= MOST_ELEMENTS and self._readings <= MOST_READINGS

    def _twin(self, box: HtmlElement) -> tuple[HtmlElement, int]:
        if (parent := box.getparent()) is None:
            return self.root, 0
        if box not in self._twins:
            around, depth = self._twin(parent)
            names = {name: value[:MOST_NAME_CHARS] for name in NAMING if (value := box.get(name))}
            if box.tag in INLINE and not names:
                return self._twins.setdefault(box, (around, depth))
            is_plain = PLAIN_TAG.fullmatch(box.tag) and box.tag not in ("a", "table")
            self._twins[box] = SubElement(around, box.tag if is_plain else "div", names), depth + 1
            self._elements += box.tag != "p"
            self._readings += depth
        return self._twins[box]
