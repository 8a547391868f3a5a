"""Put into plain text what markup says about a figure: raised, struck out, or left to a script."""

import re

from lxml import etree
from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.dates import AGO
from prediction_sentence_embedding.pages.read.lines import INLINE
from prediction_sentence_embedding.pages.written_dates import DIGIT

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
DECIMAL = re.compile(r"\d\.\d+$")
POWER = re.compile(r"[-−–+]?(?:\d{1,3}(?:,\d{3})+|\d{1,9})(?:\.\d+)?")
BASE = re.compile(r"(?<![\w.,$£€])(?:10|2|e)$|[x×] ?10 ?$")
UNIT = re.compile(r"(?<![^\W\d])(?:[kcm]?m|ft|mi|in|yd|s)$")
DENOMINATOR = re.compile(r"[/⁄](?!10$)")
# Matched with \0 in the place of its cents. After a stop, a new sentence shows them to be a note.
WHOLE_PRICE = re.compile(r"[$£€] ?\d[\d,]*(?:\0|\.\0(?! [A-Z]))|\d\0\s?[$£€](?!\d)")
SMALL_NUMBER = re.compile(r"(?<![\d.,])\d\d?$")
NOTE_MARK = re.compile(
    r"\[.{1,20}\]|\(?(?:(?:[Nn]ote )?[\d,;–\s-]{1,12}[a-z]?|[a-zA-Z](?:, ?[a-z])*|[*†‡§]+)\)?"
)
NO_ENDING = re.compile(r"\d|\w{4}")  # unlike "th" or ".5", it is no part of the figure before it
NAMES_A_NOTE = re.compile("note|ref")
MATH_SIGNS = {"msup": "^", "mfrac": "/"}
MOST_STEPS_BACK = 4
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
    _spell_out_levels(tree)


def _spell_out_levels(tree: HtmlElement) -> None:
    """Whatever stands above or below the line."""
    for formula in tree.xpath("//math[not(ancestor::math)]"):
        _set_text(formula, _formula(formula))
        formula.tag = "span"
    for element in [*NOTE_LINKS(tree), *tree.xpath("//span[@class or @style][not(*)]")]:
        if _is_raised(element):
            element.tag = "sup"
    for raised in tree.xpath("//sup[not(ancestor::sup)]"):
        _set_text(raised, _lowered(raised))
    for sunk in tree.iter("sub"):
        if DIGIT.match(sunk.text or "") and _before(sunk)[-1:].isdigit():
            sunk.text = f"[{sunk.text}]"


def _set_text(element: HtmlElement, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text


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


def _formula(part: HtmlElement) -> str:
    if part.tag.startswith("annotation"):
        return ""
    inside = MATH_SIGNS.get(part.tag, "").join(_formula(child) for child in part)
    return f"{(part.text or '').strip()}{inside}"


def _lowered(raised: HtmlElement) -> str:
    """An exponent, cents, a fraction or an ordinal's ending stays. A footnote's mark goes."""
    text, before, after = raised.text_content().strip(), _before(raised), raised.tail or ""
    if POWER.fullmatch(text) and not _is_note(raised):
        is_whole = not DECIMAL.search(before)
        if is_whole and DENOMINATOR.match(after):
            return f" {text}"
        if BASE.search(before) or (UNIT.search(before) and text.lstrip("-−") in ("1", "2", "3")):
            return f"^{text}"
        if is_whole and len(text) == 2 and WHOLE_PRICE.search(f"{before}\0{after[:3]}"):
            return text if before.endswith(".") else f".{text}"
        if SMALL_NUMBER.search(before):  # it could be either
            return f"[{text}]"
    if NOTE_MARK.fullmatch(text) and before.strip():
        return ""
    return f"[{text}]" if before[-1:].isdigit() and NO_ENDING.match(text) else text


def _is_note(raised: HtmlElement) -> bool:
    is_linked = any(each.get("href") for each in (*raised.iter(), raised.getparent()))
    return is_linked or bool(NAMES_A_NOTE.search(raised.get("class", "")))


def _before(element: HtmlElement) -> str:
    """The end of its line so far, in whatever elements that is written."""
    text = ""
    for _ in range(MOST_STEPS_BACK):
        if (previous := element.getprevious()) is not None:
            own = previous.text_content() if previous.tag in INLINE else " ."
            text, element = f"{own}{previous.tail or ''}"[-TAIL_CHARS:] + text, previous
        else:
            element = element.getparent()
            text = (element.text or "")[-TAIL_CHARS:] + text
        if len(text) >= TAIL_CHARS or element.tag not in INLINE:
            break
    return text[-TAIL_CHARS:]
