"""Tell the question from the talk around it, and from what it takes back.

This is the one place where pieces are thrown away unread, so a clause goes only if it both looks
like small talk (`is_small_talk`) and holds nothing that the question needs (`adds_nothing`).
"""

import re
from collections.abc import Collection, Sequence

from stock_price_chat.reading.mentions import distinct, is_plain
from stock_price_chat.reading.pieces import Piece, tagged, tags_of, text_of, words_in
from stock_price_chat.reading.tags import FIGURE_TAGS, MEASURE_TAGS, RANGE_TAGS

BREAK = re.compile(r"[.?!;:,()—–]| - ")
NEW_CLAUSE = re.compile(
    r"(but|because|cause|cuz|so)\b(?! far)|for (my|our|a|an|tax|work|school|class|some)\b"
    r"|and (i|we|need|needs|want|wanted)\b"
)
PERSONAL = re.compile(r"\b(i|im|my|we|our|me|you|your|for|just|this|it|quick|sorry|thanks)\b")
STATEMENT = re.compile(r"(and |but |so )?(i|im|my|we|our)\b")
TELLS_THE_DAY = re.compile(r"(it ?s|it is|today ?s|today is)\b")
LEANS = re.compile(
    r"\b(the time|that|those|same|then|before|after|later|earlier|next|following)\b", re.I
)
HAS_ITS_YEAR = re.compile(r"\d{4}|\d\W\d+\W\d|'\d\d|yest|last|this|past|ago|ytd|week|year|ever|all")
NOW = re.compile(r"((at|for|as of|right) ){0,2}(today|now|tonight|currently|this morning)")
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
    told = date_told_first(pieces)
    is_talk = [told in c or is_small_talk(c, is_last=c is clauses[-1]) for c in clauses]
    question = [
        p for clause, talk in zip(clauses, is_talk, strict=True) if not talk for p in clause
    ]
    kept, in_passing = [], []
    for clause, talk in zip(clauses, is_talk, strict=True):
        if told in clause or (talk and adds_nothing(clause, question)):
            in_passing += [piece for piece in clause if is_plain(piece)]
        else:
            kept += clause
    in_passing, asked = distinct(in_passing), {piece.symbols for piece in tagged(kept, "company")}
    if not asked and len(in_passing) == 1:  # "My aunt left me Nike shares. What are they worth?"
        kept = sorted(kept + in_passing, key=lambda piece: piece.start)
    elif any(p.symbols not in asked for p in in_passing) and not stands_alone(kept):
        return list(pieces)
    asks = tags_of(kept) & (FIGURE_TAGS | {"date", "present", "do"})
    return kept if asks and tagged(kept, "company") else list(pieces)


def date_told_first(pieces: Sequence[Piece]) -> Piece | None:
    """The first date in "We married on 5 June 2021. What was Nike at that day?"."""
    dates = tagged(pieces, "date")
    if [leans_on_date(piece.text) for piece in dates] != [False, True]:
        return None
    clause = next(clause for clause in clauses_of(pieces) if dates[0] in clause)
    is_story = dates[1] not in clause and not re.search(r"\b(what|how)\b", text_of(clause))
    return dates[0] if is_story and not tagged(clause, "amount", "time") else None


def leans_on_date(phrase: str) -> bool:
    """Whether the phrase counts from another date, as "that day" and "a week later" do."""
    is_own = re.search(r"\d{4}|yesterday|last$|^(\w+ )?next (?!day|trading|sess)", phrase.lower())
    return bool(LEANS.search(phrase)) and not is_own


def stands_alone(question: Sequence[Piece]) -> bool:
    """Whether it leaves no room for a company named in passing, as "and Tesla?" would."""
    refers_back = words_in(question) & {"it", "them", "they", "those", "these", "their"}
    is_open = tags_of(question) & {"compare", "beat", "all_of_them", "again", "correction"}
    return not (refers_back or is_open or tags_of(question[:1]) == {"and"})


def is_small_talk(clause: Sequence[Piece], *, is_last: bool) -> bool:
    """A clause in everyday words about the asker's own affairs: "I'm sorting out my papers"."""
    text, tags = text_of(clause), tags_of(clause)
    strange = [
        piece for piece in tagged(clause, "unknown", "unread", "company") if not is_plain(piece)
    ]
    could_be_name = any(
        not piece.text.isalpha()
        or not (piece.text.islower() or piece is clause[0] is not clause[-1])
        for piece in strange
    )
    is_in_a_list = clause[0].tag in ("and", "compare") and not STATEMENT.match(text)
    seeks_opinion = "company" in tags and tags & {"advice", "future"}
    if could_be_name or is_in_a_list or seeks_opinion or tags & {"amount", "currency", "venue"}:
        return False
    if TELLS_THE_DAY.match(text) and "date" in tags and not tags & {"company", *FIGURE_TAGS}:
        return not is_last  # "It's Sunday, but what is Nike at?"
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
    if is_preamble and tags & {"time", "beside_date"}:
        return "split" not in text  # "Before I forget, ..."
    return bool(strange) and bool(PERSONAL.search(text) or is_preamble)


def adds_nothing(talk: Sequence[Piece], question: Sequence[Piece]) -> bool:
    """A measure or a date in small talk is idle only where the question has its own."""
    tags, own = tags_of(talk), tags_of(question)
    is_request = bool(REQUEST.search(text_of(talk)))
    names_measure = tags & (MEASURE_TAGS | {"unsupported", "future", "advice"})
    if names_measure and (is_request or not own & FIGURE_TAGS):
        return False
    told, asked = other_days_in(talk), other_days_in(question)
    if not told and not tags & {"time", "beside_date"}:
        return True
    if any(map(leans_on_date, asked)) or (told and tags & {"invest", "sold"}):
        return False
    if asked:
        return not lends_its_year(told, asked) and not (told and "company" in tags and is_request)
    # Only a question about the present needs no date: "Happy Friday! What's Nike at?"
    if not own & {"present", "date"} or own & RANGE_TAGS:
        return False
    is_exact = any(re.search(r"\d", phrase) for phrase in told) and "date" not in own
    is_offered = is_request or talk[0].lower == "for" or talk[0].tag == "date"
    return not (told and (is_exact or is_offered))


def other_days_in(pieces: Sequence[Piece]) -> list[str]:
    return [piece.lower for piece in tagged(pieces, "date") if not NOW.fullmatch(piece.lower)]


def lends_its_year(told: Collection[str], asked: Collection[str]) -> bool:
    """As in "I'm doing my 2023 taxes. What was the close on 29 December?"."""
    names_a_year = any(re.search(r"\d{4}|year", phrase) for phrase in told)
    return names_a_year and not all(HAS_ITS_YEAR.search(phrase) for phrase in asked)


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
