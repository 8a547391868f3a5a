"""From one turn's pieces to a Turn: what it says by itself, if every word can be accounted for.

Small talk is dropped here. `rules` then reads the Turn after those before it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import LEGAL_FORMS, is_english
from stock_price_chat.action import Decline
from stock_price_chat.planners.declining import lacks_its_date, refusal
from stock_price_chat.reading.clauses import (
    clauses_of,
    date_told_first,
    without_asides,
    without_negated,
)
from stock_price_chat.reading.mentions import distinct, is_another_thing, is_plain, is_well_known
from stock_price_chat.reading.pieces import Piece, tagged, tags_of, words_in
from stock_price_chat.reading.scan import scan
from stock_price_chat.reading.tags import MARKET_TAGS, Tag

JOINERS: tuple[Tag, ...] = ("and", "compare", "beat", "again")


@dataclass(frozen=True, slots=True)
class Turn:
    pieces: tuple[Piece, ...]  # without small talk, and without what is ruled out
    companies: tuple[Piece, ...]
    ruled_out: tuple[Piece, ...] = ()
    anchor: str = ""  # a date in the small talk, which the question points at with "that day"
    has_aside: bool = False

    @property
    def tags(self) -> frozenset[Tag]:
        return tags_of(self.pieces)


def read_turn(text: str) -> Turn | Decline | None:
    """None where a word is left over, or the words could be read in more than one way."""
    asked = without_asides(said := scan(text))
    pieces, ruled_out = without_negated(asked)
    pieces = with_unnamed_subject(pieces)
    if decline := refusal(pieces):
        return decline
    if tagged(pieces, "unknown", "unread", "time", "not") or lacks_its_date(pieces):
        return None
    if any(dates_own_affairs(clause) for clause in clauses_of(pieces)):
        return None
    companies = distinct(tagged(pieces, "company"))
    if not are_a_list(pieces, companies) or not all(is_meant(pieces, one) for one in companies):
        return None
    told = date_told_first(said)
    anchor = told.text if told and told not in pieces else ""
    return Turn(tuple(pieces), tuple(companies), tuple(ruled_out), anchor, len(asked) < len(said))


def dates_own_affairs(clause: Sequence[Piece]) -> bool:
    """As in "I have a meeting on Monday", where the date is not the price's."""
    tags = tags_of(clause)
    dates_a_paper = any((a.tag, b.tag) == ("date", "personal") for a, b in pairwise(clause))
    is_about_asker = "personal" in tags and (dates_a_paper or clause[0].lower != "for")
    return is_about_asker and "date" in tags and not tags & {*MARKET_TAGS, "company", "invest"}


def with_unnamed_subject(pieces: list[Piece]) -> list[Piece]:
    """With no company in sight, the subject may be "cat", or a name that we lack."""
    if any(is_plain(piece) for piece in pieces):
        return pieces
    runs = [list(run) for is_name, run in groupby(pieces, could_be_name) if is_name]
    runs = [run for run in runs if tagged(run, "unknown", "company")]
    if len(runs) != 1 or not tagged(runs[0], "unknown"):
        return pieces
    run, at = runs[0], pieces.index(runs[0][0])
    text = run[0].text + "".join(piece.before + piece.text for piece in run[1:])
    has_cue = bool(tags_of(pieces) & MARKET_TAGS)
    subject = replace(run[0], tag="company", text=text, end=run[-1].end, match=None)
    if is_english(text) and (ticker := look_up(f"${text}", typos=False)):
        is_a_thing = at and pieces[at - 1].lower in ("a", "an", "my", "the")
        if ticker.how != "ticker" or not is_well_known(ticker) or is_a_thing:
            return pieces
        subject = replace(subject, match=ticker)
    elif not (has_cue and looks_like_a_name(run)):
        return pieces
    return [*pieces[:at], subject, *pieces[at + len(run) :]]


def could_be_name(piece: Piece) -> bool:
    return piece.tag in ("unknown", "company") or (
        piece.lower in LEGAL_FORMS and piece.tag != "and"
    )


def looks_like_a_name(run: Sequence[Piece]) -> bool:
    if len(run) > 4 or any(re.search(r"[,.?!]", piece.before) for piece in run[1:]):
        return False
    is_capitalised = (run[0].start > 0 or len(run) > 1) and all(
        piece.text[0].isupper() for piece in run
    )
    return not run[0].text.isdigit() and (is_capitalised or not is_english(run[0].text))


def are_a_list(pieces: Sequence[Piece], companies: Sequence[Piece]) -> bool:
    """Several companies must be joined. Otherwise one may be only mentioned in passing."""
    for one, other in pairwise(companies):
        between = [piece for piece in pieces if one.end <= piece.start < other.start]
        between = [piece for piece in between if piece.tag not in ("company", "share")]
        gaps = "".join(piece.before for piece in (*between, other))
        if tagged(between, "correction") or (not between and re.search(r"[(!?]|\. ", other.before)):
            return False
        if tagged(between, *JOINERS) or (tagged(pieces, "compare") and len(between) < 4):
            continue
        is_parted = re.search("[,/;]", gaps)
        if words_in(between) - ({"s", "the"} if is_parted else {"the"}):
            return False
        if not (is_parted or (is_plain(one) and is_plain(other))) or is_a_ratio(one, other):
            return False
        if not gaps.strip() and not all(p.match and p.match.how == "ticker" for p in (one, other)):
            # Two names in a row may be one that we lack, unless the whole list is typed so.
            is_bare_list = len(companies) > 2 and not tagged(pieces, "and")
            if not (is_bare_list or one.text.islower()):
                return False
    return True


def is_a_ratio(one: Piece, other: Piece) -> bool:
    """As ETH/BTC and gold/silver are."""
    is_no_share = all(symbol.endswith(("-USD", "=F")) for symbol in one.symbols + other.symbols)
    return is_no_share and other.before == "/"


def is_meant(pieces: Sequence[Piece], company: Piece) -> bool:
    """An everyday word such as "ball" or "coffee" needs a cue to be taken for its namesake."""
    at = next(index for index, piece in enumerate(pieces) if piece.start == company.start)
    if is_another_thing(pieces, company):
        return False
    after_article = at > 0 and pieces[at - 1].lower in ("a", "an")
    is_counted = company.match and any(one.kind == "crypto" for one in company.match.listings)
    is_currency = company.symbols and company.symbols[0].endswith("=X")
    if after_article and not (is_counted or is_currency or tagged(pieces, "share", "amount")):
        return False  # "how much is a Tesla"
    if is_plain(company) or company.match is None or not company.text.islower():
        return True
    if not is_english(company.text) or len(tagged(pieces, "company")) > 1 or len(pieces) < 4:
        return True
    before = [piece for piece in pieces[:at] if piece.tag != "filler"][-1:]
    after = [piece for piece in pieces[at + 1 :] if piece.tag != "filler"][:1]
    is_at = words_in(pieces[at + 1 : at + 2]) == {"at"}
    return is_at or bool(tags_of(before + after) & {*MARKET_TAGS, "date", "again", "venue"})
