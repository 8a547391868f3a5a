"""One listing's answer: the number, the days behind it, and how it reads."""

from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from mechsight_core.markets.history import Bar
from stock_price_chat.figures.window import Window


class Fact(NamedTuple):
    """A row of the knowledge."""

    day: date
    metric: str
    value: float
    currency: str | None


@dataclass(frozen=True, slots=True)
class Figure:
    window: Window
    value: float | None  # None only where the answer is that there was no split
    unit: str | None  # a currency, or points, percent, shares or ratio; None if the data is silent
    trading_day: date
    statement: str  # completes "Apple Inc. (AAPL) ..."
    facts: tuple[Fact, ...]
    base_day: date | None = None  # the close that a return starts from
    split_adjusted: float | None = None  # `value` in current shares, where a split lies between
    bars: tuple[Bar, ...] = ()  # the history asked for

    @property
    def symbol(self) -> str:
        return self.window.listing.symbol

    def summary(self) -> dict[str, Any]:
        """The entry in the metadata's `answers`."""
        is_money = self.unit not in ("points", "percent", "shares", "ratio")
        return {
            "symbol": self.symbol,
            "name": self.window.listing.name,
            "value": self.value,
            "currency": self.unit if is_money else self.window.history.currency,
            "trading_day": self.trading_day.isoformat(),
            "base_day": self.base_day and self.base_day.isoformat(),
            "unit": self.unit,
            "value_split_adjusted": self.split_adjusted,
            "live": self.window.is_live(self.trading_day),
            "notes": list(dict.fromkeys(self.window.notes)),
        }
