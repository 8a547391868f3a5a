"""Sums of money, counts and percentages: "$1,000", "5k", "ten grand", "0.35", "60%"."""

import re

from mechsight_core.dates.words import SMALL_NUMBERS, TENS_NUMBERS
from mechsight_core.markets.currencies import CODES, CURRENCY, SIGNS
from stock_price_chat.spans.span import Span
from stock_price_chat.spans.tags import Tag

SCALES = {
    "hundred": 100,
    "dozen": 12,
    **dict.fromkeys(("k", "thousand", "grand"), 1000),
    **dict.fromkeys(("m", "mm", "mil", "million"), 10**6),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
    **dict.fromkeys(("t", "tn", "trillion"), 10**12),
}
SPELLED = SMALL_NUMBERS | TENS_NUMBERS | {"a": 1, "half a": 0.5, "zero": 0}
DOLLARS = {"us$": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "hk$": "HKD"}
SIGN = f"[{''.join(SIGNS)}]"
WORDS = "|".join(sorted(SPELLED, key=len, reverse=True))
AMOUNT = re.compile(
    rf"(?P<before>(?:us|ca?|au?|hk)\$ ?|{SIGN} ?|(?:usd|eur|gbp|jpy|chf|cad|aud|inr) ?)?"
    r"(?:(?P<digits>(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,13})(?:\.\d{1,8})?)(?![.,]?\d)"
    rf"|(?P<spelled>(?:{WORDS})\b(?:(?<=ty)[ -](?:{'|'.join(SMALL_NUMBERS)})\b)?))"
    rf"(?P<scales>(?: ?(?:{'|'.join(SCALES)})\b(?![&'-])){{0,2}})"
    rf"(?: ?(?P<percent>%|per ?cent\b|pct\b)"
    rf"|(?: ?(?P<after>{SIGN}(?! ?\w)|(?:{CURRENCY})\b))?(?!\w))",
    re.IGNORECASE,
)


def number_at(text: str, start: int) -> Span | None:
    if not (found := AMOUNT.match(text, start)):
        return None
    spelled, scales = (found["spelled"] or "").lower(), found["scales"].lower()
    if spelled in ("a", "one") and not scales and not found["percent"]:
        return None  # "a dollar" is an exchange rate, and "one" a pronoun
    if spelled:
        value = SPELLED.get(spelled) or sum(SPELLED[word] for word in re.split("[ -]", spelled))
    else:
        value = float(found["digits"].replace(",", ""))
    for scale in scales.split():
        value *= SCALES[scale]
    unit = (found["after"] or found["before"] or "").strip().lower()
    code = DOLLARS.get(unit) or SIGNS.get(unit) or CODES.get(unit)
    if unit == "pence":
        return Span("number", found[0], start, found.end(), value=value)
    is_money = code or "grand" in scales
    tag: Tag = "percent" if found["percent"] else "amount" if is_money else "number"
    return Span(tag, found[0], start, found.end(), value=float(value), code=code)
