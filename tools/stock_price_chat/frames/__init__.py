"""Step 3 of `understand`: a turn's checked spans become a Frame, which `merge` sets after the last.

`compounds`, `idioms` and `found` join neighbouring spans. `subjects`, `stakes`, `ranks`, `wants`
and `dating` then each take their own kind, and `left_over` sees that the rest is idle. Any of them
raises CannotAnswer for a span that it cannot place.
"""

from mechsight_core.markets.currencies import CODES
from mechsight_core.markets.names import words_of
from stock_price_chat.declines import unread
from stock_price_chat.frames.compounds import with_compounds
from stock_price_chat.frames.dating import dated
from stock_price_chat.frames.found import with_found_days
from stock_price_chat.frames.frame import Frame, Moment, Name, Want
from stock_price_chat.frames.hints import cues_of, form_of, with_implied
from stock_price_chat.frames.idioms import with_idioms
from stock_price_chat.frames.left_over import check_nothing_is_left
from stock_price_chat.frames.ranks import rank_of
from stock_price_chat.frames.row import Row, row_of
from stock_price_chat.frames.stakes import stake_of
from stock_price_chat.frames.subjects import (
    names_of,
    placed,
    subjects_of,
    with_own_dates,
    with_own_subjects,
)
from stock_price_chat.frames.wants import groups_of, wants_of
from stock_price_chat.planners.turn import Turn
from stock_price_chat.spans.span import tagged, tags_of


def frame_of(turn: Turn) -> Frame:
    spans = turn.spans
    row = with_found_days(with_idioms(with_compounds(row_of(spans))))
    tags = tags_of(row) | tags_of(tagged(spans, "personal"))
    subjects, against = subjects_of(row)
    ruled_out = tuple(names_of(span)[0] for span in tagged(turn.ruled_out, "company"))
    subjects = tuple(name for name in subjects if name.key not in [one.key for one in ruled_out])
    stake, row = stake_of(row)
    tags -= {"invest"} - tags_of(row)
    rank, row = rank_of(row, len(subjects))
    groups = groups_of(row)
    wants = wants_of(groups, spans)
    if not stake:
        wants = with_own_subjects(wants, groups, subjects)
    if len(wants) == 1:
        wants = [with_implied(wants[0], spans, stake, is_found="found" in tags)]
    wants, whens, stake = dated(wants, groups, stake, Moment(turn.told.date) if turn.told else None)
    if not stake:
        whens = with_own_dates(whens, row, subjects)
    has_place = not subjects and tagged(row, "venue", "share_class")
    doubts = {"aside": turn.has_aside, "passed_over": turn.has_unread_words}
    frame = Frame(
        subjects=subjects,
        wants=tuple(want for want in wants if want != Want()),
        whens=whens,
        stake=stake,
        against=against,
        currency=currency_of(row),
        rank=rank,
        tags=tags,
        cues=cues_of(spans) | form_of(row) | {cue for cue, is_so in doubts.items() if is_so},
        place=placed(Name(""), row) if has_place else None,
        ruled_out=ruled_out,
    )
    check_nothing_is_left(row, frame)
    return frame


def currency_of(row: Row) -> str | None:
    spans = tagged(row, "currency")
    codes = {CODES[" ".join(words_of(span.text))] for span in spans}
    if len(codes) > 1:
        raise unread(" and ".join(span.text for span in spans))
    return next(iter(codes), None)
