"""The dates of a follow-up: its own, read after the last turn's, or those carried over."""

from dataclasses import replace

from stock_price_chat.declines import ask_back, unread
from stock_price_chat.frames.frame import UNDATED, Frame, Moment, Want, When
from stock_price_chat.frames.times import WHICH_DAY, day_found, from_found_day


def whens_after(last: Frame, turn: Frame, merged: Frame) -> tuple[When, ...]:
    before = last.whens or next((want.whens for want in last.wants if want.whens), ())
    was_bought = bool(last.stake and last.stake.is_bought)
    if not turn.whens:
        if any(want.whens for want in merged.wants) or wants_the_latest(last, turn, merged):
            return ()
        is_a_value = not any(want.slots.keys() & {"derive", "stat"} for want in last.wants)
        if was_bought and is_a_value and not (last.stake and last.stake.every):
            # Its date was the purchase's, and ran on to today.
            return tuple(
                replace(when, runs_on=when.shape in ("day", "calendar")) for when in before
            )
        if merged.stake and not last.stake and any(want.is_a_change for want in last.wants):
            # A sum put to a year's return is held for that year.
            return tuple(replace(w, end=w.start) if w.shape == "calendar" else w for w in before)
        return before
    first = turn.whens[0]
    if first.shape == "latest" and any("distance" in want.cues for want in turn.wants):
        return before
    is_a_sale = "sold" in turn.tags and "invest" not in turn.tags
    is_a_valuation = was_bought and merged.stake and not turn.stake and "invest" not in turn.tags
    is_a_valuation = is_a_valuation and (
        first.shape == "latest"
        or (first.shape == "day" and any(w.hint == "price" for w in turn.wants))
    )
    if before and len(turn.whens) == 1 and (is_a_sale or is_a_valuation):
        return (When(before[0].start, end=leaning_on(before[0], first.start)),)
    previous = before[-1] if before else UNDATED
    is_set_beside = "compare" in turn.tags and first.runs_on and not turn.subjects
    if is_set_beside and previous.shape in ("day", "calendar") and not merged.stake:
        return (previous, when_after(previous, replace(first, runs_on=False), last, turn))
    return tuple(when_after(previous, when, last, turn) for when in turn.whens)


def when_after(previous: When, when: When, last: Frame, turn: Frame) -> When:
    start = when.start
    is_a_correction = "correction" in turn.tags
    if (
        start.leans
        and len(last.wants) == 1
        and (found := day_found(last.wants[0], previous, start))
    ):
        if not turn.subjects:
            return from_found_day(found, start)
        if start.shape != "day":  # it would be found again, in the other company's prices
            raise ask_back(WHICH_DAY)
    if start.is_a_year:
        # After "5 May 2020", "and 2021?" means that day in 2021; after "yesterday" it does not.
        keeps_day = is_a_correction or (previous.start.has_written_year and not last.stake)
        if keeps_day and not any(want.named for want in turn.wants):
            start = replace(start, anchor=previous.start, keeps_day=True)
    phrase = start.phrase
    is_a_month = phrase and phrase.length == (1, "month") and not phrase.has_year
    if phrase and is_a_month and is_a_correction and previous.shape == "day":
        raise unread(phrase.text)  # after "3 March", "I meant May" may be 3 May
    return replace(when, start=leaning_on(previous, start))


def leaning_on(previous: When, moment: Moment) -> Moment:
    if moment.anchor or not moment.phrase or moment.phrase.has_year:
        return moment
    return replace(moment, anchor=replace(previous.start, found=None))


def wants_the_latest(last: Frame, turn: Frame, merged: Frame) -> bool:
    """Whether a follow-up with no date has left the earlier one behind."""
    if not last.subjects or not last.whens or "then" in turn.cues or (last.stake and merged.stake):
        return False
    if "latest" in turn.tags or "record" in turn.cues:
        return True
    is_new = [want.named for want in merged.wants] != [want.named for want in last.wants]
    shape, is_present = last.whens[0].shape, "present" in turn.tags
    want = merged.wants[0] if merged.wants else Want()
    if (
        is_new
        and shape == "all_time"
        and any(one.sets("series", "dividend", "split") for one in last.wants)
    ):
        return True
    if want.sets("stat", "highest", "lowest"):
        return is_present and shape == "day"
    if want.sets("series", "dividend", "split"):
        return is_new and (shape == "day" or is_present)
    if want.sets("stat", "from_high", "from_low"):
        return (is_new and is_present and "it" not in turn.cues) or (
            is_new and shape in ("calendar", "between")
        )
    is_of_the_period = (
        "stat" in want.slots
        or want.is_a_change
        or want.sets("series", "close", "open", "high", "low", "volume")
    )
    is_about_it = turn.tags & {"compare", "all_of_them", "which"} or (
        merged.wants and not is_new and want.named
    )
    return is_present and not (is_of_the_period or is_about_it)
