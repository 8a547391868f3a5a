"""The titles, sentences and short lines that could be quoted, each with the context it needs."""

import re
from calendar import month_name
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from prediction_sentence_embedding.evidence.outline import Part, Sentence, outline
from prediction_sentence_embedding.pages.cleaning import clean_text
from prediction_sentence_embedding.pages.keywords import WORD, terms
from prediction_sentence_embedding.pages.page import (
    MOST_LINES,
    MOST_TEXT_CHARS,
    MOST_TITLE_CHARS,
    Page,
)
from prediction_sentence_embedding.pages.written_dates import DIGIT

# Selection cannot be stopped once begun, so the pages share these between them.
MOST_PAGES = 200
MOST_BYTES = 400_000
MOST_PARTS = 8_000

LEAST_WORDS = 4
MOST_SETTING_CHARS = 100  # of each heading that a line is matched with
CODE_OR_DATA = re.compile(r"\b[A-Za-z0-9+/=]{60}|[{};] ?[{}]|function ?\(\)")
UNSPOKEN = re.compile("[\"'“”‘’,]")  # what copies of one sentence differ in
REFERS_BACK = re.compile(
    r"\W?(?:(?:But|And|However,) )?(?:He|She|They|It|His|Her|Their|Its|This|That|These|Those"
    r"|he|she|they|The (?:deal|move|decision|plan|agreement|measure|proposal|ruling))\b"
)


@dataclass(frozen=True, slots=True)
class Candidate:
    part: Part
    context: tuple[Sentence, ...]  # quoted with it
    setting: tuple[str, ...]  # the headings and labels that say what it is about
    terms: list[str]
    setting_terms: list[str]
    names_deadline: bool
    is_scrap: bool  # a few words with no figure, in no list
    is_from_copy: bool = False  # most of its page repeats a better-ranked one

    @property
    def sentence(self) -> Sentence:
        return self.part.sentence

    @property
    def is_current(self) -> bool:
        """Counters, tables and live blogs are as new as their page's last change."""
        return bool(self.part.block or self.part.entry)


def find_candidates(pages: Sequence[Page], deadline: date | None) -> list[Candidate]:
    """Of repeats, only the one on the best-ranked page is kept."""
    mention = mention_of(deadline) if deadline else None
    found: dict[tuple[str, ...], Candidate] = {}
    for parts in _outlines(pages[:MOST_PAGES]):
        own: dict[tuple[str, ...], Candidate] = {}
        for candidate in _candidates(parts, mention):
            own.setdefault(_wording(candidate), candidate)
        new = {wording: each for wording, each in own.items() if wording not in found}
        if len(new) <= len(own) / 2:
            new = {wording: replace(each, is_from_copy=True) for wording, each in new.items()}
        found |= new
    return list(found.values())


def _outlines(pages: Sequence[Page]) -> Iterator[list[Part]]:
    encoded = [page.text[:MOST_TEXT_CHARS].encode(errors="replace") for page in pages]
    most_bytes = _fair_share([len(each) for each in encoded], MOST_BYTES)
    texts = [clean_text(_cut(each, most_bytes)) for each in encoded]
    sizes = [2 + sum(map(text.count, "\n.!?。！？।؟")) + len(text) // 200 for text in texts]
    most_parts = min(_fair_share(sizes, MOST_PARTS), MOST_LINES)
    for number, (page, text) in enumerate(zip(pages, texts, strict=True)):
        title = clean_text(page.title[:MOST_TITLE_CHARS]).partition("\n")[0]
        yield outline(number, title, text, most_parts)


def _fair_share(sizes: Sequence[int], total: int) -> int:
    """The most that any may have, when the small leave what they do not need to the large."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := total // (len(sizes) - done)):
            return share
        total -= size
    return max(sizes, default=0)


def _cut(text: bytes, most: int) -> str:
    """At the end of a line or a word, so that no figure loses its last digits."""
    if len(text) > most:
        text = text[
            : max(text.rfind(b"\n", most // 2, most), 0)
            or max(text.rfind(b" ", 0, most), 0)
            or most
        ]
    return text.decode(errors="ignore")


def _candidates(parts: Sequence[Part], mention: re.Pattern[str] | None) -> Iterator[Candidate]:
    terms_of: dict[str, list[str]] = {}
    for at, part in enumerate(parts):
        text = part.sentence.text
        if CODE_OR_DATA.search(text):
            continue
        names_deadline = bool(mention and mention.search(text))
        is_short = not any(islice(WORD.finditer(text), LEAST_WORDS - 1, None))
        before, after = _neighbour(parts, at, -1), _neighbour(parts, at, 1)
        if part.block:
            around = []
        elif names_deadline and len(text.split()) < 2 * LEAST_WORDS:
            around = before + after
        else:
            around = before if is_short or REFERS_BACK.match(text) else []
        telling = (*part.headings, *part.needs) if part.headings else ()
        labels = (each.text[:MOST_SETTING_CHARS] for each in telling if each is not part.sentence)
        setting = tuple(dict.fromkeys(labels))
        for label in setting:
            if label not in terms_of:
                terms_of[label] = terms(label)
        words = [*dict.fromkeys(term for label in setting for term in terms_of[label])]
        is_scrap = is_short and not (part.headings or names_deadline or DIGIT.search(text))
        yield Candidate(
            part, (*part.needs, *around), setting, terms(text), words, names_deadline, is_scrap
        )


def _neighbour(parts: Sequence[Part], at: int, step: int) -> list[Sentence]:
    """Not one of another entry, which would be quoted under the wrong time."""
    is_near = 0 <= at + step < len(parts) and parts[at + step].entry == parts[at].entry
    return [parts[at + step].sentence] if is_near else []


def _wording(candidate: Candidate) -> tuple[str, ...]:
    """A short line under another label, or a sentence under another time, is no repeat."""
    own = " ".join(UNSPOKEN.sub("", candidate.sentence.text.casefold()).split()).rstrip(".")
    return (own, *(each.text for each in candidate.part.needs if candidate.part.headings))


def mention_of(day: date) -> re.Pattern[str]:
    """Matches "March 5", "Mar. 5th", "5 March", "5th of March", "2027-03-05" and "3/5/2027"."""
    name = month_name[day.month]
    month = rf"(?:{name}|{name[:4]}\.?|{name[:3]}\.?)"
    number = rf"0?{day.day}(?:st|nd|rd|th)?"
    in_figures = rf"(?:0?{day.month}/0?{day.day}|0?{day.day}[/.]0?{day.month})[/.]{day.year}"
    other_year = rf"(?!\.?,? (?!{day.year})(?:19|20)\d\d\b)"
    spelt = rf"(?:{month} {number}|{number} (?:of )?{month})\b{other_year}"
    return re.compile(rf"\b(?:{spelt}|{day.isoformat()}|{in_figures})", re.IGNORECASE)
