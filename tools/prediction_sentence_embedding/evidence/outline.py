"""A page's text as sentences and short lines, each with the others that give it meaning."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from textwrap import wrap
from typing import Literal

from prediction_sentence_embedding.evidence.sentences import split_sentences
from prediction_sentence_embedding.pages.shapes import CELL_GAP, HEADING, ITEM, is_label, is_stamp
from prediction_sentence_embedding.pages.written_dates import DIGIT, WEEKDAY

MOST_SENTENCE_CHARS = 450
MOST_ROW_CHARS = 1_000
MOST_ITEM_CHARS = 200  # a longer item is a paragraph
MOST_BRIEF_CHARS = 120  # of an entry, or a line under a name, that is quoted whole
LEAST_RUN = 3  # fewer short lines together, with no figure, are a caption or a heading
SHORT_SECTION_LINES = 2
TITLE = -1  # the paragraph that a title is said to be in
WRAPPED = re.compile(r"(?<=[\w,;])\n(?=[a-z])(?!.{0,200} \| )")  # in mid-sentence, as in a PDF
RULE = re.compile(r"[-=|: +]{3,}")
DAY = re.compile(rf"(?:{WEEKDAY}|today|tonight|tomorrow)\b.{{0,20}}", re.IGNORECASE)
OPENS_WITH_TIME = re.compile(r"\W{0,2}\d\d?:\d\d")
OPENS_WITH_LABEL = re.compile(rf"[^.:]{{2,30}}:|{OPENS_WITH_TIME.pattern}")
BARE_FIGURE = re.compile(r"(?!\d+[.)] \w)[^\w]{0,4}\d[\W\d]{0,30}[^\W\d]{0,8}\W?")

Kind = Literal["heading", "stamp", "row", "item", "label", "prose"]


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    page: int  # its page's place in the search order
    place: int  # among its page's sentences
    paragraph: int
    text: str


@dataclass(frozen=True, slots=True)
class Part:
    sentence: Sentence
    needs: tuple[Sentence, ...] = ()  # never quoted without these
    headings: tuple[Sentence, ...] = ()  # what it stands under, outermost first
    block: Sequence[Sentence] = ()  # its table, list or run of short lines
    entry: int = 0  # which of a live blog's entries it is in, counting from 1


@dataclass(slots=True)
class _Line:
    kind: Kind
    level: int = 0  # of a heading
    table: int = 0  # tells one table's rows from the next one's
    sentences: list[Sentence] = field(default_factory=list)


def outline(page: int, title: str, text: str, most: int) -> list[Part]:
    """At most `most` parts, in the page's order."""
    heading = [Sentence(page, 0, TITLE, title)] if title else []
    lines = list(_lines(page, text, range(len(heading), most)))
    parts = [Part(each) for each in heading]
    trail = _Trail(tuple(heading), is_feed=sum(line.kind == "stamp" for line in lines) > 1)
    runs = [list(run) for _, run in groupby(lines, lambda line: (line.kind, line.table))]
    for before, run, after in zip([[], *runs], runs, [*runs[1:], []], strict=False):
        if run[0].kind in ("heading", "stamp"):
            parts += trail.enter(run, after)
        elif run[0].kind == "prose":
            parts += _paragraphs(run, before, trail)
        else:
            parts += _short_lines(run, before, after, trail)
    return list(_with_brief_entries_whole(parts))


def _with_brief_entries_whole(parts: list[Part]) -> Iterator[Part]:
    """Such as a day's forecast, whose figure may be in any of its few lines."""
    for entry, run in groupby(parts, lambda part: part.entry):
        inside = list(run)
        whole = [part.sentence for part in inside]
        if entry and _size(whole) <= MOST_BRIEF_CHARS:
            inside = [replace(part, needs=(*part.needs, *whole)) for part in inside]
        yield from inside


def _lines(page: int, text: str, places: range) -> Iterator[_Line]:
    numbers, table, width = iter(places), 0, 0
    for paragraph, written in enumerate(WRAPPED.sub(" ", text).split("\n")):
        if not written or RULE.fullmatch(written):
            table += "|" not in written  # Markdown rules off a table's header too
            continue
        mark = HEADING.match(written)
        written = written[mark.end() :] if mark else _without_edges(written)
        kind = _kind(written, is_marked=bool(mark))
        table += width != (width := written.count(CELL_GAP) * (kind == "row"))
        pieces = zip(_pieces(written) if kind == "prose" else [written], numbers, strict=False)
        if not (sentences := [Sentence(page, place, paragraph, piece) for piece, place in pieces]):
            return
        yield _Line(kind, len(mark[1]) if mark else 0, table, sentences)


def _without_edges(row: str) -> str:
    return (row[1:-1].strip() or row) if row[0] == row[-1] == "|" else row


def _kind(text: str, *, is_marked: bool) -> Kind:
    if is_marked and len(text) <= MOST_SENTENCE_CHARS:
        return "stamp" if is_stamp(text) else "heading"
    if ITEM.match(text) and len(text) <= MOST_ITEM_CHARS:
        return "item"
    if CELL_GAP in text and len(text) <= MOST_ROW_CHARS:
        return "row"
    if is_stamp(text) and ": " not in text:
        return "stamp"
    return "label" if is_label(text) else "prose"


def _pieces(paragraph: str) -> Iterator[str]:
    """Sentences, but text that never stops is broken up."""
    for sentence in split_sentences(paragraph):
        if len(sentence) <= MOST_SENTENCE_CHARS:
            yield sentence
        else:
            yield from wrap(sentence, MOST_SENTENCE_CHARS, break_on_hyphens=False)


class _Trail:
    """The headings, and the entry's time, that the reader is under."""

    def __init__(self, title: tuple[Sentence, ...], *, is_feed: bool) -> None:
        self._title, self._is_feed = title, is_feed
        self._open: list[_Line] = []
        self.stamp: tuple[Sentence, ...] = ()
        self._stamps = 0

    @property
    def entry(self) -> int:
        return self._stamps if self.stamp and self._is_feed else 0

    @property
    def headings(self) -> tuple[Sentence, ...]:
        return (*self._title, *(line.sentences[0] for line in self._open[-2:]))

    @property
    def nearest(self) -> tuple[Sentence, ...]:
        return tuple(self._open[-1].sentences) if self._open else ()

    def enter(self, run: list[_Line], after: list[_Line]) -> Iterator[Part]:
        """A heading is quoted with the first thing under it."""
        for line, below in zip(run, [*run[1:], *after[:1], None], strict=False):
            own = line.sentences[0]
            if line.kind == "stamp":
                self.stamp = (own,) if self._is_feed or line.level else ()
                self._stamps += 1
            else:
                if self.stamp and own.place > self.stamp[0].place + 2 and line.level <= 2:
                    self.stamp = ()  # the feed has ended
                self._open = [each for each in self._open if each.level < line.level] + [line]
            needs = _opening(below) if below and len(own.text.split()) < 4 else []
            yield Part(own, (*self.stamp, *needs), entry=self.entry)


def _paragraphs(run: list[_Line], before: list[_Line], trail: _Trail) -> Iterator[Part]:
    """Prose stands by itself, unless it is a few words under a name or a day."""
    above = before[-1].sentences if before else []
    is_named = before and (before[-1].kind == "heading" or DAY.fullmatch(above[0].text))
    for line in run:
        first = line.sentences[0]
        if OPENS_WITH_TIME.match(first.text):
            trail.stamp = ()  # it is an entry of its own
        is_brief = len(run) <= SHORT_SECTION_LINES or (
            line is run[0] and _size(line.sentences) <= MOST_ITEM_CHARS
        )
        name = above if is_named and is_brief else []
        headings = (*trail.headings, *name) if name or trail.stamp else ()
        is_labelled = ITEM.match(first.text) or OPENS_WITH_LABEL.match(first.text)
        is_whole = name and _size(line.sentences) <= MOST_BRIEF_CHARS
        opening = _opening(line) if is_labelled or is_whole else []
        for sentence in line.sentences:
            needs = (*trail.stamp, *name, *opening)
            yield Part(sentence, needs, headings, entry=trail.entry)


def _size(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text) for sentence in sentences)


def _opening(line: _Line) -> list[Sentence]:
    return line.sentences if _size(line.sentences) <= MOST_BRIEF_CHARS else line.sentences[:1]


def _short_lines(
    run: list[_Line], before: list[_Line], after: list[_Line], trail: _Trail
) -> Iterator[Part]:
    block, kind = [line.sentences[0] for line in run], run[0].kind
    above = before[-1].sentences[-1:] if before else []
    is_headed = bool(before) and before[-1].kind in ("heading", "stamp")
    has_figure = any(DIGIT.search(each.text) and len(each.text.split()) < 9 for each in block)
    if kind == "label" and len(block) < LEAST_RUN and not (has_figure or is_headed):
        yield from (Part(each, trail.stamp) for each in block)
        return
    is_introduced = above and (before[-1].kind in ("label", "stamp") or above[0].text[-1] == ":")
    needs = (*trail.stamp, *trail.nearest, *(above if is_introduced else ()))
    headings = (*trail.headings, *above)
    ends_entry = trail.entry and after and after[0].kind == "stamp"
    below = after[0].sentences[:1] if after and not ends_entry else block[-1:]
    lines = [*(above or [block[0]]), *block, *below]
    for previous, own, following in zip(lines, lines[1:], lines[2:], strict=False):
        if kind == "row":
            beside = [block[0]]
        elif _is_bare_figure(own):  # its label may stand on either side
            beside = [previous, following]
        else:
            beside = [following] if _is_bare_figure(following) else []
        yield Part(own, (*needs, *beside), headings, block, trail.entry)


def _is_bare_figure(line: Sentence) -> bool:
    return bool(BARE_FIGURE.fullmatch(line.text))
