"""The dates that a page's markup declares to machines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from itertools import chain, islice

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.read.teasers import TeaserTest
from prediction_sentence_embedding.pages.written_dates import DIGIT, Written, full_date

MOST_MARKS = 400
MOST_VALUE_CHARS = 60
# Names, without their prefixes and punctuation. The first kind is the more often right.
PUBLISHED = re.compile(r"publishedtime|datepublished")
PERHAPS_PUBLISHED = re.compile(
    r"(?:article|content|first|original|parsely|citation|sailthru|dc|dcterms|rnews)?"
    r"(?:pub(?:lish(?:ed)?|lication)?(?:date|time|at|on)?(?:time)?|date(?:created|issued|posted)?"
    r"|created|issued|(?:post|release|display|upload)date)"
)
MODIFIED = re.compile(
    r"(?:article|dc|dcterms)?(?:date)?(?:last)?(?:mod(?:ified)?|updated?|revised)(?:time|date|at)?"
)
IN_JSON = re.compile(
    r'"(datePublished|dateModified|dateCreated|uploadDate)"\s{0,9}:\s{0,9}"([^"]{8,60})"'
)
UPDATE_CLASS = re.compile(r"updated|modified", re.IGNORECASE)
LIVE_ENTRY = "liveBlogUpdate"
COMPACT = re.compile(r"^(20\d\d)([01]\d)([0-3]\d)(?=T|$|\d{4,6}$)(?:T?(\d\d):?(\d\d)(?::?\d\d)?)?")
SECONDS_SINCE_1970 = re.compile(r"(1\d{9})(?:\d{3})?")


@dataclass(frozen=True, slots=True)
class Declared:
    published: Written | None  # any further day of publication is another page's
    perhaps_published: Written | None
    changes: list[Written]


def declared_dates(tree: HtmlElement, scripts: list[str], in_teaser: TeaserTest) -> Declared:
    marks = [*_in_elements(tree, in_teaser), *islice(_in_json(scripts), MOST_MARKS)]

    def named(kind: re.Pattern[str]) -> Iterator[Written]:
        return filter(None, (read_value(value) for name, value in marks if kind.fullmatch(name)))

    return Declared(
        next(named(PUBLISHED), None), next(named(PERHAPS_PUBLISHED), None), list(named(MODIFIED))
    )


def read_value(value: str) -> Written | None:
    value = value.strip()[:MOST_VALUE_CHARS]
    if found := SECONDS_SINCE_1970.fullmatch(value):
        value = datetime.fromtimestamp(int(found[1]), timezone.utc).isoformat()
    elif found := COMPACT.match(value):
        clock = f" {found[4]}:{found[5]}" if found[4] else ""
        value = f"{found[1]}-{found[2]}-{found[3]}{clock}{value[found.end() :]}"
    return full_date(value)


def _in_elements(tree: HtmlElement, in_teaser: TeaserTest) -> Iterator[tuple[str, str]]:
    """Each mark's name and value. A live blog changes whenever it publishes an entry."""
    has_shown_change = False
    others = tree.xpath("descendant::*[@itemprop][not(self::meta or self::time)]")
    dating = (element for element in others if element.get("itemprop").startswith("date"))
    for element in islice(chain(tree.iter("meta"), dating, tree.iter("time")), MOST_MARKS):
        value = element.get("content") or element.get("datetime") or element.text or ""
        if len(value) > MOST_VALUE_CHARS * 3 or not DIGIT.search(value):
            continue
        name, is_shown = _name(element), element.tag != "meta"
        if _is_live_entry(element):
            yield "modified", value
        elif in_teaser(element):
            continue
        elif MODIFIED.fullmatch(name) or (
            is_shown and UPDATE_CLASS.search(element.get("class", ""))
        ):
            # Lists of other stories follow the article, marked up just as it is.
            if not (is_shown and has_shown_change):
                yield "modified", value
            has_shown_change |= is_shown
        if not MODIFIED.fullmatch(name):
            yield name, value


def _in_json(scripts: list[str]) -> Iterator[tuple[str, str]]:
    for script in scripts:
        entries_at = script.find(f'"{LIVE_ENTRY}"')
        for found in IN_JSON.finditer(script):
            yield found[1].lower(), found[2]
            if 0 <= entries_at < found.start():
                yield "modified", found[2]


def _is_live_entry(element: HtmlElement) -> bool:
    is_dating = element.get("itemprop") in ("datePublished", "dateModified")
    return is_dating and any(box.get("itemprop") == LIVE_ENTRY for box in element.iterancestors())


def _name(element: HtmlElement) -> str:
    names = (element.get(each) for each in ("itemprop", "property", "name", "http-equiv"))
    first = next(filter(None, names), "")[:MOST_VALUE_CHARS].partition(" ")[0]
    return re.sub(r".*:|[^a-z]", "", first.lower())
