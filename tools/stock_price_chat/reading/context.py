"""The last step of `scan`: retag the words whose meaning depends on the rest of the turn."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mechsight_core.markets.directory import by_ticker, look_up
from mechsight_core.markets.names import is_english
from mechsight_core.markets.venues import SUFFIXES
from stock_price_chat.reading.mentions import EXCHANGE_INDICES, is_well_known
from stock_price_chat.reading.pieces import Piece, is_past, tagged, tags_of, text_of, words_in
from stock_price_chat.reading.rates import with_exchange_rate
from stock_price_chat.reading.tags import FIGURE_TAGS, PRICE_TAGS

NOTHING = Piece("unknown", "", 0, 0)
# A word, and the tag after it, that together mean something which we do not read.
UNREAD = {("drop", "company"), ("up to", "date"), ("every", "date"), ("each", "date")}
AT_AN_EVENT = re.compile(r"\b(at|on|as of) the$")
POLITE = ("please", "pls", "thanks", "thank", "i")
MODALS = ("can", "could", "might", "would")
HOLDING_OR_PRICE = PRICE_TAGS | {"amount", "invest", "takings"}


def in_context(pieces: Sequence[Piece]) -> list[Piece]:
    pieces = list(pieces)
    for at in range(len(pieces)):
        pieces[at] = retagged(pieces, at)
    return with_exchange_rate(pieces)


def retagged(pieces: Sequence[Piece], at: int) -> Piece:
    piece, after = pieces[at], pieces[at + 1] if at + 1 < len(pieces) else NOTHING
    if piece.lower in EXCHANGE_INDICES:
        return exchange_or_index(pieces, at)
    if piece.lower == "now" and piece.tag == "date" and opens_a_request(pieces, at):
        return replace(piece, tag="again")
    if piece.lower == "then" and is_past(pieces[:at]) and not opens_a_clause(pieces, at):
        return replace(piece, tag="date")
    if piece.lower in MODALS and after.tag == "company" and not tags_of(pieces) & HOLDING_OR_PRICE:
        return replace(piece, tag="future")  # "how high could Tesla go"
    if piece.tag == "personal" and AT_AN_EVENT.search(text_of(pieces[max(0, at - 3) : at])):
        return replace(piece, tag="beside_date")  # "its price at the meeting"
    if is_unread(pieces, at, after):
        return replace(piece, tag="unread")
    if may_mean_more(pieces, at, after):
        return replace(piece, tag="unknown")
    if is_number(piece) and at and pieces[at - 1].tag == "threshold":
        return replace(piece, tag="price")
    if piece.tag == "beside_measure" or (
        piece.lower == "1" and after.tag in ("company", "currency")
    ):
        return replace(piece, tag="filler")
    if piece.tag == "unknown" and is_english(piece.text):
        return as_ticker_in_a_list(pieces, at) or piece
    return piece


def is_unread(pieces: Sequence[Piece], at: int, after: Piece) -> bool:
    """Whether an idle word here changes the question, in a way that no action can hold."""
    if pieces[at].lower == "market":
        return after.tag not in {*PRICE_TAGS, "open"} and is_the_market(pieces[:at])
    return (pieces[at].lower, after.tag) in UNREAD


def may_mean_more(pieces: Sequence[Piece], at: int, after: Piece) -> bool:
    """Whether a word that is usually idle could change the question here. A model may tell."""
    piece = pieces[at]
    if piece.tag == "beside_measure" and words_in(tagged(pieces, *FIGURE_TAGS)) <= {"how much"}:
        return True
    if piece.tag == "threshold":
        return not is_number(after)
    return continues_a_name(pieces, at)


def is_number(piece: Piece) -> bool:
    return piece.tag == "amount" or piece.text.isdigit()


def exchange_or_index(pieces: Sequence[Piece], at: int) -> Piece:
    """Nasdaq is a place in "Apple on the Nasdaq" and in "NASDAQ: AAPL"."""
    piece, after = pieces[at], pieces[at + 1] if at + 1 < len(pieces) else NOTHING
    follows_on = re.search(r"\b(on|in)( the)?$", text_of(pieces[max(0, at - 2) : at]))
    is_place = follows_on or ":" in after.before or after.lower in ("listed", "listing")
    if is_place and any(p.lower not in EXCHANGE_INDICES for p in tagged(pieces, "company")):
        return replace(piece, tag="venue", match=None)
    return replace(piece, tag="company", match=look_up(piece.lower))


def as_ticker_in_a_list(pieces: Sequence[Piece], at: int) -> Piece | None:
    """As "cat" is in "cat vs deere"."""
    match = by_ticker(pieces[at].text)
    if match is None or not is_well_known(match):
        return None
    company = replace(pieces[at], tag="company", match=match)
    return company if is_listed([*pieces[:at], company, *pieces[at + 1 :]], at) else None


def is_listed(pieces: Sequence[Piece], at: int) -> bool:
    """Whether the company at `at` is joined to another, or follows "ticker", "than" or "I mean"."""

    def tag(index: int) -> str:
        return pieces[index].tag if 0 <= index < len(pieces) else ""

    def joined(step: int) -> bool:
        if tag(at + step) == "company":
            in_a_row = tag(at + 2 * step) == "company" or tag(at - step) == "company"
            return "," in pieces[max(at, at + step)].before or in_a_row
        return tag(at + step) in ("and", "compare") and tag(at + 2 * step) == "company"

    is_after_exchange = at > 0 and pieces[at - 1].lower in SUFFIXES and ":" in pieces[at].before
    is_cued = tag(at - 1) in ("symbol", "correction") or (at > 0 and pieces[at - 1].lower == "than")
    return is_cued or is_after_exchange or joined(-1) or joined(1)


def is_the_market(before: Sequence[Piece]) -> bool:
    """A thing with a price in "did it beat the market", but only a place in "on the market"."""
    return bool(re.search(r"(?<!\b(?:on|in|at|of) )\bthe( stock)?$", text_of(before[-3:])))


def continues_a_name(pieces: Sequence[Piece], at: int) -> bool:
    """As the capital tells in "the price of Apple Research"."""
    piece = pieces[at]
    is_idle_word = piece.tag in ("filler", "personal") and piece.lower not in POLITE
    follows_name = at > 0 and pieces[at - 1].tag == "company" and piece.before == " "
    if not (is_idle_word and follows_name and piece.text.istitle()):
        return False
    return any(len(other.text) > 3 and other.text.islower() for other in pieces)


def opens_a_clause(pieces: Sequence[Piece], at: int) -> bool:
    return bool(pieces[at].before.strip()) or pieces[at - 1].tag == "and"


def opens_a_request(pieces: Sequence[Piece], at: int) -> bool:
    """As in "OK, now do Tesla"."""
    is_first = tags_of(pieces[:at]) <= {"filler", "and"} and not any(
        piece.lower in ("it", "what", "how") for piece in pieces[:at]
    )
    return is_first and bool(tags_of(pieces[at + 1 :]) - {"filler", "present"})
