"""The words of a price question between its subject and its time: "dip to $90k"."""

import re
from dataclasses import dataclass
from typing import Literal

from mechsight_core.markets.currencies import CODES, SIGNS

# What the verb says of when the price counts.
Verb = Literal["touch", "close", "end", "be", "stay", "bare"]

RISE = ("reach", "exceed", "surpass", "top", "break", "cross")
# These take a distance as readily as a level: "drop $20" is not "drop to $20".
RISE_TO = ("rise", "climb", "rally", "surge", "soar", "jump", "recover")
FALL_TO = ("dip", "drop", "fall", "sink", "crash", "plunge", "decline", "slide", "tumble", "dump")
MOVE_TO = (*RISE_TO, *FALL_TO, "go", "get")
RECORD_ONLY = ("make", "set", "see")
VERBS: dict[str, Verb] = {
    **dict.fromkeys((*RISE, *MOVE_TO, *RECORD_ONLY, "hit", "touch"), "touch"),
    "close": "close", "settle": "close", "have closed": "close", "end": "end", "finish": "end",
    **dict.fromkeys(("be trading", "be worth", "be priced", "be quoted", "be", "stand"), "be"),
    "stay": "stay", "remain": "stay", "hold": "stay", "trade": "bare",
}  # fmt: skip
SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
SIGN = f"[{re.escape(''.join(SIGNS))}]"
AMOUNT = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![,.]?\d)"
SCALE = rf"(?:{'|'.join(SCALES)})\b"
EACH = r"share|coin|token|barrel|bbl|(?:troy\ )?(?:ounce|oz)|mmbtu|pound|lb|bushel"
AND_UNDER = r"(?:and|but)\ (?:below|under|(?:less|lower)\ than(?:\ or\ equal\ to)?)"

CLAIM = re.compile(
    rf"""
    (?:\ (?:ever|still|again|have(?=\ an?\ \w+\ price)))?
    (?:\ (?P<verb>{"|".join(map(re.escape, VERBS))})(?:e?s)?
        (?:\ (?:back|the\ (?:trading\ )?(?:day|session)))?)?
    (?:\ (?:\((?P<mark>high|low)\)
    |   (?:at\ )?an?\ (?:(?P<of>closing|settlement)\ )?(?:price|level|value)(?:\ of)?))?
    (?:\ (?P<to>at\ or|equal\ to\ or|or\ (?:exceed|surpass)|at|to))?
    (?:\ (?:
        (?P<above>above|over|past|(?:higher|greater|more)\ than|at\ least|>=?|≥)
    |   (?P<below>below|under|(?:lower|less)\ than|at\ most|<=?|≤)
    |   between
    )(?:\ or\ equal\ to)?)?
    \ ?(?:
        (?:an?\ |another\ )?(?:new\ )?
        (?P<record>(?:all.time|record)(?P<record_close>\ closing)?.high|ath)\b
    |   (?:us|(?P<code_first>usd|eur|gbp|jpy)\ ?)?(?P<sign>{SIGN})?
        (?P<first>{AMOUNT})(?:\ ?(?P<first_scale>{SCALE}))?(?P<percent>%)?
        (?:\ ?(?:[-–—]|to|and|{AND_UNDER})\ ?{SIGN}?
            (?P<second>{AMOUNT})(?:\ ?(?P<second_scale>{SCALE}))?%?)?
        (?:\ ?(?P<code>usdt?|eur|gbp|jpy|(?:us\ )?dollars|euros|yen)\b)?
        (?:(?P<points>\ points)|\ ?(?:per|an?|/)\ ?(?:{EACH})\b)?
        (?:(?P<or_more>\+|\ or\ (?:more|higher|above))|(?P<or_less>\ or\ (?:less|lower|below)))?
        (?:\ \((?P<late_mark>high|low)\))?
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Claim:
    start: int  # offsets in the question
    end: int
    verb: Verb
    levels: tuple[float, ...]  # none for an all-time high, and two for a band
    side: bool | None  # True for "above" and False for "below", where the words say it outright
    leans_up: bool  # as "reach" does, though the rules may say otherwise
    currency: str | None
    unit: Literal["percent", "points"] | None
    is_level: bool  # and not a distance, as in "drop $20"
    is_bracket: bool  # "close at $90+" is one of a set of bands for the last price
    names_close: bool  # "a closing price of", "a record closing high"


def find_claim(text: str) -> Claim | None:
    """The first that is more than a bare number, as in "S&P 500"."""
    for space in re.finditer(" ", text):
        words = CLAIM.match(text, space.start())
        if words and any(words[part] for part in ("verb", "above", "below", "record", "sign")):
            return _read(words)
    return None


def _names_a_level(words: re.Match[str]) -> bool:
    verb, side = (words["verb"] or "").lower(), (words["above"] or words["below"] or "").lower()
    if words["record"]:
        return not words["below"] and verb not in FALL_TO
    if verb in RECORD_ONLY:
        return False
    if verb in MOVE_TO and not words["to"]:
        fits = ("below", "under") if verb in FALL_TO else ("above", "over", "past")
        return side in fits or (verb in ("go", "get") and side in ("below", "under"))
    return True


def _read(words: re.Match[str]) -> Claim:
    verb, mark = (words["verb"] or "").lower(), (words["mark"] or words["late_mark"] or "").lower()
    up = bool(words["above"] or words["or_more"] or words["record"] or mark == "high")
    down = bool(words["below"] or words["or_less"] or mark == "low" or verb in FALL_TO)
    # In "$100-105k" the scale belongs to both.
    scales = words["first_scale"] or words["second_scale"], words["second_scale"]
    levels = tuple(
        float(amount.replace(",", "")) * SCALES.get((scale or "").lower(), 1)
        for amount, scale in zip((words["first"], words["second"]), scales, strict=True)
        if amount
    )
    code = (words["code"] or words["code_first"] or "").lower().removesuffix("t")
    return Claim(
        start=words.start(),
        end=words.end(),
        verb=VERBS.get(verb, "bare"),
        levels=levels,
        side=up if up != down else None,
        leans_up=verb in (*RISE, *RISE_TO),
        currency=SIGNS.get(words["sign"]) or CODES.get(code),
        unit="percent" if words["percent"] else "points" if words["points"] else None,
        is_level=_names_a_level(words) and all(levels),
        is_bracket=VERBS.get(verb) == "close"
        and (words["to"] or "").lower() == "at"
        and not words["record"],
        names_close=bool(words["of"] or words["record_close"]),
    )
