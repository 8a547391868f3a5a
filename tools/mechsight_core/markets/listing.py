"""Something that has a price."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["stock", "etf", "fund", "index", "crypto", "commodity", "currency"]


@dataclass(frozen=True, slots=True)
class Listing:
    symbol: str  # as Yahoo spells it: BRK-B, VOD.L, ^GSPC, BTC-USD
    name: str
    kind: Kind = "stock"
    last_year: int | None = None  # when it stopped trading, if we know that it has
    # The ticker it was found by, if not its own: FB for Meta. Another may have that by now.
    found_by: str | None = field(default=None, compare=False)
