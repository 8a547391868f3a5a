"""Step 3 of `understand`: a turn's checked spans become a Frame, which `merge` sets after the last.

`compounds` and `found` join neighbouring spans. `subjects`, `stakes`, `wants` and `times` then
each take their own kind. Any of them raises CannotAnswer for a span that it cannot place.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from mechsight_core.markets.currencies import CODES
from mechsight_core.markets.names import words_of
from stock_price_chat.declines import unread
from stock_price_chat.frames.compounds import Row, is_adjective, with_compounds
from stock_price_chat.frames.found import with_found_days
from stock_price_chat.frames.frame import Frame, Moment, Name, Stake, Want, When
from stock_price_chat.frames.hints import cues_of, implied, may_be_no_price
from stock_price_chat.frames.stakes import stake_of
from stock_price_chat.frames.subjects import names_of, placed, subjects_of
from stock_price_chat.frames.times import NOW, moments_of, whens_of, with_whole_dates
from stock_price_chat.frames.wants import groups_of, want_of, with_shared_words
from stock_price_chat.planners.turn import Turn
from stock_price_chat.spans.span import Span, tagged, tags_of, words_in

ONE_DAY = re.compile(r"\b(split|day|date|my|our|his|her)\b|presplit")  # a range cannot stand for it
LESSER = re.compile(
    r"worse|weaker|loser|laggard|lower|cheaper|less|fewer|smaller|^worst to|^lowest to"
)


def frame_of(turn: Turn) -> Frame:
    spans = turn.spans
    row = with_found_days(with_compounds(with_whole_dates(without_filler(spans))))
    subjects, against = subjects_of(row)
    stake, row = stake_of(row)
    cues = cues_of(spans) | {"aside"} if turn.has_aside else cues_of(spans)
    groups = groups_of(row)
    wants = with_shared_words([want_of(group, spans) for group in groups], groups)
    if len(wants) == 1:
        wants = [with_implied(wants[0], spans, stake)]
    wants, rank = ranked(wants, row, len(subjects))
    anchor = Moment(turn.told.date) if turn.told else None
    wants, whens, stake = with_dates(wants, groups, stake, anchor)
    check_nothing_is_left(row, wants, whens, stake)
    currencies = [CODES[" ".join(words_of(span.text))] for span in tagged(row, "currency")]
    if len(set(currencies)) > 1:
        raise unread(" and ".join(span.text for span in tagged(row, "currency")))
    return Frame(
        subjects,
        tuple(want for want in wants if want != Want()),
        whens,
        stake,
        against,
        next(iter(currencies), None),
        rank,
        tags_of(row) | tags_of(tagged(spans, "personal")),
        cues | {"opens_with_and"} if row and row[0].tag == "and" else cues,
        placed(Name(""), row) if not subjects and tagged(row, "venue", "share_class") else None,
        tuple(name for span in tagged(turn.ruled_out, "company") for name in names_of(span)),
    )


def without_filler(spans: Sequence[Span]) -> list[Span]:
    """Each span keeps the filler before it as its `lead`, and the punctuation among that."""
    row, lead, marks = [], [], ""
    for span in spans:
        marks += span.before
        if span.before.strip(" '-"):
            lead = []
        if span.tag in ("filler", "personal"):
            lead.append(span.lower)
        else:
            row.append(replace(span, lead=" ".join(lead), before=marks))
            lead, marks = [], ""
    return row


def with_implied(want: Want, spans: Row, stake: Stake | None) -> Want:
    tags, words = tags_of(spans), words_in(spans)
    slots = dict(want.slots)
    if (
        "how_many" in tags
        and stake
        and not want.slots.keys() & {"series", "stat"}
        and "currency" not in tags
        and "unit" not in tags
    ):
        return replace(want, slots={"series": "shares_held"})
    if want.sets("series", "market_cap") and (stake or "per_share" in cues_of(spans)):
        del slots["series"]  # "its valuation per share"
        return replace(want, slots=slots, hint="price")
    if stake:
        return want
    if "takings" in tags and not want.slots.keys() & {"series", "derive"}:
        if (
            tags & {"invest", "own", "sold"}
            or words & {"i", "we", "investors", "shareholders"}
            or "make money" in words
        ):
            return replace(want, slots={**slots, "derive": "return"})
        if words & {"profit", "profits", "earn", "earned", "income"}:
            return replace(want, slots={**slots, "series": "net_income"})
    is_general = want.slots.keys() <= {"stat", "dividends", "limit"}
    if found := implied(spans):
        is_volume = found.get("series") == "volume" and "series" not in slots
        if (
            (is_general
            and (want.sets("stat", None, "highest", "lowest", "average", "history")))
            or is_volume
        ):
            slots = {
                k: v for k, v in slots.items() if not is_volume or k not in ("derive", "direction")
            }
            return replace(want, slots={**slots, **found})
    if not want.slots and "in_percent" not in want.cues and may_be_no_price(spans):
        weak = tagged(spans, "takings", "reach", "above", "below", "how_many", "when", "higher")
        raise unread(weak[0].text if weak else "")
    return want


def ranked(
    wants: list[Want], row: Row, subjects: int
) -> tuple[list[Want], Literal["highest", "lowest"] | None]:
    """Among several companies, a superlative picks one of them, and not one of its days."""
    which = (
        [
            one
            for one, after in zip(row, [*row[1:], row[-1]], strict=True)
            if one.tag == "which" and after.tag != "step"
        ]
        if row
        else []
    )
    if subjects == 1 or not (which or subjects > 1):
        return wants, None
    want = wants[0]
    slots = dict(want.slots)
    is_low = any(
        LESSER.search(span.lower) for span in tagged(row, "better", "higher", "size", "which")
    )
    is_ranked = bool(which or tagged(row, "better", "higher", "beat"))
    is_price = want.sets("series", None, "close", "high", "low") and "derive" not in slots
    has_step = any(one.form in ("step", "stepwise") for one in want.intervals) or "step" in slots
    if want.sets("stat", "highest", "lowest") and not has_step:
        is_low = slots["stat"] == "lowest"
        if (
            is_price
            and "of_a_move" in want.cues
            and want.hint not in ("price", "prices")
            and "series" not in slots
        ):
            is_size = words_in(row) & {"biggest", "largest"}
            slots |= {"series": "market_cap"} if is_size else {"derive": "return"}
            is_price = False
        if (
            (which and not (is_price and tagged(row, "date")))
            or "derive" in slots
            or (not is_price and not tagged(row, "date"))
        ):
            slots.pop("stat")
            slots.pop("limit", None)
            is_ranked = True
    elif "stat" in slots:
        is_low |= any(span.sets("stat", "lowest") for span in row) and not want.sets(
            "stat", "drawdown"
        )
    if (
        "stat" not in slots
        and slots.get("direction") == "down"
        and not words_in(row) & {"worst", "worse"}
    ):
        is_low = not is_low  # "lost the most"
    if not is_ranked:
        return wants, None
    return [replace(want, slots=slots), *wants[1:]], "lowest" if is_low else "highest"


def with_dates(
    wants: list[Want], groups: list[list[Span]], stake: Stake | None, anchor: Moment | None
) -> tuple[list[Want], tuple[When, ...], Stake | None]:
    row = [span for group in groups for span in group]
    is_held = bool(tagged(row, "invest", "sold")) or bool(stake and stake.is_bought)
    if stake and (purchases := purchases_of(row, wants, stake)):
        stake = replace(stake, bought=tuple(moments_of(purchases, anchor)))
        row, is_held = [span for span in row if span not in purchases], False
        groups = [[span for span in group if span not in purchases] for group in groups]

    def dates_in(spans: Row, want: Want) -> tuple[When, ...]:
        is_a_change = (
            ("derive" in want.slots
            and want.sets("derive", "return", "change")
            and "stat" not in want.slots)
            or want.sets("stat", "annualised")
            or (want.hint == "compare"
            and not want.slots)
        )
        return whens_of(spans, is_held=is_held, is_a_change=is_a_change, anchor=anchor)

    dated = [at for at, group in enumerate(groups) if tagged(group, "date", "found")]
    if len(groups) == 1 or is_held or not dated:
        return wants, dates_in(row, wants[0]), stake
    first = groups[dated[0]]
    dates = tagged(first, "date", "found")
    leads = any(span.tag == "measure" for span in first[first.index(dates[-1]) :]) and (
        is_adjective(dates[-1]) or dates[-1].shape in ("to_date", "all_time")
    )
    is_shared = len(dated) == 1 and not (leads and dated[0] > 0)
    if is_shared and not leads and not any("latest" in want.cues for want in wants):
        return wants, dates_in(row, wants[dated[0]]), stake
    own = []
    for at, (want, group) in enumerate(zip(wants, groups, strict=True)):
        lender = at if at in dated else next((d for d in dated if d > at and not leads), dated[0])
        is_apart = at not in dated and (
            "latest" in want.cues or (leads and (at < dated[0] or not want.slots))
        )
        whens = () if is_apart else dates_in(groups[lender], want)
        own.append(replace(want, whens=whens or (UNDATED,)))
    return own, (), stake


UNDATED = When(Moment(None))


def purchases_of(row: Row, wants: list[Want], stake: Stake) -> list[Span]:
    """The days of buying, where there are several, or where the question is of other days."""
    dates = [span for span in tagged(row, "date") if span.shape != "latest"]
    lots = len([size for size in stake.sizes if size.kind != "weight"])
    bought = [span for span in dates if not tagged(row[: row.index(span)], "sold")]
    if 1 < lots <= len(bought) and tagged(
        row[row.index(bought[0]) : row.index(bought[1])], "company", "and", "share", "invest"
    ):
        if not tagged(row[row.index(bought[0]) : row.index(bought[1])], "price", "measure"):
            return bought[:lots]
    is_income = any(want.sets("series", "dividend") for want in wants)
    if is_income and len(dates) == 2 and tagged(row, "invest") and not tagged(row, "sold"):
        return dates[:1] if dates[1].shape != "day" else []
    return []


def check_nothing_is_left(
    row: Row, wants: list[Want], whens: tuple[When, ...], stake: Stake | None
) -> None:
    """Words that stand for a day or shift it: "during", "on the day of", "before the bell"."""
    shapes = {when.shape for when in (*whens, *(w for want in wants for w in want.whens))} - {
        "latest"
    }
    has_stat = any(
        want.slots.keys() & {"stat", "where"}
        or want.sets("series", "split", "dividend", "high", "low")
        for want in wants
    )
    is_today = "latest" in tags_of(row) or whens == (NOW,) or "present" in tags_of(row)
    for span in row:
        if span.tag in ("time", "risk_free", "instalment", "or_more", "or_less", "not"):
            if not (stake and span.lower in ("since", "ever since", "after")) or not (
                shapes or stake.paid or stake.bought
            ):
                raise unread(span.text)
        if span.tag == "before_bell" and shapes:
            raise unread(span.text)
        if span.tag in ("beside_date", "step") and "day" not in shapes:
            is_alone = " " not in span.lower or span.tag == "step"
            if (is_alone and (has_stat or (is_today and not shapes))) or (
                stake and "split" in span.lower
            ):
                continue
            if not shapes or ONE_DAY.search(span.lower):
                raise unread(span.text)
