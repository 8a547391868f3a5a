"""What an ask leaves unsaid, and whether what it says fits together.

A field that no measure of the ask reads is never dropped: that would answer another question.
"""

from dataclasses import replace
from itertools import pairwise

from mechsight_core.period import ALL_TIME, Period
from mechsight_core.request import YEARS
from stock_price_chat.asks import Ask, Holding, Leg, Offset
from stock_price_chat.figures.measure import MEASURES, ROLES, Measure, main_measure, measures_of

MOST_AMOUNT = 1e15
MOST_DAYS = 20_000  # of a length, a limit or an offset
EVER = Period(ALL_TIME, None, from_start_close=True)
OPTIONAL = {
    "where": "a level",
    "step": "a step such as a month",
    "lengths": "a number of days",
    "limit": "a number of rows",
    "dividends": "dividends",
    "against": "a second listing",
    "rate": "a risk-free rate",
}
EXTREMES = {"highest": "high", "lowest": "low"}
SINCE_WHEN = 'Since when? Say, for example, "bought on 3 March 2025" or "since May".'
TESTS = ("first", "last", "count", "streak")
OF_A_HOLDING = {None: "investment", "close": "investment", "dividend": "dividend_income"}


class Unfit(Exception):
    """The parts of an ask do not go together. The message is a question back to the user."""


def settled(ask: Ask) -> Ask:
    """The ask with its implied fields filled in; settling it again changes nothing."""
    for role in ROLES:
        name = getattr(ask, role)
        if name is not None and (name not in MEASURES or MEASURES[name].role != role):
            known = ", ".join(one.name for one in MEASURES.values() if one.role == role)
            raise Unfit(f"There is no such {role}. Choose from: {known}.")
    for _ in range(2):  # what one step fills in may tell an earlier step more
        for step in (_holding, _moves, _lists, _lengths, _period, _prices, _found_days):
            ask = step(ask)
    _check_pipe(ask)
    _check_fields(ask)
    if isinstance(ask.subject, Holding):
        _check_holding(ask, ask.subject)
    return ask


def _holding(ask: Ask) -> Ask:
    if ask.series == "yield_on_cost" and ask.when.start and not ask.when.from_start_close:
        ask = replace(ask, when=Period(ask.when.start, None, from_start_close=True))
    if isinstance(ask.subject, Holding):
        series = OF_A_HOLDING.get(ask.series, ask.series)
        if series == "profit" and (ask.stat or ask.per):
            return replace(ask, series="investment", derive=None if ask.stat else "change")
        if (
            series == "investment"
            and ask.derive == "change"
            and not (ask.stat or ask.per or ask.step)
        ):
            return replace(ask, series="profit", derive=None)
        return replace(ask, series=series)
    if ask.series == "profit":  # a holder's if it runs from a day, or else the company's
        if ask.when.from_start_close or ask.since:
            return replace(ask, series=None, derive="change")
        return replace(ask, series="net_income", direction=None)
    if ask.series and MEASURES[ask.series].of_holding:
        shares = 1 if ask.series in ("cost_basis", "dividend_income", "yield_on_cost") else None
        return replace(ask, subject=Holding((Leg(ask.subject, shares),)))
    return ask


def _moves(ask: Ask) -> Ask:
    """Where the ask is about moves without saying so, and which end of them is wanted."""
    is_price = ask.series in (None, "close", "investment")
    if ask.where and not ask.stat:
        ask = replace(ask, stat="last")
    if ask.stat == "streak" and not (ask.where or ask.direction):
        ask = replace(ask, direction="up")
    is_best_step = ask.stat in EXTREMES and ask.step and ask.series != "close"
    has_direction = ask.direction and not ask.where and ask.stat in (*EXTREMES, *TESTS)
    wants_total = ask.dividends in ("reinvested", "cash") and ask.series != "investment"
    if not ask.derive and (
        has_direction or (is_price and (is_best_step or (wants_total and not ask.stat)))
    ):
        ask = replace(ask, derive="return")
    if ask.stat and "step" in MEASURES[ask.stat].takes and ask.derive in MEASURES[ask.stat].absorbs:
        ask = replace(ask, derive=None)
    if ask.stat in ("annualised", "drawdown") and ask.derive == "return":
        ask = replace(ask, derive=None)
    if ask.stat == "annualised" and "year" in (ask.step, ask.per):
        ask = replace(ask, step=None, per=None)
    if ask.stat == "crossing":
        return ask
    if not (ask.stat and ask.derive and "direction" in MEASURES[ask.derive].takes):
        if ask.direction and ask.derive and not ask.where and ask.stat in (*EXTREMES, *TESTS):
            raise _unfit(
                f"I cannot follow the moves of the {MEASURES[ask.derive].noun}.",
                MEASURES[ask.derive],
            )
        return replace(ask, direction=None)
    if ask.stat in EXTREMES and ask.direction == "down":
        return replace(ask, stat="lowest", direction=None)
    return ask


def _lists(ask: Ask) -> Ask:
    """Which asks are a list or a table, and which stats add nothing to their series."""
    inner = MEASURES[ask.derive or ask.series or "close"]
    if ask.stat == "last" and ask.limit:
        ask = replace(ask, stat="history")
    elif ask.stat == "last" and not (ask.where or ask.direction):
        ask = replace(ask, stat=None)
    if ask.series == "split" and ask.stat in ("history", "count", None):
        return replace(ask, stat=None, limit=None)
    if "per" in MEASURES[ask.series or "close"].takes:  # it makes its own table
        per = ask.per or (ask.step or "quarter" if ask.stat == "history" else None)
        return replace(ask, stat=None if ask.stat == "history" else ask.stat, per=per)
    if ask.stat == "history" and ask.per not in (None, "day") and not ask.where:
        ask = replace(ask, stat=None)
    if ask.step == "day" and ("lengths" in inner.takes or not (ask.derive or ask.stat in EXTREMES)):
        ask = replace(ask, step=None)
    if ask.step == ask.per:
        ask = replace(ask, step=None)
    is_range = ask.when.start != ask.when.end or ask.offset or ask.since or ask.limit
    if not ask.stat and ask.step and "lengths" not in inner.takes:  # "monthly returns"
        is_table = is_range or ask.step != "day"
        ask = replace(ask, step=None, per=ask.per or (ask.step if is_table else None))
    if not ask.stat and inner.line and (ask.per == "day" or (ask.limit and not ask.per)):
        return replace(ask, stat="history", per=None)
    return replace(ask, per=None) if ask.stat == "history" and ask.per == "day" else ask


def _lengths(ask: Ask) -> Ask:
    """An N-day average is a moving one, and any other N-day figure is of the last N days."""
    if ask.derive and "lengths" in MEASURES[ask.derive].takes and not (ask.stat or ask.per):
        if ask.offset and ask.offset.count < 0 and not ask.lengths:  # "the 200-week average"
            step = None if ask.offset.unit in ("trading_day", "day") else ask.offset.unit
            return replace(ask, lengths=(-ask.offset.count,), step=step, offset=None)
        if ask.when.from_start_close and not ask.lengths:
            raise Unfit('Of how many days or weeks? Say, for example, "200-day" or "14-week".')
    if not ask.lengths or any("lengths" in one.takes for one in measures_of(ask)):
        return ask
    if ask.stat == "average" and not ask.derive:
        return replace(ask, derive="moving_average", stat=None)
    if len(ask.lengths) == 1 and not ask.offset and ask.when.start == ask.when.end:
        return replace(ask, offset=Offset(-ask.lengths[0]), lengths=())
    return ask


def _period(ask: Ask) -> Ask:
    if main_measure(ask).leads_up and ask.when.start == ask.when.end and not ask.offset:
        ask = replace(ask, when=Period(None, ask.when.end))
    if ask.when.start or ask.offset or ask.since or (ask.until and not ask.stat):
        return ask
    series, main = measures_of(ask)[0], main_measure(ask)
    undated = main.undated
    if "per" in series.takes:
        return ask
    if isinstance(ask.subject, Holding) and any(leg.bought for leg in ask.subject.legs):
        first = min(leg.bought for leg in ask.subject.legs if leg.bought)
        return replace(ask, when=Period(first, ask.when.end, from_start_close=True))
    is_daily = ask.step in (None, "day") and not (ask.where or ask.direction or ask.per)
    if ask.limit and ask.stat == "history" and is_daily and not series.name.startswith("dividend"):
        return replace(ask, offset=Offset(-ask.limit))
    if ask.limit or ask.until or ask.per == "year" or (ask.stat and series.name == "dividend"):
        undated = "all"
    elif ask.per or (undated == "ask" and (ask.derive or series.name != "close")):
        undated = "all" if ask.step == "year" else "year"
    if undated == "ask":
        raise Unfit('For which dates? Say, for example, "3 March 2025", "in 2024" or "since May".')
    if isinstance(ask.subject, Holding) and undated != "latest":
        if any(leg.price for leg in ask.subject.legs) and series.name != "dividend_income":
            raise Unfit(SINCE_WHEN)
        ask = replace(ask, subject=replace(ask.subject, is_held_now=True))
    if undated == "year":
        return replace(ask, offset=Offset(-1, "year"))
    return replace(ask, when=replace(EVER, end=ask.when.end)) if undated == "all" else ask


def _prices(ask: Ask) -> Ask:
    """A plain price is the close, but its highest and lowest are intraday."""
    if ask.derive or ask.series not in (None, "high", "low"):
        return replace(ask, series=ask.series or "close")
    if ask.stat in EXTREMES and ask.series in (None, EXTREMES[ask.stat]):
        is_plain = not (ask.limit or ask.where or ask.step not in (None, "day"))
        stat = None if is_plain else ask.stat
        return replace(ask, series=EXTREMES[ask.stat], stat=stat, step=(stat and ask.step) or None)
    intraday = {"range": "high", "from_high": "high", "from_low": "low"}
    return replace(ask, series=ask.series or intraday.get(ask.stat or "", "close"))


def _found_days(ask: Ask) -> Ask:
    """A period starts from a close, so "its low" is its lowest close."""

    def found(one: Ask | None) -> Ask | None:
        if one and not one.derive and not one.step:
            if one.stat in EXTREMES and one.series in (None, EXTREMES[one.stat]):
                one = replace(one, series="close")
            elif not one.stat and one.series in ("high", "low"):
                one = replace(one, series="close", stat=f"{one.series}est")
        return one and settled(one)

    return replace(ask, since=found(ask.since), until=found(ask.until))


def _check_pipe(ask: Ask) -> None:
    pipe = measures_of(ask)
    for inner, outer in pairwise(pipe):
        is_growth = outer.name in ("return", "change", "annualised") and outer is pipe[-1]
        if outer.accepts is not None:
            fits = inner.name in outer.accepts
        else:
            fits = bool(inner.line or (is_growth and inner.move))
        if not fits or (outer.name == "annualised" and ask.derive):
            raise _unfit(f"I cannot take the {outer.noun} of the {inner.noun}.", inner)
    if isinstance(ask.subject, Holding) and not pipe[0].of_holding:
        raise _unfit(f"A holding has no {pipe[0].noun}: ask it of the company.", pipe[0])


def _check_fields(ask: Ask) -> None:
    pipe, main = measures_of(ask), main_measure(ask)
    taken = {field for one in pipe for field in one.takes} | ({"limit"} if ask.per else set())
    if ask.dividends == "excluded":
        taken.add("dividends")
    elif ask.series != "close" and not pipe[0].of_holding:
        taken.discard("dividends")
    for field, words in OPTIONAL.items():
        if getattr(ask, field) not in (None, ()) and field not in taken:
            raise _unfit(f"I cannot combine the {main.noun} with {words}.", main)
    if ask.dividends == "cash" and ask.stat not in (None, "annualised") and not pipe[0].of_holding:
        raise _unfit(f"For the {main.noun}, dividends can only be reinvested.", main)
    if ask.where and ask.where.level is None and ask.derive not in ("moving_average", "ema"):
        raise Unfit('Above or below what? Name a level, such as "$200", or a moving average.')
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
    is_dated = ask.when.start != ask.when.end or ask.offset or ask.since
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


def _unfit(cause: str, nearest: Measure) -> Unfit:
    return Unfit(f'{cause} Try, for example, "{nearest.examples[0]}"')
