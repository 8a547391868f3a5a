"""From a Want to the fields of an ask. Weak words and intervals take their sense from the date."""

from typing import Any

from stock_price_chat.declines import WHICH_DATES, ask_back, declining, unread
from stock_price_chat.frames.frame import Frame, Interval, Want, When
from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline

Fields = dict[str, Any]
EXTREMES = ("highest", "lowest")
MOVES = ("return", "change")


def fields_of(want: Want, when: When, frame: Frame) -> Fields:
    fields = dict(want.slots)
    if "lengths" in fields and not fields.keys() & {"derive", "stat"}:
        fields["derive"] = "moving_average"
    with_condition(fields, want, when)
    for interval in want.intervals:
        with_interval(fields, interval, want, when)
    if frame.stake:
        if "takings" in want.cues and not fields.keys() & {"series", "derive", "stat"}:
            fields["derive"] = "change"
    elif not fields.keys() & {"series", "derive", "stat", "where", "dividends"}:
        fields |= by_default(fields, want, when, frame)
    elif fields == {"series": "close"} and is_a_list(want, when, frame):
        fields["stat"] = "history"
    elif fields == {"dividends": "excluded"} and when.shape not in ("latest", "day"):
        fields["derive"] = "return"
    with_moves(fields, want)
    if when.shape == "latest" and not frame.whens and not frame.stake:
        check_needs_no_date(fields, want, frame)
    return fields


def with_condition(fields: Fields, want: Want, when: When) -> None:
    if "where" not in fields:
        return
    if (
        ("percent_level" in want.cues
        and not fields.keys() & {"series", "derive"} - {"close"})
        or ("percent_level" in want.cues and fields.get("series") == "close")
    ):
        fields["derive"] = "return"
    if "touch" in want.cues and not fields.keys() & {"series", "derive"}:
        fields["series"] = "high" if fields["where"].side == "above" else "low"
    if "stat" in fields:
        return
    if "when" not in want.cues and "latest" not in want.cues and when.shape in ("latest", "day"):
        del fields["where"]  # "is it above $100?" is answered by its price
    elif "latest" in want.cues:
        fields["stat"] = "last"
    elif (
        any(one.form == "step" and one.step == "day" for one in want.intervals)
        or "days" in want.cues
    ):
        fields["stat"] = "history"
    else:
        fields["stat"] = "first" if "touch" in want.cues or "when" not in want.cues else "last"


def with_interval(fields: Fields, interval: Interval, want: Want, when: When) -> None:
    """A month is a table's row, what a move is measured over, or only the period said again."""
    step, form, stat = interval.step, interval.form, fields.get("stat")
    is_range = when.shape not in ("latest", "day") or "limit" in fields
    length = (
        when.start.phrase.length
        if when.start.phrase and not when.end and not when.runs_on
        else None
    )
    is_one = length == (1, step) and when.shape != "latest"
    series = fields.get("series")
    is_growth = fields.get("derive") == "return" or not want.named
    if step == "year" and form != "step" and is_growth and stat in (None, "average", "annualised"):
        is_table = form == "each" or (form == "stepwise" and "plural" in want.cues)
        if is_one and not stat:
            return
        if stat or (not is_table and want.hint not in ("price", "prices")):
            fields["stat"] = "annualised"
            return
    if (
        series == "dividend"
        and not stat
        and "derive" not in fields
        and form in ("rate", "stepwise")
        and not is_range
    ):
        if step == "year":
            fields["series"] = "annual_dividend"
    elif form == "step":
        if stat in EXTREMES and not (
            fields.keys() & {"derive", "direction"}
            or "of_a_move" in want.cues
            or series in ("volume", "dividend")
            or "per" in MEASURES[series or "close"].takes
        ):
            return  # "in which month did it peak" is answered by the day
        if stat or "where" in fields:
            fields["step"] = step
    elif (
        stat
        and stat != "history"
        and form != "each"
        and not (
            interval.leads
            and stat in ("average", *EXTREMES)
            and step != "day"
            and "derive" not in fields
        )
    ) or ("where" in fields and form != "each"):
        fields["step"] = step
    elif step == "day":
        if (
            not is_range
            or stat
            or fields.get("derive") not in (None, "return", "change", "gap", "intraday_return")
        ):
            return
        fields["stat"] = "average" if form == "rate" and series == "volume" else "history"
    elif "per" in MEASURES[series or "close"].takes and form == "stepwise":
        fields["per" if is_range and not is_one else "step"] = step
    elif not is_one and not (when.shape == "day" and form == "each"):
        fields["per"] = step


def is_a_list(want: Want, when: When, frame: Frame) -> bool:
    """Prices over a stretch are all wanted, where the price of a month is its last."""
    if when.shape in ("latest", "day") or want.intervals:
        return False
    if want.hint == "prices":
        return len(frame.subjects) < 2 or when.shape != "calendar"
    return "all_along" in frame.cues or when.shape in ("trailing", "since")


def by_default(fields: Fields, want: Want, when: When, frame: Frame) -> Fields:
    """For a question that names no measure, such as "TSLA ytd"."""
    shape = when.shape
    is_range = shape not in ("latest", "day")
    if "in_percent" in want.cues or (
        frame.tags & {"invest", "sold"} and not asks_what_it_cost(when, frame)
    ):
        return {"derive": "return"}
    if not is_range or "per" in fields or "limit" in fields:
        return {"derive": "return"} if want.hint == "doing" and "per" in fields else {}
    if want.hint in ("price", "prices"):
        if "compare" in frame.tags and shape in ("trailing", "since", "between"):
            return {"derive": "return"}
        return (
            {"stat": "history"}
            if is_a_list(want, when, frame) or shape in ("between", "window")
            else {}
        )
    if want.hint in ("doing", "compare") or frame.rank or frame.tags & {"compare", "unit"}:
        return {"derive": "return"}
    if want.hint == "show" or (
        when.start.phrase and when.start.phrase.text.lower().endswith("closes")
    ):
        return {"stat": "history"}
    if shape == "calendar" and "how" not in frame.cues:
        if "did" in frame.cues:  # its verb has passed for filler: "what did it give in 2023"
            raise unread()
        return {}
    return {"derive": "return"}


def asks_what_it_cost(when: When, frame: Frame) -> bool:
    """As in "I bought Nike on 3 May; what was the price?"."""
    is_asked = any(want.hint == "price" for want in frame.wants) and "present" not in frame.tags
    return is_asked and when.shape in ("day", "latest") and "would" not in frame.cues


def with_moves(fields: Fields, want: Want) -> None:
    stat = fields.get("stat")
    if stat in EXTREMES and fields.get("direction") == "down":
        fields["stat"] = "lowest" if "worst" in want.cues or stat == "highest" else "highest"
        fields.pop("direction") if fields["stat"] == "lowest" else None
    is_a_price = fields.get("series") in (None, "close", "high", "low")
    if stat in EXTREMES and fields.get("derive") in MOVES and is_a_price and "step" not in fields:
        fields["step"] = "day"
    if (
        fields.get("series") in ("high", "low")
        and fields.get("derive") == "return"
        and not stat
        and "how_far" in want.cues
    ):
        fields.pop("derive")  # "how low did it fall"
        fields.pop("direction", None)


def check_needs_no_date(fields: Fields, want: Want, frame: Frame) -> None:
    """Ask for the date, where having none does not mean the latest."""
    tags, cues = frame.tags, frame.cues
    if (
        fields.keys() & {"stat", "where", "per", "limit"}
        or tags & {"date", "latest"}
        or "record" in cues
    ):
        return
    if fields.get("derive") in MOVES or fields.get("dividends"):
        # While "is it up?" is about today, "how much has it gained?" could be about any stretch.
        is_today = (
            ("direction" in want.slots or "higher" in tags or "change" in want.cues)
            and "so_far" not in cues
            and not tags & {"invest", "own", "sold"}
        )
        if is_today or fields.get("series") not in (None, "close"):
            return
        if "better" in tags and "present" in tags:
            raise declining(Decline("advice"))
        raise ask_back(WHICH_DATES)
    if fields.get("series") not in (None, "close", "open", "high", "low", "volume", "market_cap"):
        return
    # "What did it close at?" asks for the latest close. "What was it worth?" does not.
    is_own_affair = tags & {"personal", "invest", "sold"} or cues & {"someone", "aside"}
    is_plain_price = fields.get("series") in (None, "market_cap") and "derive" not in fields
    is_past = "past" in cues and "present" not in tags and (is_own_affair or is_plain_price)
    if is_past or "would_have" in cues or ("then" in cues and "follows" not in cues):
        raise ask_back(WHICH_DATES)
