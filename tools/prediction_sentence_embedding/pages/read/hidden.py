"""Remove what a reader of the page would not see, or would only click on."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice

from lxml import etree
from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.read.markup import box_name, cut_long_text

# Not the head itself: where no <body> is written, libxml2 leaves an <article> in it.
NEVER_TEXT = ("title", "script", "style", "noscript", "iframe", "object", "dialog", "textarea")
STRUCK_OUT = ("del", "s", "strike")
FURNITURE = ("nav", "footer", "button")
# Matched against a style with its spaces removed and a semicolon at each end.
HIDING_STYLE = re.compile(
    r""";(?:display:none | visibility:(?:hidden|collapse) | color:transparent
        | opacity:0?\.?0+ | font-size:(?:0+(?:\.0+)?[a-z%]*|[01](?:\.\d+)?p[xt])
        | (?:left|top|right|text-indent|margin-left):-\d{3,}[a-z]*
        | clip:rect\([01px,]+\) | transform:scale\(0\)
        | text-decoration(?:-line)?:[^;]{0,30}line-through[^;]{0,30});""",
    re.VERBOSE,
)
MAY_HIDE = re.compile(
    r"display|visib|opacity|transparent|clip|scale|line-through|overflow|backg|-\d{3}"
    r"|size: ?[01]\D",
    re.IGNORECASE,
)
FLAT = re.compile(r";(?:max-)?(?:height|width):[01](?:px)?;")
COLOUR = re.compile(r";(color|background|background-color):([^;]+)")
WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
HIDING_CLASSES = {
    "hidden",
    "d-none",
    "invisible",
    "sr-only",
    "visually-hidden",
    "visuallyhidden",
    "screen-reader-text",
    "line-through",
    "strikethrough",
    "text-decoration-line-through",
}
KEEPS_ITS_ROOM = re.compile(r"through|visib|visually|opacity|sr-only|screen-reader|aria-hidden")
SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
CONSENT_BOX = re.compile(
    r"(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|notice|dialog|modal|popup|consent|wall)|onetrust"
)
SIMPLE_SELECTOR = re.compile(r"(?:div|span|p|section)?([.#][\w-]+)")
MOST_STYLE_CHARS = 2_000
MOST_CSS_CHARS = 300_000
LITTLE_PROSE_CHARS = 200  # a page that shows less has not shown its article yet
LEAST_ARTICLE_CHARS = 400
SENTENCE_CHARS = 60  # outside paragraphs and tables, shorter text is a label
TO_YOU = re.compile(r"\b[Yy]our?\b")  # as in a login box, which is no article
FIGURE = re.compile(r"(?=.*\d).{1,40}")
MOST_FOOTER_PARTS = 6
MOST_WRAPPERS = 4  # one inside another


def remove_hidden(tree: HtmlElement) -> None:
    sheets = (sheet for sheet in tree.iter("style") if sheet.get("media") != "print")
    selectors = _hiding_selectors("".join(sheet.text or "" for sheet in sheets))
    selectors |= {f".{name}" for name in HIDING_CLASSES}
    etree.strip_elements(tree, *NEVER_TEXT, *STRUCK_OUT, "meta", "link", with_tail=False)
    cut_long_text(tree)
    furniture = {each for each in tree.iter(*FURNITURE) if not _tells_something(each)}
    hidden = {each for each in furniture if _may_wrap(each)}
    _remove(tree, furniture - hidden)  # first, since menus are half of many pages
    hidden.update(_hidden_elements(tree, selectors))
    for _ in range(MOST_WRAPPERS):
        if (wrapper := _article_wrapper(tree, hidden)) is None:
            break
        hidden.remove(wrapper)
        wrapper.tag = "div"
        wrapper.attrib.clear()  # or the extractor would drop it in its turn
    _remove(tree, hidden)


def _remove(tree: HtmlElement, elements: set[HtmlElement]) -> None:
    for element in elements:
        if element.tag in ("td", "th") and KEEPS_ITS_ROOM.search(str(element.attrib)):
            element.text, element[:] = None, []  # or the cells after it would change columns
        else:
            element.tag = "hidden"
    etree.strip_elements(tree, "hidden", with_tail=False)


def _tells_something(furniture: HtmlElement) -> bool:
    """An entry's footer may hold its time, and buttons a column's name or a day's forecast."""
    if furniture.tag == "footer":
        return len(furniture) < MOST_FOOTER_PARTS and furniture.find(".//time") is not None
    if furniture.tag == "button":
        return furniture.getparent().tag == "th" or (len(furniture) > 1 and _is_figure(furniture))
    return False


def _is_figure(element: HtmlElement) -> bool:
    text = "".join(islice(element.itertext(), MOST_FOOTER_PARTS * 4))
    return len(text) < 20 * SENTENCE_CHARS and bool(FIGURE.fullmatch(" ".join(text.split())))


def _article_wrapper(tree: HtmlElement, hidden: set[HtmlElement]) -> HtmlElement | None:
    """On a page that shows next to nothing, the hidden element with most of its prose."""
    news = (len(text) for text in _prose(tree, hidden) if not TO_YOU.search(text))
    if any(shown >= LITTLE_PROSE_CHARS for shown in accumulate(news)):
        return None
    articles = (each for each in tree.iter("article") if _has_shown_parents(each, hidden))
    if any(_size(each, hidden) >= SENTENCE_CHARS for each in articles if each not in hidden):
        return None
    outermost = (each for each in hidden if _has_shown_parents(each, hidden))
    sizes = {each: _size(each, set()) for each in outermost if _may_wrap(each)}
    least = max(LEAST_ARTICLE_CHARS, (_size(tree, hidden) + sum(sizes.values())) / 2)
    return next((each for each, size in sizes.items() if size > least), None)


def _has_shown_parents(element: HtmlElement, hidden: set[HtmlElement]) -> bool:
    return hidden.isdisjoint(element.iterancestors())


def _may_wrap(element: HtmlElement) -> bool:
    """A menu or a consent box can be wordy too, so it must hold the marks of an article."""
    if element.tag in FURNITURE or _is_consent_box(element):
        return next(element.iter("article", "main", "h1"), None) is not None
    return bool(element.tag != "p")


def _size(root: HtmlElement, skipped: set[HtmlElement]) -> int:
    return sum(map(len, _prose(root, skipped)))


def _prose(root: HtmlElement, skipped: set[HtmlElement]) -> Iterator[str]:
    """Each run of text, leaving out links and labels."""
    waiting = [(root, False)]
    while waiting:
        element, in_prose = waiting.pop()
        in_prose = in_prose or element.tag in ("p", "td")
        runs = (run.strip() for run in (element.text, *(child.tail for child in element)) if run)
        yield from (run for run in runs if in_prose or len(run) >= SENTENCE_CHARS)
        waiting += [(e, in_prose) for e in element if e not in skipped and e.tag != "a"]


def _is_consent_box(element: HtmlElement) -> bool:
    return bool(CONSENT_BOX.search(box_name(element)))


def _hidden_elements(tree: HtmlElement, selectors: set[str]) -> Iterator[HtmlElement]:
    @cache  # most elements look like another
    def is_styled_away(classes: str, name: str, style: str) -> bool:
        names = [f"#{name}", *(f".{each}" for each in classes[:MOST_STYLE_CHARS].split())]
        return bool(
            _hides(style)
            or CONSENT_BOX.search(f"{name} {classes}"[:MOST_STYLE_CHARS].lower())
            or (not selectors.isdisjoint(names) and not SHOWN_WHEN_WIDE.search(classes))
        )

    for element in tree.iter():
        # Pages hide their whole body until a script has run.
        if (given := dict(element.items())) and element.tag not in ("html", "body"):
            looks = (given.get("class", ""), given.get("id", ""), given.get("style", ""))
            is_unspoken = given.get("aria-hidden") == "true" and not _is_figure(element)
            if "hidden" in given or is_unspoken or is_styled_away(*looks):
                yield element


def _hides(style: str) -> bool:
    if not style:
        return False
    style = f";{''.join(style[:MOST_STYLE_CHARS].lower().split())};".replace("!important", "")
    colours = {name: "white" if value in WHITE else value for name, value in COLOUR.findall(style)}
    ink = colours.pop("color", None)
    return bool(
        HIDING_STYLE.search(style)
        or (FLAT.search(style) and ";overflow:hidden;" in style)
        or (ink in colours.values() and ink not in ("inherit", "initial", "unset"))
    )


def _hiding_selectors(css: str) -> set[str]:
    """Plain classes and ids that the page's own style sheets hide at every screen size."""
    hidden: set[str] = set()
    depth = 0
    for block in css[:MOST_CSS_CHARS].split("}"):
        *openers, style = block.split("{")
        depth += len(openers)
        if openers and MAY_HIDE.search(style):
            listed = openers[-1].rpartition("*/")[2].split(",")
            names = {m[1] for each in listed if (m := SIMPLE_SELECTOR.fullmatch(each.strip()))}
            if names and depth == 1 and _hides(style):
                hidden |= names
            elif "display" in style and not names.isdisjoint(hidden) and not _hides(style):
                hidden -= names
        depth = max(depth - 1, 0)
    return hidden
