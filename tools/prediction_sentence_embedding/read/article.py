"""The text worth reading on a page: its article, or its table of results."""

from inspect import signature
from typing import Any

import requests  # noqa: F401 - it silences the warning about SOCKS that trafilatura would set off
import trafilatura
from lxml import etree
from lxml.html import HtmlElement

from prediction_sentence_embedding.read.hidden import remove_hidden

# trafilatura 2 renamed the option.
FAST = "fast" if "fast" in signature(trafilatura.extract).parameters else "no_fallback"
OPTIONS: dict[str, Any] = {FAST: True, "include_comments": False}
MOST_CELL_CHARS = 300  # a table with longer cells is laying out the page


def article_text(tree: HtmlElement) -> str:
    """Uses up the tree."""
    remove_hidden(tree)
    rows = [row for table in list(tree.iter("table")) for row in _rewrite_as_rows(table)]
    kept = dict.fromkeys((trafilatura.extract(tree, **OPTIONS) or "").split("\n"))  # each line once
    text = "\n".join(kept)
    # The extractor looks for prose, and may pass over the table that is the page's whole point.
    missed = "\n".join(row for row in rows if row not in kept)
    return f"{text}\n{missed}" if len(missed) > len(text) / 2 else text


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
