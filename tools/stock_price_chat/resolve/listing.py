"""From a company's phrase to its listing, on the exchange and in the currency asked for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from mechsight_core.errors import quoted
from mechsight_core.markets.currencies import CODES
from mechsight_core.markets.directory import (
    MOST_CHOICES,
    by_ticker,
    find_listing,
    listed_in,
    listed_on,
    look_up,
)
from mechsight_core.markets.exchanges import SYMBOL
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.names import core_of, is_english, key_of, words_of
from mechsight_core.markets.venues import SUFFIXES, currency_of
from stock_price_chat.declines import ask_back, refuse
from stock_price_chat.reading.clauses import without_negated
from stock_price_chat.reading.pieces import Piece, tagged, tags_of
from stock_price_chat.reading.scan import scan

Search = Callable[[str], list[Listing]]

LOOSE_EDGES = re.compile(
    r"(?:['’]s)?(?: (?:common |ordinary )?(?:stock|shares?)| \(the\))*[.,?]*$", re.IGNORECASE
)


def resolve_listing(phrase: str, turns: Sequence[str], search: Search | None) -> Listing:
    listing = named_by(phrase, search)
    nearby = pieces_since(phrase, turns)
    if classes := tagged(nearby, "share_class"):
        listing = of_class(listing, classes[-1])
    if places := tagged(nearby, "venue"):
        listing = on_exchange(listing, places[-1])
    elif carried := carried_exchange(turns):
        listing = listed_on(listing, [carried]) or listing
    if currencies := [p for p in tagged(nearby, "currency") if p.lower != phrase.lower()]:
        listing = in_currency(listing, CODES[" ".join(words_of(currencies[-1].text))])
    return listing


def named_by(phrase: str, search: Search | None) -> Listing:
    bare = LOOSE_EDGES.sub("", phrase)
    # Once a planner has taken a word for a company, it needs no further cue to be a ticker.
    match = by_ticker(bare) if is_english(bare) and not find_listing(bare) else None
    match = match or look_up(phrase, typos=False) or look_up(bare)
    if match and match.is_sure:
        return match.listings[0]
    if match and not match.listings:
        raise refuse(
            f"{quoted(bare)} is privately held as far as I know, so it has no share price."
        )
    choices = list(match.listings) if match else []
    if search and (match is None or match.how == "guess"):
        found = search(bare.removeprefix("$"))
        if named := [listing for listing in found if answers_to(listing, bare)]:
            if len({core_of(words_of(listing.name)) for listing in named}) == 1:
                return named[0]
            choices = named
        choices = choices or found
    elif not choices and bare.startswith("$") and SYMBOL.fullmatch(symbol := bare[1:].upper()):
        return Listing(symbol, symbol)  # the operator's own folder may have it
    if not choices:
        raise ask_back(f"I know no listed company called {quoted(bare)}. What is its ticker?")
    *others, last = (f"{one.name} ({one.symbol})" for one in choices[:MOST_CHOICES])
    options = f"{', '.join(others)} or {last}" if others else last
    raise ask_back(f"By {quoted(bare)}, do you mean {options}?")


def answers_to(listing: Listing, phrase: str) -> bool:
    """A search returns something for almost anything, so its hit must bear the name asked for."""
    wanted, words = core_of(words_of(phrase)), words_of(listing.name)
    opens_name = any(key_of(words[: count + 1]) == key_of(wanted) for count in range(len(words)))
    return opens_name or listing.symbol == phrase.removeprefix("$").upper()


def pieces_since(phrase: str, turns: Sequence[str]) -> list[Piece]:
    """What was said from the company's last mention on, but not beside another company."""
    pieces: list[Piece] = []
    for turn in reversed(turns):
        said = without_negated(scan(turn))[0]
        companies = tagged(said, "company")
        mine = [piece for piece in companies if piece.lower == phrase.lower()]
        if mine and len(tagged(said, "venue")) > 1:
            later = [piece.start for piece in companies if piece.start > mine[0].start]
            said = [p for p in said if mine[0].start <= p.start < min(later, default=len(turn))]
        pieces = said + pieces
        if mine or phrase.lower() in turn.lower():
            break
    return pieces


def carried_exchange(turns: Sequence[str]) -> str | None:
    """After "HSBC in London", "and Barclays?" is about London too."""
    for turn, before in pairwise(reversed(turns)):
        if tags_of(scan(turn)) - {"company", "and", "again", "filler"}:
            break
        if places := tagged(scan(before), "venue"):
            return suffix_for(places[-1])
    return None


def suffix_for(place: Piece) -> str:
    return SUFFIXES[" ".join(words_of(place.text))]


def of_class(listing: Listing, share_class: Piece) -> Listing:
    letter = next(word for word in re.split(r"\W+", share_class.lower) if len(word) == 1).upper()
    company = " ".join(core_of(words_of(listing.name.partition(" (Class")[0])))
    if found := find_listing(f"{company} {letter}"):
        return found
    raise ask_back(f"I know no class {letter} shares of {listing.name}. What is their ticker?")


def on_exchange(listing: Listing, place: Piece) -> Listing:
    if listing.kind not in ("stock", "commodity"):
        return listing
    if there := listed_on(listing, [suffix_for(place)]):
        return there
    raise ask_back(
        f"I know {listing.name} as {listing.symbol}, with no listing for {quoted(place.text)}. "
        f"Do you mean {listing.symbol}, or what is the ticker there?"
    )


def in_currency(listing: Listing, code: str) -> Listing:
    own = currency_of(listing.symbol)
    if own in (code, ""):
        return listing
    if listing.kind == "crypto":
        return replace(listing, symbol=f"{listing.symbol.rpartition('-')[0]}-{code}")
    if listing.kind == "stock" and (there := listed_in(listing, code)):
        return there
    raise refuse(
        f"{listing.name} ({listing.symbol}) is quoted in {own}, and I do not convert to {code}. "
        "Ask for its price and the exchange rate separately."
    )
