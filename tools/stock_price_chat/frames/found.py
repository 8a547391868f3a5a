"""Days that the prices tell: "since its 2022 low", "bought at the peak", "off its 52-week high"."""

import re
from dataclasses import replace
from typing import Any

from mechsight_core.dates import DatePhrase, read_phrase
from stock_price_chat.declines import unread
from stock_price_chat.frames.row import Rewrite, Row, measure, rewritten
from stock_price_chat.spans.span import Span, span_at, tagged
from stock_price_chat.spans.tags import NUMBER_TAGS

PREPOSITION = re.compile(
    r"\b(from|off of|off|at|on|to|between)(?: (?:its|the|their|that|a|an)(?: very| exact)?)?$"
)
# What a found day is to the period. "From" is a start too, but may only ask for a distance.
TIES = {
    **dict.fromkeys(("since", "ever since", "after", "following", "between"), "since"),
    **dict.fromkeys(("from", "off", "off of"), "from"),
    **dict.fromkeys(("to", "until", "till"), "until"),
    **dict.fromkeys(("at", "on", "day of", "date of", "the day it", "when it"), "on"),
}
ENDS = {"high": "highest", "from_high": "highest", "low": "lowest", "from_low": "lowest"}
CLOSED = ("day", "calendar", "between", "window", "until")
WITHIN = re.compile(r"(?i)(in|of|during|for|over|this|last|ytd)\b")
SPREAD = re.compile("difference|gap|spread")
BESIDE = re.compile(r"(?:(?:in|over|during|within|for) )?(?:the )?(?:an? )?(.+ (?:after|before))")


def with_found_days(row: Row) -> list[Span]:
    for rule in (spread, found_day, recovery, top_to_bottom, distance):
        row = rewritten(row, rule)
    return list(row)


def spread(row: Row, at: int) -> Rewrite:
    """The difference between a high and a low is their range."""
    if row[at].tag == "percent" and row[at].lead.endswith("within"):  # "within 5% of its high"
        return 1, [replace(row[at], tag="compare", text="near")]
    if not (row[at].tag == "compare" and SPREAD.match(row[at].lower)):
        return None
    idle = ("company", "date", "and", "latest")
    rest = [span for span in row[at + 1 : at + 8] if span.tag not in idle][:2]
    if len(rest) == 2 and rest[0].tag == "price" and extreme_of(rest[1]):  # a distance from it
        end = row.index(rest[0]) + 1
        return end + 1 - at, [*tagged(row[at:end], "company"), replace(row[at], text="vs")]
    if {extreme_of(span) for span in rest} != {"highest", "lowest"}:
        return None
    end = row.index(rest[1]) + 1
    series = {"series": "close"} if any(span.sets("series", "close") for span in rest) else {}
    kept = tagged(row[at:end], "company", "date")
    return end - at, [measure(row[at], stat="range", **series), *kept]


def found_day(row: Row, at: int) -> Rewrite:
    tie, start, within, window = tie_at(row, at)
    if not tie:
        return None
    owner = tagged(row[start : start + 1], "company", "group")  # "since Nike's low"
    end = start + len(owner)
    if owner and span_at(row, end).lead != "s":
        return None
    date = span_at(row, end)
    if date.date and not within and not re.match(r"(in|on|of|for) ", date.lower):
        within, end = date.date, end + 1
    points_back = span_at(row, end).lead.endswith("that")
    finds, end = finder_at(row, end + (span_at(row, end).tag == "latest"))
    if not finds:
        return None
    if points_back:
        raise unread(f"that {row[end - 1].text}")
    is_a_price = finds.keys() <= {"series", "stat"} and finds.get("series", "close") == "close"
    after = span_at(row, end)
    is_its_own = after.date and not after.lead and not after.before.strip()
    is_its_own = is_its_own and after.shape not in ("latest", "since")
    if (
        is_its_own
        and (not within or within.shape == "all_time")
        and (after.shape, tie) != ("day", "from")
    ):
        within, end = after.date, end + 1
    if tie in ("on", "until") and is_a_price and not asks_for_another([*row[:at], *row[end:]]):
        if row[0].lower != "is" and not (tie == "until" and tagged(row[:at], "present")):
            return (1, []) if row[at].lower == "when it" else None
        tie = "from"  # "is it at its high?"
    found = Span("found", tie, row[at].start, row[end - 1].end, date=within, finds=finds)
    return end - at, [*owner, *window, replace(found, start=found.start + len(window))]


def tie_at(row: Row, at: int) -> tuple[str, int, DatePhrase | None, list[Span]]:
    """The tie, where the found day's own words begin, their date, and a window that they start."""
    span, after = row[at], span_at(row, at + 1)
    if span.sets("stat", "from_high", "from_low"):
        return "from", at, None, []
    if span.sets("stat", "recovery") and any(one.sets("direction", "up") for one in row):
        return "from", at + 1, None, []  # "how much must it rise to regain its high"
    if span.tag in ("time", "beside_date") and span.lower in TIES:
        return TIES[span.lower], at + 1, None, []
    if span.lower in ("caught", "bought", "buy", "sold") and not after.lead.endswith(("at", "on")):
        is_an_extreme = any(map(extreme_of, row[at + 1 : at + 4]))
        if is_an_extreme and (after.lead in ("the", "its") or span_at(row, at + 2).lead == "s"):
            return "on", at + 1, None, [span]  # "bought Nike's low"
    if span.tag == "when" and span.lower.endswith(" since"):
        return "since", at + 1, None, [span]
    is_compared = span.tag in ("above", "below", "compare") and not SPREAD.match(span.lower)
    if is_compared and len(tagged(row, "company", "group")) < 2:
        return "from", at + 1, None, []
    first, _, rest = span.lower.partition(" ")
    is_owner = after.lead in ("", "s") and not after.before.strip(" '") and span.shape != "between"
    if span.date and first in ("since", "from", "after") and is_owner:
        return TIES[first], at + 1, read_phrase(rest), []  # "since last year's low"
    if span.date and (beside := BESIDE.fullmatch(span.lower)):  # "in the month after its low"
        window = read_phrase(f"the {beside[1]} 1 June 2020")
        if window and window.shape == "window":
            return "since", at + 1, None, [replace(span, date=window)]
    found = PREPOSITION.search(span.lead)
    return TIES[found[1]] if found else "", at, None, []


def finder_at(row: Row, start: int) -> tuple[dict[str, Any], int]:
    """The measure that finds the day: a high or a low, a best or worst day, or a split."""
    if span_at(row, start).slots == {"series": "split"}:
        return {"series": "split"}, start + 1
    slots: dict[str, Any] = {}
    end = start
    while (span := span_at(row, end)).tag in ("measure", "price", "step", "stepwise"):
        if end > start and (span.before.strip(" -") or span.lead not in ("", "intraday", "ever")):
            break
        if (stat := extreme_of(span)) and slots.get("stat", stat) == stat:
            slots["stat"] = stat
        elif span.tag in ("step", "stepwise") and "stat" in slots and "day" in span.lower:
            slots["step"] = "day"
        elif "stat" in slots and ("direction" in span.slots or span.slots == {"series": "volume"}):
            slots |= span.slots
        elif span.tag != "price" and span.slots != {"series": "close"}:
            break
        if span.sets("series", "close", "volume"):
            slots["series"] = span.slots["series"]
        end += 1
    return (slots if "stat" in slots else {}), end


def extreme_of(span: Span) -> str | None:
    is_plain = span.slots.keys() <= {"series", "stat"}
    if not is_plain or not span.sets("series", None, "close", "high", "low", "volume"):
        return None
    name: str = span.slots.get("stat") or span.slots.get("series", "")
    return name if name in ENDS.values() else ENDS.get(name)


def asks_for_another(others: Row) -> bool:
    """In "what was it at its peak", the peak itself is asked for."""
    named = [span for span in tagged(others, "measure") if span.slots != {"series": "close"}]
    return bool(
        named or tagged(others, "invest", "sold", "own", "amount", "number", "do", "how_long")
    )


def extreme_found(span: Span) -> str | None:
    """Of a found day that is a high or a low of the price, which."""
    return None if span.finds.keys() & {"step", "direction"} else span.finds.get("stat")


def is_the_only_date(row: Row, span: Span) -> bool:
    return all(one is span or one.shape == "latest" for one in tagged(row, "found", "date"))


def recovery(row: Row, at: int) -> Rewrite:
    """The time taken to get back to a high runs from that high."""
    span = row[at]
    if extreme_found(span) and any(one.sets("stat", "recovery") for one in row):
        return 1, [replace(span, text="since")]
    is_back_to = (span.text, extreme_found(span)) == ("until", "highest")
    if is_back_to and tagged(row, "how_long") and is_the_only_date(row, span):
        asked = as_measure(replace(span, date=None), {"stat": "recovery"})
        return 1, [replace(span, text="since"), *asked]
    return None


def top_to_bottom(row: Row, at: int) -> Rewrite:
    """From a high to a low of one period, or bought at the one and sold at the other."""
    span = row[at]
    low = next((one for one in row[at + 1 : at + 4] if extreme_found(one) == "lowest"), None)
    if low is None or extreme_found(span) != "highest" or span.date:
        return None
    is_from = span.text == "from" and (low.date is None or WITHIN.match(low.date.text))
    if is_from or (span.text == "on" and not tagged(row, *NUMBER_TAGS)):
        fall = as_measure(replace(span, date=low.date), {"stat": "drawdown"})
        return row.index(low) + 1 - at, fall
    return None


def distance(row: Row, at: int) -> Rewrite:
    """From the high or low of a period that is still running."""
    span = row[at]
    if not (stat := extreme_found(span)) or tagged(row, "invest", "amount"):
        return None
    if span.text == "until" and is_the_only_date(row, span):
        raise unread("to its high" if stat == "highest" else "to its low")  # from when?
    is_from = span.text == "from" or (span.text == "since" and asks_how_long(row))
    if not is_from or span.shape in CLOSED or span_at(row, at + 1).text == "until":
        return None
    name = "from_high" if stat == "highest" else "from_low"
    return 1, as_measure(span, {**span.finds, "stat": name})


def asks_how_long(row: Row) -> bool:
    """The distance from a high tells the days since it too."""
    return any(span.tag == "when" and span.lower.startswith("how") for span in row)


def as_measure(span: Span, slots: dict[str, str]) -> list[Span]:
    span = replace(span, finds={})
    date = [replace(span, tag="date", text=span.date.text)] if span.date else []
    return [*date, replace(span, tag="measure", date=None, slots=slots)]
