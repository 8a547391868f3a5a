"""From a company's phrase to its listing, on the exchange and in the currency asked for."""

import re
from dataclasses import replace

from mechsight_core.errors import quoted
from mechsight_core.markets.directory import (
    MOST_CHOICES,
    Match,
    by_ticker,
    find_listing,
    listed_in,
    listed_on,
    look_up,
)
from mechsight_core.markets.exchanges import SYMBOL
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.names import core_of, is_english, key_of, words_of
from mechsight_core.markets.source import PriceSource
from mechsight_core.markets.symbols import may_be_symbol
from mechsight_core.markets.venues import SUFFIXES, currency_of
from stock_price_chat.declines import ask_back, refuse
from stock_price_chat.frames.frame import Name

LOOSE_EDGES = re.compile(
    r"(?:['’]s)?(?: (?:common |ordinary )?(?:stock|shares?)| \(the\))*[.,?]*$", re.IGNORECASE
)


def resolve_listing(name: Name, currency: str | None, source: PriceSource | None) -> Listing:
    listing = named_by(name, source)
    if name.share_class:
        listing = of_class(listing, name.share_class)
    if name.venue:
        return on_exchange(listing, name)
    is_exact = name.match is not None and name.match.how == "ticker" and listing.kind != "crypto"
    return in_currency(listing, currency) if currency and not is_exact else listing


def named_by(name: Name, source: PriceSource | None) -> Listing:
    phrase = LOOSE_EDGES.sub("", name.text)
    is_doubtful = name.match is None or name.match.how in ("typo", "guess")
    symbol = phrase.removeprefix("$").upper() if phrase.startswith("$") else phrase
    if source and is_doubtful and may_be_symbol(symbol) and (listing := source.listing(symbol)):
        return listing
    match = name.match or match_for(phrase)
    if match and match.is_sure:
        return match.listings[0]
    if match and not match.listings:
        raise refuse(
            f"{quoted(phrase)} is privately held as far as I know, so it has no share price."
        )
    choices = list(match.listings) if match else []
    if source and (match is None or match.how == "guess"):
        found = source.search(phrase.removeprefix("$"))
        if named := [listing for listing in found if answers_to(listing, phrase)]:
            if len({core_of(words_of(listing.name)) for listing in named}) == 1:
                return named[0]
            choices = named
        choices = choices or found
    if not choices and phrase.startswith("$") and SYMBOL.fullmatch(symbol):
        return Listing(symbol, symbol)  # so that the folder says which file it lacks
    if not choices:
        raise ask_back(f"I know no listed company called {quoted(phrase)}. What is its ticker?")
    *others, last = (f"{one.name} ({one.symbol})" for one in choices[:MOST_CHOICES])
    options = f"{', '.join(others)} or {last}" if others else last
    raise ask_back(f"By {quoted(phrase)}, do you mean {options}?")


def match_for(phrase: str) -> Match | None:
    """Once a planner has taken a word for a company, it needs no further cue to be a ticker."""
    is_a_word = is_english(phrase) and not find_listing(phrase)
    return (by_ticker(phrase) if is_a_word else None) or look_up(phrase)


def answers_to(listing: Listing, phrase: str) -> bool:
    """A search returns something for almost anything, so its hit must bear the name asked for."""
    wanted, words = core_of(words_of(phrase)), words_of(listing.name)
    opens_name = any(key_of(words[: count + 1]) == key_of(wanted) for count in range(len(words)))
    return opens_name or listing.symbol == phrase.removeprefix("$").upper()


def of_class(listing: Listing, letter: str) -> Listing:
    company = " ".join(core_of(words_of(listing.name.partition(" (Class")[0])))
    if found := find_listing(f"{company} {letter}"):
        return found
    raise ask_back(f"I know no class {letter} shares of {listing.name}. What is their ticker?")


def on_exchange(listing: Listing, name: Name) -> Listing:
    if listing.kind not in ("stock", "commodity"):
        return listing
    if there := listed_on(listing, [SUFFIXES[" ".join(words_of(name.venue))]]):
        return there
    if name.is_venue_carried:
        return listing
    raise ask_back(
        f"I know {listing.name} as {listing.symbol}, with no listing for {quoted(name.venue)}. "
        f"Do you mean {listing.symbol}, or what is the ticker there?"
    )


def in_currency(listing: Listing, code: str) -> Listing:
    """The listing that trades in that currency, if there is one. Otherwise it will be converted."""
    if currency_of(listing.symbol).upper() in (code, ""):
        return listing
    if listing.kind == "crypto":
        return replace(listing, symbol=f"{listing.symbol.rpartition('-')[0]}-{code}")
    return (listing.kind == "stock" and listed_in(listing, code)) or listing
