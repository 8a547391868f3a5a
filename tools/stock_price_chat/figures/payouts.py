"""Dividends as numbers beside the prices."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from mechsight_core.markets.history import Dividend, History, NoData
from stock_price_chat.figures.line import Days, Values, as_days
from stock_price_chat.figures.market import OLDEST_RATE, Market
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import named

YEAR = np.timedelta64(365, "D")
PAYERS = ("stock", "etf", "fund")
SP_500, TOTAL_RETURN_INDEX = "^GSPC", "^SP500TR"


def restated(paid: Sequence[Dividend], history: History, market: Market) -> tuple[Days, Values]:
    """The ex-dividend days, and the amounts in today's shares and in the prices' currency."""
    days = as_days([one.day for one in paid])
    amounts = np.array([one.amount for one in paid], dtype=float)
    for split in history.splits or ():
        amounts[days < np.datetime64(split.day)] /= split.ratio
    for currency in {one.currency for one in paid} - {None}:
        which = np.array([one.currency == currency for one in paid])
        amounts[which] *= market.rates(currency, history.currency, days[which])
    return days, amounts


def paid_each_day(window: Window, market: Market, days: Days) -> Values:
    """What one of today's shares earned on each of `days`. NaN where a rate is lacking."""
    history, paid = window.history, np.zeros(len(days) + 1)
    if window.listing.kind == "index" and window.listing.symbol != TOTAL_RETURN_INDEX:
        return _implied_by_total_return(window, market, days)
    if window.listing.kind in PAYERS and not history.dividend_adjusted:
        payouts = [*recorded(window), *history.capital_gains]
        ex_days, amounts = restated(payouts, history, market)
        np.add.at(paid, days.searchsorted(ex_days), amounts)
        paid[0] = 0  # all that came before the first day
    return paid[:-1]


def _implied_by_total_return(window: Window, market: Market, days: Days) -> Values:
    """What the S&P 500's total return index gained on it each day, in the index's points."""
    if window.listing.symbol != SP_500 or not len(days):
        raise pays_nothing(window)
    try:
        plain, total = (
            market.source.history(symbol, days[0].item()).known_at(market.now).arrays()
            for symbol in (SP_500, TOTAL_RETURN_INDEX)
        )
    except NoData:
        raise pays_nothing(window) from None
    both, here, there = np.intersect1d(plain.days, total.days, True, return_indices=True)
    at = both.searchsorted(days, "right") - 1
    if at[0] < 0 or (days - both[at]).max() > OLDEST_RATE:
        raise pays_nothing(window)
    shares, own = (total.close[there] / plain.close[here])[at], window.history.arrays()
    paid: Values = np.diff(shares, prepend=shares[0]) / np.append(1, shares[:-1])
    return paid * own.close[own.days.searchsorted(days)]


def pays_nothing(index: Window) -> NoData:
    return NoData(
        f"{named(index.listing)} is an index, and the data holds no dividends for it. Ask about "
        "a fund that tracks it, such as SPY for the S&P 500."
    )


def lapses(ex_days: Days) -> Days:
    """When each payment stops counting as the last year's.

    Ex-dates drift, so a year can hold a fifth quarterly payment for a few days. One that comes up
    to a week early takes the place of the one from the year before.
    """
    later = np.append(ex_days, ex_days[-1:] + 2 * YEAR)
    lapse: Days = np.minimum(ex_days + YEAR, later[ex_days.searchsorted(ex_days + YEAR - 7)])
    return lapse


def in_year_to(day: date, ex_days: Days) -> NDArray[np.bool_]:
    return (ex_days <= np.datetime64(day)) & (lapses(ex_days) > np.datetime64(day))


def reinvesting(paid: Values, closes: Values) -> Values:
    """The shares that one becomes, if each dividend buys more at its ex-date's close."""
    return np.cumprod(1 + np.nan_to_num(paid / closes), dtype=np.float64)


def recorded(window: Window) -> tuple[Dividend, ...]:
    if window.listing.kind == "index":  # its members' dividends are not in the data
        raise pays_nothing(window)
    if window.history.dividends is None:
        raise not_recorded(window, "dividends")
    return window.history.dividends


def not_recorded(window: Window, what: str) -> NoData:
    return NoData(
        f"The data does not record the {what} of {named(window.listing)}. Ask for prices."
    )
