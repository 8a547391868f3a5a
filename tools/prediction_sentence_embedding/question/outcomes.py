"""Which side of a two-sided title is Yes."""

import re

from prediction_sentence_embedding.question.spelling import MONTH

Outcomes = tuple[str, str]  # the market's names for Yes and No

ASKS_WHETHER = re.compile(
    r"(?i)(?:will|would|is|are|was|were|does|do|did|has|have|can|could|should|shall)\b"
)
NAME = r"(?:the )?[A-Z][^\s,]*(?: [A-Z][^\s,]*){0,3}"
RULES_SAY = re.compile(r"(?i)\bresolves? (?:to |as )?\W?yes\b")
OVER_UNDER = re.compile(r"(?i)\b(?:o/u|over/under) ([\d.]*\d)")
UP_OR_DOWN = re.compile(r"(?i)\bup or down\b")
HANDICAP = re.compile(r"(?i)(?:spread|handicap): ([^:()]+ \([-+][\d.]+\))")
SIDES = re.compile(
    r"(?:[^:]*: )*(?P<one>[^:]+?) (?i:vs?\.?|versus|@) (?P<other>[^:(?]+?)"
    r"(?: \([^?]*| - [^?]*|: (?i:.*(?:winner|moneyline)\??)|\?)?"
)
DASHED_SIDES = re.compile(rf"(?P<one>{NAME}) [-–—] (?!{MONTH})(?P<other>{NAME})(?<!\?)")
# "A vs. B goes to overtime?" is a Yes/No question.
IS_A_CLAIM = re.compile(r"\b(?:by|before|ends?|goes|go|to|draw|happens?|[a-z]+ed)\b")
MOST_TITLE_CHARS = 300


def implied_outcomes(text: str, rules: str) -> Outcomes | None:
    """A two-sided market lists its first side first, and that is the side that it prices."""
    if RULES_SAY.search(rules) or text.startswith("NRFI"):  # baseball's "no run, first inning"
        return None
    if line := OVER_UNDER.search(text):
        return f"Over {line[1]}", f"Under {line[1]}"
    if UP_OR_DOWN.search(text):
        return "Up", "Down"
    if side := HANDICAP.search(text):
        return f"{side[1]} covers", "It does not"
    is_title = len(text) < MOST_TITLE_CHARS and not ASKS_WHETHER.match(text)
    sides = (SIDES.fullmatch(text) or DASHED_SIDES.fullmatch(text)) if is_title else None
    if (
        sides
        and " - " not in sides["other"]
        and not IS_A_CLAIM.search(f"{sides['one']} {sides['other']}")
    ):
        return sides["one"], sides["other"]
    return None
