"""Step 3 of `understand`: an Action's phrases become a Query, whichever planner read them.

`listing` resolves each company and `period` the dates. Either may raise CannotAnswer.
"""

from collections.abc import Sequence
from datetime import date

from mechsight_core.dates import UnclearDate, Viewpoint
from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.listing import Listing
from mechsight_core.period import Period
from mechsight_core.request import Request
from stock_price_chat.action import Action
from stock_price_chat.declines import DECLINES, CannotAnswer, ask_back, refuse
from stock_price_chat.query import Declined, Query
from stock_price_chat.reading.amounts import read_amount
from stock_price_chat.reading.pieces import tags_of
from stock_price_chat.reading.scan import scan
from stock_price_chat.resolve.listing import Search, resolve_listing
from stock_price_chat.resolve.period import resolve_period


def resolve(
    action: Action, turns: Sequence[str], request: Request, search: Search | None
) -> Query | Declined:
    """`turns` end with the question."""
    try:
        listings = listings_of(action, turns, search)
        now = viewpoint(request, listings[0])
        period = resolve_period(action, tags_of(scan(turns[-1])), now)
        for listing in listings:
            check_still_listed(listing, period, now.today)
        if action.metric != "investment":
            return Query(listings, action.metric, period)
        if not (amount := read_amount(action.amount)):
            raise ask_back('How much was invested? Say, for example, "$1,000".')
        return Query(listings, action.metric, period, *amount)
    except UnclearDate as problem:
        return Declined("clarify", str(problem))
    except CannotAnswer as problem:
        return problem.declined


def listings_of(action: Action, turns: Sequence[str], search: Search | None) -> tuple[Listing, ...]:
    if not action.companies:
        raise CannotAnswer(DECLINES["no_company"])
    listings = (resolve_listing(phrase, turns, search) for phrase in action.companies)
    return tuple({listing.symbol: listing for listing in listings}.values())


def viewpoint(request: Request, listing: Listing) -> Viewpoint:
    """Today is the day that `context_date` names, or else the day it is at the exchange."""
    exchange = exchange_of(listing.symbol)
    today = request.as_of.date() if request.is_dated else exchange.day_at(request.as_of)
    return Viewpoint(today, is_trading_day=lambda day: exchange.day_off(day) is None)


def check_still_listed(listing: Listing, period: Period, today: date) -> None:
    if listing.last_year and (period.end or today).year > listing.last_year:
        raise refuse(
            f"{listing.name} ({listing.symbol}) left the stock market in {listing.last_year}, "
            "so it has no price after that."
        )
