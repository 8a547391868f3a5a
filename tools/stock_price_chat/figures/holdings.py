"""What a holding bought, and what that was worth on each day after."""

from dataclasses import dataclass, replace
from datetime import date
from functools import reduce

import numpy as np

from mechsight_core.markets.history import DAY, NoData
from mechsight_core.markets.units import whole_currency
from mechsight_core.period import ALL_TIME
from stock_price_chat.asks import Holding, Leg, Step
from stock_price_chat.figures.line import Days, Values, calendar_span, first_of_each
from stock_price_chat.figures.market import Market
from stock_price_chat.figures.payouts import paid_each_day, reinvesting
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import day_text, named

USUAL_AMOUNT = 1000.0


@dataclass(frozen=True, slots=True)
class Position:
    """One leg, with an element for each trading day from its first purchase to the period's end.

    Shares are today's, and money is in the holding's currency.
    """

    leg: Leg
    window: Window
    currency: str | None
    days: Days
    closes: Values
    bought: Values  # shares
    spent: Values
    rates: Values  # of the holding's currency, for one unit of the price

    @property
    def first(self) -> date:
        day: date = self.days[0].item()
        return day

    def index(self, day: date) -> int:
        return int(self.days.searchsorted(np.datetime64(day), "right")) - 1

    def paid(self, market: Market) -> Values:
        """Each day's dividend on one share. The first day's went to the seller."""
        paid = paid_each_day(self.window, market, self.days) * self.rates
        if np.isnan(paid).any():
            raise NoData(
                f"There is no exchange rate for some dividends of {self.leg.listing.name}."
            )
        return paid

    def shares(self, market: Market, dividends: str | None) -> Values:
        grown = reinvesting(self.paid(market), self.closes) if dividends == "reinvested" else 1.0
        return np.cumsum(self.bought / grown) * grown

    def income(self, market: Market, dividends: str | None) -> Values:
        held_before = np.append(0, self.shares(market, dividends)[:-1])
        income: Values = self.paid(market) * held_before
        return income

    def worth(self, market: Market, dividends: str | None) -> Values:
        cash = np.cumsum(self.income(market, None)) if dividends == "cash" else 0.0
        return self.shares(market, dividends) * self.closes + cash


def summed(positions: tuple[Position, ...], each: list[Values]) -> tuple[Days, Values]:
    """Over every day on which any leg traded. One that did not keeps its last value.

    Legs that are bought together may start a day or two apart, which must not pass for a gain.
    """
    days = reduce(np.union1d, (position.days for position in positions))
    total = np.zeros(len(days))
    for position, values in zip(positions, each, strict=True):
        before = 0 if position.leg.bought else values[0]
        total += np.append(before, values)[position.days.searchsorted(days, "right")]
    return days, total


def open_positions(
    holding: Holding, windows: list[Window], currency: str | None, market: Market, *, moved: bool
) -> tuple[Position, ...]:
    """`moved` says that one day's change is asked for, so it was held at the close before."""
    currency = currency or holding.currency or whole_currency(windows[0].history.currency)[0]
    return tuple(
        _position(holding, leg, amount, window, currency, market, moved)
        for leg, amount, window in zip(holding.legs, _amounts(holding), windows, strict=True)
    )


def _amounts(holding: Holding) -> list[float | None]:
    """The sum put into each leg; None where its shares are counted instead."""
    legs = holding.legs
    if all(leg.price and not (leg.amount or leg.weight) for leg in legs) and not holding.amount:
        return [None] * len(legs)
    unsized = [leg for leg in legs if not (leg.shares or leg.amount or leg.weight)]
    weight_left = 100 - sum(leg.weight or 0 for leg in legs)
    total = holding.amount or USUAL_AMOUNT
    left = total * weight_left / 100 - sum(leg.amount or 0 for leg in legs)
    return [
        None if leg.shares else leg.amount or total * (leg.weight or 0) / 100 or left / len(unsized)
        for leg in legs
    ]


def _position(
    holding: Holding,
    leg: Leg,
    amount: float | None,
    window: Window,
    currency: str | None,
    market: Market,
    moved: bool,
) -> Position:
    if leg.bought:
        period = replace(window.period, start=leg.bought, from_start_close=True)
        window = replace(window, period=period)
    history, last = window.history, window.last()
    if holding.every != "once":
        first = _first_instalment(window, holding.every)
    else:
        first = window.base(last).day if window.is_range or (moved and not leg.price) else last.day
    history.require_comparable(first, last.day)
    arrays = history.arrays(first, last.day)
    days, closes = arrays.days, arrays.close / history.split_factor(last.day)
    if closes.min() <= 0:
        raise NoData(f"{named(leg.listing)} closed at or below zero then. Ask about other days.")
    rates = _rates(window, currency, days, market, is_needed=amount is None or bool(leg.price))
    closes = closes * rates
    on = [0] if holding.every == "once" else first_of_each(days, holding.every)
    to_currency = market.rates(holding.currency or currency, currency, days[on])
    factors = np.array([history.split_factor(day) for day in days[on].tolist()])
    prices = closes[on]
    if leg.price:
        prices = leg.price * (to_currency if holding.currency else rates[on]) / factors
    bought, spent = np.zeros(len(days)), np.zeros(len(days))
    is_counted_today = holding.is_held_now and leg.shares and first < last.day
    shares = (leg.shares or 1) * (1 if is_counted_today else factors)
    bought[on] = amount * to_currency / prices if amount else shares
    spent[on] = bought[on] * prices
    if is_counted_today and factors[0] != 1:
        window.notes.append(f"The shares of {leg.listing.symbol} are taken as counted today.")
    if leg.sold_at:
        rate = market.rate(holding.currency, currency, last.day) if holding.currency else rates[-1]
        closes[-1] = leg.sold_at * rate / history.split_factor(last.day)
    if np.isnan(spent).any():
        raise NoData(f"There is no exchange rate for {day_text(first)}. Ask in one currency.")
    return Position(leg, window, currency, days, closes, bought, spent, rates)


def _first_instalment(window: Window, every: Step) -> date:
    """The first close of a calendar period that lies within the period asked for."""
    start, bars = window.period.start or window.end, window.bars()
    begins, ends = calendar_span(every, bars[0].day)
    if start > ALL_TIME and begins - start > 7 * DAY:
        window.bar_for(start)  # raises, since the data starts later
    if not window.history.between(begins, bars[0].day - DAY):
        return bars[0].day
    return next((bar.day for bar in bars if bar.day > ends), bars[0].day)


def _rates(
    window: Window, currency: str | None, days: Days, market: Market, *, is_needed: bool
) -> Values:
    """A sum's growth can be told without them, if it is said."""
    quoted = window.history.currency
    traded_in, symbol = whole_currency(quoted)[0], window.listing.symbol
    if traded_in in (None, currency):
        return np.full(len(days), 1 / whole_currency(quoted)[1])
    try:
        rates = market.rates(quoted, currency, days)
        if np.isnan(rates).any():
            market.rate(quoted, currency, days[np.isnan(rates)][0].item())  # raises
    except NoData:
        if is_needed:
            raise
        window.notes.append(
            f"{symbol} trades in {traded_in}, and the data has no rate for those days: moves in "
            f"the exchange rate between {currency} and {traded_in} are left out."
        )
        return np.ones(len(days))
    window.notes.append(
        f"{symbol} trades in {traded_in}, converted to {currency} at each day's closing rate."
    )
    return rates
