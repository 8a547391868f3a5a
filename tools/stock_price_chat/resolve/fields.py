"""From a Want to the fields of an ask. Weak words and intervals take their sense from the date."""

from typing import Any

from stock_price_chat.declines import WHICH_DATES, ask_back, declining, unread
from stock_price_chat.frames.frame import Frame, Interval, Want, When
from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline

Fields = dict[str, Any]
EXTREMES = ("highest", "lowest")
MOVES = ("return", "change")
PRICES = (None, "close", "high", "low")
ONE_DAY = ("latest", "day")


def fields_of(want: Want, when: When, frame: Frame) -> Fields:
    fields = dict(want.slots)
    is_of_an_average = "where" in fields or "stat" not in fields
    if "lengths" in fields and "derive" not in fields and is_of_an_average:
        fields["derive"] = "moving_average"
    if "where" in fields:
        place_condition(fields, want, when, frame)
    elif "direction" in fields and "stat" not in fields and is_a_contest(want, frame):
        fields["stat"] = "highest"
    elif "direction" in fields and "stat" not in fields:
        place_direction(fields, want, when)
    for interval in want.intervals:
        if not is_a_yearly_rate(fields, interval, want, when, frame):
            place_interval(fields, interval, want, when)
    is_plain = not fields.keys() & {"series", "derive", "stat", "where"}
    if is_plain and not frame.stake and fields.get("dividends") in (None, "excluded"):
        fields |= by_default(fields, want, when, frame)
    if fields == {"series": "close"} and when.shape == "between" and is_a_difference(frame):
        fields["derive"] = "return"
    if is_a_list_of_dividends(fields, when, frame) or (
        fields == {"series": "close"} and is_a_list(want, when, frame)
    ):
        fields["stat"] = "history"
    place_prices(fields, want, when, frame)
    place_moves(fields, want)
    check_is_one_month(fields, when)
    if not (frame.whens or want.whens or frame.stake):
        check_needs_no_date(fields, want, frame)
    return fields


def is_a_contest(want: Want, frame: Frame) -> bool:
    """The "bigger one-day drop" of two companies is the biggest of each."""
    is_of_a_step = any(one.form == "stepwise" for one in want.intervals)
    is_over_time = any(when.shape not in ONE_DAY for when in frame.whens)
    return bool(frame.rank and frame.tags & {"size", "better"} and is_of_a_step and is_over_time)


def with_both_prices(fields: Fields, want: Want) -> list[Fields]:
    """A price may "hit" a level during a day and first close there on another. Both are told."""
    if "touch" not in want.cues or "where" not in fields or fields.keys() & {"series", "derive"}:
        return [fields]
    intraday = {**fields, "series": "high" if fields["where"].side == "above" else "low"}
    return [intraday, {**fields, "series": "close"}]


def place_condition(fields: Fields, want: Want, when: When, frame: Frame) -> None:
    if "percent_level" in want.cues and "derive" not in fields and fields.get("series") in PRICES:
        fields["derive"] = "return"
    if "stat" in fields:
        return
    if "how_long" in frame.tags:
        if "touch" not in want.cues and "take" not in frame.cues:
            raise ask_back(
                'In all, or in a row? Say, for example, "how many days below $100" or '
                '"longest streak below $100".'
            )
        fields["stat"] = "first"
        return
    is_about_now = when.shape == "day" or (
        when.shape == "latest" and (frame.whens or "so_far" not in frame.cues)
    )
    is_about_now = is_about_now or (
        "at_its_end" in want.cues and when.shape == "calendar" and not want.intervals
    )
    # "Is it up over 50% this year?" is about the year's return, and not about any one day's.
    is_about_now = is_about_now or (
        "percent_level" in want.cues
        and not want.intervals
        and when.shape not in ("latest", "all_time")
    )
    if "latest" in want.cues or "how_long" in frame.cues:
        fields["stat"] = "last"
    elif "when" not in want.cues and is_about_now:
        del fields["where"]  # "is it above $100?" is answered by its price
    elif "days" in want.cues:
        fields["stat"] = "history"
    else:
        fields["stat"] = "first" if "touch" in want.cues or "when" not in want.cues else "last"


def place_direction(fields: Fields, want: Want, when: When) -> None:
    """Its "down days" are counted, and "when did it raise its dividend" finds the last time."""
    if fields.get("series") == "dividend" and (when.shape == "latest" or "when" in want.cues):
        fields["stat"] = "last"
        del fields["derive"]
    elif "counted" in want.cues and when.shape not in ONE_DAY:
        fields["stat"] = "count"


def is_the_period(interval: Interval, when: When) -> bool:
    """As the month is in "its monthly return in March"."""
    phrase = when.start.phrase
    return bool(phrase and when.shape == phrase.shape and phrase.length == (1, interval.step))


def is_a_yearly_rate(
    fields: Fields, interval: Interval, want: Want, when: When, frame: Frame
) -> bool:
    """Sets the measure where "a year" names it: a return a year, or a year's dividends."""
    stat, form = fields.get("stat"), interval.form
    if form == "step":
        return False
    is_paid = fields.get("series") == "dividend" and not fields.keys() & {"derive", "stat", "limit"}
    if is_paid and form != "each" and when.shape in ONE_DAY:
        if interval.step == "year" and not frame.stake:  # a holding's are a year's already
            fields["series"] = "annual_dividend"
        return True
    is_unnamed = not fields.keys() & {"series", "derive"} and want.hint not in ("price", "prices")
    is_growth = fields.get("derive") == "return" or is_unnamed
    if interval.step != "year" or not is_growth or stat not in (None, "average", "annualised"):
        return False
    is_a_table = form == "each" or (form == "stepwise" and "plural" in want.cues)
    if stat or not (is_a_table or is_the_period(interval, when)):
        fields["stat"] = "annualised"
    return "stat" in fields


def place_interval(fields: Fields, interval: Interval, want: Want, when: When) -> None:
    """A month is a table's row, what a move is measured over, or only the period said again."""
    step, form, stat = interval.step, interval.form, fields.get("stat")
    series = MEASURES[fields.get("series", "close")]
    is_range = when.shape not in ONE_DAY or "limit" in fields
    is_one_row = is_the_period(interval, when) or (when.shape == "day" and form == "each")
    if form == "step":
        is_of_a_price = series.name in PRICES and not fields.keys() & {"derive", "direction"}
        # "In which month did it peak?" is answered by the day.
        is_idle = stat in EXTREMES and is_of_a_price and "of_a_price" in want.cues
        if (stat or "where" in fields) and not is_idle:
            fields["step"] = step
        elif not stat and step != "day" and is_range and "plural" in want.cues and not is_one_row:
            fields["per"] = step  # "its calendar year returns"
    elif form != "each" and is_measured_over(fields, interval):
        fields["step"] = step
    elif step == "day":
        is_a_line = fields.get("derive") not in (None, *MOVES, "gap", "intraday_return")
        if is_range and not stat and not is_a_line:
            fields["stat"] = "average" if (form, series.name) == ("rate", "volume") else "history"
    elif "per" in series.takes and form == "stepwise":
        fields["per" if is_range and not is_one_row else "step"] = step
    elif not is_one_row:
        fields["per"] = step


def is_measured_over(fields: Fields, interval: Interval) -> bool:
    """As "the average monthly return" is, where "the monthly average price" is a table."""
    stat = fields.get("stat")
    if "lengths" in MEASURES[fields.get("derive", "return")].takes and interval.form == "stepwise":
        return interval.step != "day"  # "its weekly RSI"
    if stat in (None, "history"):
        return "where" in fields
    is_a_table = interval.leads and stat in ("average", *EXTREMES) and "derive" not in fields
    return interval.step == "day" or not is_a_table


def is_a_difference(frame: Frame) -> bool:
    """With one company and one measure, only the two ends of the period can be compared."""
    return "compare" in frame.tags and len(frame.subjects) == len(frame.wants) == 1


def is_a_list(want: Want, when: When, frame: Frame) -> bool:
    """Prices over a stretch are all wanted, where the price of a month is its last."""
    if when.shape in ONE_DAY or want.intervals or frame.stake:
        return False
    if want.hint == "prices":
        return len(frame.subjects) < 2 or when.shape != "calendar"
    return "all_along" in frame.cues or when.shape in ("trailing", "since")


def is_a_list_of_dividends(fields: Fields, when: When, frame: Frame) -> bool:
    """As in "show every dividend of 2023" or "how often does it pay?"."""
    if fields == {"series": "dividend", "stat": "count"}:
        return "how_often" in frame.cues
    is_each = "each_one" in frame.cues and "total" not in frame.cues and not frame.stake
    return fields == {"series": "dividend"} and is_each and when.shape not in ONE_DAY


def by_default(fields: Fields, want: Want, when: When, frame: Frame) -> Fields:
    """For a question that names no measure, such as "TSLA ytd"."""
    shape, tags, change = when.shape, frame.tags, {"derive": "return"}
    if "takings" in want.cues and len(frame.wants) > 1:
        return change
    is_a_race = want.hint in ("doing", "compare")
    is_held = tags & {"invest", "sold"} and not asks_what_it_cost(want, when, frame)
    if (
        "in_percent" in want.cues
        or tags & {"better", "beat"}
        or is_held
        or (is_a_race and "per" in fields)
    ):
        return change
    if shape in ONE_DAY or fields.keys() & {"per", "limit"}:
        return {}
    if want.hint in ("price", "prices") and "dividends" not in fields:
        is_a_stretch = shape in ("trailing", "since", "between", "window")
        if is_a_stretch and ("compare" in tags or "how_did" in frame.cues):
            return change
        is_listed = is_a_list(want, when, frame) or shape in ("between", "window")
        return {"stat": "history"} if is_listed else {}
    if is_a_race or frame.rank or tags & {"compare", "unit"} or fields:
        return change
    if want.hint == "show" or (when.start.phrase and when.start.phrase.text.endswith("closes")):
        return {"stat": "history"}
    if shape != "calendar" or "how" in frame.cues:
        return change
    if "did" in frame.cues:  # its verb has passed for filler: "what did it give in 2023"
        raise unread()
    return {}


def asks_what_it_cost(want: Want, when: When, frame: Frame) -> bool:
    """As in "I bought Nike on 3 May; what was the price?"."""
    is_past = "present" not in frame.tags and "would" not in frame.cues
    return want.hint == "price" and is_past and when.shape in ONE_DAY


def place_prices(fields: Fields, want: Want, when: When, frame: Frame) -> None:
    stat = fields.get("stat")
    is_a_level = (
        "how_far" in want.cues if not stat else stat == "lowest" and "of_a_price" in want.cues
    )
    if is_a_level and "direction" in fields and "step" not in fields:
        fields.pop("derive", None)  # "how low did it fall"
        del fields["direction"]
    is_today = when.shape == "latest" and (when.start.phrase or "latest" in want.cues)
    is_plain = fields.keys() == {"stat"} or fields == {"stat": stat, "series": "close"}
    if is_plain and stat in EXTREMES and is_today and "record" not in frame.cues:
        fields.setdefault("series", "high" if stat == "highest" else "low")
        del fields["stat"]  # "today's highest price" is not the highest ever


def place_moves(fields: Fields, want: Want) -> None:
    stat, series = fields.get("stat"), fields.get("series")
    if (
        stat in ("average", "median")
        and "direction" in fields
        and "of_a_price" in want.cues
        and "days" in want.cues
    ):
        raise unread("its price on such days")
    if stat == "lowest" and "direction" in fields:
        if "worst" not in want.cues:
            raise unread("the smallest move")
        fields["direction"] = "down"
        fields["stat"] = "highest"  # its worst fall is its biggest
    if stat in EXTREMES and fields.get("derive") in MOVES and series in PRICES:
        fields.setdefault("step", "day")


def check_is_one_month(fields: Fields, when: When) -> None:
    """Its "average return in September" may be that of every September."""
    phrase = when.start.phrase
    is_a_season = (
        phrase and phrase.shape == "calendar" and not (phrase.has_year or when.start.anchor)
    )
    if (
        phrase
        and is_a_season
        and (fields.get("derive"), fields.get("stat")) == ("return", "average")
    ):
        raise ask_back(
            f'Which year is "{phrase.text}"? I do not average over the same month of many years.'
        )


def check_needs_no_date(fields: Fields, want: Want, frame: Frame) -> None:
    """Ask for the date, where having none does not mean the latest."""
    tags, cues, series = frame.tags, frame.cues, fields.get("series")
    if fields.keys() & {"stat", "where", "per", "limit"} or "latest" in tags or "record" in cues:
        return
    if fields.get("derive") in MOVES or fields.get("dividends"):
        # While "is it up?" is about today, "how much has it gained?" could be about any stretch.
        is_a_move = "direction" in want.slots or "higher" in tags or "change" in want.cues
        is_open_ended = "so_far" in cues or tags & {"invest", "own", "sold"}
        if (is_a_move and not is_open_ended) or series not in PRICES:
            return
        is_advice = {"better", "present"} <= tags
        raise declining(Decline("advice")) if is_advice else ask_back(WHICH_DATES)
    if series not in (*PRICES, "open", "volume", "market_cap"):
        return
    # "What did it close at?" asks for the latest close. "What was it worth?" does not.
    is_own_affair = tags & {"personal", "invest", "sold"} or cues & {"someone", "aside"}
    is_a_plain_price = series in (None, "market_cap") and "derive" not in fields
    is_past = "past" in cues and "present" not in tags and (is_own_affair or is_a_plain_price)
    if is_past or "would_have" in cues:
        raise ask_back(WHICH_DATES)
