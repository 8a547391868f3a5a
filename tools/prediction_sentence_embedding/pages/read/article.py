"""The text worth reading on a page: its article, or its table of results."""

from inspect import signature
from typing import Any, NamedTuple

import requests  # noqa: F401 - it silences the warning about SOCKS that trafilatura would set off
import trafilatura
from lxml import etree
from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.read.hidden import remove_hidden

# trafilatura 2 renamed the option.
FAST = "fast" if "fast" in signature(trafilatura.extract).parameters else "no_fallback"
OPTIONS: dict[str, Any] = {FAST: True, "include_comments": False}
MOST_CELL_CHARS = 300  # a table with longer cells is laying out the page


class Box(NamedTuple):
    kind: tuple[HtmlElement, str]  # its article and its class
    lines: list[str]


def article_text(tree: HtmlElement) -> str:
    """Uses up the tree."""
    remove_hidden(tree)
    rows = [row for table in list(tree.iter("table")) for row in _rewrite_as_rows(table)]
    boxes = _boxes(tree)
    lines = (trafilatura.extract(tree, **OPTIONS) or "").split("\n")
    if FAST == "no_fallback":  # trafilatura 1 writes a short article's lines twice
        lines = list(dict.fromkeys(lines))
    kept = set(lines)
    text = "\n".join([*lines, *_later_parts(boxes, kept)])
    # The extractor looks for prose, and may pass over the table that is the page's whole point.
    missed = "\n".join(row for row in rows if row not in kept)
    return f"{text}\n{missed}" if len(missed) > len(text) / 2 else text


def _boxes(tree: HtmlElement) -> list[Box]:
    """The elements inside an <article> that have a class and several paragraphs."""
    return [
        Box(
            (next(box.iterancestors("article")), box.get("class")),
            [" ".join(paragraph.text_content().split()) for paragraph in box.iterchildren("p")],
        )
        for box in tree.xpath("//*[@class and p[2] and ancestor::article]")
    ]


def _later_parts(boxes: list[Box], kept: set[str]) -> list[str]:
    """Some sites cut an article into like boxes between adverts. The extractor takes the first."""
    taken = [at for at, box in enumerate(boxes) if not kept.isdisjoint(filter(None, box.lines))]
    if not taken:
        return []
    rest = (box for box in boxes[taken[-1] + 1 :] if box.kind == boxes[taken[0]].kind)
    return [line for box in rest for line in box.lines]


def _rewrite_as_rows(table: HtmlElement) -> list[str]:
    """Turn a table of data into one paragraph a row, such as "Valdoria | 3 | 1"."""
    if table.find(".//table") is not None:
        return []
    cells = [
        [" ".join(cell.text_content().split()) for cell in row.iterchildren("th", "td")]
        for row in table.iter("tr")
    ]
    lengths = [len(cell) for row in cells for cell in row]
    if sum(len(row) > 1 for row in cells) < 2 or max(lengths) > MOST_CELL_CHARS:
        return []
    caption = " ".join(table.xpath("string(caption)").split())
    rows = [line for line in [caption, *map(" | ".join, cells)] if line.strip(" |")]
    table.clear(keep_tail=True)
    table.tag = "div"
    for row in rows:
        etree.SubElement(table, "p").text = row
    return rows
