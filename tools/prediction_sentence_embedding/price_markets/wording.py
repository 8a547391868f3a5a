"""Read a price market from a question.

A misread market is much worse than none, so every word must be accounted for: a listing, a claim
about its price, a time, and nothing else. Revenue, a product's price or a second condition all
leave words over.
"""

import re
from datetime import date

from mechsight_core.markets.currencies import CODES, SIGNS
from mechsight_core.markets.directory import find_listing
from mechsight_core.markets.listing import Listing
from prediction_sentence_embedding.price_markets.market import Close, PriceMarket, Touch
from prediction_sentence_embedding.price_markets.rules import PriceRules, read_rules
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.timeframe import Timeframe, is_only_time, read_timeframe

MOST_CHARS = 300
SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}

RISE = r"reach|exceed|surpass|top|break|cross|rise|climb|rally|surge|soar|jump|recover"
FALL = r"dip|drop|fall|sink|crash|plunge|decline|slide|tumble|dump"
EITHER = r"hit|touch|trade|go|get|make|set|see"
END = r"close|end|finish|settle"
ABOVE = r"above|over|past|(?:higher|greater|more) than|at least|>=?|≥"
BELOW = r"below|under|(?:lower|less) than|at most|<=?|≤"
SIGN = f"[{re.escape(''.join(SIGNS))}]"
AMOUNT = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![,.]?\d)"
SCALE = rf"(?:{'|'.join(SCALES)})\b"
UNIT = r"points|(?:per|an?|/) ?(?:share|coin|token|barrel|bbl|(?:troy )?(?:ounce|oz))"

CLAIM = re.compile(
    rf"""
    (?:\ (?:ever|still|again))?
    (?:\ (?P<verb>{RISE}|{FALL}|{EITHER}|{END}|be\ trading|be|stay|remain)(?:e?s)?
        (?:\ (?:back|the\ (?:day|week|month|year)))?)?
    (?:\ (?:\(?(?P<mark>high|low)\)|an?\ (?:price|level|value)\ of))?
    (?:\ (?:at\ or|equal\ to\ or|or\ exceed|at|to))?
    (?:\ (?:(?P<above>{ABOVE.replace(" ", "[ ]")})|(?P<below>{BELOW.replace(" ", "[ ]")})|between))?
    \ ?(?:
        (?:an?\ |another\ |its\ )?(?:new\ )?(?P<record>all.time.high|record\ high|ath\b)
    |   (?:us)?(?P<sign>{SIGN})?(?P<first>{AMOUNT})\ ?(?P<first_scale>{SCALE})?
        (?:\ ?(?:[-–—]|to|and)\ ?{SIGN}?(?P<second>{AMOUNT})\ ?(?P<second_scale>{SCALE})?)?
        (?:\ ?(?P<code>usdt?|eur|gbp|jpy|dollars|euros|yen)\b)?
        (?:\ ?(?:{UNIT.replace(" ", "[ ]")})\b)?
        (?:(?P<or_more>\+|\ ?or\ (?:more|higher|above))|(?P<or_less>\ ?or\ (?:less|lower|below)))?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
OPENING = re.compile(r"(?i)(?P<time>(?:as of|by|on|at|in) .{4,40}, (?=will ))?(?:will )?(?:the )?")
PRICE_OF = re.compile(
    r"(?i)^(?:(?:closing|spot|share|stock) )?(?:price|shares) of (?:the |one |1 )?"
)
PRICE_WORDS = re.compile(
    r"(?i)(?:['’]s)?(?: (?:stock|shares?|token|spot|closing|exchange rate|prices?))+$"
)
TICKER_ASIDE = re.compile(r"(?P<name>.+?) \((?:\w+: ?)?(?P<ticker>[^() ]{1,12})\)")
SOURCE = re.compile(
    r"(?i),? (?:according to|as reported (?:by|on)) [\w .'’&-]+?(?:,(?= (?:on|by|before) )|$)"
    r"| on (?:binance|coinbase|kraken|(?:the )?(?:nasdaq|nyse))\b"
)
ANY_TIME = re.compile(r"(?i)\b(?:at )?any ?(?:time|point|(?:trading )?day)\b|\bat least once\b")
AT_THE_PUMP = re.compile(r"(?i)(?:us |u\.s\. )?(?:gas|gasoline|petrol|diesel|fuel)")


def read_market(question: Question, today: date) -> PriceMarket | None:
    if len(question.text) > MOST_CHARS or question.outcomes:
        return None
    text = SOURCE.sub("", " ".join(question.text.split()).rstrip("?. "))
    opening = OPENING.match(text)
    claim = opening and _find_claim(text, opening.end())
    if not opening or not claim:
        return None
    time_words = f"{opening['time'] or ''} {text[claim.end() :]}"
    if not is_only_time(ANY_TIME.sub("", time_words), today):
        return None
    when = read_timeframe(time_words, today, question.closes_on, question.rules)
    listing = when and _find_listing(text[opening.end() : claim.start()])
    if not when or not listing or not (rules := read_rules(question.rules, when, today)):
        return None
    event = _read_event(claim, when, rules, any_time=bool(ANY_TIME.search(time_words)))
    code = (claim["code"] or "").lower().removesuffix("t")
    currency = SIGNS.get(claim["sign"]) or CODES.get(code)
    return event and PriceMarket(listing, event, when.deadline, currency)


def _find_claim(text: str, start: int) -> re.Match[str] | None:
    """The first claim that is more than a bare number, as in "S&P 500"."""
    for space in re.finditer(" ", text):
        claim = CLAIM.match(text, space.start()) if space.start() > start else None
        if claim and any(claim[part] for part in ("verb", "above", "below", "record", "sign")):
            return claim
    return None


def _find_listing(subject: str) -> Listing | None:
    subject = PRICE_WORDS.sub("", PRICE_OF.sub("", subject))
    if not (aside := TICKER_ASIDE.fullmatch(subject)):
        return None if AT_THE_PUMP.fullmatch(subject) else find_listing(subject)
    named, ticker = find_listing(PRICE_WORDS.sub("", aside["name"])), aside["ticker"]
    by_ticker = find_listing(ticker)
    if not named:
        return None  # "Dell's server unit (DELL)" is not the share
    # Gold (GC) and Crude Oil (CL) are futures, whatever company has that ticker.
    if not by_ticker or (named.kind in ("commodity", "crypto") and by_ticker.kind == "stock"):
        return named if named.kind != "stock" else None
    return by_ticker


def _read_event(
    claim: re.Match[str], when: Timeframe, rules: PriceRules, *, any_time: bool
) -> Close | Touch | None:
    verb, levels = (claim["verb"] or "").lower(), _levels(claim)
    is_end = bool(re.fullmatch(END, verb))
    upward = _direction(claim, verb, rules)
    at_the_end = _is_at_the_end(verb, when, rules, any_time=any_time, is_band=len(levels) == 2)
    if at_the_end is None or 0 in levels:
        return None
    if len(levels) == 2:
        return Close(*levels) if at_the_end and levels[0] < levels[1] else None
    if at_the_end:
        # "Close at $300" names no side, and the rules' "High" is about another kind of market.
        if not levels or _stated_side(claim) is None:
            return None
        return Close(above=levels[0]) if upward else Close(below=levels[0])
    level, opens = levels[0] if levels else None, rules.opens
    if verb in ("stay", "remain"):
        side = _stated_side(claim)
        return (
            None if side is None else Touch(level, not side, opens, rules.closes_only, never=True)
        )
    return Touch(level, upward, opens, closes_only=is_end or rules.closes_only)


def _is_at_the_end(
    verb: str, when: Timeframe, rules: PriceRules, *, any_time: bool, is_band: bool
) -> bool | None:
    """Whether only the last price counts, or any in the window. None when it could be either."""
    if any_time or re.fullmatch(f"{RISE}|{FALL}|hit|touch|go|get|make|set|see", verb):
        return when.kind == "at" and not when.opens and not any_time
    if when.kind == "at":
        return True
    if verb in ("stay", "remain"):
        return False
    if is_band or rules.watches == "last price":
        return True
    if rules.watches == "any price" or verb in ("", "trade"):
        return False
    if verb in ("end", "finish"):
        return True
    # "Close above it by June" takes any close; "in June" may mean the month's last one.
    return False if verb in ("close", "settle") and when.kind == "by" else None


def _direction(claim: re.Match[str], verb: str, rules: PriceRules) -> bool | None:
    if claim["record"]:
        return True
    if (side := _stated_side(claim)) is not None:
        return side
    if re.fullmatch(FALL, verb):
        return False
    if rules.upward is not None:
        return rules.upward
    return True if re.fullmatch(RISE, verb) else None


def _stated_side(claim: re.Match[str]) -> bool | None:
    mark = (claim["mark"] or "").lower()
    if claim["above"] or claim["or_more"] or mark == "high":
        return True
    return False if claim["below"] or claim["or_less"] or mark == "low" else None


def _levels(claim: re.Match[str]) -> list[float]:
    """In "$100-105k" the scale belongs to both."""
    scales = claim["first_scale"] or claim["second_scale"], claim["second_scale"]
    return [
        float(amount.replace(",", "")) * SCALES.get((scale or "").lower(), 1)
        for amount, scale in zip((claim["first"], claim["second"]), scales, strict=True)
        if amount
    ]
