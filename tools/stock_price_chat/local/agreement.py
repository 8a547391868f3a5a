"""Decides whether the model's sentence says just what the computed one says."""

import re
from datetime import date

from stock_price_chat.wording import MONTHS, SIGNS, day_text

# For each measure that the model may word: its words, and the computed sentence's.
MEASURE_WORDS: dict[str, tuple[str, str]] = {
    "close": ("closed at", "closed at"),
    "open": ("opened at", "opened at"),
    "high": ("reached a high of", "had a high of"),
    "low": ("fell to a low of", "had a low of"),
    "volume": ("traded", "had a volume of"),
}
NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
CLAIM = re.compile(
    rf"(?P<figure>{NUMBER}) (?P<unit>\w+) on "
    rf"(?P<month>{'|'.join(MONTHS)}) (?P<day>\d\d?), (?P<year>\d{{4}})\."
)


def agrees(response: str, sentence: str, metric: str) -> bool:
    """A sentence that says more than one figure on one day, such as a price adjusted for a split,
    has no match: the model's would leave that out."""
    its_words, our_words = MEASURE_WORDS[metric]
    its_name, _, its_claim = response.partition(f" {its_words} ")
    our_name, _, our_claim = sentence.partition(f" {our_words} ")
    claim = CLAIM.fullmatch(its_claim)
    if not claim or not _same_company(its_name, our_name):
        return False
    try:
        day = date(int(claim["year"]), MONTHS.index(claim["month"]) + 1, int(claim["day"]))
    except ValueError:
        return False
    sign = SIGNS.get(claim["unit"])
    amount = rf"{re.escape(sign)}({NUMBER})" if sign else rf"({NUMBER}) {claim['unit']}"
    ours = re.fullmatch(rf"{amount} on \w+ {day_text(day)}\.", our_claim)
    return ours is not None and _value(ours[1]) == _value(claim["figure"])


def _same_company(its_name: str, our_name: str) -> bool:
    """The model may shorten "Apple Inc. (AAPL)", but must keep the symbol and add nothing."""
    its, ours = (re.findall(r"[^\s(),]+", name.casefold()) for name in (its_name, our_name))
    return its[-1:] == ours[-1:] and set(its) <= set(ours)


def _value(number: str) -> float:
    return float(number.replace(",", ""))
