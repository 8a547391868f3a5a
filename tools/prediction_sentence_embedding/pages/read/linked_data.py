"""What a page tells machines in JSON-LD: its article, or the entries of its live blog."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.cleaning import clean_text
from prediction_sentence_embedding.pages.page import MOST_TEXT_CHARS
from prediction_sentence_embedding.pages.read.hidden import remove_hidden
from prediction_sentence_embedding.pages.read.lines import read_lines
from prediction_sentence_embedding.pages.read.marks import readable_time, spell_out_marks
from prediction_sentence_embedding.pages.read.markup import parse

LEAST_GAIN = 2
TELLING_CHARS = 40
MOST_SCRIPTS = 20
MOST_THINGS = 1_000
TAG = re.compile(r"</?[a-z][^<>]{0,500}>")
LONE_BRACKET = re.compile(r"<(?![/!a-zA-Z])")
LINE_END = re.compile(r"(?<!>)\n|\n(?=#)")


def linked_scripts(tree: HtmlElement) -> list[str]:
    scripts = (each for each in tree.iter("script") if "ld+json" in each.get("type", "").lower())
    return [script.text or "" for script in islice(scripts, MOST_SCRIPTS)]


def with_linked_text(shown: str, scripts: list[str]) -> str:
    """No reader sees it, so it counts only where the page shows far less."""
    linked, least = _linked_text(scripts), LEAST_GAIN * len(shown)
    if len(linked) >= least and TAG.search(linked):
        linked = _without_markup(linked)
    if len(linked) < least:
        return shown
    squeezed = "".join(linked.split())
    rest = (
        line for line in shown.split("\n") if "".join(line.split())[:TELLING_CHARS] not in squeezed
    )
    return clean_text("\n".join([linked, *rest]))


def _linked_text(scripts: list[str]) -> str:
    """The first article described, or each entry of a live blog under its time."""
    for thing in islice(_things(scripts), MOST_THINGS):
        entries = thing.get("liveBlogUpdate")
        posts = [_entry(each) for each in _listed(entries)[:MOST_THINGS] if isinstance(each, dict)]
        if text := "\n".join(filter(None, [_field(thing, "articleBody"), *posts])):
            return unescape(text[: 2 * MOST_TEXT_CHARS])
    return ""


def _without_markup(text: str) -> str:
    """Read as a page is, so that its figures and tables stay whole."""
    broken = LINE_END.sub("<br>", LONE_BRACKET.sub("&lt;", text))
    if (tree := parse(f"<div>{broken}</div>")) is None:
        return ""
    remove_hidden(tree)
    spell_out_marks(tree)
    return "\n".join(map(str, read_lines(tree)))


def _things(scripts: list[str]) -> Iterator[dict[str, Any]]:
    for script in scripts:
        waiting = []
        if "articleBody" in script:
            with suppress(ValueError, RecursionError):
                waiting = _listed(json.loads(script, strict=False))[:MOST_THINGS]
        for thing in waiting:  # the list grows as it is read
            if isinstance(thing, dict):
                yield thing
                waiting += _listed(thing.get("@graph")) + _listed(thing.get("mainEntity"))


def _entry(post: dict[str, Any]) -> str:
    parts = [readable_time(_field(post, "datePublished")), _field(post, "headline")]
    return "\n".join([*(f"### {part}" for part in parts if part), _field(post, "articleBody")])


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _field(thing: dict[str, Any], name: str) -> str:
    return "\n".join(each for each in _listed(thing.get(name)) if isinstance(each, str))
