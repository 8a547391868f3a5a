"""Whether the parts of an ask go together.

A field that no measure of the ask reads is never dropped: that would answer another question.
"""

from itertools import pairwise

from mechsight_core.request import YEARS
from stock_price_chat.asks import Ask, Holding, listings_of
from stock_price_chat.figures.measure import MEASURES, Measure, main_measure, measures_of

MOST_AMOUNT = 1e15
MOST_DAYS = 20_000  # of a length, a limit or an offset
OPTIONAL = {
    "where": "a level",
    "step": "a step such as a month",
    "lengths": "a number of days",
    "limit": "a number of rows",
    "dividends": "dividends",
    "against": "a second listing",
    "rate": "a risk-free rate",
}
SINCE_WHEN = 'Since when? Say, for example, "bought on 3 March 2025" or "since May".'


class Unfit(Exception):
    """The parts of an ask do not go together. The message is a question back to the user."""


def check_fit(ask: Ask) -> None:
    _check_pipe(ask)
    _check_fields(ask)
    if isinstance(ask.subject, Holding):
        _check_holding(ask, ask.subject)


def _check_pipe(ask: Ask) -> None:
    pipe = measures_of(ask)
    for inner, outer in pairwise(pipe):
        is_growth = outer.name in ("return", "change", "annualised") and outer is pipe[-1]
        if outer.accepts is not None:
            fits = inner.name in outer.accepts
        else:
            fits = bool(inner.line or (is_growth and inner.move))
        if not fits or (outer.name == "annualised" and ask.derive):
            raise unfit(ask, f"I cannot take the {outer.noun} of the {inner.noun}.", inner)
    if isinstance(ask.subject, Holding) and not pipe[0].of_holding:
        raise unfit(ask, f"A holding has no {pipe[0].noun}: ask it of the company.", pipe[0])


def _check_fields(ask: Ask) -> None:
    pipe, main = measures_of(ask), main_measure(ask)
    taken = {field for one in pipe for field in one.takes} | ({"limit"} if ask.per else set())
    if ask.dividends == "excluded":
        taken.add("dividends")
    elif ask.series != "close" and not pipe[0].of_holding:
        taken.discard("dividends")
    for field, words in OPTIONAL.items():
        if getattr(ask, field) not in (None, ()) and field not in taken:
            raise unfit(ask, f"I cannot combine the {main.noun} with {words}.", main)
    if ask.dividends == "cash" and ask.stat not in (None, "annualised") and not pipe[0].of_holding:
        raise unfit(ask, f"For the {main.noun}, dividends can only be reinvested.", main)
    if ask.where and ask.where.level is None and ask.derive not in ("moving_average", "ema"):
        raise Unfit('Above or below what? Name a level, such as "$200", or a moving average.')
    if ask.stat == "count" and ask.derive and not (ask.where or ask.direction):
        raise unfit(ask, "What should be counted? Name a level, or up or down.", main)
    sizes = [*ask.lengths, *([ask.limit] if ask.limit is not None else [])]
    sizes += [abs(ask.offset.count)] if ask.offset else []
    years = abs(ask.offset.count) if ask.offset and ask.offset.unit in ("month", "year") else 0
    if not all(0 < size <= MOST_DAYS for size in sizes) or years > 1200 or len(ask.lengths) > 5:
        raise Unfit(f"Give a number of days or rows from 1 to {MOST_DAYS:,}.")
    days = [ask.when.start, ask.when.end]
    days += [leg.bought for leg in ask.subject.legs] if isinstance(ask.subject, Holding) else []
    if any(day and day.year not in YEARS for day in days):
        raise Unfit(f"Give days in years from {YEARS[0]} to {YEARS[-1]}.")
    if ask.when.start and ask.when.end and ask.when.start > ask.when.end:
        raise Unfit("That period ends before it starts. Put the earlier date first.")


def _check_holding(ask: Ask, holding: Holding) -> None:
    legs = holding.legs
    sizes = [
        one for leg in legs for one in (leg.shares, leg.amount, leg.weight, leg.price, leg.sold_at)
    ]
    if not legs or not all(
        one is None or 0 < one <= MOST_AMOUNT for one in (*sizes, holding.amount)
    ):
        raise Unfit(f"Name a sum above 0 and at most {MOST_AMOUNT:,.0f}.")
    if any(sum(map(bool, (leg.shares, leg.amount, leg.weight))) > 1 for leg in legs):
        raise Unfit("Give each company's shares, sum or weight, but only one of the three.")
    weights = sum(leg.weight or 0 for leg in legs)
    unsized = [leg for leg in legs if not (leg.shares or leg.amount or leg.weight)]
    if weights and (weights >= 100 if unsized else abs(weights - 100) > 1):
        raise Unfit(f"The weights add up to {weights:g}%. Give weights that come to 100%.")
    sums = sum(leg.amount or 0 for leg in legs)
    has_rest = holding.amount is not None and holding.amount > sums
    if (unsized and len(unsized) < len(legs) and not (weights or has_rest)) or (
        not unsized and not weights and has_rest
    ):
        raise Unfit("How much of each? Give every company its sum, its shares or its weight.")
    is_dated = ask.when.start != ask.when.end or bool(ask.offset or ask.since)
    is_dated = is_dated or all(leg.bought for leg in legs)
    is_sum = not all(leg.shares or leg.price for leg in legs)
    is_one_move = ask.derive and ask.when.start
    needs_dates = holding.every != "once" or (is_sum and ask.series in ("investment", "profit"))
    if any(leg.sold_at and not (leg.price or is_dated) for leg in legs) or (
        ask.series == "yield_on_cost" and not (is_dated or all(leg.price for leg in legs))
    ):
        raise Unfit(SINCE_WHEN)
    if needs_dates and not (is_dated or is_one_move):
        raise Unfit(SINCE_WHEN)
    is_added_to = holding.every != "once" or len({leg.bought for leg in legs}) > 1
    is_of_moves = bool(ask.derive and (ask.stat or ask.per)) or (
        ask.stat is not None
        and "dividends" in MEASURES[ask.stat].takes
        and ask.stat != "annualised"
    )
    if is_added_to and is_of_moves:
        raise Unfit(
            "Later purchases would pass for gains in that figure. Ask what the holding is worth, "
            "or for its annualised return."
        )


def unfit(ask: Ask, cause: str, nearest: Measure) -> Unfit:
    """With an example of the `nearest` measure, about the listing that was asked about."""
    example = nearest.examples[0].replace("IBM", listings_of(ask)[0].symbol, 1)
    return Unfit(f'{cause} Try, for example, "{example}"{"." * (not example.endswith("?"))}')
