"""What an ask leaves unsaid. A default that is one measure's alone is in its `implies`."""

from dataclasses import replace

from mechsight_core.period import ALL_TIME, Period
from stock_price_chat.asks import Ask, Holding, Leg, Offset
from stock_price_chat.figures.measure import MEASURES, ROLES, main_measure, measures_of, series_of
from stock_price_chat.measures.fit import SINCE_WHEN, Unfit, check_fit, unfit

EVER = Period(ALL_TIME, None, from_start_close=True)
EXTREMES = {"highest": "high", "lowest": "low"}
TESTS = ("first", "last", "count", "streak", "history")


def settled(ask: Ask) -> Ask:
    """The ask with its implied fields filled in; settling it again changes nothing."""
    for role in ROLES:
        name = getattr(ask, role)
        if name is not None and (name not in MEASURES or MEASURES[name].role != role):
            known = ", ".join(one.name for one in MEASURES.values() if one.role == role)
            raise Unfit(f"There is no such {role}. Choose from: {known}.")
    for _ in range(2):  # what one step fills in may tell an earlier step more
        for step in (_own, _holding, _moves, _lists, _lengths, _period, _prices, _found_days):
            ask = step(ask)
    check_fit(ask)
    return ask


def _own(ask: Ask) -> Ask:
    for one in measures_of(ask):
        ask = one.implies(ask) if one.implies else ask
    return ask


def _holding(ask: Ask) -> Ask:
    if isinstance(ask.subject, Holding):
        return replace(ask, series="investment") if ask.series in (None, "close") else ask
    return replace(ask, subject=Holding((Leg(ask.subject),))) if series_of(ask).of_holding else ask


def _moves(ask: Ask) -> Ask:
    """Where the ask is about moves without saying so, and which end of them is wanted."""
    is_price = ask.series in (None, "close", "investment")
    if ask.where and not ask.stat:
        ask = replace(ask, stat="last")
    is_best_step = ask.stat in EXTREMES and ask.step and ask.series != "close"
    has_direction = ask.direction and not ask.where and ask.stat in (*EXTREMES, *TESTS)
    wants_total = ask.dividends in ("reinvested", "cash") and ask.series != "investment"
    if not ask.derive and (
        has_direction or (is_price and (is_best_step or (wants_total and not ask.stat)))
    ):
        ask = replace(ask, derive="return")
    if ask.stat and ask.derive in MEASURES[ask.stat].absorbs and ask.derive == "return":
        ask = replace(ask, derive=None)  # the volatility of its returns is its volatility
    if ask.stat and "direction" in MEASURES[ask.stat].takes:
        return ask
    if not (ask.stat and ask.derive and "direction" in MEASURES[ask.derive].takes):
        if ask.direction and ask.derive and not ask.where and ask.stat in (*EXTREMES, *TESTS):
            derived = MEASURES[ask.derive]
            raise unfit(ask, f"I cannot follow the moves of the {derived.noun}.", derived)
        return replace(ask, direction=None)
    if ask.stat in EXTREMES and ask.direction == "down":
        return replace(ask, stat="lowest", direction=None)
    return ask


def _lists(ask: Ask) -> Ask:
    """Which asks are a list or a table."""
    inner = MEASURES[ask.derive or ask.series or "close"]
    if "per" in series_of(ask).takes:  # it makes its own table
        return ask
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
    """An N-day figure that takes no length is of the last N days."""
    if ask.derive and "lengths" in MEASURES[ask.derive].takes and not (ask.stat or ask.per):
        if ask.offset and ask.offset.count < 0 and not ask.lengths:  # "the 200-week average"
            step = None if ask.offset.unit in ("trading_day", "day") else ask.offset.unit
            return replace(ask, lengths=(-ask.offset.count,), step=step, offset=None)
        if ask.when.from_start_close and not ask.lengths:
            raise Unfit('Of how many days or weeks? Say, for example, "200-day" or "14-week".')
    if not ask.lengths or any("lengths" in one.takes for one in measures_of(ask)):
        return ask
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
    return replace(ask, series=ask.series or "close")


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
