"""The entries of a live blog or a log of updates, each under its time."""

from collections import defaultdict
from collections.abc import Iterator

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.read.lines import Line
from prediction_sentence_embedding.pages.shapes import is_stamp

MOST_SERIES = 3
LEAST_ENTRY_CHARS = 20

Entry = list[Line]  # its time first


def find_feeds(lines: list[Line]) -> Iterator[list[Entry]]:
    """Entries are like boxes that each hold a time, and text that is no link to another page."""
    series: dict[tuple[str, int], list[Line]] = defaultdict(list)
    for line in lines:
        if line.kind != "row" and is_stamp(line.text):
            series[line.box.tag, sum(1 for _ in line.box.iterancestors())].append(line)
    for stamps in sorted(series.values(), key=len, reverse=True)[:MOST_SERIES]:
        entries = list(_entries(stamps, lines)) if stamps[1:] else []
        told = [entry for entry in entries if _tells_its_own_news(entry)]
        if len(told) > 1 and len(told) > len(entries) / 2:
            yield entries


def _entries(stamps: list[Line], lines: list[Line]) -> Iterator[Entry]:
    """An entry is the largest box with one time in it, or else runs on to the next time."""
    owners: dict[HtmlElement, Line | None] = {}  # None where a box holds several times
    for stamp in stamps:
        for box in (stamp.box, *stamp.box.iterancestors()):
            if owners.get(box, stamp) is None:
                break
            owners[box] = None if box in owners else stamp
    feeds = {box.getparent() for box, owner in owners.items() if owner}
    feeds |= {stamp.box for stamp in stamps}
    boxed: dict[Line, Entry] = {stamp: [stamp] for stamp in stamps}
    following: dict[Line, Entry] = {stamp: [stamp] for stamp in stamps}
    nearest: dict[HtmlElement, HtmlElement] = {box: box for box in owners}
    last = None
    for line in lines:
        box = _nearest(line.box, nearest)
        if line in boxed:
            last = line
        elif owner := owners[box]:
            boxed[owner].append(line)
        elif last and box in feeds:
            following[last].append(line)
    is_boxed = sum(len(entry) > 1 for entry in boxed.values()) > len(stamps) / 2
    yield from (boxed if is_boxed else following).values()


def _nearest(box: HtmlElement, known: dict[HtmlElement, HtmlElement]) -> HtmlElement:
    if box not in known:
        known[box] = _nearest(box.getparent(), known)
    return known[box]


def _tells_its_own_news(entry: Entry) -> bool:
    told = [line for line in entry[1:] if len(line.text) >= LEAST_ENTRY_CHARS]
    return bool(told) and not told[0].is_link
