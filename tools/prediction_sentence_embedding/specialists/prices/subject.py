"""The listing that a price question is about, when there is no doubt of it."""

import re

from mechsight_core.markets.catalog import WELL_KNOWN, catalog
from mechsight_core.markets.currencies import CODES, currencies_in
from mechsight_core.markets.directory import find_listing, listed_in
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.names import GENERIC_WORDS, core_of, key_of, words_of

LARGE = 1000  # a rank by size: one word of so large a company's name is enough
KNOWN_AS = ("google", "facebook")  # brands that stand for their whole company
QUALIFIER = (
    r"official|daily|end-of-day|closing|settlement|spot|market|front[- ]month|active[- ]month"
    r"|share|stock|trading"
)
PRICE_OF = re.compile(
    rf"(?i)^(?:(?:(?:{QUALIFIER}) )*(?:price|shares|exchange rate|close|settlement)"
    r"|(?:official )?closing (?:value|level)) (?:of|for) (?:the )?"
)
LEADING = re.compile(
    rf"(?i)^(?:(?:{QUALIFIER}|ice|nymex|comex|cme|cbot|lbma|benchmark|1|one"
    r"|an? (?:barrel|ounce|share) of) )+"
)
PRICE_WORDS = re.compile(
    rf"(?i)(?:['’]s|(?<=s)['’])?(?: (?:(?:stock|shares?) prices|closing (?:value|level)|{QUALIFIER}"
    r"|shares|common|token|close|exchange rate|contract|price))+$"
)
INNER = re.compile(r"(?i) (?:front|active)[- ]month| (?:ice|nymex|comex|cme)\b")
COMMODITY_WORDS = re.compile(r"(?i)(?: (?:crude|oil|futures))+$")
YIELD = re.compile(
    r"(?i)(?:yield on the )?(?:u\.?s\.? )?(\d\d?)[- ]year (?:u\.?s\.? )?"
    r"treasury(?: note| bond)?(?: yield)?"
)
SPOT = re.compile(
    r"(?i)\b(?:spot(?! month| markets)|xa[ug](?:/?usd)?|lbma|kitco|dated brent|eia|fred)\b"
)
METALS = ("GC=F", "SI=F", "PL=F", "PA=F")
TICKER_ASIDE = re.compile(r"(?P<name>.+?) \((?:\w+: ?)?(?P<ticker>[^() ]{1,12})\)(?P<rest>.*)")
FORMER_NAME = re.compile(r" \([^()]+\)(?= \()")
SAYS_SHARE = re.compile(r"(?i)\b(?:stock|shares?)\b|\(|^\$")
SAYS_COIN = re.compile(r"(?i)\btoken\b|usdt\b|\bbinance\b")
SOLD_AT_RETAIL = re.compile(r"(?i)(?:us |u\.s\. )?(?:gas|gasoline|petrol|diesel|fuel)|.*\+")
# Plain "oil" and "natural gas" are the American futures, unless another benchmark is named.
OTHER_BENCHMARKS = {
    "CL=F": re.compile(r"(?i)\b(?:brent|dubai|murban|urals|opec (?:reference )?basket)\b"),
    "NG=F": re.compile(r"(?i)\b(?:ttf|nbp|jkm)\b"),
}


def find_subject(subject: str, currency: str | None) -> Listing | None:
    """`currency` picks among a company's listings."""
    if aside := TICKER_ASIDE.fullmatch(FORMER_NAME.sub("", subject)):
        name = aside["name"] + aside["rest"]
        return _agreed(name, _named(name), find_listing(aside["ticker"]))
    listing = _named(subject)
    if listing and listing.kind == "stock" and currency:
        return listed_in(listing, currency) or listing
    return listing


def is_about_another(listing: Listing, wording: str) -> bool:
    """`wording` is the question and the terms of its rules."""
    if listing.kind == "stock":
        return bool(SAYS_COIN.search(wording))
    other = OTHER_BENCHMARKS.get(listing.symbol)
    return bool(other and other.search(wording))


def is_spot(listing: Listing, wording: str) -> bool:
    return listing.kind == "commodity" and bool(SPOT.search(wording)) and "futures" not in wording


def says_share(subject: str, rules: str, listing: Listing) -> bool:
    return bool(SAYS_SHARE.search(subject)) or f"({listing.symbol})" in rules


def is_own_name(subject: str, listing: Listing) -> bool:
    """Not a product, as the iPhone is, nor a name that a small firm shares with a coin."""
    name = _bare(subject)
    written, own = key_of(core_of(words_of(name))), key_of(core_of(words_of(listing.name)))
    rank = entry.rank if (entry := catalog().tickers.get(listing.symbol)) else 0
    if written == own or own.removeprefix(written) in GENERIC_WORDS or name == listing.symbol:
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
    if SOLD_AT_RETAIL.fullmatch(name):
        return None
    name = re.sub(r"(?i)(?<=\w)/?usdt$", "/USD", YIELD.sub(r"\1 year treasury yield", name))
    if listing := find_listing(name):
        return listing
    # Only now, since "One Gas" and "CME Group" are names.
    name = INNER.sub("", LEADING.sub("", name))
    listing = find_listing(name) or find_listing(COMMODITY_WORDS.sub("", name))
    is_plain = listing and (listing.kind in ("commodity", "crypto") or "share of" in subject)
    return listing if is_plain else None


def _agreed(name: str, named: Listing | None, by_ticker: Listing | None) -> Listing | None:
    if named and named.kind in ("commodity", "crypto", "index"):
        # Crude Oil (CL) is the future, whichever company is CL. S&P 500 (SPY) is the fund.
        narrows = by_ticker and by_ticker.kind in (named.kind, "etf") and named.kind != "crypto"
        return by_ticker if narrows else named
    if by_ticker is None:
        return None
    # The ticker picks the share class, as in Alphabet (GOOG), but must be the same company's.
    if named:
        return by_ticker if words_of(named.name)[:1] == words_of(by_ticker.name)[:1] else None
    # South Korea ETF (EWY) is part of that fund's name. Tesla (TSLA) revenue is not of Tesla's.
    is_part = set(core_of(words_of(_bare(name)))) <= set(words_of(by_ticker.name))
    return by_ticker if is_part else None
