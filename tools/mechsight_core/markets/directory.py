"""From a phrase to what it names: by ticker, legal, everyday or former name, or a typo."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from mechsight_core.markets.catalog import WELL_KNOWN, Entry, catalog
from mechsight_core.markets.currencies import CODES, exchange_rate
from mechsight_core.markets.listing import Kind, Listing
from mechsight_core.markets.names import (
    GENERIC_WORDS,
    LEGAL_FORMS,
    Words,
    core_of,
    is_english,
    key_of,
    stem_of,
    words_of,
)
from mechsight_core.markets.symbols import kind_by_spelling, spelt_symbol
from mechsight_core.markets.venues import VENUES, currency_of, suffix_of

How = Literal["ticker", "alias", "name", "partial", "typo", "guess"]

MOST_PHRASE_CHARACTERS = 100
MOST_CHOICES = 5
GIANT, SMALL = 300, 1600  # ranks: a giant takes a short name that it shares only with small firms
TICKER = re.compile(r"\^?[A-Z0-9]{1,10}([-./=][A-Z]{1,3}){0,2}")
ISSUERS = ("vanguard", "ishares", "spdr", "invesco", "schwab", "vaneck", "proshares", "ark")
KINDS_NAMED: dict[str, tuple[Kind, ...]] = {
    "etf": ("etf",),
    "fund": ("etf", "fund", "stock"),
    "index": ("index",),
    "futures": ("commodity",),
}


@dataclass(frozen=True, slots=True)
class Match:
    listings: tuple[Listing, ...]  # none for a privately held company
    how: How

    @property
    def is_sure(self) -> bool:
        """Otherwise the listings are choices to put to the user."""
        return len(self.listings) == 1 and self.how != "guess"


def find_listing(phrase: str) -> Listing | None:
    """The one thing that the whole phrase names, allowing no typo and no doubt."""
    match = look_up(phrase, typos=False)
    return match.listings[0] if match and match.is_sure else None


def look_up(phrase: str, *, typos: bool = True) -> Match | None:
    """An English word counts as a ticker only in capitals or as a cashtag."""
    if len(phrase) > MOST_PHRASE_CHARACTERS:
        return None
    phrase = " ".join(phrase.split())
    if (match := exact_match(phrase)) or not typos:
        return match
    return misspelt(core_of(words_of(phrase)))


@lru_cache(maxsize=4096)
def exact_match(phrase: str) -> Match | None:
    marked = (
        phrase.startswith("$")
        or spelt_symbol(phrase)
        or (phrase.isupper() and phrase not in catalog().not_tickers)
    )
    if marked and (match := by_ticker(phrase.removeprefix("$"))):
        return match
    words = words_of(phrase)
    if not words:
        return None
    bare = re.sub(r"(?i)^the ", "", phrase)
    ticker = catalog().tickers.get(bare.upper())
    if ticker and ticker.rank < SMALL and key_of(words) not in catalog().aliases:
        # "ing" is ING and "shop" is Shopify or nothing, whoever else's name opens that way.
        if is_english(bare) and not bare.isupper():
            is_own_name = key_of(core_of(words_of(ticker.name))) == key_of(words)
            return matched([ticker], "name") if is_own_name else None
        return matched([ticker], "ticker")
    return (
        by_name(words)
        or ((bare.isupper() or not is_english(bare)) and by_ticker(bare, known_only=True))
        or by_exchange_rate(phrase)
        or by_fund_words(words)
        or (None if words[-1] in KINDS_NAMED else by_start_of_name(words))
        or by_share_class(words)
    )


def by_ticker(text: str, *, known_only: bool = False) -> Match | None:
    spelt, tickers = spelt_symbol(text), catalog().tickers
    symbol = spelt or text.upper()
    if not (spelt or TICKER.fullmatch(symbol)):
        return None
    # Class shares are written BRK.B, BRK/B or BRK-B.
    if entry := tickers.get(symbol) or tickers.get(re.sub("[./]", "-", symbol)):
        return matched([entry], "ticker")
    coin, _, currency = symbol.replace("/", "-").partition("-")
    if currency.lower() in CODES and (entry := tickers.get(f"{coin}-USD")):
        return Match((Listing(f"{coin}-{currency}", entry.name, "crypto"),), "ticker")
    if known_only or not (spelt or spelt_symbol(symbol)):
        return None
    unnamed = Listing(symbol, symbol, kind_by_spelling(symbol) or "stock")
    return by_exchange_rate(symbol) or Match((unnamed,), "ticker")


def by_exchange_rate(phrase: str) -> Match | None:
    rate = exchange_rate(phrase)
    return Match((rate,), "alias") if rate else None


def by_name(words: Words) -> Match | None:
    """The name as written comes first: Prudential plc is not Prudential Financial."""
    aliases, core = catalog().aliases, core_of(words)
    if key_of(words) in aliases:
        return matched(aliases[key_of(words)], "alias")
    named = [(words_of(name), entry) for name, entry in catalog().named(key_of(core))]
    if core != words and (alike := [(n, e) for n, e in named if stem_of(n) == stem_of(words)]):
        _, entry = min(alike, key=lambda pair: (not is_on_us_exchange(pair[1]), pair[0] != words))
        return matched([entry], "name")
    aliased = aliases.get(key_of(core))
    if aliased and words[-1] in LEGAL_FORMS and aliased[0].kind in ("commodity", "crypto"):
        aliased = None  # Coffee Holding is not coffee
    if aliased is not None:
        match = matched(aliased, "alias")
    elif same := [entry for name, entry in named if key_of(core_of(name)) == key_of(core)]:
        match = matched(same[:1], "name")
        is_obscure = core == words and same[0].rank >= WELL_KNOWN
        if is_obscure and any(e.rank < SMALL and name[: len(core)] == core for name, e in named):
            return by_start_of_name(core) or match  # the famous firm, not its obscure namesake
    else:
        return None
    # A bitcoin ETF is not bitcoin.
    kinds = KINDS_NAMED.get(words[-1])
    return match if not kinds or all(found.kind in kinds for found in match.listings) else None


def is_on_us_exchange(entry: Entry) -> bool:
    """Foreign shares that trade over the counter have five letters, ending in F or Y."""
    return not re.search(r"\.|^\w{4}[FY]$", entry.symbol)


def by_start_of_name(written: Words) -> Match | None:
    """Palantir is Palantir Technologies; Liberty could be several."""
    core = core_of(written)
    key = key_of(core)
    if len(key) < 3:
        return None
    companies: dict[str, Entry] = {}  # by name, so that a second listing is not a second choice
    for name, entry in catalog().named(key):
        words = words_of(name)
        opens_with_it = any(key_of(words[:count]) == key for count in range(1, len(words) + 1))
        if opens_with_it and (entry.kind == "stock" or len(core) > 2):
            companies.setdefault(key_of(core_of(words_of(entry.name))), entry)
    entries = list(companies.values())
    known = [entry for entry in entries if entry.rank < WELL_KNOWN]
    is_a_name = core != written or not is_english(key)
    if is_a_name and len(entries) == 1 and next(iter(companies))[len(key) :] in GENERIC_WORDS:
        return matched(entries, "partial")
    if len(core) == 1 and is_english(key):
        return matched(entries[:MOST_CHOICES], "guess") if known else None
    if len(known) == 1 or (known and known[0].rank < GIANT and known[1].rank > SMALL):
        entries = known[:1]
    how: How = "partial" if known or len(core) > 1 else "guess"
    return matched(entries[:MOST_CHOICES], how) if entries else None


def by_share_class(words: Words) -> Match | None:
    """A class has an alias, or a ticker such as LEN-B. Failing that, class A is the main share."""
    company, letter = words[:-1], words[-1]
    if not company or letter not in ("a", "b", "c") or not (main := by_name(company)):
        return None
    if aliased := catalog().aliases.get(key_of((*core_of(company), letter))):
        return matched(aliased, "alias")
    symbol = main.listings[0].symbol.partition("-")[0] if main.is_sure else ""
    if entry := catalog().tickers.get(f"{symbol}-{letter.upper()}"):
        return matched([entry], "name")
    return main if letter == "a" else None


def is_issuer(word: str) -> bool:
    return word in ISSUERS or word.removesuffix("s") in ISSUERS


def by_fund_words(words: Words) -> Match | None:
    """A fund's name is long, and people give its issuer and a few of its words."""
    wanted = set(words[1:]) - {"etf", "fund", "index", "tracker"}
    if not is_issuer(words[0]) or not wanted:
        return None
    funds = [
        entry
        for name, entry in catalog().named(words[0].removesuffix("s"))
        if entry.kind == "etf" and wanted <= {*words_of(name), entry.symbol.lower()}
    ]
    funds.sort(key=lambda entry: len(entry.name))
    is_clear = len(funds) == 1 or len(wanted) > 1
    return matched(funds[: 1 if is_clear else MOST_CHOICES], "name") if funds else None


@lru_cache(maxsize=1024)
def misspelt(core: Words) -> Match | None:
    """The well-known name within a slip or two of the keyboard. An English word is no slip."""
    key = key_of(core)
    # A possessive without its apostrophe may well be an English word: "apples stock".
    owner = by_name((key[:-1],)) if key.endswith("s") and len(key) > 4 else None
    if owner and owner.is_sure and catalog().tickers[owner.listings[0].symbol].rank < GIANT:
        return Match(owner.listings, "typo")
    if len(core) > 1 and (match := loosely_worded(core)):
        return match
    if len(key) < 4 or all(is_english(word) or word.isdigit() for word in core):
        return None
    from rapidfuzz.distance import OSA

    slips = {}
    for spelling, entries in spellings(key[0]):
        # Short names lie close together, so only a giant's may be further off.
        most = 1 + (len(key) >= (8 if entries[0].rank < GIANT else 10))
        distance = OSA.distance(key, spelling, score_cutoff=most)
        close = distance <= most and (len(key) > 4 or entries[0].rank < GIANT)
        if close and re.findall(r"\d+", key) == re.findall(r"\d+", spelling):
            slips[distance, entries[0].rank, spelling] = entries
    return matched(slips[min(slips)], "typo") if slips else None


def loosely_worded(core: Words) -> Match | None:
    """The one name, however obscure, that has this first word and a likeness of each other."""
    found = {}
    for name, entry in catalog().named(core[0]):
        words = core_of(words_of(name))
        if words[0] == core[0] and len(words) == len(core) and all(map(is_like, core, words)):
            found[entry.symbol] = entry
    return matched(found.values(), "typo") if len(found) == 1 else None


def is_like(written: str, word: str) -> bool:
    """As "Intl", "Pharma", "Technology" and "Finacial" are like the words they stand for."""
    from rapidfuzz.distance import OSA

    if len(written) < 4 or len(word) < 5:
        return written == word
    letters = iter(word)
    is_short_for = written[0] == word[0] and all(letter in letters for letter in written)
    is_slip = not is_english(written) and (is_short_for or OSA.distance(written, word) == 1)
    return is_slip or word.startswith(written[:7]) or written == f"{word}s"


@lru_cache(maxsize=36)
def spellings(initial: str) -> list[tuple[str, list[Entry]]]:
    found = [(key, e) for key, e in catalog().aliases.items() if e and key.startswith(initial)]
    for name, entry in catalog().named(initial):
        if entry.rank < WELL_KNOWN:
            core = core_of(words_of(name))
            found.append((key_of(core), [entry]))
            if len(core) > 1 and entry.kind == "stock" and not is_english(core[0]):
                found.append((core[0], [entry]))
    return found


def listed_on(listing: Listing, suffixes: Collection[str]) -> Listing | None:
    """The same company on one of the exchanges that `suffixes` stand for."""
    if suffix_of(listing.symbol) in suffixes:
        return listing
    core = core_of(words_of(listing.name))
    there = [
        (core_of(tuple(word for word in words_of(name) if word != "adr")), entry)
        for name, entry in catalog().named(core[0])
        if suffix_of(entry.symbol) in suffixes
    ]
    same = [entry for name, entry in there if key_of(name) == key_of(core)]
    shorter = [entry for name, entry in there if core[: len(name)] == name]
    return (same or shorter)[0].listing() if same or shorter else None


def listed_in(listing: Listing, code: str) -> Listing | None:
    """The same company on an exchange that trades in the currency `code`."""
    return listed_on(listing, [s for s in VENUES if currency_of(f"ANY.{s}") == code])


def matched(entries: Iterable[Entry], how: How) -> Match:
    return Match(tuple(entry.listing() for entry in entries), how)
