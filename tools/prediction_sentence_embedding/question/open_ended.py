"""Questions that have no Yes and No: who, when, how many, which of these."""

import re

from prediction_sentence_embedding.question.outcomes import (
    ASKS_WHETHER,
    MOST_TITLE_CHARS,
    NAME,
    SIDES,
)
from prediction_sentence_embedding.question.spelling import QUOTED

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
ASKS_THE_ODDS = re.compile(
    r"(?i)\bhow (?:likely|probable)\b|\b(?:chances?|odds|probability|likelihood)"
    r"(?: are there| is there)? (?!(?:of|for|that) (?:each|every))\w"
)
ASKS_AT_THE_END = re.compile(r"\b(?:who|whom|what|when|where|which \w+|how (?:many|much))\?$")
REPORTS = re.compile(r"\b(?:say|know|reveal|announce)")  # "Will she say when?"
HAS_A_BLANK = re.compile(r"_{2,}|\b(?:by|on|above|below|hit|in) ?(?:\.{3}|…) ?\?")
MOVE = r"(?:cut|hold|hike|raise|lower|pause|rise|fall)"
ASKS_FOR_A_CHOICE = re.compile(
    rf"Will {NAME} or {NAME} win\b|.* or .* first\?$|.* {MOVE}, {MOVE},? or {MOVE}\b"
)
ALLOWS_EITHER = re.compile(r"(?i)\b(?:either|one of|yes)\b")
# The title of a group of markets names what is unknown, and makes no claim about it.
NAMES_AN_UNKNOWN = re.compile(
    r"(?:[\w .’'-]{0,60}\b(?:election|cup|championship|prize|award|[A-Z]\w*(?<!ed)) "
    r"(?i:winner|champion)(?: \d{4})?"
    r"|(?i:(?:the )?winner of)(?: (?:the|election|\d{4}|[A-Z]\w*))+"
    r"|(?i:next (?:president|prime minister|pm|pope|leader|chancellor|mayor|ceo))"
    r"(?: of(?: the)?(?: [A-Z]\w+){1,2})?"
    r"|(?i:(?:highest|lowest) temperature|(?!record|new|high|low)(?:\S+ ){1,3}price"
    r"|(?:fed|(?:\S+ ){0,3}(?:bank|rates?)) decision|(?:\S+ ){1,4}margin of victory)"
    r"(?: (?:in|on|at|for|end)(?: (?:in|on|at|the|end|of|[A-Z]\w*|\d{1,4},?))+)?"
    r")\W*|# \w.*"
)
CLAUSE_END = re.compile(r"[,:;?]\s+|\.\s+(?=[A-Z])|\s[-–—]\s")


def is_open_ended(text: str, rules: str = "") -> bool:
    """Whether it asks who, when or how many. "When it opens, will it hold?" does not."""
    if ASKS_AT_THE_END.search(text) and not REPORTS.search(text):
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
