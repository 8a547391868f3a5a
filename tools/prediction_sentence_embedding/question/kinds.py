"""The kind of a question, from its wording alone."""

import re
from typing import Literal, get_args

from prediction_sentence_embedding.question.spelling import QUOTED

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
TICKER = re.compile(r"\([A-Z^][A-Z0-9.=]{0,6}\)|\b[A-Z]{3}/[A-Z]{3}\b")

COMPARED = (
    r"(?:above|below|over|under|exceeds?|surpass(?:es)?|at least|at most|between"
    r"|(?:more|less|fewer|greater|higher|lower) than)"
)
NUMBER = r"[$€£¥]?-?\d"
LEVEL = r"\d(?![\d,.]* ?(?:[mbt]n?\b|\w+illion|%))"  # a price, not a budget or a share
SUM = rf"[$€£¥]{LEVEL}"
MOVES = r"(?:clos|settl|trad)(?:e|es|ing)|(?:finish|hit|reach|dip|drop|fall|rise|touch|top|end)e?s?"
ASSET = (
    r"\b(?:bitcoin|btc|ethereum|eth|solana|xrp|dogecoin|bnb|gold|silver|crude|brent|wti|s&p 500"
    r"|nasdaq|dow jones|nikkei|ftse|dax|stock|shares?|token|futures|exchange rate|ticker)\b"
)
BALLOT = (
    r"\b(?:elections?|primary|primaries|caucus|run-?off|referendum|mayoral|seats|gubernatorial"
    r"|popular vote|(?:senate|house|governor\S*) race|(?:first|second|1st|2nd) round)\b"
)
BEST = r"(?:next|top|best|most|#\d|no\. ?\d|\S*(?:high|low|larg|bigg|rich|hott|great)est)\b"
# The first that matches decides. Quoted words have become `""`, and a ticker the word "ticker".
WORDINGS: tuple[tuple[Kind, str], ...] = (
    ("temperature", r"\b(?:high|low|max|min)\w* temp\w* .*\d ?(?:°|º|degrees|[cf]\b)"),
    ("posts", r"\b(?:post|tweet)s?\b.*\d.*\b(?:tweets|posts|truths|times)\b|\bof tweets\b"),
    ("mention", r'\b(?:say|mention|utter|tweet|post)s?(?: the \w+)? ""|"" be (?:said|mentioned)'),
    ("earnings", r"\b(?:beats?|tops?|exceeds?)\b.{0,40}\b(?:earnings|eps)\b(?! call)"),
    ("earnings", r"\b(?:earnings|eps) (?:beat|top|exceed)s? .*\b(?:estimate|expectat|consensus)"),
    ("earnings", r"\bbeats? .*\b(?:revenue|profit|sales) (?:estimate|expectation|forecast)"),
    ("price", r"\bup or down\b"),
    ("game", r"\bo/u\b|\bover/under\b|\bspread:|\bhandicap\b|\([-+]\d+\.5\)|\bboth teams\b"),
    ("game", r"^(?!will\b).*\bvs\b|\bvs\b.*\b(?:match|game|fight|win|score|draw)"),
    ("game", r"\b(?:win|score)\b.*\bvs\b|\bby (?:ko|tko|submission)\b|\bgo the distance\b"),
    ("game", r"^will (?:\S+ ){1,6}win(?: on \d{4}-\d\d-\d\d)?\??$|\b(?:game|map) \d\b"),
    ("game", r"\b(?:beat|defeat|against)\b.*\b(?:match|game|final|fight|bout)\b"),
    ("event", r"\b(?:publicly|officially) (?:announce|confirm|report|release)"),
    ("price", rf"{ASSET}.*(?:\b(?:{MOVES}|{COMPARED}|be)\b.*{SUM}|\ball.time high\b)"),
    ("price", rf"{ASSET}(?: \S+){{0,3}} (?:(?:{MOVES})(?: at| to)?|{COMPARED}) {LEVEL}"),
    ("price", rf"\b(?:{MOVES})(?: \((?:high|low)\)| at| to| {COMPARED})? {SUM}"),
    ("status_quo", r"\b(?:still|remains?|stays?|continues? to|unchanged|no change|survives?)\b"),
    ("status_quo", r"^(?:will (?:there be )?)?no (?!longer)|^will (?:\S+ ){1,4}not "),
    ("status_quo", r"\b(?:keep|hold|maintain)s? (?:\S+ ){0,3}rates?\b"),
    ("election", rf"\b(?:wins?|lose|advance|finish|qualify|place|margin|turnout)\b.*{BALLOT}"),
    ("election", rf"{BALLOT}.*\b(?:winner|margin|turnout|pass(?:es)?)\b|\bvote share\b"),
    ("election", r"\bbe (?:re-?)?elected\b|\b(?:be|win) the (?:\S+ ){1,3}nomin(?:ee|ation)\b"),
    ("event", r"\bwins? (?:\S+ ){1,3}(?:case|lawsuit|appeal|contract|vote|approval)\b"),
    ("one_of_many", r"\bwins? (?:the|best|\d{4})\b|\bwins? .*\b(?:cup|open|bowl|award|prize)\b"),
    ("one_of_many", rf"\b(?:be|have|has|as)(?: named| ranked)?(?: the(?: \S+){{0,2}})? {BEST}"),
    ("one_of_many", r"\b(?:winner|champion|mvp)\b|(?<!end)(?<!rest) of the year\b|\bexactly \d"),
    ("one_of_many", rf"\b(?:be|have|cost|by) between {NUMBER}\S* (?:\w+illion )?and {NUMBER}"),
    ("one_of_many", rf"\b(?:be|have|win|by) {NUMBER}[\d,.]*[kmb%]? ?[-–] ?{NUMBER}(?!\d-\d)"),
    ("figure", rf"\b(?:be|is|close|end|cost|have) (?:at or )?(?:{COMPARED} |[<>≥≤] ?){NUMBER}"),
    ("figure", rf"\b(?:exceeds?|surpass(?:es)?|above|below|hits?|reach(?:es)?) {NUMBER}"),
    ("figure", rf"\bbe (?:higher|lower)\b|\b(?:in|de)crease by (?:{COMPARED}|[<>≥≤])"),
)


def read_kind(text: str) -> Kind:
    plain = " ".join(text[:MOST_CHARS].split())
    plain = TICKER.sub(_ticker, QUOTED.sub('""', plain)).lower()
    return next((kind for kind, wording in WORDINGS if re.search(wording, plain)), "event")


def _ticker(found: re.Match[str]) -> str:
    return found[0] if found[0] in ("(HIGH)", "(LOW)") else "ticker"
