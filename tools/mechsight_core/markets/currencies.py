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
    "BRL": "brazilian real",
    "ZAR": "rand|south african rand",
    "SEK": "swedish krona",
    "NOK": "norwegian krone",
    "DKK": "danish krone",
    "PLN": "zloty|polish zloty",
    "TRY": "lira|turkish lira",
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
JOINER = r"(?: ?[/-] ?| (?:to|in|into|vs\.?|versus|against|per)(?: the)? | ?)"
PAIR = rf"({CURRENCY}){JOINER}({CURRENCY})(?:=x)?"


def exchange_rate(phrase: str) -> Listing | None:
    """From "EUR/USD" or "dollar to yen"; a currency named alone is set against the dollar."""
    phrase = phrase.lower().removeprefix("the ")
    if alone := CODES.get(phrase):
        base, quote = (alone, "USD") if alone in QUOTED_IN_DOLLARS else ("USD", alone)
    elif pair := re.fullmatch(PAIR, phrase):
        base, quote = CODES[pair[1]], CODES[pair[2]]
        if " per " in phrase:
            base, quote = quote, base
    else:
        return None
    if base == quote:
        return None
    return Listing(f"{base.removeprefix('USD')}{quote}=X", f"{base}/{quote}", "currency")
