"""Grounds for giving no figure, which hold for the rules and for any model alike."""

import re
from collections.abc import Sequence

from stock_price_chat.action import Action, Decline
from stock_price_chat.planners.measure import is_beyond_us, shape_of
from stock_price_chat.reading.clauses import clauses_of
from stock_price_chat.reading.pieces import Piece, is_past, tagged, tags_of, text_of, words_in

SOMEONE = frozenset({"my", "our", "his", "her", "he", "she", "we"})
ONE_DAY = re.compile(r"\b(split|day|date|my|our|his|her)\b|presplit")  # a range cannot stand for it


def refusal(pieces: Sequence[Piece]) -> Decline | None:
    tags = tags_of(pieces)
    # Among unknown words, a stray "will" or "news" may be only the talk around a fair question.
    if "unknown" in tags and "company" in tags and len(clauses_of(pieces)) > 1:
        return None
    if "off_topic" in tags:
        return Decline("off_topic")
    if "advice" in tags:
        return Decline("advice")
    if "future" in tags:
        return Decline("future")
    if is_beyond_us(pieces):
        return Decline("unsupported")
    return None


def lacks_its_date(pieces: Sequence[Piece]) -> bool:
    """Words that stand for a day or shift it: "on the day of", or "before the bell on Monday"."""
    tags, dates = tags_of(pieces), {shape_of(piece.text) for piece in tagged(pieces, "date")}
    dates.discard("latest")
    if dates and "before_bell" in tags:
        return True
    if "day" in dates:
        return False
    stand_ins = words_in(tagged(pieces, "beside_date"))
    # A lone "day" or "date" stands for nothing in "what day did it peak" or "is it up on the day".
    asks_for_the_day = tags & {"split", "dividend", "highest", "lowest"} or (
        tags & {"high", "low"} and re.search(r"\b(what|which) (day|date)\b", text_of(pieces))
    )
    is_today = tags & {"date", "latest"} or ("present" in tags and tags & {"move", "doing"})
    if asks_for_the_day or (is_today and not dates):
        stand_ins = frozenset(phrase for phrase in stand_ins if " " in phrase)
    if not dates:
        return bool(stand_ins)
    return "threshold" in tags or any(map(ONE_DAY.search, stand_ins))


def missing_date(action: Action, pieces: Sequence[Piece], *, has_aside: bool) -> Decline | None:
    """The question back, where an action's having no date does not mean the latest."""
    tags = tags_of(pieces)
    if action.when or action.metric in ("dividend", "split"):
        return None
    if means_another_day(action, pieces, has_aside=has_aside):
        return Decline("no_date")
    # While "is it up?" is about today, "how much has it gained?" could be about any stretch.
    is_open_ended = words_in(pieces) & {"has", "have", "am i", "i am"}
    if action.metric != "return" or (tags & {"move", "higher", "date"} and not is_open_ended):
        return None
    return Decline("advice" if "better" in tags and "present" in tags else "no_date")


def means_another_day(action: Action, pieces: Sequence[Piece], *, has_aside: bool) -> bool:
    """Whether a question with no date is about some past day.

    "What did it close at?" asks for the latest close. "What was it worth?" does not ask for the
    latest price, and nor does "At my graduation, what did it close at?".
    """
    tags = tags_of(pieces)
    if tags & {"date", "latest", "highest", "lowest"}:
        return False
    if re.search(r"\bwould\b.* have\b|\bhistoric|\bformerly$", text_of(pieces)):
        return True
    if not is_past(pieces) or "present" in tags:
        return False
    is_own_affair = tags & {"personal", "invest", "sold"} or words_in(pieces) & SOMEONE
    is_plain_price = action.metric in ("close", "market_cap") and "close" not in tags
    return bool(has_aside or is_own_affair or is_plain_price)
