"""Sums of money: "$1,000", "5k", "2.5 million euros", "ten grand"."""

import re

from mechsight_core.dates.words import SMALL_NUMBERS, TENS_NUMBERS
from mechsight_core.markets.currencies import CODES, CURRENCY, SIGNS

SCALES = {
    "hundred": 100,
    **dict.fromkeys(("k", "thousand", "grand"), 1000),
    **dict.fromkeys(("m", "mm", "mil", "million"), 10**6),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
}
SPELLED = SMALL_NUMBERS | TENS_NUMBERS | {"a": 1}
SIGN = f"[{''.join(SIGNS)}]"
AMOUNT = re.compile(
    rf"(?P<before>(?:us)?{SIGN} ?|(?:usd|eur|gbp|jpy|chf|cad|aud|inr) ?)?"
    rf"(?:(?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,4}}(?:\.\d\d?)?|\d{{1,13}}(?:\.\d\d?)?)(?![.,]?\d)"
    rf"|(?P<spelled>(?:(?:{'|'.join(SPELLED)})[ -]){{1,2}}))"
    rf"(?P<scales>(?: ?(?:{'|'.join(SCALES)})\b){{0,2}})"
    rf"(?: ?(?P<after>{SIGN}|(?:{CURRENCY})\b))?(?!\w)",
    re.IGNORECASE,
)


def is_plainly_money(found: re.Match[str]) -> bool:
    """A bare 2000 may be a year, and "a dollar" an exchange rate."""
    if found["spelled"]:
        return bool(found["scales"] or (found["after"] and found["spelled"].lower() != "a "))
    return bool(found["before"] or found["after"] or found["scales"] or "," in found["digits"])


def read_amount(phrase: str) -> tuple[float, str | None] | None:
    """The sum, and its currency if one is written."""
    if not (found := AMOUNT.fullmatch(phrase.strip().lower())):
        return None
    if found["digits"]:
        value = float(found["digits"].replace(",", ""))
    else:
        value = sum(SPELLED[word] for word in re.findall("[a-z]+", found["spelled"]))
    for scale in found["scales"].split():
        value *= SCALES[scale]
    unit = (found["after"] or found["before"] or "").strip()
    return (float(value), SIGNS.get(unit[-1:]) or CODES.get(unit)) if value else None
