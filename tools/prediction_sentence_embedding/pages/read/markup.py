"""HTML to a tree of bounded size, and what the page's head says about it."""

import re
from collections.abc import Sized

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from prediction_sentence_embedding.pages.page import MOST_TEXT_CHARS, is_address

CHUNK_BYTES = 4_096
MOST_ELEMENTS = 12_000  # a long news page has about 3,000
MOST_WORK = 250_000  # the sum of the elements' depths, and more for their attributes
ATTRIBUTE_WORK = 3
MOST_TAGS = 100_000  # of any kind: those that close, draw or stand in scripts too
MOST_SHOWN_CHARS = 200_000
MOST_NAME_CHARS = 300
LONG_RUN_CHARS = 200
UNREAD = ("svg", "template", "select")
SPACES = re.compile(r"[ \t]{2,}")
MOST_ATTRIBUTES = 200  # of one element
# lxml parses control characters, plain or as references, but then refuses to move text with them.
# Each becomes DEL, which it allows and which still counts as noise.
CONTROLS = bytes(0x7F if code < 0x20 and code not in b"\t\n\r" else code for code in range(256))
CONTROL_REFERENCE = re.compile(
    rb"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)"
    rb"|[xX]0*(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)


class _Survey:
    """A pass that builds no tree, to learn how much of the page can be read in good time."""

    def __init__(self) -> None:
        self.too_many_attributes = False  # libxml2 builds an element in time quadratic in these
        self.is_full = False
        self._depth = self._elements = self._work = self._unread = 0

    def start(self, tag: str, attributes: Sized) -> None:
        self.too_many_attributes |= len(attributes) > MOST_ATTRIBUTES
        self._depth += 1
        self._work += ATTRIBUTE_WORK * len(attributes) + (0 if self._unread else self._depth)
        self._elements += not self._unread
        self._unread += tag in UNREAD
        self.is_full |= self._elements > MOST_ELEMENTS or self._work > MOST_WORK

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._unread -= tag in UNREAD

    def close(self) -> None:
        pass


def parse(html: str) -> HtmlElement | None:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    # lxml's own choice of a class for each element runs in Python, whenever one is touched.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    data = html.replace("\ufffe", "").replace("\uffff", "").encode(errors="replace")
    data = CONTROL_REFERENCE.sub(b"\x7f", data.translate(CONTROLS))
    try:
        tree = etree.fromstring(_affordable(data), parser)
    except etree.LxmlError:
        return None
    if tree is not None:
        etree.strip_elements(tree, *UNREAD, with_tail=False)
        etree.strip_tags(tree, "wbr")  # libxml2 takes it to hold all that follows
    return tree


def _affordable(data: bytes) -> bytes:
    """The page up to the chunk that passes a limit."""
    survey = _Survey()
    parser = etree.HTMLParser(encoding="utf-8", target=survey)
    tags = 0
    for start in range(0, len(data), CHUNK_BYTES):
        parser.feed(chunk := data[start : start + CHUNK_BYTES])
        if start + CHUNK_BYTES >= len(data):
            parser.close()
        tags += chunk.count(b"<")
        if survey.too_many_attributes:
            return b""
        if survey.is_full or tags > MOST_TAGS:
            return data[: data.rfind(b">", 0, start + CHUNK_BYTES) + 1]
    return data


def cut_long_text(tree: HtmlElement) -> None:
    """Call once scripts and styles are gone, since they are most of many pages."""
    if len(tree.text_content()) <= MOST_SHOWN_CHARS:
        return
    left = MOST_SHOWN_CHARS
    for element in tree.iter():
        for part in ("text", "tail"):
            if len(text := getattr(element, part) or "") > LONG_RUN_CHARS:
                text = SPACES.sub(" ", text[:MOST_SHOWN_CHARS])[
                    : min(max(left, 0), MOST_TEXT_CHARS)
                ]
                setattr(element, part, text)
            left -= len(text.strip())
        if left < 0:
            _cut_after(element)
            break


def _cut_after(element: HtmlElement) -> None:
    del element[:]
    for parent in element.iterancestors():
        del parent[parent.index(element) + 1 :]
        element = parent


def box_name(box: HtmlElement) -> str:
    """Its id and classes, which often say what it is for."""
    return f"{box.get('id', '')} {box.get('class', '')}"[:MOST_NAME_CHARS].lower().replace("_", "-")


def own_title(tree: HtmlElement) -> str:
    places = ("descendant::meta[@property='og:title']/@content", "descendant::title")
    return next(filter(None, (_text_at(tree, place) for place in places)), "")


def own_address(tree: HtmlElement) -> str:
    places = (
        "descendant::link[@rel='canonical']/@href",
        "descendant::meta[@property='og:url']/@content",
    )
    named = (_text_at(tree, place) for place in places)
    return next((url for url in named if url.startswith("http") and is_address(url)), "")


def _text_at(tree: HtmlElement, place: str) -> str:
    return str(tree.xpath(f"string({place})")).strip()
