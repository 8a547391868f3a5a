"""Tell the page's own boxes from those that hold other pages, comments and the site's furniture."""

import re
from collections import Counter
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.page import MOST_TITLE_CHARS
from prediction_sentence_embedding.pages.read.markup import box_name

BESIDE_TAGS = ("aside", "footer", "figcaption")
BESIDE_NAME = re.compile(
    r"side-?bar|trending|popular|promo|widget|\brail\b|footer|caption|byline|author"
)
FOREIGN_NAME = re.compile(
    r"related|teaser|recommend|comment(?!ary)|disqus|\bshar(?:ing|e(?!s?-?(?:price|hold|of|val)|d\b))"
    r"|social(?!.{0,20}(?:embed|stat))|newsletter|advert"
    r"|\bads?\b|sponsor|menu|\bnav|breadcrumb|pagina|\bpager|most-?(?:read|viewed)|read-?more"
    r"|outbrain|taboola|subscri|login|dialog|modal|popup|\btags?\b|archive|calendar-?wrap"
)
MOST_HEADINGS = 30


class Place(IntEnum):
    OWN = 0
    BESIDE = 1  # a sidebar may hold the page's own counter, or anything else
    FOREIGN = 2


class Boxes:
    """A box that holds the headline or the body of the text is the page's own, by any name."""

    def __init__(self, tree: HtmlElement, title: str) -> None:
        sizes: Counter[HtmlElement] = Counter()
        for paragraph in tree.iter("p"):
            sizes[paragraph.getparent()] += len(paragraph.text or "")
        self.headline = _headline(tree, title)
        parts = [self.headline, *(body for body, _ in sizes.most_common(1))]
        around_text = {
            box for part in parts if part is not None for box in (part, *part.iterancestors())
        }
        self._places = dict.fromkeys([tree, *tree.iter("body"), *around_text], Place.OWN)

    def place(self, box: HtmlElement) -> Place:
        if (place := self._places.get(box)) is None:
            parent = box.getparent()
            outer = Place.OWN if parent is None else self.place(parent)
            place = (
                outer if outer is Place.FOREIGN else max(outer, _by_name(box.tag, box_name(box)))
            )
            self._places[box] = place
        return place


def _headline(tree: HtmlElement, title: str) -> HtmlElement | None:
    """The heading that is most of the title, or else the first <h1>, which may name the site."""
    title = title.casefold()
    for heading in islice(tree.iter("h1", "h2", "h3"), MOST_HEADINGS):
        text = " ".join(heading.text_content()[:MOST_TITLE_CHARS].casefold().split())
        if len(text) > len(title) / 2 and text in title:
            return heading
    return next(tree.iter("h1"), None)


@lru_cache(maxsize=2_000)
def _by_name(tag: str, name: str) -> Place:
    if tag == "nav" or FOREIGN_NAME.search(name):
        return Place.FOREIGN
    return Place.BESIDE if tag in BESIDE_TAGS or BESIDE_NAME.search(name) else Place.OWN
