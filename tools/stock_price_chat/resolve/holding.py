"""From a stake and its listings to holdings: sizes and prices go with the listings in order."""

from datetime import date
from typing import TypeVar

from mechsight_core.dates import Viewpoint
from mechsight_core.markets.listing import Listing
from stock_price_chat.asks import Holding, Leg
from stock_price_chat.declines import ask_back
from stock_price_chat.frames.frame import Size, Stake
from stock_price_chat.resolve.period import period_of

T = TypeVar("T")
UNMATCHED = (
    'How much of each? Say, for example, "$500 in Apple and $300 in IBM", or "$800 split equally".'
)


def holdings_of(stake: Stake, listings: list[Listing], now: Viewpoint) -> list[Holding]:
    sizes, total = list(stake.sizes), None
    codes = {size.code for size in sizes} - {None}
    if len(codes) > 1:
        raise ask_back("Those sums are in different currencies. Give them all in one.")
    sums = [size for size in sizes if size.kind == "amount"]
    if len(sums) == 1 and all(size.kind == "weight" for size in sizes if size is not sums[0]):
        if len(sizes) > 1 or (stake.is_shared and len(listings) > 1):
            total = sums[0].value
            sizes.remove(sums[0])
    if len(listings) > 1 and len(sizes) == 1 and stake.is_joint is None:
        raise ask_back(UNMATCHED)
    if (
        len(listings) == 1
        and len(sizes) > 1
        and not (stake.paid or stake.bought or stake.is_joint is False)
    ):
        raise ask_back(
            'When was each bought? Say, for example, "$500 in May 2020 and $300 in May 2021".'
        )
    count = max(len(listings), len(sizes))
    days = [period_of(moment, now).start for moment in stake.bought]
    if stake.every and len(sizes) > len(listings):
        raise ask_back("I can add regular sums or a single one, but not both. Ask for each apart.")
    legs = [
        leg_of(listing, size, price, day)
        for listing, size, price, day in zip(
            spread(listings, count),
            spread(sizes, count),
            spread(list(stake.paid), count, repeats=False),
            spread(days, count),
            strict=True,
        )
    ]
    groups = [[leg] for leg in legs] if stake.is_joint is False else [legs]
    code = next(iter(codes), None)
    return [Holding(tuple(group), total, code, stake.every or "once") for group in groups]


def spread(values: list[T], count: int, *, repeats: bool = True) -> list[T] | list[None]:
    """One value for each leg."""
    if not values:
        return [None] * count
    if len(values) == count:
        return values
    if len(values) == 1 and repeats:
        return values * count
    raise ask_back(UNMATCHED)


def leg_of(
    listing: Listing | None, size: Size | None, price: float | None, day: date | None
) -> Leg:
    assert listing is not None
    return Leg(listing, price=price, bought=day, **({size.kind: size.value} if size else {}))
