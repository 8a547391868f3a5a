"""Read a price market from a question.

A misread market is much worse than none, so every word must be accounted for: a listing, a claim
about its price, a time, and nothing else. Revenue, a product's price or a second condition all
leave words over.
"""

import re
from datetime import date

from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.listing import Listing
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.timeframe import (
    CLOCK,
    Timeframe,
    is_only_time,
    read_timeframe,
)
from prediction_sentence_embedding.specialists.prices.claim import Claim, find_claim
from prediction_sentence_embedding.specialists.prices.market import Close, PriceMarket, Touch
from prediction_sentence_embedding.specialists.prices.rules import PriceRules, read_rules
from prediction_sentence_embedding.specialists.prices.subject import (
    find_subject,
    is_inverted,
    is_own_name,
    quote_currency,
    says_share,
)

MOST_CHARS = 300
YIELDS = ("^IRX", "^FVX", "^TNX", "^TYX")  # the only listings quoted in percent
OPENING = re.compile(r"(?i)(?P<time>(?:as of|by|on|at|in) .{4,40}, (?=will ))?(?:will )?(?:the )?")
SOURCE = re.compile(
    r"(?i),? (?:according to|as reported (?:by|on)) [a-z .'’&-]+?(?:,(?= (?:on|by|before) )|$)"
    r"| on (?:binance|coinbase|kraken|(?:the )?(?:nasdaq|nyse))\b"
)
PERIOD_FIRST = re.compile(r"(?i)\b(?:end|finish|close) (the (?:year|month|week)|20\d\d) (.+)")
ANY_TIME = re.compile(r"(?i)\b(?:at )?any ?(?:time|point|(?:trading )?day)\b|\bat least once\b")
END_OF_DAY = re.compile(r"(?i)\b(?:11:59 ?pm|23:59)")
NEW_YORK_CLOSE = re.compile(r"(?i)\b(?:4(?::00)? ?pm|16:00)(?! (?:utc|gmt))")


def read_market(question: Question, today: date) -> PriceMarket | None:
    if len(question.text) > MOST_CHARS or question.outcomes:
        return None
    text = SOURCE.sub("", " ".join(question.text.split()).rstrip("?. "))
    text = PERIOD_FIRST.sub(r"close \2 at the end of \1", text)
    opening = OPENING.match(text)
    if not opening or not (claim := find_claim(text, opening.end())):
        return None
    time_words, any_time = ANY_TIME.subn("", f"{opening['time'] or ''} {text[claim.end :]}")
    if not is_only_time(time_words, today):
        return None
    when = read_timeframe(time_words, today, question.closes_on, question.rules)
    if not when or not (rules := read_rules(question.rules, when, today)):
        return None
    subject = text[opening.end() : claim.start]
    listing = find_subject(subject, f"{question.text} {question.rules}", claim.currency)
    if not listing or not _is_its_unit(claim, listing) or _is_mid_session(time_words, listing):
        return None
    has_direction = claim.side is not None or claim.leans_up
    if listing.kind == "currency" and has_direction and is_inverted(subject, listing):
        return None
    is_share = claim.verb == "close" or says_share(subject, question.rules, listing)
    may_be_product = listing.kind == "stock" and not is_share
    if may_be_product and not is_own_name(subject, listing):
        return None
    at_the_end = False if any_time else _is_at_the_end(claim, when, rules)
    if at_the_end is None:
        return None
    event = _close(claim) if at_the_end else _touch(claim, rules)
    if event is None:
        return None
    return PriceMarket(listing, event, when.deadline, claim.currency, may_be_product)


def _is_its_unit(claim: Claim, listing: Listing) -> bool:
    if claim.unit == "percent":
        return listing.symbol in YIELDS
    if listing.kind == "currency" and claim.currency not in (None, quote_currency(listing)):
        return False
    return listing.kind == "index" or claim.unit is None


def _is_mid_session(time_words: str, listing: Listing) -> bool:
    """Daily prices cannot answer for 10 am. A coin has no close, so any hour serves as one."""
    if listing.kind == "crypto":
        return False
    if exchange_of(listing.symbol).zone == "America/New_York":
        time_words = NEW_YORK_CLOSE.sub("", time_words)
    return bool(CLOCK.search(END_OF_DAY.sub("", time_words)))


def _is_at_the_end(claim: Claim, when: Timeframe, rules: PriceRules) -> bool | None:
    """Whether only the last price counts, or any in the window. None when it could be either."""
    if claim.verb == "touch":
        return when.kind == "at" and not when.opens  # "at the end of June", but not "on 3 June"
    if when.kind == "at" or claim.verb == "end":
        return True
    if claim.verb == "stay" or rules.watches == "any price":
        return False
    if len(claim.levels) == 2 or rules.watches == "last price":
        return True
    # "Close above it by June" takes any close, but "in June" may mean the month's last one.
    return False if claim.verb == "bare" or (claim.verb, when.kind) == ("close", "by") else None


def _close(claim: Claim) -> Close | None:
    match claim.levels:
        case (low, high) if low < high:
            return Close(above=low, below=high)
        case (level,) if claim.side is not None:
            return Close(above=level) if claim.side else Close(below=level)
    return None


def _touch(claim: Claim, rules: PriceRules) -> Touch | None:
    if len(claim.levels) == 2:
        return None
    level = claim.levels[0] if claim.levels else None
    closes_only = claim.verb in ("close", "end") or rules.closes_only
    if claim.verb == "stay":
        if claim.side is None:
            return None
        return Touch(level, not claim.side, rules.opens, closes_only, never=True)
    sides = (claim.side, rules.upward, claim.leans_up or None)
    upward = next((side for side in sides if side is not None), None)
    return Touch(level, upward, rules.opens, closes_only)
