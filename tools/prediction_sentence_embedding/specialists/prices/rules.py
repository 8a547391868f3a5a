"""What a market's resolution rules add to its question about a price."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from mechsight_core.dates import find_dates
from prediction_sentence_embedding.question.timeframe import (
    CLOCK,
    DAY,
    MOST_RULES_CHARS,
    Timeframe,
    latest_by,
)

NOT_A_PRICE = re.compile(
    r"(?i)\b(?:market cap\w*|valuation|fdv|dominance|revenue|retail|average price|consecutive)\b"
)
ANY_PRICE = re.compile(
    r"(?i)\bany (?:time|point|(?:trading )?day|[\w -]{0,25}candle)|\bimmediately resolve|\bever\b"
)
LAST_PRICE = re.compile(
    r"(?i)\b(?:final|last) (?:trading day|market close)|\bclos(?:e|ing)\W{0,2} price"
)
CLOSES_ONLY = re.compile(
    r"(?i)\b(?:settlement|closing) price|\bdaily close|\bcloses (?:at|above|below)"
)
HIGH = re.compile(r"(?i)\bhigh(?:/low)?\W{0,2} price|\bcandle high|\bor (?:higher|above|greater)\b")
LOW = re.compile(r"(?i)\blow\W{0,2} price|\bcandle low|\bor (?:lower|below|less)\b")
CREATION = re.compile(r"(?i)\bmarket(?:['’]s)? creation|\bcreation of (?:this|the) market")
OPENS_AFTER = re.compile(
    r"(?i)(?:\b(?:between|from|since|starting(?: on| from)?|(?P<after>after))\s+"
    r"(?:[\d:]+ ?[ap]m \w+ on )?|creation \()$"
)


@dataclass(frozen=True, slots=True)
class PriceRules:
    opens: date | None  # the first whole day of the window, by the rules or else the question
    watches: Literal["any price", "last price"] | None
    closes_only: bool
    upward: bool | None


def read_rules(rules: str, when: Timeframe, today: date) -> PriceRules | None:
    """None when they show that the question is not about a listing's plain price."""
    # The terms for Yes come first. What follows covers halts, splits and sources.
    terms = re.split(r"(?i)\botherwise\b", rules[:MOST_RULES_CHARS])[0]
    if NOT_A_PRICE.search(terms):
        return None
    opens = _opening_day(terms, when, today)
    if not opens and not CREATION.search(terms):
        opens = when.opens
    high, low = bool(HIGH.search(terms)), bool(LOW.search(terms))
    last_price: Literal["last price"] | None = "last price" if LAST_PRICE.search(terms) else None
    return PriceRules(
        opens=opens,
        watches="any price" if ANY_PRICE.search(terms) else last_price,
        closes_only=bool(CLOSES_ONLY.search(terms)),
        upward=high if high != low else None,
    )


def _opening_day(terms: str, when: Timeframe, today: date) -> date | None:
    for found in find_dates(terms, today):
        cue = OPENS_AFTER.search(terms[max(0, found.start - 40) : found.start])
        first = found.first if found.has_year else latest_by(found.first, when.deadline)
        if not cue or first > when.deadline:
            continue
        # A market is often made just after its level was touched, so part of a day does not count.
        hour = CLOCK.search(terms[found.start - len(cue[0]) : found.end + len(", at 12:00 PM")])
        is_part_day = "creation" in cue[0] or (
            hour and not hour[0].startswith(("00:00", "12:00 AM"))
        )
        return first + DAY if cue["after"] or is_part_day else first
    return None
