"""From an action's date phrases to the period that they mean for its measure."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

from mechsight_core.dates import UnclearDate, Viewpoint, read_period
from mechsight_core.errors import quoted
from mechsight_core.period import ALL_TIME, Period
from stock_price_chat.action import Action
from stock_price_chat.declines import DECLINES, CannotAnswer
from stock_price_chat.planners.follow_up import ANCHOR_JOINER, BARE_YEAR
from stock_price_chat.reading.clauses import leans_on_date
from stock_price_chat.reading.tags import Tag


def resolve_period(action: Action, tags: frozenset[Tag], now: Viewpoint) -> Period:
    """`tags` are those of the question's pieces. Raises UnclearDate."""
    chain = [phrase for phrase in action.anchor.split(ANCHOR_JOINER) if phrase]
    for phrase, following in pairwise([*chain, action.when]):
        # "That day" is no clearer than the date that it points at.
        read = period_of if leans_on_date(following) else as_anchor
        now = replace(now, anchor=read(phrase, now))
    period = period_of(action.when, now) if action.when else Period()
    # A sale "a year later" is told from the purchase, but a sale "in 2023" is not.
    after_start = replace(now, anchor=period if leans_on_date(action.until) else None)
    until = period_of(action.until, after_start) if action.until else None
    period = fitted(period, until, action, tags)
    if period.start is None and action.metric in ("average", "history", "investment"):
        raise CannotAnswer(DECLINES["no_date"])
    if period.start == ALL_TIME and action.metric in ("close", "open", "market_cap"):
        raise CannotAnswer(DECLINES["no_date"])
    if max(period.start or now.today, period.end or now.today) > now.today:
        if (period.start or now.today) > now.today or action.metric in ("investment", "close"):
            raise CannotAnswer(DECLINES["future"])
        return replace(period, end=None)
    return period


def period_of(phrase: str, now: Viewpoint) -> Period:
    """After a day or a month, a year by itself means the same days in that year."""
    anchor = now.anchor
    is_in_one_year = anchor and anchor.start and anchor.end and anchor.start.year == anchor.end.year
    if is_in_one_year and BARE_YEAR.fullmatch(phrase):
        same_days = read_period(f"the same day in {phrase[-4:]}", now)
        if anchor and same_days:
            return replace(same_days, from_start_close=anchor.from_start_close)
    period = read_period(phrase, now)
    if period is None:
        raise UnclearDate(
            f"I cannot tell which day {quoted(phrase)} is. Give the date, like 3 March 2025."
        )
    return period


def as_anchor(phrase: str, now: Viewpoint) -> Period | None:
    """An unclear date still tells the year of the reply that clears it up."""
    try:
        return period_of(phrase, now)
    except UnclearDate as problem:
        return Period(date(problem.year, 7, 1), date(problem.year, 7, 1)) if problem.year else None


def fitted(period: Period, until: Period | None, action: Action, tags: frozenset[Tag]) -> Period:
    """The same words mean more for some measures: "bought in 2020" runs on to today."""
    metric, when = action.metric, action.when.lower()
    if period.start is None:
        is_record = metric in ("high", "low") and not when and tags & {"highest", "lowest"}
        return Period(ALL_TIME, None, from_start_close=True) if is_record else period
    if until is not None:
        if until.start and until.start < period.start:  # "worth on X, if bought on Y"
            return Period(until.start, period.end, from_start_close=True)
        return Period(period.start, until.end, from_start_close=True)
    if metric in ("dividend", "split") and when == "ever":
        return Period()
    is_held = metric == "investment" or (metric == "return" and "invest" in tags)
    runs_on = metric in ("return", "history") and re.match(r"from\b", when)
    if metric == "history" and period.start != period.end:
        runs_on = None  # "prices from March" are March's
    if (is_held or runs_on) and not period.from_start_close:
        return Period(period.start, None, from_start_close=True)
    return period
