"""Currencies by their everyday names, and exchange rates as Yahoo lists them."""

import re

from mechsight_core.markets.listing import Listing

SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
NAMES = {
    "USD": "dollar|us dollar|american dollar|buck|greenback",
    "EUR": "euro",
    "GBP": "pound|british pound|uk pound|sterling|pound sterling|quid|pence",
    "JPY": "yen|japanese yen",
    "CHF": "franc|swiss franc",
    "CAD": "canadian dollar|loonie",
    "AUD": "australian dollar|aussie dollar",
    "NZD": "new zealand dollar",
    "HKD": "hong kong dollar",
    "SGD": "singapore dollar",
    "CNY": "yuan|chinese yuan|renminbi|rmb",
    "INR": "rupee|indian rupee",
    "KRW": "korean won|south korean won",
    "MXN": "peso|mexican peso",
    "BRL": "brazilian real|reais",
    "ZAR": "rand|south african rand",
    "SEK": "swedish krona",
    "NOK": "norwegian krone",
    "DKK": "danish krone",
    "PLN": "zloty|polish zloty",
    "TRY": "lira|turkish lira",
    "TWD": "taiwan dollar|taiwanese dollar",
    "THB": "baht|thai baht",
    "PHP": "philippine peso",
    "ILS": "shekel|israeli shekel",
    "RUB": "ruble|rouble|russian ruble",
}
CODES = {
    spelling: code
    for code, names in NAMES.items()
    for name in names.split("|")
    for spelling in (name, f"{name}s", code.lower())
}
# The market quotes these in dollars, and the dollar in all the rest.
QUOTED_IN_DOLLARS = ("EUR", "GBP", "AUD", "NZD")
CURRENCY = "|".join(sorted(CODES, key=len, reverse=True))
JOINER = r" ?[/-] ?| (?:to|in|into|vs\.?|versus|against|per)(?: the)? | (?:to|for) (?:an?|one) | ?"
PAIR = rf"({CURRENCY})({JOINER})({CURRENCY})(?:=x)?"


def currencies_in(phrase: str) -> list[str]:
    """The one currency that the whole phrase names, or the two of its pair."""
    phrase = phrase.lower().removeprefix("the ")
    if pair := re.fullmatch(PAIR, phrase):
        return [pair[1], pair[3]]
    return [phrase] if phrase in CODES else []


def exchange_rate(phrase: str) -> Listing | None:
    """From "EUR/USD" or "dollar to yen"; a currency named alone is set against the dollar."""
    phrase = phrase.lower().removeprefix("the ")
    if alone := CODES.get(phrase):
        base, quote = against_the_dollar(alone)
    elif pair := re.fullmatch(PAIR, phrase):
        base, quote = base_and_quote(*pair.groups())
    else:
        return None
    if base == quote:
        return None
    return Listing(f"{base.removeprefix('USD')}{quote}=X", f"{base}/{quote}", "currency")


def against_the_dollar(code: str) -> tuple[str, str]:
    return (code, "USD") if code in QUOTED_IN_DOLLARS else ("USD", code)


def base_and_quote(first: str, joiner: str, second: str) -> tuple[str, str]:
    """The currency that is priced, and the one that it is priced in."""
    one, other, joiner = CODES[first], CODES[second], joiner.strip()
    is_plural = first.endswith("s") or first in ("yen", "yuan", "rand", "baht")
    if joiner.startswith("per") or joiner.endswith((" a", " an", " one")):
        return other, one
    if joiner == "to the" and is_plural:  # "dollars to the pound"
        return other, one
    if other == "USD" and joiner.startswith(("to the", "against", "v")):
        return against_the_dollar(one)
    return one, other
