"""Tell the question from the talk around it, and from what it rules out."""

import re
from collections.abc import Sequence

from stock_price_chat.reading.mentions import is_plain
from stock_price_chat.reading.pieces import Piece, tagged, tags_of

BREAK = re.compile(r"[.?!;:,()—–]| - ")
JOINING_WORDS = ("but", "because", "cause", "cuz", "so")
PERSONAL = re.compile(r"\b(i|im|my|we|our|me|you|your|for|just|this|it|quick|sorry|thanks)\b")
NEW_CLAUSE = re.compile(
    r"for (my|our|a|an|tax|work|school|class|some)\b|and (i|we|need|needs|want|wanted|was|am)\b"
)
NEVER_IDLE = frozenset(
    "date amount currency venue unsupported open high highest low lowest volume dividend split "
    "market_cap average history return".split()
)


def clauses_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    clauses: list[list[Piece]] = []
    for at, piece in enumerate(pieces):
        opening = " ".join(later.lower for later in pieces[at : at + 2])
        starts = (
            BREAK.search(piece.before) or piece.lower in JOINING_WORDS or NEW_CLAUSE.match(opening)
        )
        if starts or not clauses:
            clauses.append([])
        clauses[-1].append(piece)
    return clauses


def is_aside(clause: Sequence[Piece], *, is_last: bool) -> bool:
    """Small talk, such as "I'm sorting out my papers": everyday words, and no date or measure."""
    strange = [p for p in tagged(clause, "unknown", "company") if not is_plain(p)]
    rest = [p for p in clause if p not in strange and p.lower not in ("today", "now")]
    is_personal = PERSONAL.search(" ".join(piece.lower for piece in clause))
    # What follows a question may qualify it: "in real terms".
    if not is_personal and (is_last or len(clause) < 2 or tagged(rest, "company")):
        return False
    if not strange or clause[0].tag in ("and", "compare") or tags_of(rest) & NEVER_IDLE:
        return False
    return all(
        piece.text.isalpha() and (piece.text.islower() or is_opening_word(piece, clause))
        for piece in strange
    )


def is_opening_word(piece: Piece, clause: Sequence[Piece]) -> bool:
    return piece is clause[0] and len(clause) > 1 and piece.tag == "unknown"


def without_negated(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The pieces that stand, and those that a "not" or an "instead of" takes away."""
    kept: list[Piece] = []
    negated, negation = [], None
    for piece in pieces:
        if negation and BREAK.search(piece.before):
            kept.append(negation)
            negation = None
        if piece.tag == "not":
            negation = piece
        elif negation and piece.tag not in ("filler", "share"):
            if piece.tag == "unknown":
                kept.append(piece)
            negated.append(piece)
            negation = None
        else:
            kept.append(piece)
    return kept + ([negation] if negation else []), negated
