"""Days that the prices tell: "since its 2022 low", "bought at the peak", "off its 52-week high"."""

import re
from dataclasses import replace

from mechsight_core.dates import DatePhrase, read_phrase
from stock_price_chat.frames.compounds import Rewrite, Row, rewritten
from stock_price_chat.spans.span import Span, span_at, tagged

OWNED = r"(?: (?:its|the|their|that|a|an)(?: very| exact)?)?$"
PREPOSITION = re.compile(rf"\b(from|off of|off|at|on|to|between){OWNED}")
TIES = {
    **dict.fromkeys(("since", "ever since", "after", "following", "between"), "since"),
    **dict.fromkeys(("from", "off", "off of"), "from"),
    **dict.fromkeys(("to", "until", "till"), "until"),
    **dict.fromkeys(("at", "on", "day of", "date of", "on the day of"), "on"),
}
CLOSED = ("calendar", "between", "window", "until")


def with_found_days(row: Row) -> list[Span]:
    row = rewritten(row, found_day)
    return rewritten(row, distance)


def extreme_of(span: Span) -> str | None:
    if span.slots.keys() - {"series", "stat"} or not span.sets(
        "series", None, "close", "high", "low"
    ):
        return None
    ends = {"high": "highest", "from_high": "highest", "low": "lowest", "from_low": "lowest"}
    name = span.slots.get("stat") or span.slots.get("series", "")
    return name if name in ("highest", "lowest") else ends.get(name)


def tie_at(row: Row, at: int) -> tuple[str, int, DatePhrase | None]:
    """The word that ties a found day in, where its own words begin, and a date that came with it."""
    span = row[at]
    if span.sets("stat", "from_high", "from_low"):
        return "from", at, None
    if span.tag in ("time", "beside_date", "step") and span.lower in TIES:
        return TIES[span.lower], at + 1, None
    if span.tag in ("above", "below", "compare") and len(tagged(row, "company", "group")) < 2:
        return "from", at + 1, None
    first, _, rest = span.lower.partition(" ")
    if span.date and first in ("since", "from", "after") and span_at(row, at + 1).lead in ("", "s"):
        if phrase := read_phrase(rest):  # "since last year's low"
            return TIES[first], at + 1, phrase
    found = PREPOSITION.search(span.lead)
    return TIES[found[1]] if found else "", at, None


def found_day(row: Row, at: int) -> Rewrite:
    tie, end, within = tie_at(row, at)
    if not tie:
        return None
    if not within and span_at(row, end).date and not re.match(r"(in|on|of|for) ", row[end].lower):
        within, end = row[end].date, end + 1
    end += span_at(row, end).tag == "latest"
    slots, first = {}, end
    while (span := span_at(row, end)).tag in ("measure", "price", "step", "stepwise"):
        is_apart = span.before.strip(" -") or span.lead not in ("", "intraday", "ever")
        if end > first and is_apart:
            break
        if (stat := extreme_of(span)) and slots.get("stat", stat) == stat:
            slots["stat"] = stat
        elif span.tag in ("step", "stepwise") and "stat" in slots and "day" in span.lower:
            slots["step"] = "day"
        elif span.slots == {"series": "split"} and end == first:
            slots["series"] = "split"
        elif "step" in slots and "direction" in span.slots:
            slots.update(span.slots)
        elif span.tag != "price" and span.slots != {"series": "close"}:
            break
        if span.sets("series", "close"):
            slots["series"] = "close"
        end += 1
    if "stat" not in slots and slots.get("series") != "split":
        return None
    after = span_at(row, end)
    if after.date and (not within or within.shape == "all_time") and not after.before.strip():
        is_its_own = after.shape in (*CLOSED, "to_date", "trailing") and not after.lead
        if is_its_own or (after.shape == "day" and tie != "from"):
            within, end = after.date, end + 1
    if tie in ("on", "until") and not asks_for_another(row, at, end):
        is_at = (
            (tie == "on" and row[0].lower == "is") or (tagged(row[:at], "present") and tie == "until")
        )
        if not is_at:
            return None
        tie = "from"  # "is it at its high?"
    start = row[at]
    return end - at, [Span("found", tie, start.start, row[end - 1].end, date=within, finds=slots)]


def asks_for_another(row: Row, start: int, end: int) -> bool:
    """In "what was it at its peak", the peak itself is asked for."""
    others = [*row[:start], *row[end:]]
    named = [span for span in tagged(others, "measure") if span.slots != {"series": "close"}]
    return bool(named or tagged(others, "invest", "sold", "own", "amount", "number", "do"))


def distance(row: Row, at: int) -> Rewrite:
    """From the high of a period that is still running, or from a high down to a low."""
    span, after = row[at], span_at(row, at + 1)
    if span.tag != "found" or span.text != "from" or "step" in span.finds:
        return None
    stat = span.finds.get("stat")
    if stat == "highest" and after.finds.get("stat") == "lowest":
        if span.date is None:  # "from its peak to its trough in 2020"
            return 2, as_measure(replace(span, date=after.date), {"stat": "drawdown"})
    is_held = tagged(row, "invest", "amount") or any(
        one.text == "until" for one in tagged(row, "found")
    )
    if stat is None or span.shape in (*CLOSED, "day") or is_held:
        return None
    name = "from_high" if stat == "highest" else "from_low"
    return 1, as_measure(span, {**span.finds, "stat": name})


def as_measure(span: Span, slots: dict[str, str]) -> list[Span]:
    date = [replace(span, tag="date", text=span.date.text)] if span.date else []
    return [*date, replace(span, tag="measure", date=None, slots=slots)]
