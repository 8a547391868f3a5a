"""Currencies as the thing asked about. Of two, the wording says which is priced in which."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mechsight_core.markets.currencies import currencies_in
from mechsight_core.markets.directory import look_up
from stock_price_chat.reading.amounts import read_amount
from stock_price_chat.reading.pieces import Piece, text_of, words_in


def with_exchange_rate(pieces: list[Piece]) -> list[Piece]:
    """Both "how many yen is a dollar" and "a dollar in yen" become the company "yen per dollar"."""
    money = [
        (at, name)
        for at, piece in enumerate(pieces)
        for name in currencies_of(piece) or ([""] if piece.tag in ("company", "amount") else [])
    ]
    if len(money) == 1:
        return with_lone_currency(pieces, money[0][0])
    if len(money) != 2 or not all(name for _, name in money):
        return pieces
    (first, one), (second, other) = money
    joiner = pieces[second - 1].lower
    is_priced_in = joiner in ("in", "to") or (joiner == "and" and "between" in words_in(pieces))
    if is_counted(pieces, first, is_pair=first == second):
        phrase = f"{one} per {other}"
    elif first != second and (is_priced_in or is_counted(pieces, second, is_pair=False)):
        phrase = f"{other} per {one}"
    else:
        return pieces
    if (match := look_up(phrase, typos=False)) is None:
        return pieces
    idle = {second, *(at for at, p in enumerate(pieces) if p.tag == "how_many" or p.lower == "buy")}
    pieces = [replace(p, tag="filler") if at in idle else p for at, p in enumerate(pieces)]
    pieces[first] = replace(pieces[first], tag="company", text=phrase, match=match)
    return pieces


def with_lone_currency(pieces: list[Piece], at: int) -> list[Piece]:
    """The euro is the subject of "what's the euro at?", but the unit of "and in euros?"."""
    piece = pieces[at]
    is_unit = re.search(r"\b(in|to|per|against|vs|how many)( the| a)?$", text_of(pieces[:at]))
    if piece.tag != "currency" or is_unit or not (match := look_up(piece.text, typos=False)):
        return pieces
    return [*pieces[:at], replace(piece, tag="company", match=match), *pieces[at + 1 :]]


def currencies_of(piece: Piece) -> list[str]:
    """One for "euros" or "$1", two for "EUR/USD"."""
    if piece.tag == "amount":
        value, code = read_amount(piece.text) or (0, None)
        return [code] if code and value == 1 else []
    is_rate = piece.tag == "company" and all(symbol.endswith("=X") for symbol in piece.symbols)
    return currencies_in(piece.text) if piece.tag == "currency" or is_rate else []


def is_counted(pieces: Sequence[Piece], at: int, *, is_pair: bool) -> bool:
    """Unlike "how much yen is a dollar", "how much dollar to yen" counts no dollars."""
    before = pieces[at - 1].lower if at else ""
    return before == "how many" or (before == "how much" and not is_pair)
