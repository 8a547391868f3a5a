"""HTML to a tree of bounded size, and what the page's head says about it."""

import re
from collections.abc import Sized
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from prediction_sentence_embedding.pages.page import is_address

MOST_ELEMENTS = 10_000  # a long news page has about 3,000; the extractors slow down on more
MOST_ATTRIBUTES = 200  # of one element
# lxml parses control characters, plain or as references, but then refuses to move text with them.
# Each becomes DEL, which it allows and which still counts as noise.
CONTROLS = bytes(0x7F if code < 0x20 and code not in b"\t\n\r" else code for code in range(256))
CONTROL_REFERENCE = re.compile(
    rb"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)"
    rb"|[xX]0*(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)


class _AttributeCheck:
    """A pass that builds no tree: libxml2 builds an element in time quadratic in its attributes."""

    too_many = False

    def start(self, _tag: str, attributes: Sized) -> None:
        self.too_many |= len(attributes) > MOST_ATTRIBUTES

    def close(self) -> bool:
        return self.too_many


def parse(html: str) -> HtmlElement | None:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    data = html.replace("\ufffe", "").replace("\uffff", "").encode(errors="replace")
    data = CONTROL_REFERENCE.sub(b"\x7f", data.translate(CONTROLS))
    try:
        if etree.fromstring(data, etree.HTMLParser(encoding="utf-8", target=_AttributeCheck())):
            return None
        tree = etree.fromstring(data, parser)
    except etree.LxmlError:
        return None
    if tree is not None:
        etree.strip_elements(tree, "svg", "template", with_tail=False)
        _cut_after(next(islice(tree.iter(), MOST_ELEMENTS, None), None))
    return tree


def _cut_after(element: HtmlElement | None) -> None:
    if element is not None:
        del element[:]
        for parent in element.iterancestors():
            del parent[parent.index(element) + 1 :]
            element = parent


def title(tree: HtmlElement) -> str:
    places = ("//meta[@property='og:title']/@content", "//title")
    return next(filter(None, (_text_at(tree, place) for place in places)), "")


def own_address(tree: HtmlElement) -> str:
    places = ("//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content")
    named = (_text_at(tree, place) for place in places)
    return next((url for url in named if url.startswith("http") and is_address(url)), "")


def _text_at(tree: HtmlElement, place: str) -> str:
    return str(tree.xpath(f"string({place})")).strip()
