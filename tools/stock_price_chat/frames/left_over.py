"""Known words that found no place in the frame. Dropping one would answer another question."""

import re

from stock_price_chat.declines import ask_back, unread
from stock_price_chat.frames.frame import Frame
from stock_price_chat.frames.row import Row
from stock_price_chat.spans.span import Span

ONE_DAY = re.compile(r"\b(split|day|date|my|our|his|her)\b|presplit")  # a range cannot stand for it
NEVER_IDLE = ("time", "nth", "risk_free", "instalment", "or_more", "or_less", "not")


def check_nothing_is_left(row: Row, frame: Frame) -> None:
    whens = (*frame.whens, *(when for want in frame.wants for when in want.whens))
    shapes = {when.shape for when in whens} - {"latest"}
    for span in row:
        if not (has_its_day(span, frame, shapes) and has_its_measure(span, frame, shapes)):
            raise unread(span.text)


def has_its_day(span: Span, frame: Frame, shapes: set[str]) -> bool:
    """Words that stand for a day or shift it, such as "on the day of", need that day."""
    stake = frame.stake
    if span.tag in NEVER_IDLE:
        is_bought = stake and (shapes or stake.paid or stake.bought)
        return bool(is_bought and span.lower in ("since", "ever since", "after"))
    if span.tag == "before_bell":
        return not shapes
    if span.tag not in ("beside_date", "step") or "day" in shapes:
        return True
    if stake and "split" in span.lower:
        return True
    if (
        " " not in span.lower
        or span.tag == "step"
        or (span.lower == "date of" and not span.lead.startswith(("on", "at", "as")))
    ):
        # A lone "day" stands for nothing in "its best day" or "is it up on the day".
        is_today = frame.tags & {"latest", "present", "date"} and not shapes
        is_a_reply = span.tag == "step" and not (frame.subjects or frame.whens)
        if is_today or is_a_reply or any(want.names_its_day for want in frame.wants):
            return True
    return bool(shapes) and not ONE_DAY.search(span.lower)


def has_its_measure(span: Span, frame: Frame, shapes: set[str]) -> bool:
    wants = frame.wants
    if span.tag == "how_long":
        takes_time = ("drawdown", "streak", "recovery", "doubling")
        return any(want.sets("stat", *takes_time) or "where" in want.slots for want in wants)
    if span.tag == "shared":
        return len(frame.subjects) != 1  # "I sold half"
    if span.tag in ("above", "below"):
        return (
            any("distance" in want.cues for want in wants)
            or len(wants) > 1
            or len(frame.subjects) > 1
        )
    if span.tag in ("when", "reach") and any(want.named for want in wants):
        is_dated = span.tag == "when" and ("day" in shapes or frame.tags & {"invest", "sold"})
        return bool(is_dated) or any(want.names_its_day for want in wants)
    return not (span.tag == "reach" and frame.stake)


def check_has_two_sides(frame: Frame) -> None:
    """Of the whole talk: a comparison needs something on its other side."""
    whens = (*frame.whens, *(when for want in frame.wants for when in want.whens))
    has_two = max(map(len, (frame.subjects, frame.wants, whens))) > 1 or frame.against
    is_over_time = any(when.shape in ("since", "between", "trailing") for when in whens)
    is_a_distance = any(want.slots.keys() & {"stat", "lengths"} for want in frame.wants)
    is_own = "beat" not in frame.tags and (is_over_time or is_a_distance or frame.stake)
    if frame.subjects and frame.tags & {"compare", "beat"} and not (has_two or is_own):
        raise ask_back("Compared with what? Name a second company, an index or a date.")
