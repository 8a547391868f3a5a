"""What a price market asks."""

from dataclasses import dataclass
from datetime import date, time, tzinfo

from mechsight_core.errors import ToolError
from mechsight_core.markets.listing import Listing


class Unread(ToolError):
    """It looks like a price market, but its words do not make one that daily prices answer."""


@dataclass(frozen=True, slots=True)
class Close:
    """The last price before the deadline lies in a band. One end may be open."""

    above: float | None = None
    below: float | None = None


@dataclass(frozen=True, slots=True)
class Touch:
    """The price gets to a level at any time in a window."""

    level: float | None  # None for the all-time high
    upward: bool | None  # None when the words do not say, as with "hit"
    opens: date | None = None  # None when neither question nor rules say: then it opens now
    closes_only: bool = False  # a price reached only during the day does not count
    never: bool = False  # Yes means that it does not, as with "stay above"


@dataclass(frozen=True, slots=True)
class Change:
    """The last price is higher, or lower, than the last price of an earlier day."""

    since: date
    upward: bool
    at_open: bool = False  # the last day's opening price counts, and not its close


@dataclass(frozen=True, slots=True)
class BigDay:
    """Some day in a window closes at least this far from the day before."""

    change: float  # -0.05 for a loss of 5%
    opens: date | None = None


Event = Close | Touch | Change | BigDay


@dataclass(frozen=True, slots=True)
class PriceMarket:
    listing: Listing
    event: Event
    deadline: date
    currency: str | None = None  # of the levels; None when they are written bare
    hour: time | None = None  # None for the day's end
    zone: tzinfo | None = None  # of the hour, and of a coin's days; None for the exchange's
    may_be_product: bool = False  # "Netflix above $25" does not say that it means the share
    is_spot: bool = False  # it asks about a metal for delivery now, and the listing is its future
