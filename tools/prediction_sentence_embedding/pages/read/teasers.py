"""Tell a page's own dates from those of the other pages that it advertises."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.read.markup import box_name

BOX_TAGS = ("aside", "nav", "article")
BOX_NAME = re.compile(r"side-?bar|related|teaser|recommend|trending|popular|comment(?!ary)")
CARD_NAME = re.compile(r"card|promo|listing")  # a teaser if it links away, or else a counter

TeaserTest = Callable[[HtmlElement], bool]


def teaser_test(tree: HtmlElement) -> TeaserTest:
    """Whether an element is in a box that holds neither the headline nor the article's body."""

    @cache
    def around_article() -> set[HtmlElement]:
        sizes: Counter[HtmlElement] = Counter()
        for paragraph in tree.iter("p"):
            sizes[paragraph.getparent()] += len(paragraph.text or "")
        parts = [*tree.xpath("(//h1)[1]"), *(body for body, _ in sizes.most_common(1))]
        return {box for part in parts for box in (part, *part.iterancestors())}

    @cache
    def is_inside(box: HtmlElement | None) -> bool:
        if box is None or box.tag in ("html", "body"):
            return False
        return (_is_box(box) and box not in around_article()) or is_inside(box.getparent())

    return is_inside


def _is_box(element: HtmlElement) -> bool:
    if element.tag == "footer":  # the site's, and not the article's
        return next(element.iterancestors("article"), None) is None
    names = box_name(element)
    if CARD_NAME.search(names) and next(element.iter("a"), None) is not None:
        return True
    return element.tag in BOX_TAGS or bool(BOX_NAME.search(names))
