"""A turn as a row of tagged spans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from mechsight_core.dates import DatePhrase
from mechsight_core.markets.directory import Match
from stock_price_chat.measures import Slots
from stock_price_chat.spans.tags import Tag


@dataclass(frozen=True, slots=True)
class Span:
    tag: Tag
    text: str  # as written; a company's is the phrase to look up, without its tail
    start: int
    end: int
    match: Match | None = None  # of a company
    before: str = ""  # the spaces and punctuation since the last span
    date: DatePhrase | None = None
    slots: Slots = field(default_factory=dict)  # of a measure: the fields of an ask that it sets
    finds: Slots = field(default_factory=dict)  # of a found day: the measure that finds it
    value: float = 0  # of a sum, number or percentage
    code: str | None = None  # the currency of a sum
    words: range = range(0)  # its place among the turn's words
    role: str = ""  # that a planner gave it
    lead: str = ""  # the filler before it, once that is dropped

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(listing.symbol for listing in self.match.listings) if self.match else ()

    @property
    def shape(self) -> str:
        return self.date.shape if self.date else ""

    def sets(self, slot: str, *values: Any) -> bool:
        return self.slots.get(slot) in values


NOTHING = Span("nothing", "", 0, 0)


def span_at(spans: Sequence[Span], at: int) -> Span:
    return spans[at] if 0 <= at < len(spans) else NOTHING


def tagged(spans: Iterable[Span], *tags: Tag) -> list[Span]:
    return [span for span in spans if span.tag in tags]


def tags_of(spans: Iterable[Span]) -> frozenset[Tag]:
    return frozenset(span.tag for span in spans)


def words_in(spans: Iterable[Span]) -> frozenset[str]:
    return frozenset(span.lower for span in spans)


def text_of(spans: Iterable[Span]) -> str:
    return " ".join(span.lower for span in spans)


def as_written(spans: Sequence[Span]) -> str:
    return "".join(span.before + span.text for span in spans)[len(spans[0].before) :]


def is_past(spans: Iterable[Span]) -> bool:
    """Whether the words are in the past tense."""
    return not words_in(spans).isdisjoint({"was", "were", "did", "bought"})
