"""A turn as a row of tagged pieces."""

from collections.abc import Iterable
from dataclasses import dataclass

from mechsight_core.markets.directory import Match


@dataclass(frozen=True, slots=True)
class Piece:
    tag: str  # company, date, amount, unknown, or a heading of the vocabulary
    text: str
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


def tagged(pieces: Iterable[Piece], *tags: str) -> list[Piece]:
    return [piece for piece in pieces if piece.tag in tags]


def tags_of(pieces: Iterable[Piece]) -> frozenset[str]:
    return frozenset(piece.tag for piece in pieces)


def words_in(pieces: Iterable[Piece]) -> frozenset[str]:
    return frozenset(piece.lower for piece in pieces)


def text_of(pieces: Iterable[Piece]) -> str:
    return " ".join(piece.lower for piece in pieces)
