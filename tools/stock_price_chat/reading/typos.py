"""Mend misspelt words and names among the pieces that were not recognised."""

import re
from collections.abc import Sequence

from mechsight_core.markets.directory import look_up
from stock_price_chat.reading.mentions import is_household_name
from stock_price_chat.reading.name_tails import end_of_name
from stock_price_chat.reading.pieces import Piece, tagged, tags_of
from stock_price_chat.reading.vocabulary import respelled, respelled_filler


def with_slips_mended(text: str, pieces: Sequence[Piece]) -> str:
    for piece in reversed(tagged(pieces, "unknown")):
        is_in_a_list = re.search(r"(\b(and|or|vs)\W*|, )$", text[: piece.start])
        may_be_filler = tagged(pieces, "company") and not is_in_a_list
        if word := respelled(piece.text) or (may_be_filler and respelled_filler(piece.text)):
            text = text[: piece.start] + word + text[piece.end :]
    return text


def with_misspelt_names(text: str, pieces: list[Piece]) -> list[Piece]:
    """Try each unknown word as a typo, with as many of its neighbours as make a name."""
    pieces, at = list(pieces), 0
    while at < len(pieces):
        if pieces[at].tag == "unknown" and len(pieces[at].text) > 3:
            runs = [
                (first, last)
                for first in range(max(0, at - 2), at + 1)
                for last in range(at + 1, min(at + 3, len(pieces)) + 1)
            ]
            for first, last in sorted(runs, key=lambda run: run[0] - run[1]):
                if name := misspelt_name(text, pieces[first:last]):
                    pieces[first:] = [name, *(p for p in pieces[last:] if p.start >= name.end)]
                    at = first
                    break
        at += 1
    return pieces


def misspelt_name(text: str, run: Sequence[Piece]) -> Piece | None:
    is_share_class = len(run) > 1 and run[-1].lower in ("a", "b", "c") and run[-2].lower == "class"
    edges = tags_of(run[:1] if is_share_class else (run[0], run[-1]))
    if edges - {"unknown", "company", "venue"} or tagged(run, "date", "amount"):
        return None
    if any("," in piece.before for piece in run[1:]) or (len(run) == 1 and respelled(run[0].text)):
        return None
    phrase = text[run[0].start : run[-1].end]
    match = look_up(phrase)
    if match is None or match.how != "typo":
        return None
    if len(run) == 1 and not is_household_name(match) and respelled_filler(phrase):
        return None
    end = end_of_name(text, run[-1].end, may_be_padded=False)
    return Piece("company", phrase, run[0].start, end, match, run[0].before)
