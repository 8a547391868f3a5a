"""How numbers, money and days are rounded and written."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from mechsight_core.markets.history import Split
from mechsight_core.markets.listing import Listing

SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
UNIT_NAMES = {"GBp": "pence", "ZAc": "South African cents", "ILA": "agorot", "USX": "US cents"}
YIELDS = ("^IRX", "^FVX", "^TNX", "^TYX")  # listed as indices, quoted in percent
LARGE = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))
# Not from strftime, whose names follow the machine's locale.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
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
        cents_from = 1 if kind in ("stock", "etf") and self.currency == "USD" else 10
        return round(price, 2) if abs(price) >= cents_from and kind != "currency" else fine(price)

    def number(self, price: float) -> str:
        return digits(self.rounded(price))

    def text(self, price: float) -> str:
        if self.listing.kind == "currency":
            return f"{self.number(price)} {self.currency or ''}".strip()
        return amount_text(self.rounded(price), self.unit)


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
    size, name = next((step for step in LARGE if value >= step[0]), LARGE[-1])
    return _with_unit(f"{value / size:,.2f} {name}", currency)


def _with_unit(number: str, unit: str | None) -> str:
    if unit in SIGNS:
        return f"-{SIGNS[unit]}{number[1:]}" if number[0] == "-" else f"{SIGNS[unit]}{number}"
    return f"{number} {UNIT_NAMES.get(unit, unit)}" if unit else number


def day_text(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def weekday_text(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day_text(day)}"


def span_text(first: date, last: date) -> str:
    if first == last:
        return f"on {weekday_text(last)}"
    return f"from {day_text(first)} to {day_text(last)}"


def split_text(split: Split) -> str:
    if terms := split.terms:
        return f"{terms[0]}-for-{terms[1]} {'split' if split.ratio > 1 else 'reverse split'}"
    return f"{split.ratio:g}-for-1 adjustment (a spin-off or a share dividend)"


def kinds_text(splits: Sequence[Split]) -> str:
    return "splits" if all(split.terms for split in splits) else "splits or spin-offs"


def named(listing: Listing) -> str:
    return listing.name if listing.name == listing.symbol else f"{listing.name} ({listing.symbol})"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
