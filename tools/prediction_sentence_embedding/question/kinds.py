"""The kind of a question, from its wording alone."""

import re
from typing import Literal, get_args

Kind = Literal[
    "event",  # something must happen
    "status_quo",  # something must go on, or fail to happen
    "figure",  # a statistic against a threshold
    "one_of_many",  # one entrant, or one bracket, among several
    "election",
    "game",
    "price",
    "temperature",
    "posts",
    "mention",
    "earnings",
]
KINDS: tuple[Kind, ...] = get_args(Kind)

MOST_CHARS = 400  # a question shows its kind early
QUOTED = re.compile(r"[\"“][^\"“”]*[\"”]|(?<!\w)['‘][^'‘’]*['’](?!\w)")
TICKER = re.compile(r"\([A-Z^][A-Z0-9.=]{0,6}\)|\b[A-Z]{3}/[A-Z]{3}\b")

COMPARED = (
    r"(?:above|below|over|under|exceeds?|surpass(?:es)?|at least|at most|between"
    r"|(?:more|less|fewer|greater|higher|lower) than)"
)
NUMBER = r"[$€£¥]?-?\d"
SUM = r"[$€£¥]\d(?![\d,.]* ?(?:[mbt]n?|\w+illion)\b)"  # a price, not a budget
MOVES = r"(?:clos|settl|trad)(?:e|es|ing)|(?:finish|hit|reach|dip|drop|fall|rise|touch|top|end)e?s?"
ASSET = (
    r"\b(?:bitcoin|btc|ethereum|eth|solana|xrp|dogecoin|bnb|gold|silver|crude|brent|wti|s&p 500"
    r"|nasdaq|dow jones|nikkei|ftse|dax|stock|shares?|token|futures|exchange rate|ticker)\b"
)
BALLOT = (
    r"\b(?:elections?|primary|primaries|caucus|run-?off|by-election|referendum|mayoral|seats"
    r"|gubernatorial|popular vote|(?:senate|house|governor\S*) race|(?:first|second|1st|2nd) round)\b"
)
# The first that matches decides. Quoted words have become `""`, and a ticker the word "ticker".
WORDINGS: tuple[tuple[Kind, str], ...] = (
    (
        "temperature",
        r"\b(?:high|low|max|min)\w* temp\w* (?:in|at|for)\b.*\d ?(?:°|º|degrees|[cf]\b)",
    ),
    (
        "posts",
        r"\b(?:post|tweet)s?\b.*\d.*\b(?:tweets|posts|truths|times)\b|(?:#|number) of tweets",
    ),
    (
        "mention",
        r"\b(?:says?|mentions?|utters?|tweets?|posts?)(?: the \w+)? \"\"|\"\" be (?:said|mentioned)",
    ),
    ("earnings", r"\b(?:beats?|tops?|exceeds?)\b.{0,40}\b(?:earnings|eps)\b(?! call)"),
    (
        "earnings",
        r"\bbeats? .{0,40}\b(?:revenue|profit|sales)\b.{0,20}\b(?:estimate|expectation|consensus)",
    ),
    ("price", r"\bup or down\b"),
    (
        "game",
        r"\bo/u\b|\bover/under\b|\bspread:|\bhandicap\b|\([-+]\d+\.5\)|\bboth teams\b|\bin a draw\b",
    ),
    (
        "game",
        r"^(?!will\b).*\bvs\b|\bvs\b.*\b(?:match|game|fight|win|score)|\b(?:win|score)\b.*\bvs\b",
    ),
    ("game", r"^will (?:\S+ ){1,6}win(?: on \d{4}-\d\d-\d\d)?\??$|\bby (?:ko|tko|submission)\b"),
    (
        "game",
        r"\bgo the distance\b|\b(?:beat|defeat|against)\b.*\b(?:match|game|final|fight|bout)\b",
    ),
    ("event", r"\b(?:publicly|officially) (?:announce|confirm|report|release)"),
    ("price", rf"{ASSET}.*(?:\b(?:{MOVES}|{COMPARED}|be)\b.*{SUM}|\ball.time high\b)"),
    (
        "price",
        rf"{ASSET}(?: \S+){{0,3}} (?:{MOVES}|be)(?: at| to| {COMPARED})? \d[\d,.]*k?(?![\d,.]*%)",
    ),
    ("price", rf"\b(?:{MOVES})(?: \((?:high|low)\)| at| to| {COMPARED})? {SUM}"),
    ("status_quo", r"\b(?:still|remains?|stays?|continues? to|unchanged|no change|survives?)\b"),
    (
        "status_quo",
        r"^will (?:there be no|no)\b|^no\b|\bnot (?!later|less|more)|\b(?:keep|hold|maintain)s? .*\brates?\b",
    ),
    (
        "election",
        rf"\b(?:wins?|winner|lose|advance|finish|qualify|place|margin|votes?|turnout)\b.*{BALLOT}",
    ),
    ("election", rf"{BALLOT}.*\b(?:winner|margin|turnout|pass(?:es)?)\b|\bbe (?:re-?)?elected\b"),
    (
        "election",
        r"\b(?:democrat\w*|republican|gop|labou?r|party|presidential) nomin(?:ee|ation)\b",
    ),
    (
        "one_of_many",
        r"\bwins? (?:the|best|\d{4}|(?:\w+ )+of the year)\b(?! (?:\w+ )?(?:case|lawsuit|appeal|contract|vote)\b)",
    ),
    (
        "one_of_many",
        r"\b(?:be|have|has|is)(?: named| ranked)?(?: the| a)? (?:next|top|best|#\d|no\. ?\d|\w+est|most|second|third)\b",
    ),
    (
        "one_of_many",
        r"\b(?:winner|champions?|mvp|of the year)\b(?! \w+ed\b)(?<!end of the year)|\bwins? .*\b(?:cup|open|bowl|award|prize|championship|title)\b",
    ),
    (
        "one_of_many",
        rf"\bbetween {NUMBER}\S* (?:\w+illion )?and {NUMBER}(?!\d? [a-z]{{3,9}} \d{{4}})|\bexactly \d|\b(?:be|have|win|by) {NUMBER}[\d,.]*[kmb%]? ?[-–] ?{NUMBER}(?!\d-\d)",
    ),
    (
        "figure",
        rf"\b(?:be|is|close|end|come in|cost|have) (?:at or )?(?:{COMPARED}|higher|lower|[<>≥≤])",
    ),
    (
        "figure",
        rf"\b(?:exceeds?|surpass(?:es)?|above|below)\b.{{0,12}}{NUMBER}|\b(?:hits?|reach(?:es)?) {NUMBER}",
    ),
)
PATTERNS = tuple((kind, re.compile(wording)) for kind, wording in WORDINGS)


def read_kind(text: str) -> Kind:
    plain = " ".join(text[:MOST_CHARS].split())
    plain = TICKER.sub(_ticker, QUOTED.sub('""', plain)).lower()
    return next((kind for kind, pattern in PATTERNS if pattern.search(plain)), "event")


def _ticker(found: re.Match[str]) -> str:
    return found[0] if found[0] in ("(HIGH)", "(LOW)") else "ticker"
