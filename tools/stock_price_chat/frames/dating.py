"""Which dates of a turn belong to which measure, and which are the days of a purchase."""

import re
from dataclasses import replace

from mechsight_core.dates import read_phrase
from stock_price_chat.frames.frame import UNDATED, Moment, Stake, Want, When
from stock_price_chat.frames.row import Row, between, is_adjective
from stock_price_chat.frames.times import day_found, from_found_day, moments_of, whens_of
from stock_price_chat.spans.span import Span, tagged, tags_of

BESIDE = re.compile(r"(?:(?:in )?the|an?|(\w+)) ((?:trading )?\w+ (?:before|after))( .+)?")
FROM_THE_EVE = re.compile(r"from the (day before|(previous|prior) (day|session|close))$")
LATER = re.compile(r"(?<!day )(later|on)$")
NEXT = re.compile(r"^(?:\w+ )?the (?:next|following) (week|month|quarter|year)$")


def dated(
    wants: list[Want], groups: list[list[Span]], stake: Stake | None, anchor: Moment | None
) -> tuple[list[Want], tuple[When, ...], Stake | None]:
    row = [span for group in groups for span in group]
    if stake and not stake.is_bought and dates_the_purchase(row, wants):
        stake = replace(stake, is_bought=True)
    elif stake and not stake.paid and dates_the_measure(row):
        stake = replace(stake, is_bought=False)
    is_held = bool(tagged(row, "invest", "sold") or (stake and stake.is_bought))
    if stake and (purchases := purchases_of(row, wants, stake)):
        stake = replace(stake, bought=tuple(moments_of(purchases, anchor)))
        groups = [[span for span in group if span not in purchases] for group in groups]
        row, is_held = [span for group in groups for span in group], False

    def dates_in(spans: Row, want: Want) -> tuple[When, ...]:
        spans = list(map(as_a_window, spans)) if is_a_move(want) else spans
        return whens_of(spans, is_held=is_held, is_a_change=want.is_a_change, anchor=anchor)

    with_dates = [at for at, group in enumerate(groups) if tagged(group, "date", "found")]
    if len(groups) == 1 or is_held or not with_dates:
        return wants, dates_in(row, wants[0]), stake
    first = with_dates[0]
    is_tied = is_tied_to_its_measure(groups[first])
    if len(with_dates) == 1 and not is_tied and not any("latest" in want.cues for want in wants):
        return wants, dates_in(row, wants[first]), stake
    for at, want in enumerate(wants):
        later = (index for index in with_dates if index >= at and (index == at or not is_tied))
        is_apart = "latest" in want.cues or (is_tied and (at < first or not want.slots))
        whens = (
            () if is_apart and at not in with_dates else dates_in(groups[next(later, first)], want)
        )
        if at > first and at in with_dates and whens and whens[0].start.leans:
            is_its_move = want.is_a_change and any(map(is_from_the_eve, groups[at]))
            earlier = wants[at - 1]
            whens = earlier.whens if is_its_move else (after(earlier, whens[0].start),)
        wants[at] = replace(want, whens=whens or (UNDATED,))
    return wants, (), stake


def after(earlier: Want, pointer: Moment) -> When:
    """As in "its high in 2021, and its change since then"."""
    when = earlier.whens[-1]
    found = day_found(earlier, when, pointer)
    return from_found_day(found, pointer) if found else When(replace(pointer, anchor=when.start))


def is_from_the_eve(span: Span) -> bool:
    """A change "from the day before" is that of the day itself."""
    return bool(span.date and FROM_THE_EVE.search(f"{span.lead} {span.lower}"))


def is_a_move(want: Want) -> bool:
    return want.is_a_change or (not want.slots and "in_percent" in want.cues)


def as_a_window(span: Span) -> Span:
    """A move "10 days after 2 April" is that of the ten days, where a price is the tenth's."""
    said = NEXT.sub(r"the \1 after", LATER.sub("after", span.lower))
    found = BESIDE.fullmatch(said) if span.shape == "day" else None
    window = found and read_phrase(f"the {found[1] or 1} {found[2]}{found[3] or ' that'}")
    return replace(span, date=window) if window and window.shape == "window" else span


def is_tied_to_its_measure(group: Row) -> bool:
    """The date of "its price and its 52-week high" is the high's alone."""
    date = tagged(group, "date", "found")[-1]
    leads = bool(tagged(group[group.index(date) :], "measure"))
    return leads and (is_adjective(date) or date.shape in ("to_date", "all_time"))


def dates_the_purchase(row: Row, wants: list[Want]) -> bool:
    """With no word of buying: "my 30 shares from March 2022, value today"."""
    dates = [span for span in tagged(row, "date") if span.shape in ("day", "calendar")]
    if len(dates) != 1:
        return False
    is_now = any(span.shape == "latest" for span in row) or "latest" in tags_of(row)
    later = row[row.index(dates[0]) + 1 :]
    is_asked_apart = any(span.before.strip() for span in later) and bool(tagged(later, "present"))
    is_now = is_now or any(span.tag == "price" and span.lead == "be" for span in later)
    is_income = any(want.sets("series", "dividend") for want in wants) and dates[0].shape != "day"
    is_a_profit = any(want.sets("series", "profit") for want in wants) and dates[0].shape == "day"
    return not is_income and (
        is_now or is_asked_apart or is_a_profit or dates[0].lower.startswith("from")
    )


def dates_the_measure(row: Row) -> bool:
    """And the reverse: "I bought 30 shares. What were my dividends in 2024?"."""
    dates, bought = tagged(row, "date"), tagged(row, "invest")
    if len(dates) != 1 or dates[0].shape != "calendar" or not bought:
        return False
    among = between(row, bought[-1], dates[0]) if bought[-1].start < dates[0].start else []
    return bool(tagged(among, "measure")) and any(span.before.strip() for span in among)


def purchases_of(row: Row, wants: list[Want], stake: Stake) -> list[Span]:
    """The days of buying, where there are several, or where the question is of other days."""
    dates = [span for span in tagged(row, "date") if span.shape != "latest"]
    bought = [span for span in dates if not tagged(row[: row.index(span)], "sold")]
    lots = len([size for size in stake.sizes if size.kind != "weight"])
    if 1 < lots <= len(bought):
        among = between(row, bought[0], bought[1])
        if tagged(among, "company", "and", "share", "invest") and not tagged(
            among, "price", "measure"
        ):
            return bought[:lots]
    is_income = any(want.sets("series", "dividend") for want in wants)
    if is_income and len(bought) == len(dates) == 2 and stake.is_bought and dates[1].shape != "day":
        return dates[:1]
    return []
