"""Remove what a reader of the page would not see, or would only click on."""

import re

from lxml import etree
from lxml.html import HtmlElement

NEVER_TEXT = ("head", "script", "style", "noscript", "iframe", "object", "dialog", "select")
FURNITURE = ("nav", "footer", "button")
# Matched against a style with its spaces removed and a semicolon at each end.
HIDING_STYLE = re.compile(
    r""";(?:display:none | visibility:(?:hidden|collapse) | color:transparent
        | opacity:0?\.?0+ | font-size:(?:0+(?:\.0+)?[a-z%]*|[01](?:\.\d+)?p[xt])
        | (?:left|top|right|text-indent|margin-left):-\d{3,}[a-z]*
        | clip:rect\([01px,]+\) | transform:scale\(0\));""",
    re.VERBOSE,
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
}
SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
CONSENT_BOX = re.compile(
    r"(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|notice|dialog|modal|popup|consent|wall)|onetrust"
)
SIMPLE_SELECTOR = re.compile(r"(?:div|span|p|section)?([.#][\w-]+)")
MOST_CSS_CHARS = 300_000


def remove_hidden(tree: HtmlElement) -> None:
    selectors = _hiding_selectors("".join(tree.xpath("//style[not(@media='print')]/text()")))
    selectors |= {f".{name}" for name in HIDING_CLASSES}
    etree.strip_elements(tree, *NEVER_TEXT, *FURNITURE, with_tail=False)
    for element in tree.xpath("//*[@class or @id or @style or @hidden or @aria-hidden]"):
        # Pages hide their whole body until a script has run.
        if element.tag not in ("html", "body") and _is_hidden(element, selectors):
            element.tag = "hidden"
    etree.strip_elements(tree, "hidden", with_tail=False)


def _is_hidden(element: HtmlElement, selectors: set[str]) -> bool:
    classes, name = element.get("class", ""), element.get("id", "")
    names = [f"#{name}", *(f".{each}" for each in classes.split())]
    return bool(
        element.get("hidden") is not None
        or element.get("aria-hidden") == "true"
        or _hides(element.get("style", ""))
        or CONSENT_BOX.search(f"{name} {classes}".lower())
        or (not selectors.isdisjoint(names) and not SHOWN_WHEN_WIDE.search(classes))
    )


def _hides(style: str) -> bool:
    if not style:
        return False
    style = f";{''.join(style.lower().split())};".replace("!important", "")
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
        if openers:
            listed = openers[-1].rpartition("*/")[2].split(",")
            names = {m[1] for each in listed if (m := SIMPLE_SELECTOR.fullmatch(each.strip()))}
            if names and depth == 1 and _hides(style):
                hidden |= names
            elif "display" in style and not names.isdisjoint(hidden) and not _hides(style):
                hidden -= names
        depth = max(depth - 1, 0)
    return hidden
