"""Step 4 of `understand`: a Frame becomes a Query, with an ask for each subject, measure and date.

`listing` resolves each name, `period` the dates, `fields` the measure and `holding` the stake.
`agreement` then holds the asks to the form of the question.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import combinations, islice
from typing import Any

from mechsight_core.dates import UnclearDate, Viewpoint
from mechsight_core.errors import quoted
from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.history import NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.source import PriceSource, holder_on
from mechsight_core.markets.venues import currency_of
from mechsight_core.period import Period
from mechsight_core.request import Request
from stock_price_chat.asks import Ask, Holding, Query
from stock_price_chat.declines import WHICH_COMPANY, ask_back, refuse
from stock_price_chat.frames.frame import UNDATED, Frame, Name, Want
from stock_price_chat.measures import MEASURES, Unfit, settled
from stock_price_chat.resolve.agreement import check_answers_the_question
from stock_price_chat.resolve.fields import fields_of, with_both_prices
from stock_price_chat.resolve.holding import holdings_of
from stock_price_chat.resolve.listing import resolve_listing
from stock_price_chat.resolve.period import days_of

MOST_SUBJECTS, MOST_ASKS = 20, 60


def resolve(frame: Frame, request: Request, source: PriceSource | None) -> Query:
    """With no `source`, only the directory is consulted. Raises CannotAnswer."""
    if not frame.subjects:
        raise ask_back(WHICH_COMPANY)
    if len(frame.subjects) > MOST_SUBJECTS:
        raise ask_back(
            f"That is {len(frame.subjects)} companies. Ask about at most {MOST_SUBJECTS} at a time."
        )
    try:
        found = islice(asks_of(frame, request, source), 4 * MOST_ASKS)
        asks = tuple(dict.fromkeys(map(settled, found)))
    except (UnclearDate, Unfit) as problem:
        raise ask_back(str(problem)) from None
    if len(asks) > MOST_ASKS:
        raise ask_back(f"That is over {MOST_ASKS} figures. Ask for fewer at a time.")
    check_answers_the_question(asks, frame)
    return Query(asks, frame.rank if len(asks) > 1 else None)


def asks_of(frame: Frame, request: Request, source: PriceSource | None) -> Iterator[Ask]:
    rival = tuple(filter(None, [frame.against]))
    found = {one: resolve_listing(one, frame.currency, source) for one in frame.subjects + rival}
    now = viewpoint(request, found[frame.subjects[0]])
    for want in frame.wants or (Want(),):
        for when in want.whens or frame.whens or (UNDATED,):
            names = (*frame.subjects_for(want, when), *rival)
            fields = fields_of(want, when, frame)
            check_is_of_the_whole(fields, frame, found)
            fields |= days_of(when, fields, frame, now)
            last_day = fields.get("when", Period()).end or now.today
            listings = [on_day(found[name], name, last_day, source) for name in names]
            against = listings.pop() if frame.against else None
            listings = list({listing.symbol: listing for listing in listings}.values())
            for subject, yardstick in subjects_of(listings, against, fields, frame, now):
                for variant in with_both_prices(fields, want):
                    ask = with_its_subject(Ask(subject, against=yardstick, **variant))
                    yield as_an_investment(in_currency(ask, frame.currency, want))


def is_reported(series: str | None) -> bool:
    """Whether it comes from a company's accounts, as revenue does."""
    return series is not None and "per" in MEASURES[series].takes


def check_is_of_the_whole(fields: dict[str, Any], frame: Frame, found: dict[Name, Listing]) -> None:
    if not is_reported(series := fields.get("series")):
        return
    noun = MEASURES[fields["series"]].noun
    if "per_share" in frame.cues and series != "eps":
        raise refuse(f"I do not have {noun} per share. Ask for the {noun}, or for EPS.")
    for name in frame.subjects:
        if name.brand:
            whole = f"{found[name].symbol} {noun}"
            raise refuse(
                f'I have no {noun} for {quoted(name.brand)} alone. For the whole, ask "{whole}".'
            )


def first_listing(ask: Ask) -> Listing:
    return ask.subject.legs[0].listing if isinstance(ask.subject, Holding) else ask.subject


def with_its_subject(ask: Ask) -> Ask:
    """A found day is found in the prices of what is asked about."""
    since, until = (
        one and replace(one, subject=first_listing(ask)) for one in (ask.since, ask.until)
    )
    return replace(ask, since=since, until=until)


def on_day(listing: Listing, name: Name, day: date, source: PriceSource | None) -> Listing:
    by_ticker = name.match is not None and name.match.how == "ticker"
    try:
        return holder_on(listing, day, source, by_ticker=by_ticker) if source else listing
    except NoData as gone:
        raise refuse(str(gone)) from None


def subjects_of(
    listings: list[Listing],
    against: Listing | None,
    fields: dict[str, Any],
    frame: Frame,
    now: Viewpoint,
) -> list[tuple[Listing | Holding, Listing | None]]:
    if frame.stake:
        return [(holding, against) for holding in holdings_of(frame.stake, listings, now)]
    if fields.get("stat") == "correlation" and against is None and len(listings) > 1:
        return list(combinations(listings, 2))
    return [(listing, against) for listing in listings]


def in_currency(ask: Ask, code: str | None, want: Want) -> Ask:
    """A gain in the listing's own currency is a sum of money, and not a percentage."""
    if code is None:
        return ask
    if ask.series == "volume":
        ask = replace(ask, series="dollar_volume")
    paid_in = ask.subject.currency if isinstance(ask.subject, Holding) else None
    quoted_in = (currency_of(first_listing(ask).symbol) or code).upper()
    # Accounts need not be kept in the currency that the shares are quoted in.
    if paid_in not in (None, code) or code != quoted_in or is_reported(ask.series):
        return replace(ask, currency=code)
    is_a_rate = ask.where or ask.dividends or "in_percent" in want.cues
    return replace(ask, derive="change") if ask.derive == "return" and not is_a_rate else ask


def as_an_investment(ask: Ask) -> Ask:
    """What one sum became tells its gain too, in money and in percent."""
    holding = ask.subject
    if not isinstance(holding, Holding) or holding.every != "once" or len(holding.legs) > 1:
        return ask
    is_a_gain = (ask.series, ask.derive) in (("profit", None), (None, "return"), (None, "change"))
    is_plain = not (ask.stat or ask.per or ask.step) and ask.when.start != ask.when.end
    return (
        replace(ask, series=None, derive=None)
        if holding.legs[0].amount and is_a_gain and is_plain
        else ask
    )


def viewpoint(request: Request, listing: Listing) -> Viewpoint:
    """Today is the day that `context_date` names, or else the day it is at the exchange."""
    exchange = exchange_of(listing.symbol)
    today = request.as_of.date() if request.is_dated else exchange.day_at(request.as_of)
    return Viewpoint(today, is_trading_day=lambda day: exchange.day_off(day) is None)
