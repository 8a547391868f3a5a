"""Put into plain text what markup says about a figure: raised, struck out, or left to a script."""

import re

from lxml import etree
from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.written_dates import AGO, DIGIT

# Where a counter keeps the figure that a script will count up to.
COUNTS = ("count", "counter", "target", "to", "to-value", "end", "number", "value", "stop")
COUNTERS = etree.XPath(
    "//*[@*][not(*)][string-length() < 3][@aria-valuenow or "
    + " or ".join(f"@data-{name}" for name in COUNTS)
    + "]"
)
NOTE_LINKS = etree.XPath("//a[starts-with(@href, '#')][not(*)][string-length() < 5]")
NOTE_CLASS = re.compile(r"footnote|noteref|\bfn|\bref\b|reference|\bsup(?:er(?:script)?)?\b")
TABLE_ROLES = {
    **dict.fromkeys(("table", "grid"), "table"),
    **dict.fromkeys(("cell", "gridcell"), "td"),
    **dict.fromkeys(("columnheader", "rowheader"), "th"),
    "row": "tr",
}
NUMBER = re.compile(r"-?\d[\d,.]{0,20}")
POWER = re.compile(r"[-−–+]?\d{1,3}(?:\.\d+)?")
BASE = re.compile(r"(?<![\w.,$£€])(?:10|2|e)$|[x×]10$")
UNIT = re.compile(r"(?<![^\W\d])(?:[kcm]?m|ft|mi|in|yd|s)$")
WHOLE_PRICE = re.compile(r"[$£€] ?\d[\d,]*$")
SMALL_NUMBER = re.compile(r"(?<![\d.,])\d\d?$")
NOTE_MARK = re.compile(r"\[.{1,20}\]|\(?(?:[\d,–\s-]{1,12}|[a-zA-Z]|[*†‡§]+)\)?")
TAIL_CHARS = 20


def spell_out_marks(tree: HtmlElement) -> None:
    for element in tree.xpath("//*[@role]"):
        if element.tag in ("div", "span", "li", "ul", "section"):
            element.tag = TABLE_ROLES.get(element.get("role"), element.tag)
    for counter in COUNTERS(tree):
        _fill_counter(counter)
    for gauge in tree.iter("progress", "meter"):
        if not gauge.text and NUMBER.fullmatch(value := gauge.get("value", "")):
            gauge.text = f" {value} of {gauge.get('max', '1')[:TAIL_CHARS]} "
    for clock in tree.iter("time"):
        _fill_clock(clock)
    for element in [*NOTE_LINKS(tree), *tree.xpath("//span[@class or @style][not(*)]")]:
        if _is_raised(element):
            element.tag = "sup"
    for raised in list(tree.iter("sup")):
        text = _lowered(raised)
        raised.clear(keep_tail=True)
        raised.text = text


def _fill_counter(counter: HtmlElement) -> None:
    values = [*(counter.get(f"data-{name}") for name in COUNTS), counter.get("aria-valuenow")]
    figure = next((value for value in values if value and NUMBER.fullmatch(value)), None)
    shown = (counter.text or "").strip()
    is_counter = counter.get("aria-valuenow") or "count" in f"{counter.attrib}"
    if figure and (shown == "0" or (not shown and is_counter)) and counter.tag not in ("td", "a"):
        counter.text = figure


def _fill_clock(clock: HtmlElement) -> None:
    """Neither "2h ago" nor "Tuesday" names a day once the page has been put away."""
    shown, moment = (clock.text or "").strip(), readable_time(clock.get("datetime", ""))
    if len(clock) or not moment:
        return
    if not shown or AGO.match(shown):
        clock.text = moment
    elif not DIGIT.search(shown):
        clock.text = f"{clock.text.rstrip()} {moment}"


def readable_time(moment: str) -> str:
    spaced = re.sub(r"(?<=\d)T(\d\d:\d\d)[:.\d]*", r" \1 ", moment[:40])
    return spaced.replace(" Z", " UTC").strip()


def _is_raised(element: HtmlElement) -> bool:
    if not NOTE_MARK.fullmatch(element.text or ""):
        return False
    if element.tag == "a":
        return _before(element)[-1:].strip() != ""
    return bool(NOTE_CLASS.search(element.get("class", "")) or "super" in element.get("style", ""))


def _lowered(raised: HtmlElement) -> str:
    """An exponent, cents, a fraction or an ordinal's ending stays. A footnote's mark goes."""
    text, before = raised.text_content().strip(), _before(raised)
    is_note = raised.get("href") or len(raised) or "note" in raised.get("class", "")
    if not is_note and POWER.fullmatch(text):
        if (raised.tail or "")[:1] in ("/", "⁄"):
            return f" {text}"
        if BASE.search(before) or (UNIT.search(before) and text.lstrip("-−") in ("1", "2", "3")):
            return f"^{text}"
        if WHOLE_PRICE.search(before) and len(text) == 2:
            return f".{text}"
        if SMALL_NUMBER.search(before):  # it could be either
            return f"[{text}]"
    return "" if NOTE_MARK.fullmatch(text) and before.strip() else text


def _before(element: HtmlElement) -> str:
    if (previous := element.getprevious()) is None:
        parent = element.getparent()
        return str(parent.text or "")[-TAIL_CHARS:] if parent is not None else ""
    return str(previous.tail or previous.text_content() or " .")[-TAIL_CHARS:]
