"""The listing that a price question is about, when there is no doubt of it."""

import re

from mechsight_core.markets.catalog import WELL_KNOWN, catalog
from mechsight_core.markets.currencies import CODES, currencies_in
from mechsight_core.markets.directory import find_listing, listed_in
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.names import core_of, key_of, words_of

LARGE = 1000  # a rank by size: one word of so large a company's name is enough
KNOWN_AS = ("google", "facebook")  # brands that stand for their whole company
PRICE_OF = re.compile(
    r"(?i)^(?:(?:closing|spot|share|stock) )?(?:price|shares) of (?:the |one |1 )?"
)
PRICE_WORDS = re.compile(
    r"(?i)(?:['’]s)?"
    r"(?: (?:(?:stock|shares?)(?: prices)?|token|spot|closing|exchange rate|price))+$"
)
TICKER_ASIDE = re.compile(r"(?P<name>.+?) \((?:\w+: ?)?(?P<ticker>[^() ]{1,12})\)(?P<rest>.*)")
SAYS_SHARE = re.compile(r"(?i)\b(?:stock|shares?)\b|\(|^\$")
SAYS_COIN = re.compile(r"(?i)\btoken\b|usdt\b|\bbinance\b")
SOLD_AT_RETAIL = re.compile(r"(?i)(?:us |u\.s\. )?(?:gas|gasoline|petrol|diesel|fuel)|.*\+")
# Plain "oil" and "natural gas" are the American futures, unless another benchmark is named.
OTHER_BENCHMARKS = {
    "CL=F": re.compile(r"(?i)\b(?:brent|dubai|murban|urals|opec (?:reference )?basket)\b"),
    "NG=F": re.compile(r"(?i)\b(?:ttf|nbp|jkm)\b"),
}


def find_subject(subject: str, wording: str, currency: str | None) -> Listing | None:
    """`wording` is the question and its rules. `currency` picks among a company's listings."""
    if aside := TICKER_ASIDE.fullmatch(subject):
        currency = None
        listing = _agreed(_named(aside["name"] + aside["rest"]), find_listing(aside["ticker"]))
    else:
        listing = _named(subject)
    if listing and (other := OTHER_BENCHMARKS.get(listing.symbol)) and other.search(wording):
        return None
    if listing is None or listing.kind != "stock":
        return listing
    if SAYS_COIN.search(wording):
        return None
    return (listed_in(listing, currency) if currency else None) or listing


def says_share(subject: str, rules: str, listing: Listing) -> bool:
    return bool(SAYS_SHARE.search(subject)) or f"({listing.symbol})" in rules


def is_own_name(subject: str, listing: Listing) -> bool:
    """Not a product, as the iPhone is, nor a name that a small firm shares with a coin."""
    name = _bare(subject)
    written, own = key_of(core_of(words_of(name))), key_of(core_of(words_of(listing.name)))
    rank = entry.rank if (entry := catalog().tickers.get(listing.symbol)) else 0
    if written == own or name == listing.symbol:
        return rank < WELL_KNOWN
    return rank < LARGE and (written in own or written in KNOWN_AS or name.isupper())


def quote_currency(rate: Listing) -> str:
    return rate.symbol.removesuffix("=X")[-3:]


def is_inverted(subject: str, rate: Listing) -> bool:
    """The yen is quoted in yen to the dollar, so its listing rises as it falls."""
    named = currencies_in(_bare(subject))
    return bool(named) and CODES[named[0]] == quote_currency(rate)


def _bare(subject: str) -> str:
    return PRICE_WORDS.sub("", PRICE_OF.sub("", subject))


def _named(subject: str) -> Listing | None:
    name = _bare(subject)
    if name.endswith(" prices"):  # oil's are its own, but Netflix's are what it charges
        listing = _named(name.removesuffix(" prices"))
        return listing if listing and listing.kind != "stock" else None
    return None if SOLD_AT_RETAIL.fullmatch(name) else find_listing(name)


def _agreed(named: Listing | None, by_ticker: Listing | None) -> Listing | None:
    if named and named.kind in ("commodity", "crypto", "index"):
        # Crude Oil (CL) is the future, whichever company is CL. S&P 500 (SPY) is the fund.
        narrows = by_ticker and by_ticker.kind in (named.kind, "etf") and named.kind != "crypto"
        return by_ticker if narrows else named
    # The ticker picks the share class, as in Alphabet (GOOG), but must be the same company's.
    if named and by_ticker and words_of(named.name)[:1] == words_of(by_ticker.name)[:1]:
        return by_ticker
    return None
