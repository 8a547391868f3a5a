"""A company's figures beside its prices, each with its period and currency."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, Protocol

from mechsight_core.markets.history import NoData

Item = Literal[
    "revenue", "gross_profit", "operating_income", "net_income", "eps", "ebitda", "free_cash_flow"
]
Per = Literal["quarter", "year"]


@dataclass(frozen=True, slots=True)
class Quote:
    price: float  # in the history's unit
    at: datetime
    session: Literal["pre", "regular", "post"]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The company as it stands. None is a figure that the source lacks."""

    day: date  # at the exchange, of the price that the ratios rest on
    currency: str | None  # of the earnings and assets: GBP, where the price is in pence
    pe: float | None  # on the last twelve months' earnings; a loss-maker has none
    forward_pe: float | None
    eps: float | None  # of the last twelve months reported
    forward_eps: float | None  # analysts' estimate for the next fiscal year
    shares: float | None  # of this class alone; never for a fund, whose count is stale
    net_assets: float | None  # a fund's size
    out_of_hours: tuple[Quote, ...] = ()


@dataclass(frozen=True, slots=True)
class Earnings:
    """A report to come."""

    at: datetime  # its hour tells a report before the open from one after the close
    day: date  # at the exchange
    last_day: date  # later than `day` where only a span of days is known
    is_estimate: bool  # the company has not confirmed it


@dataclass(frozen=True, slots=True)
class Targets:
    """Analysts' prices for about twelve months ahead."""

    mean: float
    median: float | None
    low: float | None
    high: float | None
    analysts: int | None
    currency: str | None  # the price's own unit, so GBp is pence
    day: date


@dataclass(frozen=True, slots=True)
class Reported:
    end: date  # of the fiscal period, which Yahoo rounds to a month's end
    months: int
    value: float  # EPS is diluted, and in today's shares
    currency: str | None  # of the accounts, which may not be that of the price


@dataclass(frozen=True, slots=True)
class Statement:
    """One line of the accounts, for the last four years or five quarters."""

    symbol: str
    periods: tuple[Reported, ...]  # surely published by the time of asking, oldest first
    unsure: tuple[date, ...] = ()  # the ends of later ones, which may have been

    def latest(self) -> Reported:
        return self.ending_within(date.min, date.max)[-1]

    def ending_within(self, first: date, last: date) -> tuple[Reported, ...]:
        """Never empty. Raises NoData with the reason, and with the periods that there are."""
        found = tuple(one for one in self.periods if first <= one.end <= last)
        if doubtful := [end for end in self.unsure if first <= end <= last]:
            cause = (
                f"Yahoo Finance does not say when {self.symbol} published its accounts to "
                f"{doubtful[0]}, so they may not have been known on the day of asking."
            )
        elif not found:
            cause = f"Yahoo Finance has no accounts of {self.symbol} for that period."
        else:
            return found
        ends = ", ".join(str(one.end) for one in self.periods)
        raise NoData(f"{cause} Ask about {f'a period that ended {ends}' if ends else 'today'}.")


class Fundamentals(Protocol):
    """Each method raises NoData for what the source lacks, or did not then know."""

    def snapshot(self) -> Snapshot: ...

    def next_earnings(self) -> Earnings: ...

    def targets(self) -> Targets: ...

    def statement(self, item: Item, per: Per) -> Statement: ...
