"""Where prices come from: the operator's folder of files, or else Yahoo."""

from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Protocol

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ToolError
from mechsight_core.markets.exchanges import NEW_YORK
from mechsight_core.markets.fundamentals import Earnings, Fundamentals, Quote
from mechsight_core.markets.history import History, NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.names import words_of
from mechsight_core.markets.symbols import has_shares
from mechsight_core.settings import Settings

LATELY = timedelta(days=30)


class PriceSource(Protocol):
    """Methods raise NoData for what the source lacks, and another ToolError if it fails."""

    def history(self, symbol: str, first: date | None = None, last: date | None = None) -> History:
        """At least the days from `first` to `last`; None is as far as the data goes.

        It may hold later days too, so call `known_at` on it.
        """

    def share_count(self, history: History, day: date) -> float:
        """The whole company on `day`, all classes counted, in shares of this symbol."""

    def search(self, name: str) -> list[Listing]:
        """Listings whose name is like this one, the likeliest first."""

    def listing(self, symbol: str) -> Listing | None:
        """Whoever has the symbol in this source, by the source's name for it."""

    def fundamentals(self, symbol: str, at: datetime) -> Fundamentals:
        """The company's figures, as far as they were known at `at`."""


def price_source(settings: Settings, deadline: Deadline) -> PriceSource:
    """Only the one in use is loaded, which shortens a cold start."""
    if folder := settings.folder("prices_dir"):
        from mechsight_core.markets.folder import PriceFolder

        return PriceFolder(folder)
    from mechsight_core.markets.yahoo import Yahoo

    return Yahoo(settings.get("yahoo_base_url"), deadline)


def holder_on(listing: Listing, day: date, source: PriceSource, *, by_ticker: bool) -> Listing:
    """Who is meant on `day`: a reused ticker is its new holder's once the old one has left.

    A listing that is known only by its spelling gets the source's name and kind.
    """
    if listing.found_by and _has_traded(listing.found_by, day, source):
        return source.listing(listing.found_by) or listing
    if not listing.last_year:
        is_unnamed = listing.name == listing.symbol
        return (is_unnamed and source.listing(listing.symbol)) or listing
    heir = source.listing(listing.symbol)
    later = source.history(heir.symbol, date(listing.last_year + 1, 1, 1)).bars if heir else ()
    if not later or later[-1].day.year <= listing.last_year:
        heir = None
    if day.year <= listing.last_year:
        if (
            heir
            and heir.name != heir.symbol
            and words_of(heir.name)[:1] != words_of(listing.name)[:1]
        ):
            raise NoData(
                f"{listing.symbol} then meant {listing.name}, but the prices kept under it are "
                f"those of {heir.name}, which has it now. Ask about a later year."
            )
        return listing
    if heir and by_ticker:
        return heir
    raise NoData(
        f"{listing.name} ({listing.symbol}) left the stock market in {listing.last_year}, so it "
        "has no later price. Ask about an earlier day."
    )


def _has_traded(symbol: str, day: date, source: PriceSource) -> bool:
    with suppress(NoData):
        return bool(source.history(symbol, day - LATELY, day).between(day - LATELY, day))
    return False


def freshest_price(source: PriceSource, history: History, at: datetime) -> Quote | None:
    """A price later than the history's last close and known at `at`, after hours included."""
    live = history.live
    quotes = [Quote(live.bar.close, live.at, "regular")] if live else []
    if history.exchange == NEW_YORK and has_shares(history.symbol):  # none else trade out of hours
        with suppress(ToolError):
            quotes += source.fundamentals(history.symbol, at).snapshot().out_of_hours
    last = history.known_at(at).last_by(date.max)
    fresh = [
        quote
        for quote in quotes
        if quote.at <= at and (not last or history.exchange.has_closed(last.day, quote.at))
    ]
    return max(fresh, key=lambda quote: quote.at, default=None)


def next_earnings(source: PriceSource, symbol: str, at: datetime) -> Earnings | None:
    """None wherever it cannot be known: from a folder, for a past `at`, or in an outage."""
    with suppress(ToolError):
        return source.fundamentals(symbol, at).next_earnings()
    return None
