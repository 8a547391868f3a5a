"""From a query to one figure for each ask. Code does all the arithmetic."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from mechsight_core.dates.spans import moved
from mechsight_core.deadline import start
from mechsight_core.errors import ToolError
from mechsight_core.markets.history import DAY, NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.period import ALL_TIME, Period
from stock_price_chat.asks import Ask, Holding, Offset, listings_of
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.holdings import open_positions
from stock_price_chat.figures.market import Market
from stock_price_chat.figures.measure import main_measure, measures_of, series_of
from stock_price_chat.figures.scope import Scope
from stock_price_chat.figures.tables import table
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import counted, day_text, named

MOST_SYMBOLS_NAMED = 3  # in a portfolio's own, which stands in every row
DOLLARS = ("CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN")
LOOK_BACK = 21 * DAY  # reaches the close before the longest holiday


@dataclass(frozen=True, slots=True)
class Findings:
    figures: list[Figure]  # in the order asked
    failures: list[ToolError]  # for the asks that have none


def find_figures(asks: tuple[Ask, ...], market: Market) -> Findings:
    """`asks` are settled. Each subject has a thread, so its prices are fetched once."""
    by_subject: dict[Listing, list[Ask]] = {}
    for ask in asks:
        by_subject.setdefault(listings_of(ask)[0], []).append(ask)
    pending = [start(_outcomes, group, market) for group in by_subject.values()]
    outcomes = {ask: one for future in pending for ask, one in future.result().items()}
    found = [outcomes[ask] for ask in asks]  # the source keeps the deadline
    return Findings(
        [one for one in found if isinstance(one, Figure)],
        [one for one in found if isinstance(one, ToolError)],
    )


def _outcomes(asks: list[Ask], market: Market) -> dict[Ask, Figure | ToolError]:
    outcomes: dict[Ask, Figure | ToolError] = {}
    for ask in sorted(asks, key=lambda ask: _first_day_needed(ask, market) or date.min):
        try:
            with np.errstate(all="ignore"):  # a figure that is not finite is refused
                outcomes[ask] = figure_of(ask, market)
        except ToolError as failure:
            outcomes[ask] = failure
    return outcomes


def figure_of(ask: Ask, market: Market) -> Figure:
    scope, main = _scope(ask, market), main_measure(ask)
    figure = table(scope, ask.per) if ask.per and "per" not in main.takes else scope.figure()
    for window in scope.windows:
        caveats = window.history.caveats if main.name != "split" else ()
        figure.window.notes.extend([*window.notes, *caveats])
    start, bars = scope.window.period.start, scope.window.history.bars
    is_cut = start and bars and ALL_TIME < start < bars[0].day - LOOK_BACK
    return replace(figure, basis=bars[0].day) if is_cut and not figure.basis else figure


def _scope(ask: Ask, market: Market) -> Scope:
    notes: list[str] = []
    period, first = _found_period(ask, market, notes), _first_day_needed(ask, market)
    live = all(one.is_live for one in measures_of(ask)) and not ask.per
    # A window that runs on from a day needs the prices after that day.
    loaded = replace(period, end=None) if ask.offset and ask.offset.count > 0 else period
    windows = [market.window(one, loaded, first, live=live) for one in listings_of(ask)]
    if ask.offset:
        period = _offset_period(replace(windows[0], period=period), ask.offset)
    windows = [replace(window, period=period) for window in windows]
    windows[0].notes.extend(notes)
    ask = _in_the_levels_currency(ask, windows[0])
    if not isinstance(ask.subject, Holding):
        currency = None if "per" in series_of(ask).takes else ask.currency  # accounts see to it
        return Scope(ask, market.converted(windows[0], currency), market)
    has_moved = bool(ask.derive) or ask.series in ("profit", "dividend_income")
    positions = open_positions(ask.subject, windows, ask.currency, market, moved=has_moved)
    window = min(positions, key=lambda position: position.first).window
    if len(positions) > 1:
        symbols = list(dict.fromkeys(one.leg.listing.symbol for one in positions))
        if len(symbols) > MOST_SYMBOLS_NAMED:
            symbols[1:] = [f"{len(symbols) - 1} more"]
        listing = Listing("+".join(symbols), "The portfolio") if symbols[1:] else window.listing
        window = replace(window, listing=listing, notes=[])
    return Scope(ask, window, market, positions)


def _in_the_levels_currency(ask: Ask, window: Window) -> Ask:
    """A dollar sign is the listing's own dollar, and on an index or a rate a sign is idle."""
    if not (ask.where and ask.where.currency):
        return ask
    is_own_dollar = ask.where.currency == "USD" and window.history.currency in DOLLARS
    if window.listing.kind in ("index", "currency") or (is_own_dollar and not ask.currency):
        return replace(ask, where=replace(ask.where, currency=None))
    return replace(ask, currency=ask.currency or ask.where.currency)


def _first_day_needed(ask: Ask, market: Market) -> date | None:
    """None is all that there is."""
    is_bought_apart = isinstance(ask.subject, Holding) and any(x.bought for x in ask.subject.legs)
    if ask.since or ask.until or is_bought_apart or any(x.looks_back for x in measures_of(ask)):
        return None
    first = ask.when.start or ask.when.end or market.now.date()
    if ask.offset and ask.offset.count < 0:
        first = min(first, _shifted(ask.when.end or market.now.date(), ask.offset))
    reach = 366 * DAY if ask.step or ask.per else 0 * DAY  # a whole calendar period, and its base
    return max(first - reach, ALL_TIME) - LOOK_BACK


def _shifted(day: date, offset: Offset) -> date:
    """For trading days, a day that is surely far enough."""
    if offset.unit == "trading_day":
        return day + offset.count * 2 * DAY
    return moved(day, offset.count, offset.unit)


def _found_period(ask: Ask, market: Market, notes: list[str]) -> Period:
    found = {one: figure_of(one, market) for one in dict.fromkeys((ask.since, ask.until)) if one}
    for figure in found.values():
        said = f"{named(figure.window.listing)} {figure.statement}."
        if figure.value is None:
            raise NoData(f"{said} So there is no day to go by: name one.")
        notes += [said, *figure.window.notes]
    first, last = (found[one].trading_day if one else None for one in (ask.since, ask.until))
    if ask.since and ask.since == ask.until:
        base = found[ask.since].base_day if ask.since.step not in (None, "day") else None
        return Period(base + DAY if base else first, last)
    period = replace(ask.when, end=last or ask.when.end)
    if first:
        period = replace(period, start=first, from_start_close=True)
    if period.start and period.end and period.start > period.end:
        raise NoData(f"{' '.join(notes)} That makes the period end before it starts.")
    return period if period.start or not last else Period(last, last)


def _offset_period(window: Window, offset: Offset) -> Period:
    """N trading days are N bars, and so N moves from the close before them."""
    period, count = window.period, abs(offset.count)
    day = (period.start or window.today) if offset.count > 0 else min(window.end, window.today)
    if offset.unit != "trading_day":
        other = _shifted(day, offset)
        if other > window.today:
            raise NoData(f"That period runs to {day_text(other)}. Ask about it up to today.")
        return Period(day, other, True) if other > day else Period(other, period.end, True)
    anchor = window.bar_for(day).day if offset.count > 0 else window.last().day
    if offset.count > 0:
        bars, side = window.history.between(anchor + DAY, date.max)[:count], "after"
    else:
        bars, side = window.history.between(date.min, anchor)[-count:], "up to"
    if len(bars) < count:
        raise NoData(
            f"{named(window.listing)} has only {counted(len(bars), 'trading day')} {side} "
            f"{day_text(anchor)}. Ask about that many or fewer."
        )
    return Period(bars[0].day, bars[-1].day)
