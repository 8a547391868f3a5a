"""The page as its reader sees it, line by line. A label and its figure make one line."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.read.tables import table_rows
from prediction_sentence_embedding.pages.shapes import (
    CELL_GAP,
    FIGURE_FIRST,
    ITEM,
    SENTENCE_END,
    is_label,
    is_stamp,
)
from prediction_sentence_embedding.pages.written_dates import DIGIT

INLINE = frozenset(
    """a abbr acronym b bdi bdo big button cite code data dfn em font i img ins kbd label mark meter
    nobr output picture progress q samp small span strong sub sup time tt u var""".split()
)
HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
MOST_NAME_CHARS, MOST_NAME_WORDS = 20, 6
MOST_SHOWN_LINES = 4_000
MOST_ROW_CHARS = 100_000  # spans can make far more text than the page holds
MOST_RANK = 1_000
MOST_RECORD_LINES = 14
MOST_RECORD_CHARS = 260
OPENS_A_FIGURE = re.compile(r"[A-Z]{0,3}[$£€¥₹₿]|[+−#~<>≈(]")
CLOSES_A_FIGURE = re.compile(r"[.,]\d+\S*|[%°+)][CF]?|[kKMB]|bn|st|nd|rd|th|[.,:]|\^\S+")
ORNAMENT = re.compile(r"[|•·›»]")
IN_THIS_PAGE = re.compile(r"#\w")
RANK = re.compile(r"#?\d{1,4}\.?(?: |$)")


@dataclass(slots=True, eq=False)
class Line:
    text: str
    box: HtmlElement  # the smallest block that holds it
    linked: int = 0  # how many of its characters are in links
    kind: Literal["text", "record", "row"] = "text"
    mark: str = ""  # of a heading or an item of a list

    def __str__(self) -> str:
        return self.mark + self.text

    @property
    def is_heading(self) -> bool:
        return self.mark.startswith("#")

    @property
    def is_item(self) -> bool:
        return not self.is_heading and bool(self.mark or ITEM.match(self.text))

    @property
    def is_prose(self) -> bool:
        return self.kind == "text" and not is_label(self.text) and not self.is_link

    @property
    def is_headline(self) -> bool:
        """A link too long for a name, which is so another page's title."""
        longest = max(len(cell.split()) for cell in self.text.split(CELL_GAP)) if self.linked else 0
        return self.linked > MOST_NAME_CHARS and longest > MOST_NAME_WORDS and not self.is_prose

    @property
    def is_link(self) -> bool:
        return self.linked > 0.7 * len(self.text)


def read_lines(root: HtmlElement) -> list[Line]:
    reader = _Reader(in_cell=False)
    reader.read_block(root, in_link=False)
    return reader.lines


class _Reader:
    def __init__(self, *, in_cell: bool) -> None:
        self.lines: list[Line] = []
        self._in_cell = in_cell
        self._run: list[str] = []  # the text of the line so far
        self._linked = self._row_chars = 0
        self._numbers: dict[HtmlElement, int] = {}  # of each ordered list's last item

    def read_block(self, block: HtmlElement, in_link: bool) -> None:
        start = len(self.lines)
        if (
            not (len(block) or block.text)
            or start > MOST_SHOWN_LINES
            or self._row_chars > MOST_ROW_CHARS
        ):
            return
        if block.tag == "table" and not self._in_cell and (rows := table_rows(block, _cell_text)):
            for caption in block.iterchildren("caption"):
                self.read_block(caption, in_link)
            self.lines += [Line(row, block, kind="row") for row in rows]
            self._row_chars += sum(map(len, rows))
        elif block.tag == "pre":
            typed = (
                " ".join(row.split()) for row in block.text_content().split("\n")[:MOST_SHOWN_LINES]
            )
            self.lines += [Line(row, block) for row in typed if row]
        else:
            self._read_inside(block, block, in_link, as_cells=_holds_cells(block))
            self._end_line(block)
            if len(self.lines) > start and not self._in_cell:
                self._shape(block, start)

    def _read_inside(
        self, element: HtmlElement, block: HtmlElement, in_link: bool, *, as_cells: bool = False
    ) -> None:
        in_link = in_link or (
            element.tag == "a" and not IN_THIS_PAGE.match(element.get("href", "#top"))
        )
        self._add(element.text, in_link)
        follows_element = False
        for child in element:
            if as_cells or not self._is_inline(child):
                self._end_line(block)
                self.read_block(child, in_link)
            else:
                if self._run and _would_fuse(self._run[-1], child, follows_element):
                    self._run.append(" ")
                self._read_inside(child, block, in_link)
            follows_element = not (tail := child.tail)
            if tail and self._run and _starts_a_figure(tail, child, self._run[-1]):
                self._run.append(" ")
            self._add(tail, in_link)

    def _is_inline(self, element: HtmlElement) -> bool:
        """A site's own kind of element is a block, unless it stands among words."""
        tag = element.tag
        return tag in INLINE or ("-" in tag and bool(self._run or (element.tail or "").strip()))

    def _add(self, text: str | None, in_link: bool) -> None:
        if text and (self._run or not text.isspace()):
            self._run.append(text)
            self._linked += len(text.strip()) if in_link else 0

    def _end_line(self, block: HtmlElement) -> None:
        if self._run:
            if len(self.lines) <= MOST_SHOWN_LINES:
                self.lines.append(Line(" ".join("".join(self._run).split()), block, self._linked))
            self._run, self._linked = [], 0

    def _shape(self, block: HtmlElement, start: int) -> None:
        """Join the lines of a block that has just ended, and mark it as a heading or an item."""
        tag, lines = block.tag, self.lines
        if tag == "dl":
            lines[start:] = _with_terms_joined(lines[start:])
        elif 1 < len(lines) - start <= MOST_RECORD_LINES and _is_record(lines[start:], tag):
            lines[start:] = [_joined(lines[start:], block)]
        first = lines[start]
        if tag in HEADINGS and len(first.text) <= MOST_RECORD_CHARS:
            first.mark = HEADINGS[tag]
        elif tag == "li":
            first.mark = self._bullet(block, first)
        elif tag in ("dt", "dd") and len(lines) == start + 1:
            first.box = block

    def _bullet(self, item: HtmlElement, first: Line) -> str:
        ranking = item.getparent()
        if ranking.tag != "ol":
            return first.mark or "- "
        step = -1 if ranking.get("reversed") is not None else 1
        if ranking not in self._numbers:
            self._numbers[ranking] = (
                _number(ranking, "start", len(ranking) if step < 0 else 1) - step
            )
        number = self._numbers[ranking] = _number(item, "value", self._numbers[ranking] + step)
        if ITEM.match(first.text):
            return ""
        shown = RANK.match(first.text)
        rank = int(shown[0].strip("#. ")) if shown else None
        # A figure that opens an item may be its rank, or its title ("1917").
        is_numbered = rank == number or (first.kind == "record" and rank and rank < MOST_RANK)
        return "- " if is_numbered else f"{number}. "


def _number(element: HtmlElement, name: str, default: int) -> int:
    value = element.get(name, "").strip()[:6]
    return int(value) if value.isdecimal() else default


def _holds_cells(element: HtmlElement) -> bool:
    """Whether it has only short children, which a style sheet will set apart."""
    if not len(element) or element.tag in HEADINGS or (element.text or "").strip():
        return False
    for child in element:
        if child.tag in ("sup", "sub") or (child.tail or "").strip():
            return False
        if child.tag in INLINE and not is_label(child.text_content().strip()):
            return False
    return True


def _would_fuse(before: str, child: HtmlElement, follows_element: bool) -> bool:
    """Two things side by side, such as "Total" and "12", or "12" and "3", and not one word."""
    last, first = before[-1], (child.text or " ")[0]
    if child.tag in ("sup", "sub") or not (last.isalnum() and first.isalnum()):
        return first.isupper() and bool(SENTENCE_END.search(before[-6:]))
    if last.isdigit() and first.isdigit():
        return len(child.text) > 1 or len(before) > 1 or not follows_element
    return first.isdigit() or (first.isupper() and not last.isupper())


def _starts_a_figure(tail: str, child: HtmlElement, before: str) -> bool:
    """Digits after a label in an element of its own, or after other digits and an empty one."""
    is_parted = before[-1].isdigit() and not child.text and child.tag != "sup"
    return tail[0].isdigit() and (is_parted or (len(before) > 2 and before[-1].isalpha()))


def _is_record(lines: list[Line], tag: str) -> bool:
    """A few labels and figures that belong together: a counter, a card, a row made of boxes."""
    if sum(len(line.text) for line in lines) > MOST_RECORD_CHARS:
        return False
    for line in lines:
        if line.kind == "row" or line.mark == "# " or (line.mark and not line.is_heading):
            return False
        if line.kind == "text" and not is_label(line.text):
            return False
    if sum(bool(ITEM.match(line.text)) for line in lines) > 1:
        return False
    records = [line for line in lines if line.kind == "record"]
    widths = Counter(line.text.count(CELL_GAP) for line in records if CELL_GAP in line.text)
    is_grid = any(count > 1 for count in widths.values())
    if lines[0].is_heading:
        return not is_stamp(lines[0].text) and (not records or (tag == "li" and not is_grid))
    is_ranked = RANK.match(lines[0].text) and lines[0].kind == "text"
    is_series = len(records) > (1 if lines[0].kind == "record" else 2) and not is_ranked
    return tag == "li" or not (is_series or is_grid)


def _joined(lines: list[Line], box: HtmlElement) -> Line:
    cells = _whole_figures([line.text for line in lines if not ORNAMENT.fullmatch(line.text)])
    text = _in_pairs(cells, is_term=lines[0].box.tag == "dt") or CELL_GAP.join(cells)
    linked = sum(line.linked for line in lines)
    return Line(text or lines[0].text, box, linked, "record" if cells[1:] else "text")


def _in_pairs(cells: list[str], *, is_term: bool) -> str | None:
    """Labels and figures by turns, as "Cases: 12 | Deaths: 3", or a lone "12 Cases"."""
    pairs = list(zip(cells[::2], cells[1::2], strict=False))
    if len(cells) % 2 or any(CELL_GAP in cell for cell in cells):
        return None
    shapes = {(bool(FIGURE_FIRST.match(a)), bool(FIGURE_FIRST.match(b))) for a, b in pairs}
    if is_term or shapes == {(False, True)} or all(label.endswith(":") for label, _ in pairs):
        return CELL_GAP.join(f"{label.removesuffix(':')}: {value}" for label, value in pairs)
    is_counter = shapes == {(True, False)} and len(pairs) == 1 and " " not in cells[0]
    return " ".join(cells) if is_counter else None


def _whole_figures(pieces: list[str]) -> list[str]:
    """Put together a figure whose sign, digits or unit have boxes of their own."""
    if len(pieces) > 2 and all(len(piece) == 1 and piece in "0123456789,.$£€%" for piece in pieces):
        return ["".join(pieces)]
    cells: list[str] = []
    for piece in pieces:
        last = cells[-1] if cells else ""
        if (OPENS_A_FIGURE.fullmatch(last) and piece[0].isdigit()) or (
            last[-1:].isdigit() and CLOSES_A_FIGURE.fullmatch(piece)
        ):
            cells[-1] += piece
        elif piece[0].islower() and last[-1:].isalpha() and not DIGIT.search(last + piece):
            cells[-1] += f" {piece}"  # a label that runs over two lines
        else:
            cells.append(piece)
    return cells


def _with_terms_joined(lines: list[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        if joined and joined[-1].box.tag == "dt" and line.box.tag == "dd":
            joined[-1] = _joined([joined[-1], line], line.box)
        else:
            joined.append(line)
    return joined


def _cell_text(cell: HtmlElement) -> str:
    """A cell's lines as one, with figures kept apart. A cell with only a picture gives its name."""
    if not len(cell):
        return " ".join((cell.text or "").split())
    reader = _Reader(in_cell=True)
    reader.read_block(cell, in_link=False)
    text = ""
    for piece in _whole_figures([line.text for line in reader.lines]):
        is_next_figure = text[-1:].isdigit() and FIGURE_FIRST.match(piece)
        text += (
            f"; {piece}" if is_next_figure and not SENTENCE_END.search(text[-6:]) else f" {piece}"
        )
    names = (image.get("alt", "") for image in cell.iter("img"))
    return text.strip() or " ".join(next(filter(is_label, names), "").split())
