"""The rows, rankings and labelled figures of a page, which a search for prose passes over."""

import re
from collections.abc import Iterator
from itertools import groupby

from prediction_sentence_embedding.pages.read.lines import Line
from prediction_sentence_embedding.pages.shapes import CELL_GAP, is_stamp
from prediction_sentence_embedding.pages.written_dates import DIGIT, TIME_OF_DAY, full_date

LEAST_RANKED = 3
MOST_FIGURE_WORDS = 9  # of a cell with a figure in it
MOST_BYLINE_FIGURES = 10
FIGURE = re.compile(r"\d+")
MOST_LINES_TO_HEADING = 4
NAMES_A_RANKING = re.compile(r"\btop (?!stor|news|head)|\brank|\bchart|leader|standings", re.I)
COUNTER = re.compile(r"(?:[^|]+ \| )?[^|]+: \W?\d[^|]*|(?:[^|]+ \| )?\W?\d[\d,.]{2}\S* .+")
ABOUT_THE_SITE = re.compile(
    r"\d comments?\b|^comments?\b|\d shares?$|^shares?\W+\d|min(?:ute)?s? read|read(?:ing)? time|©"
    r"|copyright|^(?:photos?|image|video|tags|page|tel|phone)\b|getty"
    r"|^\d\d? (?:of|/) \d\d?$|@|https?:"
    r"|^(?:published|posted|updated|by)\b|: \(\d+\)$",
    re.IGNORECASE,
)


def data_lines(central: list[Line], others: list[Line]) -> set[Line]:
    """Away from the centre of the page, only a table or a plain counter is taken for data."""
    data = {line for line in others if line.kind == "row" or _is_counter(line)}
    above = ""
    for is_item, run in groupby(central, lambda line: line.is_item):
        lines = list(run)
        is_ranking = is_item and _is_ranking(lines, above)
        above = lines[-1].text
        data.update(line for line in lines if is_ranking or _is_figure(line) or _is_stated(line))
    return data


def with_labels(data: set[Line], lines: list[Line]) -> Iterator[Line]:
    """Data, with the labels on either side and the heading above."""
    for at, line in enumerate(lines):
        if line not in data:
            continue
        yield line
        for above in reversed(lines[max(at - MOST_LINES_TO_HEADING, 0) : at]):
            if above in data or above.is_link:
                break
            if above.is_heading or _is_label(above) or above.text.endswith(":"):
                yield above
            if above.is_heading:
                break
        if line.kind == "text" and not line.is_item:
            yield from (each for each in lines[at + 1 : at + 2] if _is_label(each))


def _is_label(line: Line) -> bool:
    return not (line.is_prose or line.linked or is_byline(line.text))


def _is_ranking(items: list[Line], above: str) -> bool:
    if len(items) < LEAST_RANKED:
        return False
    is_numbered = all(DIGIT.match(str(item).removeprefix("- ").lstrip("#")) for item in items)
    if is_numbered or NAMES_A_RANKING.search(above):
        return sum(item.is_headline for item in items) < len(items) / 2
    return not any(item.linked or item.is_prose for item in items)


def _is_counter(line: Line) -> bool:
    return line.kind == "record" and bool(COUNTER.fullmatch(line.text)) and _is_figure(line)


def _is_stated(line: Line) -> bool:
    """A term with its value, such as "Status: Passed"."""
    return line.kind == "record" and line.box.tag in ("dd", "dl") and not line.is_link


def _is_figure(line: Line) -> bool:
    text, cells = line.text, line.text.split(CELL_GAP)
    if line.is_prose or line.is_headline or (line.kind == "text" and line.is_link):
        return False
    if not any(DIGIT.search(cell) and len(cell.split()) <= MOST_FIGURE_WORDS for cell in cells):
        return False
    return not (is_byline(text) or is_stamp(text))


def is_byline(text: str) -> bool:
    """It tells of the page and not of the world: who wrote it and when, or how many shared it."""
    if ABOUT_THE_SITE.search(text):
        return True
    if len(FIGURE.findall(text)) > MOST_BYLINE_FIGURES:
        return False
    rest = text
    for _ in ("published", "updated"):
        if written := full_date(rest):
            rest = rest[: written.start] + rest[written.end :]
    return rest != text and not DIGIT.search(TIME_OF_DAY.sub("", rest)) and not rest.endswith(": ")
