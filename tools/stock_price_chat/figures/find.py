"""From a query to one figure for each listing. Code does all the arithmetic."""

from dataclasses import dataclass
from datetime import date, datetime, timezone

from mechsight_core.deadline import start
from mechsight_core.errors import BadRequest, ToolError
from mechsight_core.markets.history import DAY
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.source import PriceSource
from mechsight_core.period import ALL_TIME
from mechsight_core.request import Request
from stock_price_chat.figures.company import dividend, market_cap, split
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.prices import average, close, extreme, opening, price_history, volume
from stock_price_chat.figures.returns import investment, price_return
from stock_price_chat.figures.window import Window, open_window
from stock_price_chat.query import Query

MOST_LISTINGS = 20
LOOK_BACK = 21 * DAY  # reaches the close before the longest holiday
FINISHED_DAYS_ONLY = ("average", "history", "dividend", "split")


@dataclass(frozen=True, slots=True)
class Findings:
    figures: list[Figure]  # in the order asked
    failures: list[ToolError]  # for the listings that have none


def find_figures(query: Query, source: PriceSource, request: Request) -> Findings:
    if len(query.listings) > MOST_LISTINGS:
        raise BadRequest(f"That is over {MOST_LISTINGS} companies. Ask about fewer at a time.")
    pending = [start(_figure, listing, query, source, request) for listing in query.listings]
    findings = Findings([], [])
    for future in pending:
        try:
            findings.figures.append(future.result())  # the source keeps the deadline
        except ToolError as failure:
            findings.failures.append(failure)
    return findings


def _figure(listing: Listing, query: Query, source: PriceSource, request: Request) -> Figure:
    period, today = query.period, request.as_of.date()
    last = period.end or today + DAY  # it is tomorrow already in the east
    history = source.history(listing.symbol, _first_day_needed(query, today), last)
    # An undated question means the present, which has moved on while the prices were fetched.
    now = request.as_of if request.is_dated else datetime.now(timezone.utc)
    window = open_window(listing, history, period, now, live=query.metric not in FINISHED_DAYS_ONLY)
    figure = _measure(window, query, source)
    if listing.symbol.endswith("=F"):
        window.notes.append(f"{listing.symbol} is the front-month futures contract, not spot.")
    if query.metric != "split":
        window.notes.extend(history.caveats)
    return figure


def _first_day_needed(query: Query, today: date) -> date | None:
    period = query.period
    if query.metric in ("dividend", "split") and period.start in (None, period.end):
        return None  # the latest one may be long ago
    return max(period.start or period.end or today, ALL_TIME) - LOOK_BACK


def _measure(window: Window, query: Query, source: PriceSource) -> Figure:
    measures = {
        "close": lambda: close(window),
        "open": lambda: opening(window),
        "high": lambda: extreme(window, "high"),
        "low": lambda: extreme(window, "low"),
        "volume": lambda: volume(window),
        "average": lambda: average(window),
        "history": lambda: price_history(window),
        "return": lambda: price_return(window),
        "investment": lambda: investment(window, query.amount, query.amount_currency),
        "dividend": lambda: dividend(window),
        "split": lambda: split(window),
        "market_cap": lambda: market_cap(window, source),
    }
    return measures[query.metric]()
