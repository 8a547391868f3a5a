"""Whether a question has two outcomes, and which of them is Yes."""

import re

from prediction_sentence_embedding.question.spelling import MONTH, QUOTED

Outcomes = tuple[str, str]  # the market's names for Yes and No

# "WHO" is a body, and "When Harry Met Sally" a title.
ASKS_WHICH = re.compile(
    r"(?:(?i:in|on|at|by|to|for|from|until|under|with|after|of) )?(?!WHO [A-Za-z]*[a-z])"
    r"(?i:who|whom|whose|what|when|where|why|how|which)\b"
    r"(?!(?: to)?( [A-Z][a-z]+){2,}(?: \d)? [a-z])"
    r"|(?i:(?:name|list|tell me|explain|describe|predict|forecast|estimate|give me) "
    r"(?:the|who|what|which|when|how|about)\b)"
)
# "Can you tell me who will win?" asks who.
POLITE_OPENING = re.compile(
    r"(?i)^(?:please )?(?:(?:(?:can|could|would) you (?:please )?(?:tell me|say|predict|guess)"
    r"|do you know|i wonder|i(?:['’]d like| want) to know),? )?"
)
ASKS_WHETHER = re.compile(
    r"(?i)(?:will|would|is|are|was|were|does|do|did|has|have|can|could|should|shall)\b"
)
ASKS_THE_ODDS = re.compile(
    r"(?i)\bhow (?:likely|probable)\b|\b(?:chances?|odds|probability|likelihood)"
    r"(?: are there| is there)? (?!(?:of|for|that) (?:each|every))\w"
)
ASKS_AT_THE_END = re.compile(r"\b(?:who|whom|what|when|where|which \w+|how (?:many|much))\?$")
HAS_A_BLANK = re.compile(r"_{2,}|\b(?:by|on|above|below|hit|in) ?(?:\.{3}|…) ?\?")
NAME = r"(?:the )?[A-Z][^\s,]*(?: [A-Z][^\s,]*){0,3}"
MOVE = r"(?:cut|hold|hike|raise|lower|pause|rise|fall)"
ASKS_FOR_A_CHOICE = re.compile(
    rf"Will {NAME} or {NAME} win\b|.* or .* first\?$|.* {MOVE}, {MOVE},? or {MOVE}\b"
)
ALLOWS_EITHER = re.compile(r"(?i)\b(?:either|one of|yes)\b")
# The title of a group of markets names what is unknown, and makes no claim about it.
NAMES_AN_UNKNOWN = re.compile(
    r"(?i)[\w .’'-]{0,60}\b(?:election|cup|championship|prize|award|(?-i:[A-Z])\w*(?<!ed)) "
    r"(?:winner|champion)"
    r"(?: \d{4})?\W*|(?:the )?winner of(?: (?:the|election|\d{4}|(?-i:[A-Z])\w*))+\W*"
    r"|next (?:president|prime minister|pm|pope|leader|chancellor|mayor|ceo)"
    r"(?: of(?: the)?(?: (?-i:[A-Z])\w+){1,2})?\W*"
    r"|(?:(?:highest|lowest) temperature|(?:\S+ ){1,3}(?:price|decision|margin of victory|turnout))"
    r"(?: (?:in|on|at|for|end of)(?: (?:the|end of|(?-i:[A-Z])\w*|\d{1,4},?))+)*\W*"
    r"|# (?:of )?\w.*"
)
CLAUSE_END = re.compile(r"[,:;?]\s+|\.\s+(?=[A-Z])|\s[-–—]\s")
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


def is_open_ended(text: str, rules: str = "") -> bool:
    """Whether it asks who, when or how many. "When it opens, will it hold?" does not."""
    if ASKS_AT_THE_END.search(text) and not re.search(r"\b(?:say|know|reveal|announce)", text):
        return True
    if HAS_A_BLANK.search(QUOTED.sub("", text)):
        return True
    if ASKS_FOR_A_CHOICE.match(text[:MOST_TITLE_CHARS]):
        return not ALLOWS_EITHER.search(f"{text} {rules}")
    clauses = CLAUSE_END.split(POLITE_OPENING.sub("", text.lstrip("\"“'¿ ")))
    if ASKS_THE_ODDS.search(text) or any(map(ASKS_WHETHER.match, clauses)):
        return False
    asked = (clauses[0], clauses[-1])
    is_aside = len(clauses) > 1 and clauses[-1].startswith(("which ", "whose ", "where ", "when "))
    is_short = len(text) < MOST_TITLE_CHARS
    is_a_heading = is_short and NAMES_AN_UNKNOWN.fullmatch(text) and not SIDES.fullmatch(text)
    return bool(is_a_heading or any(map(ASKS_WHICH.match, asked[: 2 - is_aside])))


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
