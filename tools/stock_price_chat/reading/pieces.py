"""A turn as a row of tagged pieces."""

from collections.abc import Iterable
from dataclasses import dataclass

from mechsight_core.markets.directory import Match
from stock_price_chat.reading.tags import Tag


@dataclass(frozen=True, slots=True)
class Piece:
    tag: Tag
    text: str  # as written; a company's is the phrase to look up, without its tail
    start: int
    end: int
    match: Match | None = None  # for a company
    before: str = ""  # the spaces and punctuation since the last piece

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(listing.symbol for listing in self.match.listings) if self.match else ()


def tagged(pieces: Iterable[Piece], *tags: Tag) -> list[Piece]:
    return [piece for piece in pieces if piece.tag in tags]


def tags_of(pieces: Iterable[Piece]) -> frozenset[Tag]:
    return frozenset(piece.tag for piece in pieces)


def words_in(pieces: Iterable[Piece]) -> frozenset[str]:
    return frozenset(piece.lower for piece in pieces)


def text_of(pieces: Iterable[Piece]) -> str:
    return " ".join(piece.lower for piece in pieces)


def is_past(pieces: Iterable[Piece]) -> bool:
    """Whether the words are in the past tense."""
    return not words_in(pieces).isdisjoint({"was", "were", "did", "bought"})
