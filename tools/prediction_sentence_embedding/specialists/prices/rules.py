"""What a market's resolution rules add to its question about a price."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from mechsight_core.dates import find_dates
from prediction_sentence_embedding.question.clock import CLOCK
from prediction_sentence_embedding.question.timeframe import DAY, Timeframe, latest_by

MOST_TERMS_CHARS = 1_000
SENTENCE_END = re.compile(r"(?<=[.!?])[\"”]?\s+(?=[A-Z])|(?<=\.[\"”])\s+|\n\s*\n|\n(?=[A-Z])")
RESOLVES = re.compile(r"(?i)\bresol[vu]|\byes\b|^(?:any|only)\b")
# Halts, splits and outages, and the sources that do not count.
EXCEPTION = re.compile(r"(?i)(?:if|in the event|should|in case|(?:please )?note)\b(?!.*\byes\b)")
RULED_OUT = re.compile(
    r"(?i)\botherwise\b.*|\b(?:not|rather than|regardless of|excluding) [^,.;)]*"
    r"|^.*\b(?:do|does|will) not (?:count|be (?:considered|used))|\bby market (?:cap\w*|value)"
)
NOT_A_PRICE = re.compile(
    r"(?i)\b(?:market cap\w*|valuation|fdv|dominance|revenue|retail (?:\w+ )?price"
    r"|consecutive|average(?: \w+){0,2} (?:price|close)s?"
    r"|(?:weekly|monthly|moving) average|average of|bureau of labor|bls|aaa)\b"
)
ANY_PRICE = re.compile(
    r"(?i)\bany (?:time|point|date|(?:trading )?day|[\w -]{0,25}candle)"
    r"|\bimmediately resolve|\bever\b"
)
LAST_PRICE = re.compile(
    r"(?i)\b(?:final|last) (?:trading day|market close)|\bclos(?:e|ing)\W{0,2} price"
)
CLOSES_ONLY = re.compile(
    r"(?i)\b(?:settlement|closing) price|\bdaily close|\bcloses (?:at|above|below)"
    r"|\bfred\b|\byield curve rates"
)
HIGH = re.compile(r"(?i)\bhigh(?:/low)?\W{0,2} price|\bcandle high|\bor (?:higher|above|greater)\b")
LOW = re.compile(r"(?i)\blow\W{0,2} price|\bcandle low|\bor (?:lower|below|less)\b")
NOON = re.compile(r"(?i)\bnoon\b")
FROM_THE_OPEN = re.compile(r"(?i)\bopen(?:ing)?\W{0,2} price")
RECORD = re.compile(
    r"(?i)\b(?:higher than|above|exceeds|high of) \$(\d[\d,]*(?:\.\d+)?)\b(?! ?[km])"
)
CREATION = re.compile(
    r"(?i)\bmarket(?:['’]s)? creation|\bcreation of (?:this|the) market|\bmarket (?:is|was) created"
)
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
    at_noon: bool
    names_the_open: bool
    record: float | None  # the old high, where they state it


def terms_of(rules: str) -> str:
    """The sentences that say how the market resolves, without its background."""
    sentences = (" ".join(sentence.split()) for sentence in SENTENCE_END.split(rules))
    terms = (one for one in sentences if RESOLVES.search(one) and not EXCEPTION.match(one))
    return " ".join(RULED_OUT.sub("", one[:MOST_TERMS_CHARS]) for one in terms)[:MOST_TERMS_CHARS]


def read_rules(terms: str, when: Timeframe, today: date, *, once_more: bool) -> PriceRules:
    """A question about doing it `once_more` does not count the part of its period that is past."""
    opens = _opening_day(terms, when, today)
    if (
        not opens
        and when.opens
        and (when.opens > today or not (once_more or CREATION.search(terms)))
    ):
        opens = when.opens
    record = RECORD.search(terms)
    high, low = bool(HIGH.search(terms)), bool(LOW.search(terms))
    last_price: Literal["last price"] | None = "last price" if LAST_PRICE.search(terms) else None
    return PriceRules(
        opens=opens,
        watches="any price" if ANY_PRICE.search(terms) else last_price,
        closes_only=bool(CLOSES_ONLY.search(terms)),
        upward=high if high != low else None,
        at_noon=bool(NOON.search(terms)),
        names_the_open=bool(FROM_THE_OPEN.search(terms)),
        record=float(record[1].replace(",", "")) or None if record else None,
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
