"""One request's view of the price source: windows on listings, in any currency."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timezone

import numpy as np

from mechsight_core.markets.history import DAY, Dividend, NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.source import PriceSource
from mechsight_core.markets.units import whole_currency
from mechsight_core.period import Period
from mechsight_core.request import Request
from stock_price_chat.figures.line import Days, Values, as_days
from stock_price_chat.figures.window import Window, open_window
from stock_price_chat.wording import day_text, named

OLDEST_RATE = np.timedelta64(7, "D")


@dataclass(frozen=True, slots=True)
class Market:
    source: PriceSource
    request: Request

    @property
    def now(self) -> datetime:
        """An undated question means the present, which moves on while prices are fetched."""
        return self.request.as_of if self.request.is_dated else datetime.now(timezone.utc)

    def window(
        self, listing: Listing, period: Period, first: date | None = None, *, live: bool = False
    ) -> Window:
        """With the prices from `first`, or with all of them."""
        last = period.end or self.now.date() + DAY  # it is tomorrow already in the east
        history = self.source.history(listing.symbol, first, last)
        window = open_window(listing, history, period, self.now, live=live)
        if listing.symbol.endswith("=F"):
            window.notes.append(f"{listing.symbol} is the front-month futures contract, not spot.")
        return window

    def rates(self, given: str | None, wanted: str | None, days: Days) -> Values:
        """How much of `wanted` one of `given` bought at each day's close; NaN where unknown."""
        (base, in_base), (quote, in_quote) = whole_currency(given), whole_currency(wanted)
        if base == quote:
            return np.full(len(days), in_quote / in_base)
        if not base or not quote:
            raise NoData("The data does not say which currency its prices are in. Ask without one.")
        for pair, power in ((base + quote, 1), (quote + base, -1)):
            for symbol in dict.fromkeys((pair.removeprefix("USD"), pair)):
                if (rates := self._closes(f"{symbol}=X", days)) is not None:
                    return rates**power * in_quote / in_base
        if "USD" not in (base, quote):
            return self.rates(given, "USD", days) * self.rates("USD", wanted, days)
        raise NoData(
            f"There is no exchange rate between {base} and {quote} in the data "
            f"({base}{quote}=X). Ask without a change of currency."
        )

    def rate(self, given: str | None, wanted: str | None, day: date) -> float:
        if np.isnan(rate := self.rates(given, wanted, as_days([day]))[0]):
            raise NoData(
                f"There is no rate from {given} to {wanted} for {day_text(day)}. "
                "Ask without a change of currency."
            )
        return float(rate)

    def converted(self, window: Window, currency: str | None) -> Window:
        """Each day's prices and dividends at that day's rate. Days with no rate are dropped."""
        history = window.history
        if not history.bars or currency in (None, whole_currency(history.currency)[0]):
            return window
        rates = self.rates(history.currency, currency, history.arrays().days).tolist()
        pairs = zip(history.bars, rates, strict=True)
        bars = tuple(bar.scaled(rate, 1) for bar, rate in pairs if rate > 0)
        self.rate(history.currency, currency, min(window.end, history.bars[-1].day))

        def payouts(paid: tuple[Dividend, ...]) -> tuple[Dividend, ...]:
            """They keep their own currency, and are converted when they are used."""
            kept = (one for one in paid if one.day >= bars[0].day)
            return tuple(replace(one, currency=one.currency or history.currency) for one in kept)

        window.notes.append(
            f"{named(window.listing)} is converted from {whole_currency(history.currency)[0]} to "
            f"{currency} at each day's closing rate."
        )
        history = replace(
            history,
            currency=currency,
            bars=bars,
            dividends=history.dividends and payouts(history.dividends),
            capital_gains=payouts(history.capital_gains),
        )
        return replace(window, history=history)

    def _closes(self, symbol: str, days: Days) -> Values | None:
        try:
            first = days[0].item() - 14 * DAY if len(days) else None
            history = self.source.history(symbol, first).known_at(self.now).with_live_bar()
        except NoData:
            return None
        known = history.arrays()
        if not len(known.days):
            return None
        at = known.days.searchsorted(days, "right") - 1
        is_fresh = (at >= 0) & (days - known.days[at] <= OLDEST_RATE)
        return np.where(is_fresh, known.close[at], np.nan)
