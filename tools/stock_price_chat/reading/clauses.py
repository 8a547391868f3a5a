"""Tell the question from the talk around it, and from what it takes back."""

import re
from collections.abc import Sequence

from stock_price_chat.reading.mentions import distinct, is_plain
from stock_price_chat.reading.pieces import Piece, tagged, tags_of, text_of, words_in
from stock_price_chat.reading.vocabulary import MARKET_TAGS, MEASURE_TAGS

BREAK = re.compile(r"[.?!;:,()—–]| - ")
NEW_CLAUSE = re.compile(
    r"(but|because|cause|cuz|so)\b(?! far)|for (my|our|a|an|tax|work|school|class|some)\b"
    r"|and (i|we|need|needs|want|wanted)\b"
)
PERSONAL = re.compile(r"\b(i|im|my|we|our|me|you|your|for|just|this|it|quick|sorry|thanks)\b")
STATEMENT = re.compile(r"(and |but |so )?(i|im|my|we|our)\b")
SAME_DATE = re.compile(r"(\w+ )?((that|those|the same|that same) \w+|the time)|back then")
QUESTION_WORD = re.compile(r"\b(what|whats|how|which|where|when|who|give|show|tell|need|want)\b")
REQUEST = re.compile(
    r"\b(what|whats|how|need|want|wanted|like|know|wonder\w*|mean|meant|curious|interested|after"
    r"|looking|said|asked|check|find)\b"
)


def clauses_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    clauses: list[list[Piece]] = []
    for at, piece in enumerate(pieces):
        is_for_company = piece.lower == "for" and tagged(pieces[at : at + 3], "company")
        is_new = NEW_CLAUSE.match(text_of(pieces[at : at + 2])) and not is_for_company
        if not clauses or BREAK.search(piece.before) or is_new:
            clauses.append([])
        clauses[-1].append(piece)
    return clauses


def without_asides(pieces: Sequence[Piece]) -> list[Piece]:
    """Small talk is dropped where the rest is a whole question, but for its company at most."""
    clauses = clauses_of(pieces)
    is_talk = [is_small_talk(clause, is_last=clause is clauses[-1]) for clause in clauses]
    question = [
        p for clause, talk in zip(clauses, is_talk, strict=True) if not talk for p in clause
    ]
    kept, in_passing = [], []
    for clause, talk in zip(clauses, is_talk, strict=True):
        if talk and adds_nothing(clause, question):
            in_passing += [piece for piece in clause if is_plain(piece)]
        else:
            kept += clause
    in_passing, asked = distinct(in_passing), {piece.symbols for piece in tagged(kept, "company")}
    if not asked and len(in_passing) == 1:  # "My aunt left me Nike shares. What are they worth?"
        kept = sorted(kept + in_passing, key=lambda piece: piece.start)
    elif any(p.symbols not in asked for p in in_passing) and not stands_alone(kept):
        return list(pieces)
    asks = tags_of(kept) & (MARKET_TAGS - {"share"} | {"date", "present", "do"})
    return kept if asks and tagged(kept, "company") else list(pieces)


def stands_alone(question: Sequence[Piece]) -> bool:
    """Whether it leaves no room for a company named in passing, as "and Tesla?" would."""
    refers_back = words_in(question) & {"it", "them", "they", "those", "these", "their"}
    is_open = tags_of(question) & {"compare", "beat", "all_of_them", "again", "correction"}
    return not (refers_back or is_open or tags_of(question[:1]) == {"and"})


def is_small_talk(clause: Sequence[Piece], *, is_last: bool) -> bool:
    """A clause in everyday words about the asker's own affairs: "I'm sorting out my papers"."""
    text, tags = text_of(clause), tags_of(clause)
    strange = [piece for piece in tagged(clause, "unknown", "company") if not is_plain(piece)]
    could_be_name = any(
        not piece.text.isalpha()
        or not (piece.text.islower() or piece is clause[0] is not clause[-1])
        for piece in strange
    )
    is_in_a_list = clause[0].tag in ("and", "compare") and not STATEMENT.match(text)
    seeks_opinion = "company" in tags and tags & {"advice", "future"}
    if could_be_name or is_in_a_list or seeks_opinion or tags & {"amount", "currency", "venue"}:
        return False
    if "personal" in tags or (STATEMENT.match(text) and not REQUEST.search(text)):
        return "company" not in tags or not REQUEST.search(text)
    if QUESTION_WORD.search(text):
        return False  # its strange word may be the measure: "what was the tariff, for Nike"
    # What follows a question may qualify it: "in real terms".
    is_preamble = (
        not is_last
        and len(clause) > 1
        and not any(map(is_plain, clause))
        and clause[-1].tag != "company"
    )
    return bool(strange) and bool(PERSONAL.search(text) or is_preamble)


def adds_nothing(talk: Sequence[Piece], question: Sequence[Piece]) -> bool:
    """A date or a measure in small talk is idle only where the question has its own."""
    tags, own = tags_of(talk), tags_of(question)
    is_request = bool(REQUEST.search(text_of(talk)))
    names_measure = tags & (MEASURE_TAGS | {"unsupported", "future", "advice"})
    if names_measure and (is_request or not own & (MARKET_TAGS - {"share"})):
        return False
    if any(piece.lower not in ("today", "now", "tonight") for piece in tagged(talk, "date")):
        is_own_affair = "personal" in tags and "present" in own and talk[0].lower != "for"
        dates = [piece.lower for piece in tagged(question, "date")]
        if any(map(SAME_DATE.fullmatch, dates)):
            return False
        is_idle = bool(set(dates) - {"today", "now"}) or (is_own_affair and not is_request)
        return is_idle and not tags & {"invest", "sold", "company"}
    return "time" not in tags or "date" in own or "present" in own


def without_negated(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The pieces that stand, and those that a "not" or a "sorry, I mean" takes away."""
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
            if piece.tag == "company" and (slip := corrected_company(kept)):
                kept.remove(slip)
            kept.append(piece)
    return kept + ([negation] if negation else []), negated


def corrected_company(earlier: Sequence[Piece]) -> Piece | None:
    """The company that these pieces end by taking back: "Apple, sorry, I mean"."""
    is_corrected = False
    for piece in reversed(earlier[-5:]):
        if piece.tag not in ("correction", "filler"):
            return piece if is_corrected and piece.tag == "company" else None
        is_corrected |= piece.tag == "correction"
    return None
