"""What must be said beside any gain: the splits allowed for, and the dividends."""

from collections.abc import Callable
from datetime import date
from math import isclose

from mechsight_core.markets.history import NoData
from stock_price_chat.figures.payouts import PAYERS, TOTAL_RETURN_INDEX
from stock_price_chat.figures.scope import Scope
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import day_text, listed, split_text


def note_splits_allowed(window: Window, first: date, last: date) -> None:
    if splits := window.history.splits_between(first, last):
        events = listed([f"the {split_text(one)} of {day_text(one.day)}" for one in splits])
        spun = ", as if that had been put back into the shares" * (not splits[-1].terms)
        window.notes.append(f"For {window.listing.symbol} this allows for {events}{spun}.")


def with_dividends(scope: Scope, total: Callable[[], float], plain: float) -> float | None:
    """The figure with dividends, to stand beside the `plain` one; else a note on why not."""
    notes, windows = scope.window.notes, scope.windows
    if any(window.history.dividend_adjusted for window in windows):
        notes.append("The prices already allow for dividends, so this is a total return.")
        return None
    payers = [one.listing for one in windows if one.listing.kind in (*PAYERS, "index")]
    if not payers or payers[0].symbol == TOTAL_RETURN_INDEX:
        return None
    if scope.ask.dividends:
        notes.extend(["Dividends are left out."] * (scope.ask.dividends == "excluded"))
        return None
    try:
        figure = total()
    except NoData:
        is_index = any(listing.kind == "index" for listing in payers)
        cause = "an index's level does not hold them" if is_index else "the data lacks them"
        notes.append(f"Dividends are left out: {cause}.")
        return None
    return None if isclose(figure, plain, rel_tol=1e-9, abs_tol=0.005) else figure
