"""The titles and sentences that could be quoted, each with the context it needs."""

import re
from calendar import month_name
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from textwrap import wrap

from prediction_sentence_embedding.evidence.sentences import sentence_splitter
from prediction_sentence_embedding.pages.cleaning import clean_text
from prediction_sentence_embedding.pages.keywords import WORD, terms
from prediction_sentence_embedding.pages.page import MOST_TITLE_CHARS, Page

LEAST_WORDS = 4
MOST_SENTENCE_CHARS = 450
MOST_SENTENCES = 600  # of one page
TITLE = -1  # the paragraph that a title is said to be in
CELL_GAP = " | "
WRAPPED = re.compile(r"(?<=[\w,;])\n(?=[a-z])(?!.* \| )")  # in mid-sentence, as in a PDF's text
CODE_OR_DATA = re.compile(r"\b[A-Za-z0-9+/=]{60}|[{};] ?[{}]|function ?\(\)")
UNSPOKEN = str.maketrans("", "", "\"'“”‘’,")  # what copies of one sentence differ in
REFERS_BACK = re.compile(
    r"\W?(?:(?:But|And|However,) )?(?:He|She|They|It|His|Her|Their|Its|This|That|These|Those"
    r"|he|she|they|The (?:deal|move|decision|plan|agreement|measure|proposal|ruling))\b"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    page: int  # its page's place in the search order
    place: int  # among its page's sentences
    paragraph: int
    text: str


@dataclass(frozen=True, slots=True)
class Candidate:
    sentence: Sentence
    context: tuple[Sentence, ...]  # quoted with it
    terms: list[str]
    names_deadline: bool
    is_from_copy: bool = False  # most of its page repeats a better-ranked one


def find_candidates(pages: Sequence[Page], deadline: date | None) -> list[Candidate]:
    """Scraps are dropped, and of repeats only the one on the best-ranked page is kept."""
    mention = mention_of(deadline) if deadline else None
    found: dict[str, Candidate] = {}
    for sentences in _sentences_by_page(pages):
        own: dict[str, Candidate] = {}
        for candidate in _without_scraps(sentences, mention):
            own.setdefault(_wording(candidate), candidate)
        new = {wording: each for wording, each in own.items() if wording not in found}
        if len(new) <= len(own) / 2:
            new = {wording: replace(each, is_from_copy=True) for wording, each in new.items()}
        found |= new
    return list(found.values())


def _without_scraps(
    sentences: Sequence[Sentence], mention: re.Pattern[str] | None
) -> Iterator[Candidate]:
    header = None
    for sentence in sentences:
        is_row = CELL_GAP in sentence.text and sentence.paragraph != TITLE
        header = (header or sentence) if is_row else None
        names_deadline = bool(mention and mention.search(sentence.text))
        is_long_enough = any(islice(WORD.finditer(sentence.text), LEAST_WORDS - 1, None))
        if (is_long_enough or is_row or names_deadline) and not CODE_OR_DATA.search(sentence.text):
            context = (header,) if header else _context(sentence, sentences, names_deadline)
            yield Candidate(sentence, context, terms(sentence.text), names_deadline)


def _wording(candidate: Candidate) -> str:
    return " ".join(candidate.sentence.text.casefold().translate(UNSPOKEN).split()).rstrip(".")


def _context(
    sentence: Sentence, sentences: Sequence[Sentence], names_deadline: bool
) -> tuple[Sentence, ...]:
    at = sentence.place
    before = sentences[max(at - 1, 0) : at]
    if names_deadline and len(sentence.text.split()) < 2 * LEAST_WORDS:
        return (*before, *sentences[at + 1 : at + 2])
    return tuple(before) if REFERS_BACK.match(sentence.text) else ()


def _sentences_by_page(pages: Sequence[Page]) -> Iterator[list[Sentence]]:
    split = sentence_splitter()
    for number, page in enumerate(pages):
        title = clean_text(page.title[:MOST_TITLE_CHARS]).partition("\n")[0]
        pieces = (
            (paragraph, piece)
            for paragraph, line in enumerate(WRAPPED.sub(" ", clean_text(page.text)).split("\n"))
            for piece in _pieces(line, split)
        )
        texts = [*([(TITLE, title)] if title else []), *islice(pieces, MOST_SENTENCES)]
        yield [Sentence(number, place, *text) for place, text in enumerate(texts)]


def _pieces(paragraph: str, split: Callable[[str], list[str]]) -> Iterator[str]:
    """Sentences, but a table's row stays whole and text that never stops is broken up."""
    is_row = CELL_GAP in paragraph and len(paragraph) <= MOST_SENTENCE_CHARS
    for sentence in [paragraph] if is_row else split(paragraph):
        if len(sentence) <= MOST_SENTENCE_CHARS:
            yield sentence
        else:
            yield from wrap(sentence, MOST_SENTENCE_CHARS, break_on_hyphens=False)


def mention_of(day: date) -> re.Pattern[str]:
    """Matches "March 5", "Mar. 5th", "5 March", "5th of March", "2027-03-05" and "3/5/2027"."""
    name = month_name[day.month]
    month = rf"(?:{name}|{name[:4]}\.?|{name[:3]}\.?)"
    number = rf"0?{day.day}(?:st|nd|rd|th)?"
    in_figures = rf"(?:0?{day.month}/0?{day.day}|0?{day.day}[/.]0?{day.month})[/.]{day.year}"
    other_year = rf"(?!\.?,? (?!{day.year})(?:19|20)\d\d\b)"
    spelt = rf"(?:{month} {number}|{number} (?:of )?{month})\b{other_year}"
    return re.compile(rf"\b(?:{spelt}|{day.isoformat()}|{in_figures})", re.IGNORECASE)
