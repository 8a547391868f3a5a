"""The turns that a chat must keep, so that it stays within a request's limits however long."""

from dataclasses import replace

from stock_price_chat.conversation import (
    MOST_CHARACTERS,
    MOST_MODEL_READS,
    as_the_rules_read,
    frame_after,
)
from stock_price_chat.declines import CannotAnswer
from stock_price_chat.frames.frame import Frame
from stock_price_chat.options import MOST_QUESTION_CHARS, MOST_TURNS

ROOM = MOST_CHARACTERS - MOST_QUESTION_CHARS  # so that all is still read after one more turn
FOLLOW_UPS = ("and IBM?", "and its volume?")  # between them, they lean on all that has been said


def shortened(turns: list[str], day: str | None) -> list[str]:
    """Without old turns that later ones have replaced. `day` is the last answer's, if just one."""
    while len(turns) > MOST_TURNS or sum(map(len, turns)) > ROOM:
        if shorter := _without_one(turns):
            turns = shorter
        elif day:  # in a run of "the day before" each turn counts, until the day is spelt out
            turns, day = [*turns, f"on {day}"], None
        else:
            turns = turns[1:]
    return turns


def _without_one(turns: list[str]) -> list[str] | None:
    """Only the rules are asked, so the turns that a model would read are kept for it."""
    meaning = [_after(turns, one) for one in FOLLOW_UPS]
    unsure = [n for n, turn in enumerate(turns) if as_the_rules_read(turn)[1]][-MOST_MODEL_READS:]
    shorter = ([*turns[:n], *turns[n + 1 :]] for n in range(len(turns)) if n not in unsure)
    return next((x for x in shorter if [_after(x, one) for one in FOLLOW_UPS] == meaning), None)


def _after(turns: list[str], follow_up: str) -> Frame | None:
    try:
        frame = frame_after(as_the_rules_read(follow_up)[0], turns, lambda: None)
    except CannotAnswer:
        return None
    return replace(frame, mentioned=())
