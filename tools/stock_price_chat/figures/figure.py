"""One ask's answer: the number, the days behind it, and how it reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from mechsight_core.markets.history import Bar
from stock_price_chat.figures.measure import metric_of
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import Form

if TYPE_CHECKING:
    from stock_price_chat.figures.scope import Scope

NOT_MONEY = ("points", "percent", "shares", "contracts", "ratio", "count")


class Fact(NamedTuple):
    """A row of the knowledge."""

    day: date
    metric: str
    value: float
    currency: str | None


class Row(NamedTuple):
    """A row of a table."""

    label: str  # "2024-03-28", "March 2024", or a symbol
    day: date
    value: float | None
    text: str  # the value in words, with what must be said of it
    adjusted: float | None = None  # the value in today's shares, where a split lies between


@dataclass(frozen=True, slots=True)
class Figure:
    scope: "Scope"
    value: float | None  # None where the answer is a day, or that the thing never happened
    form: Form
    trading_day: date
    statement: str  # completes "Apple Inc. (AAPL) ..."
    aside: str = ""  # a sentence to follow it
    base_day: date | None = None  # the close that a return starts from
    split_adjusted: float | None = None  # `value` in current shares, where a split lies between
    with_dividends: float | None = None  # `value` with dividends reinvested, where some were paid
    basis: object = None  # what it covers, if not just the days asked for; only like ones rank
    details: Mapping[str, float] = field(default_factory=dict)  # the statement's other numbers
    facts: tuple[Fact, ...] | None = None  # by default, the value and the details
    rows: tuple[Row, ...] = ()
    bars: Sequence[Bar] = ()  # the price history asked for

    @property
    def window(self) -> Window:
        return self.scope.window

    @property
    def symbol(self) -> str:
        return self.window.listing.symbol

    @property
    def unit(self) -> str | None:
        """A currency, or one of NOT_MONEY; None if the data is silent."""
        return self.form.unit

    @property
    def metric(self) -> str:
        return metric_of(self.scope.ask)

    @property
    def currency(self) -> str | None:
        return None if self.unit in NOT_MONEY else self.unit

    def knowledge(self) -> list[Fact]:
        if self.facts is not None:
            return list(self.facts)
        day, metric = self.trading_day, self.metric
        currency = self.window.history.currency if self.unit == "points" else self.currency
        values = [(row.day, metric.removesuffix("_history"), row.value) for row in self.rows] or [
            (day, metric, self.value),
            (day, f"{metric}_split_adjusted", self.split_adjusted),
            (day, f"{metric}_with_dividends", self.with_dividends),
        ]
        facts = [Fact(on, name, value, currency) for on, name, value in values if value is not None]
        return facts + [Fact(day, name, value, None) for name, value in self.details.items()]

    def summary(self) -> dict[str, Any]:
        """The entry in the metadata's `answers`."""
        return {
            "symbol": self.symbol,
            "name": self.window.listing.name,
            "metric": self.metric,
            "value": self.value,
            "currency": self.currency or self.window.history.currency,
            "trading_day": self.trading_day.isoformat(),
            "base_day": self.base_day and self.base_day.isoformat(),
            "unit": self.unit,
            "value_split_adjusted": self.split_adjusted,
            "value_with_dividends": self.with_dividends,
            "details": dict(self.details),
            "live": self.window.is_live(self.trading_day),
            "notes": list(dict.fromkeys(self.window.notes)),
        }
