"""Which lines are the page's article. trafilatura judges, where that can be done quickly."""

import re
from collections import Counter
from copy import deepcopy
from inspect import signature
from typing import Any
from unicodedata import normalize

import requests  # noqa: F401 - it silences the warning about SOCKS that trafilatura would set off
import trafilatura
from lxml import etree
from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.read.boxes import Boxes
from prediction_sentence_embedding.pages.read.lines import Line

# trafilatura 2 renamed the option.
FAST = "fast" if "fast" in signature(trafilatura.extract).parameters else "no_fallback"
OPTIONS: dict[str, Any] = {FAST: True, "include_comments": False}
NOT_LETTERS = re.compile(r"[\W_]+")
LEAST_OWN_CHARS = 700  # with less, the article may be in a box with a misleading name
TELLING_CHARS = 30  # so many letters of a line are enough to know it by
# trafilatura reads an element again for each box around it, and some boxes for each other one.
MOST_ELEMENTS = 4_000
MOST_READINGS = 60_000
CHARS_A_READING, NAME_CHARS_A_READING = 100, 10


def article_lines(tree: HtmlElement, lines: list[Line], boxes: Boxes) -> set[Line]:
    """A page too big or too tangled to be judged has no article."""
    tree = _without_foreign_boxes(tree, lines, boxes)
    if _is_costly(tree):
        return set()
    extracted = [
        _letters(each)
        for each in (trafilatura.extract(tree, **OPTIONS) or "").split("\n")
    ]
    whole, known = "".join(extracted), Counter(extracted)
    taken: Counter[str] = Counter()  # a teaser may repeat a sentence of the article
    chosen, short = set(), []
    for at, line in sorted(enumerate(lines), key=lambda each: boxes.place(each[1].box)):
        letters = _letters(line.text)
        if len(letters) < TELLING_CHARS:
            short += [at] if letters and letters in known else []
        elif taken[letters] < (known[letters] or _has_both_ends(whole, letters)):
            taken[letters] += 1
            chosen.add(line)
    # A short line may stand in a menu too, so it must touch the article.
    for at in [*sorted(short), *sorted(short, reverse=True)]:
        if not taken or not chosen.isdisjoint(lines[max(at - 2, 0) : at + 3]):
            chosen.add(lines[at])
    return chosen


def _without_foreign_boxes(tree: HtmlElement, lines: list[Line], boxes: Boxes) -> HtmlElement:
    """A copy. Menus and teasers are most of a page's elements, and so of trafilatura's time."""
    copy = deepcopy(tree)
    own_prose = sum(len(line.text) for line in lines if line.is_prose and not boxes.place(line.box))
    if own_prose >= LEAST_OWN_CHARS:
        foreign = boxes.outermost_foreign
        for twin in [twin for box, twin in zip(tree.iter(), copy.iter(), strict=True) if box in foreign]:
            twin.clear(keep_tail=True)
    return copy


def _has_both_ends(whole: str, letters: str) -> bool:
    return letters[:TELLING_CHARS] in whole and letters[-TELLING_CHARS:] in whole


def _letters(text: str) -> str:
    return NOT_LETTERS.sub("", normalize("NFC", text))


def _is_costly(tree: HtmlElement) -> bool:
    depth = elements = readings = 0
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        if event == "end":
            depth -= 1
            continue
        depth += 1
        elements += 1
        readings += len(element.get("class", "") + element.get("id", "")) // NAME_CHARS_A_READING
        readings += depth * (
            1 + (len(element.text or "") + len(element.tail or "")) // CHARS_A_READING
        )
    return elements > MOST_ELEMENTS or readings > MOST_READINGS
