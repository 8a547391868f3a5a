"""The last check of a reading: does it have the form of answer that the words call for?

Each step before this one may take a word in the wrong sense. Whichever did, the asks then tend to
disagree with the plainest thing about the question, such as that it opens with "how many".
"""

import re
from collections.abc import Sequence
from datetime import timedelta

from stock_price_chat.asks import Ask, Holding
from stock_price_chat.declines import ask_back
from stock_price_chat.frames.frame import Frame
from stock_price_chat.measures import MEASURES
from stock_price_chat.resolve.fields import MOVES

PRICES = (None, "close", "open", "high", "low", "adjusted_close", "midpoint")
LEVELS = (*PRICES, "volume", "dollar_volume", "market_cap")
OF_ONE_KIND = (None, "highest", "lowest", "average", "median")  # in the unit of what they are of
COMPARISONS = frozenset({"beat", "better", "higher", "above", "below"})
LONGEST_YEAR = 370  # in days, from the last close of the year before
WITHIN = re.compile(r"(?i)(in|during|over|for) ")


def check_answers_the_question(asks: Sequence[Ask], frame: Frame) -> None:
    forms = (no_count, no_percentage, no_day, no_total, only_a_last_close, only_its_worth)
    dates = (of_one_day, two_periods, move_at_an_extreme, sale_as_a_purchase, volume_of_two_days)
    for guard in (*forms, *dates):
        if message := guard(asks, frame):
            raise ask_back(message)


def is_a_level(ask: Ask, among: Sequence[str | None]) -> bool:
    is_listed = not isinstance(ask.subject, Holding)
    return is_listed and ask.series in among and not ask.derive and ask.stat in OF_ONE_KIND


def no_count(asks: Sequence[Ask], frame: Frame) -> str | None:
    """No price says how many, and a count of nothing in particular is only of trading days."""
    is_uncounted = "how_many" in frame.cues and all(
        is_a_level(ask, PRICES) or (ask.derive == "return" and ask.stat in OF_ONE_KIND)
        for ask in asks
    )
    has_its_own = all("stat" in want.slots for want in frame.wants)
    may_be_days = "days" in frame.cues and has_its_own and not frame.tags & COMPARISONS
    is_of_nothing = not may_be_days and any(
        ask.stat == "count" and ask.series in PRICES and not (ask.derive or ask.where or ask.step)
        for ask in asks
    )
    if is_uncounted or is_of_nothing:
        return 'What should I count? Say, for example, "days above $100" or "up days in 2024".'
    return None


def no_percentage(asks: Sequence[Ask], frame: Frame) -> str | None:
    if "percent" in frame.cues and all(is_a_level(ask, LEVELS) for ask in asks):
        return 'A percentage of what? Say, for example, "return in 2024" or "% below its high".'
    return None


def no_day(asks: Sequence[Ask], frame: Frame) -> str | None:
    """Today's price does not say when."""
    is_of_today = all(
        is_a_level(ask, LEVELS) and not (ask.stat or ask.when.start or ask.offset or ask.since)
        for ask in asks
    )
    if "when" in frame.tags and is_of_today and not frame.whens and "follows" not in frame.cues:
        return 'When did it do what? Say, for example, "last close above $100" or "high in 2024".'
    return None


def no_total(asks: Sequence[Ask], frame: Frame) -> str | None:
    is_of_several = len(frame.whens) > 1 and all(when.shape == "calendar" for when in frame.whens)
    if "together" in frame.cues and is_of_several and not frame.tags & {"compare", "apiece"}:
        return 'For one figure over several periods, give its ends: "from 2022 to 2023".'
    return None


def only_a_last_close(asks: Sequence[Ask], frame: Frame) -> str | None:
    """A period's last close is what is left when every word for the measure has been missed."""
    is_by_default = not any(want.slots or want.intervals for want in frame.wants) and all(
        is_a_level(ask, PRICES) and not (ask.stat or ask.per) and ask.when.start != ask.when.end
        for ask in asks
    )
    is_in_doubt = frame.cues & {"aside", "passed_over", "how_much_did"}
    if is_by_default and is_in_doubt and not frame.cues & {"price_word", "follows"}:
        return "Which figure for that period: its return, last close, high, low or average?"
    return None


def only_its_worth(asks: Sequence[Ask], frame: Frame) -> str | None:
    """What a holding brings "each quarter", with no measure named, is hardly its worth."""
    is_by_default = not any(want.slots or want.hint for want in frame.wants)
    is_a_table = all(ask.series == "investment" and ask.per for ask in asks)
    if is_by_default and is_a_table and not frame.whens and "follows" not in frame.cues:
        return 'Its dividends or its worth? Say "my dividends last quarter" or "value by quarter".'
    return None


def of_one_day(asks: Sequence[Ask], frame: Frame) -> str | None:
    """A figure that takes many days was given the date of another part of the question."""
    for ask in asks:
        is_one_day = ask.when.start and ask.when.start == ask.when.end and not ask.offset
        if is_one_day and len(frame.wants) > 1 and ask.stat in ("average", "median", "count"):
            return f'Over which days is the {MEASURES[ask.stat].noun}? Say, for example, "in 2024".'
    return None


def two_periods(asks: Sequence[Ask], frame: Frame) -> str | None:
    """A gain "in 2023", on what was bought before, may be that year's or all of it until then."""
    is_a_gain = any(want.is_a_change or want.sets("series", "profit") for want in frame.wants)
    if not is_a_gain or "sold" in frame.tags or "invest" not in frame.tags:
        return None
    for when in frame.whens:
        end = when.end.phrase if when.end and not when.end.found else None
        is_the_same = end and end.length == (1, "year") and all(map(is_within_a_year, asks))
        if end and end.shape == "calendar" and WITHIN.match(end.text) and not is_the_same:
            return f'Do you mean "{end.text}" alone, or from the purchase to the end of it?'
    return None


def move_at_an_extreme(asks: Sequence[Ask], frame: Frame) -> str | None:
    """How far up it was "at its peak" is hardly that one day's move."""
    for ask in asks:
        day = ask.since if ask.since == ask.until and ask.derive in MOVES else None
        is_a_price = day and day.stat and day.series in PRICES and not (day.derive or day.where)
        if is_a_price and "one_day" not in frame.cues:
            return 'Measured from when? Say, for example, "from 3 January 2023 to its 2023 high".'
    return None


def sale_as_a_purchase(asks: Sequence[Ask], frame: Frame) -> str | None:
    """The only date is the sale's, and a holding would start on it."""
    stake = frame.stake
    is_priced = stake and stake.paid and not stake.sold_at
    if is_priced and "sold_then" in frame.cues and not any(when.end for when in frame.whens):
        return 'When was it bought? Say, for example, "bought on 3 March 2020".'
    return None


def volume_of_two_days(asks: Sequence[Ask], frame: Frame) -> str | None:
    """The days at the ends of whole months or years say nothing of how their volume grew."""
    for ask in asks:
        start, end = ask.when.start, ask.when.end
        is_whole = start and start.day == 1 and (not end or (end + timedelta(1)).day == 1)
        is_growth = ask.derive in MOVES and ask.stat in (None, "average", "annualised")
        if is_whole and is_growth and ask.series in ("volume", "dollar_volume") and not ask.per:
            return 'Which volumes should I compare? Say "average volume in 2022 vs 2023".'
    return None


def is_within_a_year(ask: Ask) -> bool:
    start, end = ask.when.start, ask.when.end
    return bool(start and end and (end - start).days <= LONGEST_YEAR)
