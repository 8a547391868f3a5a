"""What a price market asks."""

from dataclasses import dataclass
from datetime import date

from mechsight_core.markets.listing import Listing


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
class PriceMarket:
    listing: Listing
    event: Close | Touch
    deadline: date
    currency: str | None  # of the levels; None when they are written bare
    may_be_product: bool = False  # "Netflix above $25" does not say that it means the share
