"""Step 3 of `understand`: a turn's checked spans become a Frame, which `merge` sets after the last.

`compounds` and `found` join neighbouring spans. `subjects`, `stakes`, `ranks`, `wants` and `times`
then each take their own kind. Any of them raises CannotAnswer for a span that it cannot place.
"""

import re

from mechsight_core.markets.currencies import CODES
from mechsight_core.markets.names import words_of
from stock_price_chat.declines import unread
from stock_price_chat.frames.compounds import with_compounds
from stock_price_chat.frames.dating import dated
from stock_price_chat.frames.found import with_found_days
from stock_price_chat.frames.frame import Frame, Moment, Name, Want
from stock_price_chat.frames.hints import cues_of, with_implied
from stock_price_chat.frames.ranks import rank_of
from stock_price_chat.frames.row import Row, row_of
from stock_price_chat.frames.stakes import stake_of
from stock_price_chat.frames.subjects import names_of, placed, subjects_of
from stock_price_chat.frames.wants import groups_of, wants_of
from stock_price_chat.planners.turn import Turn
from stock_price_chat.spans.span import Span, tagged, tags_of

ONE_DAY = re.compile(r"\b(split|day|date|my|our|his|her)\b|presplit")  # a range cannot stand for it
NEVER_IDLE = ("time", "risk_free", "instalment", "or_more", "or_less", "not")


def frame_of(turn: Turn) -> Frame:
    spans = turn.spans
    row = with_found_days(with_compounds(row_of(spans)))
    tags = tags_of(row) | tags_of(tagged(spans, "personal"))
    subjects, against = subjects_of(row)
    stake, row = stake_of(row)
    rank, row = rank_of(row, len(subjects))
    groups = groups_of(row)
    wants = wants_of(groups, spans)
    if len(wants) == 1:
        wants = [with_implied(wants[0], spans, stake)]
    wants, whens, stake = dated(wants, groups, stake, turn.told and Moment(turn.told.date))
    has_place = not subjects and tagged(row, "venue", "share_class")
    frame = Frame(
        subjects=subjects,
        wants=tuple(want for want in wants if want != Want()),
        whens=whens,
        stake=stake,
        against=against,
        currency=currency_of(row),
        rank=rank,
        tags=tags,
        cues=cues_of(spans) | ({"aside"} if turn.has_aside else set()),
        place=placed(Name(""), row) if has_place else None,
        ruled_out=tuple(names_of(span)[0] for span in tagged(turn.ruled_out, "company")),
    )
    for span in row:
        if not is_accounted_for(span, frame):
            raise unread(span.text)
    return frame


def currency_of(row: Row) -> str | None:
    spans = tagged(row, "currency")
    codes = {CODES[" ".join(words_of(span.text))] for span in spans}
    if len(codes) > 1:
        raise unread(" and ".join(span.text for span in spans))
    return next(iter(codes), None)


def is_accounted_for(span: Span, frame: Frame) -> bool:
    """Words that stand for a day or shift it, such as "on the day of", need that day."""
    whens = (*frame.whens, *(when for want in frame.wants for when in want.whens))
    shapes = {when.shape for when in whens} - {"latest"}
    stake = frame.stake
    if span.tag in NEVER_IDLE:
        is_bought = stake and (shapes or stake.paid or stake.bought)
        return bool(is_bought and span.lower in ("since", "ever since", "after"))
    if span.tag == "before_bell":
        return not shapes
    if span.tag == "how_long":
        return any(
            want.sets("stat", "drawdown", "streak", "recovery", "doubling") for want in frame.wants
        )
    if span.tag not in ("beside_date", "step") or "day" in shapes:
        return True
    if stake and "split" in span.lower:
        return True
    if " " not in span.lower or span.tag == "step":
        # A lone "day" stands for nothing in "its best day" or "is it up on the day".
        is_today = frame.tags & {"latest", "present", "date"} and not shapes
        if is_today or any(want.names_its_day for want in frame.wants):
            return True
        if not frame.subjects and not frame.whens and span.tag == "step":
            return True  # "and the month?"
    return bool(shapes) and not ONE_DAY.search(span.lower)
