"""From a stake and its listings to holdings: sizes and prices go with the listings in order."""

from collections.abc import Sequence
from typing import TypeVar

from mechsight_core.dates import Viewpoint
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.venues import currency_of
from stock_price_chat.asks import Holding, Leg
from stock_price_chat.declines import ask_back
from stock_price_chat.frames.frame import Size, Stake
from stock_price_chat.resolve.period import period_of

T = TypeVar("T")
HOW_MUCH = 'How much of each? Say "$500 in Apple and $300 in IBM", or "$800 split equally".'


def holdings_of(stake: Stake, listings: list[Listing], now: Viewpoint) -> list[Holding]:
    codes = {size.code for size in stake.sizes if size.code}
    if len(codes) > 1:
        raise ask_back("Those sums are in different currencies. Give them all in one.")
    total, sizes = total_and_parts(stake, len(listings))
    if len(sizes) > len(listings):
        if stake.every:
            raise ask_back("I can follow regular sums or a single one. Ask for each apart.")
        if not (stake.paid or stake.bought or not stake.is_joint):
            raise ask_back('When was each bought? Say "$500 in May 2010 and $300 in May 2011".')
    count = max(len(listings), len(sizes))
    if {len(stake.paid), len(stake.sold_at)} - {0, count}:
        raise ask_back("What was paid for each? Give one price for each purchase.")
    days = [period_of(moment, now).start for moment in stake.bought]
    legs = [
        Leg(
            listing,
            price=quoted_for(listing, price),
            sold_at=quoted_for(listing, sale),
            bought=day,
            **({size.kind: size.value} if size else {}),
        )
        for listing, size, price, sale, day in zip(
            spread(listings, count),
            spread(sizes or [None], count),
            spread(stake.paid or [None], count),
            spread(stake.sold_at or [None], count),
            spread(days or [None], count),
            strict=True,
        )
    ]
    groups = [tuple(legs)] if stake.is_joint else [(leg,) for leg in legs]
    code, every = next(iter(codes), None), stake.every or "once"
    is_held_now = not stake.is_bought and all(size.kind == "shares" for size in stake.sizes)
    return [Holding(group, total, code, every, is_held_now=is_held_now) for group in groups]


def total_and_parts(stake: Stake, listings: int) -> tuple[float | None, list[Size]]:
    """One sum beside weights, or one that is shared out, is the whole holding's."""
    weights = [size for size in stake.sizes if size.kind == "weight"]
    others = [size for size in stake.sizes if size.kind != "weight"]
    is_shared = weights or (stake.is_shared and listings > 1)
    if is_shared and len(others) == 1 and others[0].kind == "amount":
        return others[0].value, weights
    return None, list(stake.sizes)


def quoted_for(listing: Listing, price: Size | None) -> float | None:
    """A share's price in the unit that it is quoted in: London's is pence."""
    own = currency_of(listing.symbol)
    if price is None or price.code is None or not own:
        return price.value if price else None
    if price.code == "GBP" and listing.symbol.endswith(".L"):
        return price.value * 100
    if price.code != own.upper() and not (price.code == "USD" and own.endswith("D")):
        raise ask_back(f"{listing.name} is quoted in {own}. Give the price of a share in that.")
    return price.value


def spread(values: Sequence[T], count: int) -> list[T]:
    """One value for each leg."""
    if len(values) not in (1, count):
        raise ask_back(HOW_MUCH)
    return list(values) * (count // len(values))
