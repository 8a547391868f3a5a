"""Join a number to what it qualifies: "200-day average", "above $400", "5 best days".

Each rule looks at one place in the row.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from mechsight_core.dates import read_phrase
from stock_price_chat.asks import Condition
from stock_price_chat.declines import unread
from stock_price_chat.frames.row import (
    Rewrite,
    Row,
    adjoins,
    is_adjective,
    measure,
    rewritten,
    takes,
)
from stock_price_chat.spans.span import Span, span_at, tagged
from stock_price_chat.spans.tags import NUMBER_TAGS

USUAL_AVERAGES = frozenset({20, 50, 100, 200})  # what "its 50-day" is short for
OF_A_SIZE = re.compile(r"than|least|most|over|exce|beyond|upwards")  # "fell more than $10"
CROSSES = re.compile(r"cross|br[oe]")
MOST_ROWS, MOST_LISTED = 600, 12
NTHS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "2nd": 2, "3rd": 3, "4th": 4, "5th": 5}
AND = Span("and", "and", 0, 0)
SIDES: dict[str, Literal["above", "below"]] = {
    "above": "above",
    "or_more": "above",
    "below": "below",
    "or_less": "below",
}


def with_compounds(row: Row) -> list[Span]:
    rules = (short_dates, lengths_before, lengths_after, crossing, risk_free_rate, condition, limit)
    for rule in rules:
        row = rewritten(row, rule)
    return list(row)


def short_dates(row: Row, at: int) -> Rewrite:
    """The first two of "1, 3 and 5 year returns"."""
    end = at
    while end - at < MOST_LISTED and span_at(row, end).tag in ("number", "and" if end > at else ""):
        end += 1
    last = span_at(row, end)
    if end == at or not (last.date and last.date.length and last.text[0].isdigit()):
        return None
    if last.shape != "trailing" or (unit := last.date.length[1]) in ("day", "session"):
        return None
    spans = [
        replace(span, tag="date", date=read_phrase(f"{span.text} {unit}"))
        if span.tag == "number"
        else span
        for span in row[at:end]
    ]
    return (end - at, spans) if all(span.date for span in tagged(spans, "date")) else None


def days_in(span: Span) -> int | None:
    if span.tag == "number":
        return int(span.value) if span.value.is_integer() and 1 < span.value < 1000 else None
    length = span.date.length if span.date and span.shape == "trailing" else None
    return length[0] if length and length[0] > 1 and length[1] in ("day", "session") else None


def is_a_length(span: Span) -> bool:
    return span.tag == "number" or is_adjective(span)


def listed_lengths(row: Row, at: int, fits: Callable[[Span], bool]) -> tuple[list[int], int]:
    """The days of "20, 50 and 200-day", and where the list ends."""
    lengths: list[int] = []
    end = at
    while len(lengths) < MOST_LISTED and (days := days_in(span_at(row, at))) and fits(row[at]):
        lengths.append(days)
        end = at + 1
        at = end + (span_at(row, end).tag in ("and", "compare"))
    return lengths, end


def with_lengths(span: Span, lengths: Sequence[int]) -> list[Span]:
    if span.sets("derive", "macd") or span.sets("stat", "crossing"):
        return [measure(span, lengths=tuple(lengths))]
    return [one for days in lengths for one in (AND, measure(span, lengths=(days,)))][1:]


def lengths_before(row: Row, at: int) -> Rewrite:
    lengths, end = listed_lengths(row, at, is_a_length)
    if not lengths:
        return longer_steps(row[at], span_at(row, at + 1))
    first, has_unit = row[at], row[end - 1].tag == "date"
    for last in range(end, min(end + 3, len(row))):  # "50-day closing price average"
        if not adjoins(row[last]):
            break
        span = replace(row[last], lead=first.lead, before=first.before)
        if span.slots == {"stat": "average"} and has_unit:
            span = replace(span, slots={"derive": "moving_average"})
        is_of_moves = has_unit and takes(span, "step") and takes(span, "dividends")
        if takes(span, "lengths") or (is_of_moves and "stat" in span.slots):
            return last + 1 - at, [*with_lengths(span, lengths), *row[end:last]]
        is_idle = span.tag in ("price", "stepwise") or span.sets("stat", "annualised")
        if not (is_idle or span.sets("series", "close", "volume")):
            break
    after = span_at(row, end)
    is_alone = after.tag != "measure" or not adjoins(after)
    is_short = re.search(r"\b(its|the|their|s)$", first.lead) or tagged(
        row, "above", "below", "compare"
    )
    if has_unit and is_alone and is_short and USUAL_AVERAGES.issuperset(lengths):
        return end - at, with_lengths(measure(first), lengths)
    return None


def longer_steps(span: Span, after: Span) -> Rewrite:
    """As in "200-week average"."""
    if (
        span.date
        and span.date.length
        and is_adjective(span)
        and adjoins(after)
        and takes(after, "lengths")
    ):
        count, unit = span.date.length
        if unit not in ("week", "month"):
            raise unread(f"{span.text} {after.text}")
        return 2, [measure(replace(after, lead=span.lead), lengths=(count,), step=unit)]
    return None


def lengths_after(row: Row, at: int) -> Rewrite:
    """As in "RSI(14)" or "its moving average over 50 days"."""
    span, after = row[at], span_at(row, at + 1)
    if "lengths" in span.slots or not takes(span, "lengths"):
        return None
    is_a_line = "derive" in span.slots
    lengths, end = listed_lengths(row, at + 1, lambda one: is_a_line or is_a_length(one))
    if not lengths or (after.tag == "number" and after.lead not in ("", "of", "with")):
        return None
    return end - at, with_lengths(span, lengths)


def is_an_average(span: Span) -> bool:
    return span.slots.keys() == {"lengths"} or span.sets("derive", "moving_average", "ema")


def crossing(row: Row, at: int) -> Rewrite:
    """As in "its 50-day crossed above its 200-day". The close is an average of one day."""
    has_fast = is_an_average(row[at])
    end = at + has_fast + (has_fast and span_at(row, at + 1).tag == "latest")
    verb = span_at(row, end)
    crosses = verb.tag == "reach" and CROSSES.match(verb.lower)
    if not (crosses or (has_fast and "direction" in verb.slots)):
        return None
    side = SIDES.get(span_at(row, end + 1).tag)
    end += 1 + bool(side)
    if not is_an_average(slow := span_at(row, end)):
        return None
    fast = row[at].slots.get("lengths", ()) if has_fast else (1,)
    slots = {**slow.slots, "lengths": (*fast, *slow.slots.get("lengths", (50,)))}
    if side:
        slots["direction"] = "up" if side == "above" else "down"
    return end + 1 - at, [measure(replace(row[at], slots=slots), stat="crossing")]


def risk_free_rate(row: Row, at: int) -> Rewrite:
    pair = row[at : at + 2]
    numbers = tagged(pair, "percent", "number")
    if len(numbers) == len(tagged(pair, "risk_free")) == 1:
        return 2, [measure(row[at], rate=numbers[0].value)]
    return None


def condition(row: Row, at: int) -> Rewrite:
    """A verb, a side, a level and an "or more", of which any but the level may be missing."""
    verb = row[at]
    is_move = verb.sets("derive", "return") and "direction" in verb.slots
    is_traded = verb.tag == "price" and verb.lower.startswith("trad")
    end = at + (is_move or is_traded or verb.tag == "reach")
    side = span_at(row, end)
    end += side.tag in ("above", "below")
    level, tail = span_at(row, end), span_at(row, end + 1)
    if level.lower == "half":
        level = replace(level, tag="percent", value=50)
    named = SIDES.get(side.tag) or SIDES.get(tail.tag)
    if named and is_an_average(level):
        if is_an_average(span_at(row, at - 1)):
            return None  # one average against another: both are told
        return end + 1 - at, [measure(replace(level, lead=verb.lead), where=Condition(named))]
    if side is verb and side.lower.endswith(" than") and level.tag not in NUMBER_TAGS:
        word = replace(side, tag="higher", text=side.text.split()[0])  # "is it lower than in May?"
        return 1, [word, replace(side, tag="compare", text="than", start=side.start + 1)]
    is_reached = verb.tag == "reach" or (is_move and level.lead == "to")
    if level.tag not in NUMBER_TAGS or not (named or is_reached or is_a_counted_move(row, level)):
        return None
    if CROSSES.match(verb.lower) and tagged(row, "latest"):
        raise unread(f"{verb.text} {level.text}")  # the last crossing, not the last day beyond
    is_down = verb.sets("direction", "down") and level.tag != "percent"
    where = Condition(named or ("below" if is_down else "above"), level.value, level.code)
    slots: dict[str, Any] = {}
    kind = "touch" if verb.tag == "reach" or is_traded else "level"
    if level.tag == "percent":
        kind, slots = "percent", dict(verb.slots) if is_move else {}
        if level.before.endswith(("-", "−")):  # "below -5%"
            slots, where = (
                {"derive": "return", "direction": "down"},
                Condition("above", level.value),
            )
    elif is_move and (OF_A_SIZE.search(side.lower) or tail.tag == "or_more"):
        slots = {**verb.slots, "derive": "change"}
    end += 1 + (tail.tag in ("or_more", "or_less"))
    end += span_at(row, end).lower in ("points", "pts")
    return end - at, [replace(verb, tag="measure", text=kind, slots={**slots, "where": where})]


def is_a_counted_move(row: Row, level: Span) -> bool:
    """A 5% drop in "how many 5% drops" is one of at least that."""
    asks = tagged(row, "how_many", "when", "latest") or any(
        span.sets("stat", "count", "first", "last", "history") for span in row
    )
    moves = any("direction" in span.slots for span in row)
    return level.tag == "percent" and moves and bool(asks) and not tagged(row, "invest", "own")


def rows_in(span: Span) -> int:
    is_whole = span.tag == "number" and span.value.is_integer() and 0 < span.value <= MOST_ROWS
    return int(span.value) if is_whole else 0


def limit(row: Row, at: int) -> Rewrite:
    """As in "its 5 best days", "its top 5 days" or "its last 4 dividends"."""
    span, after, then = row[at], span_at(row, at + 1), span_at(row, at + 2)
    is_extreme, is_next_extreme = (one.sets("stat", "highest", "lowest") for one in (span, after))
    if is_extreme and after.date and after.date.length and adjoins(after):
        return extreme_of_length(span, after, then)
    count = NTHS[span.lower] if span.tag == "nth" else rows_in(span)
    if count and is_next_extreme:
        return 2, [measure(replace(after, lead=span.lead), limit=count)]
    if is_extreme and rows_in(after) and adjoins(after):
        has_own = then.sets("stat", "highest", "lowest")  # "its top 5 worst days"
        return 2, [measure(replace(span, slots={}) if has_own else span, limit=rows_in(after))]
    if "latest" in (span.tag, after.tag) and (count := rows_in(span) or rows_in(after)):
        return 2, [measure(span, limit=count)]
    return None


def extreme_of_length(extreme: Span, length: Span, then: Span) -> Rewrite:
    if length.shape != "trailing" or not (length.date and length.date.length):
        return None
    count, unit = length.date.length
    step = Span("step", unit, length.start, length.end)
    if re.fullmatch(r"\w+ (trading )?[a-z]+s", length.lower):
        return 2, [measure(extreme, limit=count), step]
    if is_adjective(length) and count == 1:
        return 2, [extreme, replace(step, tag="stepwise")]
    is_of_moves = "derive" in then.slots or extreme.lower in ("best", "worst")
    if is_adjective(length) and is_of_moves and "series" not in then.slots and then.tag != "price":
        is_compared = (
            length.before.strip() == "" and unit in ("month", "year") and "derive" in then.slots
        )
        if not is_compared:
            raise unread(f"{extreme.text} {length.text}")  # "its worst 5-day stretch"
        return 2, [replace(extreme, role="among"), length]
    return None
