"""Which prices count: what a claim, its time and the rules together make a market ask."""

import re
from datetime import date

from prediction_sentence_embedding.question.clock import END_OF_DAY
from prediction_sentence_embedding.question.outcomes import Outcomes
from prediction_sentence_embedding.question.timeframe import DAY, Timeframe
from prediction_sentence_embedding.specialists.prices.claim import Claim
from prediction_sentence_embedding.specialists.prices.market import (
    BigDay,
    Change,
    Close,
    Touch,
    Unread,
)
from prediction_sentence_embedding.specialists.prices.move import Move
from prediction_sentence_embedding.specialists.prices.rules import PriceRules
from prediction_sentence_embedding.specialists.prices.sentence import Sentence

LAST_DAY = re.compile(
    r"(?i)(?<!by )(?<!before )"
    r"\b(?:the (?:final|last) (?:trading )?day|at (?:the )?(?:end|close) of)\b"
)
UP_TO = re.compile(r"(?i)\b(?:before|prior to)\b")
DIRECTIONS = {"up": True, "higher": True, "down": False, "lower": False}


def level_event(said: Sentence, claim: Claim, when: Timeframe, rules: PriceRules) -> Close | Touch:
    closes_only = claim.verb in ("close", "end") or claim.names_close or said.names_close
    closes_only = closes_only or rules.closes_only
    if not said.any_time and _is_at_the_end(said, claim, when, rules, closes_only):
        return _close(claim)
    if len(claim.levels) == 2:
        raise Unread("A band of prices can be read only for the last price of a period.")
    level = claim.levels[0] if claim.levels else rules.record
    if claim.verb == "stay":
        if claim.side is None:
            raise Unread("It does not say on which side of the level the price must stay.")
        return Touch(level, not claim.side, rules.opens, closes_only, never=True)
    sides = (claim.side, rules.upward, claim.leans_up or None)
    upward = next((side for side in sides if side is not None), None)
    return Touch(level, upward, rules.opens, closes_only)


def move_event(
    move: Move, when: Timeframe, rules: PriceRules, outcomes: Outcomes | None, since: date | None
) -> Change | BigDay:
    """`since` is the day to compare with, where the question names it."""
    upward = DIRECTIONS.get(outcomes[0].lower()) if outcomes else move.upward is not False
    if upward is None or (outcomes and move.upward not in (None, upward)):
        raise Unread("The market's outcomes do not say which direction is Yes.")
    if move.share and move.on_one_day and not (move.at_open or since):
        return BigDay(move.share if upward else -move.share, rules.opens)
    if move.share is not None or move.on_one_day:
        raise Unread("It does not say from which price the move is measured.")
    if rules.names_the_open and not move.at_open:
        raise Unread("The rules measure the move from an opening price, and not from a close.")
    if since is None and when.opens:
        # From noon on one day to noon on another, the first day's own price is the start.
        from_its_hour = when.opens < when.deadline and when.hour not in (None, END_OF_DAY)
        since = when.opens if from_its_hour else when.opens - DAY
    if since is None or when.kind == "by" or (move.at_open and when.opens != when.deadline):
        raise Unread("It does not say which two prices are compared.")
    return Change(since, upward, move.at_open)


def _is_at_the_end(
    said: Sentence, claim: Claim, when: Timeframe, rules: PriceRules, closes_only: bool
) -> bool:
    """Whether only the last price counts, and not any in the window."""
    is_last_day = when.kind == "at" or (when.kind == "during" and LAST_DAY.search(said.time))
    if not claim.levels:
        return False
    if claim.verb == "touch":
        # "Exceed it at the end of June", or "at noon", but "on 3 June" is any time that day.
        is_a_moment = not when.opens or when.hour not in (None, END_OF_DAY) or closes_only
        return when.kind == "at" and is_a_moment and rules.watches != "any price"
    if is_last_day or claim.verb == "end":
        return True
    if claim.verb == "stay" or rules.watches == "any price":
        return False
    if (
        len(claim.levels) == 2
        or rules.watches == "last price"
        or (claim.is_bracket and when.kind == "during")
    ):
        return True
    # "Close above it by June" takes any close, but "in June" may mean the month's last one.
    if claim.verb == "bare" or (when.kind == "by" and (closes_only or UP_TO.search(said.time))):
        return False
    raise Unread("It could mean the period's last price, or any price in it.")


def _close(claim: Claim) -> Close:
    match claim.levels:
        case (low, high) if low < high:
            return Close(above=low, below=high)
        case (level,) if claim.side is not None or claim.leans_up:
            return Close(below=level) if claim.side is False else Close(above=level)
    raise Unread("It names neither a side of the level nor a band of prices.")
