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
    "close": "close", "settle": "close", "end": "end", "finish": "end",
    "be trading": "be", "be worth": "be", "be": "be",
    "stay": "stay", "remain": "stay", "trade": "bare",
}  # fmt: skip
SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
SIGN = f"[{re.escape(''.join(SIGNS))}]"
AMOUNT = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![,.]?\d)"
SCALE = rf"(?:{'|'.join(SCALES)})\b"
EACH = r"share|coin|token|barrel|bbl|(?:troy\ )?(?:ounce|oz)"

CLAIM = re.compile(
    rf"""
    (?:\ (?:ever|still|again))?
    (?:\ (?P<verb>{"|".join(map(re.escape, VERBS))})(?:e?s)?
        (?:\ (?:back|the\ day))?)?
    (?:\ (?:\((?P<mark>high|low)\)|an?\ (?:price|level|value)\ of))?
    (?:\ (?P<to>at\ or|equal\ to\ or|or\ exceed|at|to))?
    (?:\ (?:
        (?P<above>above|over|past|(?:higher|greater|more)\ than|at\ least|>=?|≥)
    |   (?P<below>below|under|(?:lower|less)\ than|at\ most|<=?|≤)
    |   between
    ))?
    \ ?(?:
        (?:an?\ |another\ )?(?:new\ )?(?P<record>all.time.high|record\ high|ath)\b
    |   (?:us)?(?P<sign>{SIGN})?(?P<first>{AMOUNT})(?:\ ?(?P<first_scale>{SCALE}))?(?P<percent>%)?
        (?:\ ?(?:[-–—]|to|and)\ ?{SIGN}?(?P<second>{AMOUNT})(?:\ ?(?P<second_scale>{SCALE}))?%?)?
        (?:\ ?(?P<code>usdt?|eur|gbp|jpy|dollars|euros|yen)\b)?
        (?:(?P<points>\ points)|\ ?(?:per|an?|/)\ ?(?:{EACH})\b)?
        (?:(?P<or_more>\+|\ or\ (?:more|higher|above))|(?P<or_less>\ or\ (?:less|lower|below)))?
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


def find_claim(text: str, start: int) -> Claim | None:
    """The first after `start` that is more than a bare number, as in "S&P 500"."""
    for space in re.finditer(" ", text):
        words = CLAIM.match(text, space.start()) if space.start() > start else None
        if words and any(words[part] for part in ("verb", "above", "below", "record", "sign")):
            claim = _read(words)
            return claim if _names_a_level(words) and all(claim.levels) else None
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
    verb, mark = (words["verb"] or "").lower(), (words["mark"] or "").lower()
    up = bool(words["above"] or words["or_more"] or words["record"] or mark == "high")
    down = bool(words["below"] or words["or_less"] or mark == "low" or verb in FALL_TO)
    # In "$100-105k" the scale belongs to both.
    scales = words["first_scale"] or words["second_scale"], words["second_scale"]
    levels = (
        float(amount.replace(",", "")) * SCALES.get((scale or "").lower(), 1)
        for amount, scale in zip((words["first"], words["second"]), scales, strict=True)
        if amount
    )
    code = (words["code"] or "").lower().removesuffix("t")
    return Claim(
        start=words.start(),
        end=words.end(),
        verb=VERBS.get(verb, "bare"),
        levels=tuple(levels),
        side=up if up != down else None,
        leans_up=verb in (*RISE, *RISE_TO),
        currency=SIGNS.get(words["sign"]) or CODES.get(code),
        unit="percent" if words["percent"] else "points" if words["points"] else None,
    )
