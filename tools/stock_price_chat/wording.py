"""How numbers, money and days are rounded and written."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Literal

from mechsight_core.markets.exchanges import DAY_NAMES
from mechsight_core.markets.history import Split
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.symbols import YIELDS

SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
UNIT_NAMES = {"GBp": "pence", "ZAc": "South African cents", "ILA": "agorot", "USX": "US cents"}
UNWRITTEN = ("ratio", "count")
LARGE = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))
# Not from strftime, whose names follow the machine's locale.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Quoting:
    """How one listing's prices are quoted."""

    listing: Listing
    currency: str | None

    @property
    def unit(self) -> str | None:
        if self.listing.symbol in YIELDS:
            return "percent"
        return "points" if self.listing.kind == "index" else self.currency

    def rounded(self, price: float) -> float:
        """To the digits that are quoted, which drops the noise of undoing a split."""
        kind = self.listing.kind
        cents_from = 1 if kind in ("stock", "etf", "fund") and self.currency == "USD" else 10
        return round(price, 2) if abs(price) >= cents_from and kind != "currency" else fine(price)

    def number(self, price: float) -> str:
        return digits(self.rounded(price))

    def text(self, price: float) -> str:
        if self.listing.kind == "currency":
            return f"{self.number(price)} {self.currency or ''}".strip()
        return amount_text(self.rounded(price), self.unit)


@dataclass(frozen=True, slots=True)
class Plain:
    """How a figure that is not a quoted price is written."""

    unit: str | None
    style: Literal["decimal", "signed", "whole", "fine", "large"] = "decimal"

    def rounded(self, value: float) -> float:
        if self.style in ("whole", "large"):
            return round(value)
        return fine(value) if self.style == "fine" else round(value, 2) + 0.0  # never -0.0

    def number(self, value: float) -> str:
        value = self.rounded(value)
        if self.style == "fine":
            return digits(value)
        return format(value, {"decimal": ",.2f", "signed": "+,.2f"}.get(self.style, ",.0f"))

    def text(self, value: float) -> str:
        if self.style == "fine":
            return amount_text(fine(value), self.unit)
        if self.style == "large":
            return large_text(value, self.unit)
        return _with_unit(self.number(value), None if self.unit in UNWRITTEN else self.unit)


Form = Quoting | Plain
PERCENT, MOVE, RATIO = Plain("percent"), Plain("percent", "signed"), Plain("ratio")
COUNT = Plain("count", "whole")


def fine(value: float) -> float:
    """Four decimals, or four significant digits where that is more."""
    return round(value, max(4, 3 - math.floor(math.log10(abs(value))))) if value else 0.0


def digits(value: float) -> str:
    """A rounded value with at least two decimals, and never an exponent."""
    if round(value, 2) == value:
        return f"{value:,.2f}"
    return f"{value:,.{4 if abs(value) >= 1 else 15}f}".rstrip("0")


def amount_text(value: float, unit: str | None) -> str:
    if unit == "GBp":
        return f"{digits(value)} pence (£{digits(fine(value / 100))})"
    return _with_unit(digits(value), unit)


def sum_text(value: float, currency: str | None) -> str:
    return _with_unit(f"{value:,.2f}".removesuffix(".00"), currency)


def large_text(value: float, currency: str | None) -> str:
    size, name = next((step for step in LARGE if abs(value) >= step[0]), LARGE[-1])
    return _with_unit(f"{value / size:,.2f} {name}", currency)


def _with_unit(number: str, unit: str | None) -> str:
    if unit == "percent":
        return f"{number}%"
    if unit in SIGNS:
        return f"-{SIGNS[unit]}{number[1:]}" if number[0] == "-" else f"{SIGNS[unit]}{number}"
    return f"{number} {UNIT_NAMES.get(unit, unit)}" if unit else number


def day_text(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def weekday_text(day: date) -> str:
    return f"{DAY_NAMES[day.weekday()]} {day_text(day)}"


def span_text(first: date, last: date) -> str:
    if first == last:
        return f"on {weekday_text(last)}"
    return f"from {day_text(first)} to {day_text(last)}"


def split_text(split: Split) -> str:
    if terms := split.terms:
        return f"{terms[0]}-for-{terms[1]} {'split' if split.ratio > 1 else 'reverse split'}"
    return f"{split.ratio:g}-for-1 adjustment (a spin-off or a share dividend)"


@lru_cache(maxsize=256)  # every row of a table asks
def kinds_text(*splits: Split) -> str:
    return "splits" if all(split.terms for split in splits) else "splits or spin-offs"


def named(listing: Listing) -> str:
    return listing.name if listing.name == listing.symbol else f"{listing.name} ({listing.symbol})"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def a_or_an(noun: str) -> str:
    """With "a" or "an", by how it is spoken."""
    return f"an {noun}" if re.match(r"[aeiouERM8]|1[18]\D", noun) else f"a {noun}"


def moved_text(percent: float) -> str:
    if not round(percent, 2):
        return "was unchanged"
    return f"{'rose' if percent > 0 else 'fell'} {PERCENT.text(abs(percent))}"


def step_text(step: str, day: date) -> str:
    """The week, month, quarter or year whose last trading day is `day`."""
    if step == "year":
        return str(day.year)
    if step == "quarter":
        return f"Q{(day.month + 2) // 3} {day.year}"
    if step == "month":
        return f"{MONTHS[day.month - 1]} {day.year}"
    return f"the week to {day_text(day)}" if step == "week" else day.isoformat()
