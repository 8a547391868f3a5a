"""Grounds for giving no figure, which hold for the rules and for any model alike."""

import re
from collections.abc import Sequence

from stock_price_chat.action import Action, Decline
from stock_price_chat.planners.measure import is_beyond_us, shape_of
from stock_price_chat.reading.clauses import clauses_of
from stock_price_chat.reading.pieces import Piece, is_past, tagged, tags_of, text_of, words_in

SOMEONE = frozenset({"my", "our", "his", "her", "he", "she", "we"})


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
    is_dated = any(shape_of(piece.text) != "latest" for piece in tagged(pieces, "date"))
    if is_dated and tagged(pieces, "before_bell"):
        return True
    if not is_dated and (stand_ins := tagged(pieces, "beside_date")):
        # In "what date did it split" and "today's date", the word stands for nothing.
        is_idle = tagged(pieces, "date", "latest", "split", "dividend", "highest", "lowest") or (
            tagged(pieces, "present") and tagged(pieces, "move", "doing")  # "is it up on the day"
        )
        return not is_idle or any(" " in piece.text for piece in stand_ins)
    is_day = any(shape_of(piece.text) == "day" for piece in tagged(pieces, "date"))
    needs_a_day = any("split" in piece.lower for piece in tagged(pieces, "beside_date"))
    return not is_day and (needs_a_day or (is_dated and bool(tagged(pieces, "threshold"))))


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
