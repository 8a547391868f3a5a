"""A question once its phrases are resolved: all that is needed to compute the answer, and no text.

An ask reads as a pipe: the subject's `series`, through `derive`, on the days `where` a condition
holds, down to one `stat`. Each of the three names a measure in `measures`, and may be left out.
"""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from mechsight_core.markets.listing import Listing
from mechsight_core.period import Period

Step = Literal["day", "week", "month", "quarter", "year"]
Direction = Literal["up", "down", "either"]


@dataclass(frozen=True, slots=True)
class Leg:
    """One listing in a holding. Give at most one of shares, amount and weight."""

    listing: Listing
    shares: float | None = None  # as counted on the day of buying
    amount: float | None = None
    weight: float | None = None  # in percent
    price: float | None = None  # paid a share, where that is not the day's close
    sold_at: float | None = None  # got for a share, where that is not the last close
    bought: date | None = None  # where that is not the start of the ask's period


@dataclass(frozen=True, slots=True)
class Holding:
    """Bought at the start of the ask's period and valued at its end; on one day, only valued."""

    legs: tuple[Leg, ...]
    amount: float | None = None  # shared by weight, or equally among legs with no size
    currency: str | None = None  # of the sums, as an ISO code
    every: Literal["once", "day", "week", "month", "quarter", "year"] = "once"
    is_held_now: bool = False  # shares are counted today ("I own"), not at the period's start


@dataclass(frozen=True, slots=True)
class Condition:
    """A level in the measure's unit. With none, the close is set against its moving average."""

    side: Literal["above", "below"]
    level: float | None = None  # of a return with a direction, the size: "fell over 5%" is above 5
    currency: str | None = None  # an ISO code, where the level is written as a sum: "£100"


@dataclass(frozen=True, slots=True)
class Offset:
    """A window that runs on from the period's start or, if negative, leads up to its end."""

    count: int
    unit: Literal["trading_day", "day", "week", "month", "year"] = "trading_day"


@dataclass(frozen=True, slots=True)
class Ask:
    """One figure, or with `per` one table."""

    subject: Listing | Holding
    series: str | None = None  # None is the plain price, whose highest is intraday
    derive: str | None = None
    stat: str | None = None
    when: Period = Period()  # noqa: RUF009 - frozen
    is_fiscal: bool = False  # `when` is a year or quarter as the company numbers them
    since: "Ask | None" = None  # starts at the close of the day this finds: "since its 2022 low"
    until: "Ask | None" = None  # ends on the day this finds; with the same `since`, that one day
    offset: Offset | None = None
    where: Condition | None = None
    direction: Direction | None = None  # of a move: "biggest drop", "up days", "losing streak"
    step: Step | None = None  # what a move is measured over: "worst month", "weekly returns"
    per: Step | None = None  # a table, with a row for each
    lengths: tuple[int, ...] = ()  # in trading days: (200,) for an average, (50, 200) for a cross
    limit: int | None = None  # "the 5 best days", "the last 4 dividends"
    dividends: Literal["reinvested", "cash", "excluded"] | None = None
    against: Listing | None = None  # for a beta or a correlation
    rate: float | None = None  # the risk-free rate, in percent a year
    currency: str | None = None  # an ISO code to convert into


@dataclass(frozen=True, slots=True)
class Query:
    """Several measures, dates or companies are more asks. Like asks are compared or ranked."""

    asks: tuple[Ask, ...]
    rank: Literal["highest", "lowest"] | None = None  # which end of the ranking comes first


def listings_of(ask: Ask) -> list[Listing]:
    subject = ask.subject
    return [leg.listing for leg in subject.legs] if isinstance(subject, Holding) else [subject]
