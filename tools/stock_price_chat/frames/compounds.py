"""Join a number to the measure that it qualifies: "200-day average", "above $400", "5 best days".

Each rule looks at one place in the row. It returns how many spans it takes and what replaces them.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from stock_price_chat.asks import Condition
from stock_price_chat.declines import unread
from stock_price_chat.measures import MEASURES
from stock_price_chat.spans.span import Span, span_at, tagged
from stock_price_chat.spans.tags import NUMBER_TAGS

Row = Sequence[Span]
Rewrite = tuple[int, list[Span]] | None

USUAL_AVERAGES = (20, 50, 100, 200)  # what "its 50-day" is short for
OF_A_SIZE = re.compile(r"than|least|most|over|exce|beyond|upwards")  # "fell more than $10"
AND = Span("and", "and", 0, 0)


def with_compounds(row: Row) -> list[Span]:
    for rule in (lengths_before, lengths_after, crossing, risk_free_rate, condition, limit):
        row = rewritten(row, rule)
    return list(row)


def rewritten(row: Row, rule: Callable[[Row, int], Rewrite]) -> list[Span]:
    done: list[Span] = []
    at = 0
    while at < len(row):
        taken, spans = rule(row, at) or (1, [row[at]])
        done += spans
        at += taken
    return done


def measure(span: Span, **slots: Any) -> Span:
    return replace(span, tag="measure", date=None, slots={**span.slots, **slots})


def takes(span: Span, slot: str) -> bool:
    names = (span.slots.get(role) for role in ("series", "derive", "stat"))
    return any(slot in MEASURES[name].takes for name in names if name)


def is_adjective(span: Span) -> bool:
    """As "52-week" is, unlike "the past 52 weeks"."""
    return span.shape == "trailing" and not re.search(r"s$|last|past|trailing", span.lower)


def days_in(span: Span) -> int | None:
    if span.tag == "number":
        return int(span.value) if span.value.is_integer() and 1 < span.value < 1000 else None
    length = span.date.length if span.date and span.shape == "trailing" else None
    return length[0] if length and length[1] in ("day", "session") else None


def listed_lengths(row: Row, at: int, fits: Callable[[Span], bool]) -> tuple[list[int], int]:
    """The days of "20, 50 and 200-day", and where the list ends."""
    lengths, end = [], at
    while (days := days_in(span_at(row, at))) and fits(row[at]):
        lengths.append(days)
        end = at + 1
        at = end + (span_at(row, end).tag in ("and", "compare"))
    return lengths, end


def with_lengths(span: Span, lengths: Sequence[int]) -> list[Span]:
    if span.sets("derive", "macd") or "stat" in span.slots:
        return [measure(span, lengths=tuple(lengths))]
    return [one for days in lengths for one in (AND, measure(span, lengths=(days,)))][1:]


def lengths_before(row: Row, at: int) -> Rewrite:
    if span_at(row, at - 1).tag in ("above", "below") and row[at].tag == "number":
        if not takes(span_at(row, at + 1), "lengths"):
            return None
    lengths, end = listed_lengths(row, at, lambda one: one.tag == "number" or is_adjective(one))
    if not lengths:
        return None
    first, has_unit = row[at], row[end - 1].tag == "date"
    for last in range(end, min(end + 3, len(row))):  # "50-day closing price average"
        span = replace(row[last], lead=first.lead, before=first.before)
        if row[last].lead or row[last].before.strip(" -)"):
            break
        if span.slots == {"stat": "average"} and has_unit:
            span = replace(span, slots={"derive": "moving_average"})
        if takes(span, "lengths"):
            return last + 1 - at, [*with_lengths(span, lengths), *row[end:last]]
        is_annualised = span.sets("stat", "annualised") or span.tag == "stepwise"
        if not (span.tag == "price" or span.sets("series", "close", "volume") or is_annualised):
            break
    is_alone = span_at(row, end).tag != "measure" or row[end].lead or row[end].before.strip()
    is_short = re.search(r"\b(its|the|their)$", first.lead) or tagged(row, "above", "below")
    if has_unit and is_alone and is_short and set(lengths) <= set(USUAL_AVERAGES):
        return end - at, with_lengths(measure(first), lengths)
    return None


def lengths_after(row: Row, at: int) -> Rewrite:
    """As in "RSI(14)" or "its moving average over 50 days"."""
    span = row[at]
    if "lengths" in span.slots or not takes(span, "lengths"):
        return None
    is_line = "derive" in span.slots
    lengths, end = listed_lengths(
        row, at + 1, lambda one: is_line or one.tag == "number" or is_adjective(one)
    )
    if not lengths or (row[at + 1].tag == "number" and row[at + 1].lead not in ("", "of", "with")):
        return None
    return end - at, with_lengths(span, lengths)


def is_an_average(span: Span) -> bool:
    is_short = span.slots.keys() == {"lengths"}
    return is_short or span.sets("derive", "moving_average", "ema")


def crossing(row: Row, at: int) -> Rewrite:
    """As in "its 50-day crossed above its 200-day". The close is an average of one day."""
    has_fast = is_an_average(row[at])
    verb = at + has_fast + (has_fast and span_at(row, at + 1).tag == "latest")
    crosses = re.match("cross|br[oe]", span_at(row, verb).lower) and row[verb].tag == "reach"
    moves = has_fast and span_at(row, verb).sets("direction", "up", "down", "either")
    if not (crosses or moves):
        return None
    side = span_at(row, verb + 1).tag
    slow = verb + 1 + (side in ("above", "below"))
    if not is_an_average(span_at(row, slow)):
        return None
    fast = row[at].slots.get("lengths", ()) if has_fast else (1,)
    slots = {**row[slow].slots, "lengths": (*fast, *row[slow].slots.get("lengths", (50,)))}
    if side in ("above", "below"):
        slots["direction"] = "up" if side == "above" else "down"
    return slow + 1 - at, [measure(replace(row[at], slots=slots), stat="crossing")]


def risk_free_rate(row: Row, at: int) -> Rewrite:
    pair = row[at : at + 2]
    numbers = tagged(pair, "percent", "number")
    if len(numbers) == len(tagged(pair, "risk_free")) == 1:
        return 2, [measure(row[at], rate=numbers[0].value)]
    return None


def condition(row: Row, at: int) -> Rewrite:
    """A verb, a side, a level and an "or more", of which any but the level may be missing."""
    end = at
    verb = span_at(row, end)
    is_move = verb.sets("derive", "return") and "direction" in verb.slots
    end += is_move or verb.tag == "reach"
    side = span_at(row, end)
    end += side.tag in ("above", "below")
    level, tail = span_at(row, end), span_at(row, end + 1)
    if side.tag in ("above", "below") and is_an_average(level):
        return end + 1 - at, [measure(replace(level, lead=verb.lead), where=Condition(side.tag))]
    if level.tag not in NUMBER_TAGS:
        return None
    end += 1 + (tail.tag in ("or_more", "or_less"))
    if side.tag in ("above", "below"):
        word = side.tag
    elif tail.tag in ("or_more", "or_less"):
        word = "above" if tail.tag == "or_more" else "below"
    elif verb.tag == "reach" or (is_move and level.lead == "to") or is_a_counted_move(row, level):
        word = "below" if verb.sets("direction", "down") and level.tag != "percent" else "above"
    else:
        return None
    slots: dict[str, Any] = {}
    value = level.value
    is_points = span_at(row, end).lower in ("points", "pts")
    if level.tag == "percent":
        slots = dict(verb.slots) if is_move else {}
        if level.before.endswith(("-", "−")):  # "below -5%"
            slots, word = {"derive": "return", "direction": "down"}, "above"
    elif is_move and (OF_A_SIZE.search(side.lower) or tail.tag == "or_more"):
        slots = {**verb.slots, "derive": "change"}
    if re.match("cross|br[oe]", verb.lower) and tagged(row, "latest"):
        raise unread(f"{verb.text} {level.text}")  # the last crossing, not the last day beyond
    slots["where"] = Condition("above" if word == "above" else "below", value)
    kind = "percent" if level.tag == "percent" else "touch" if verb.tag == "reach" else "level"
    return end + is_points - at, [replace(verb, tag="measure", text=kind, slots=slots)]


def is_a_counted_move(row: Row, level: Span) -> bool:
    """A 5% drop in "how many 5% drops" is one of at least that."""
    asks = tagged(row, "how_many", "when") or any(
        span.sets("stat", "count", "first", "last", "history") for span in row
    )
    moves = any("direction" in span.slots for span in row)
    return level.tag == "percent" and moves and bool(asks) and not tagged(row, "invest", "own")


def limit(row: Row, at: int) -> Rewrite:
    """As in "its 5 best days", "its top 5 days" or "its last 4 dividends"."""
    span, after, then = row[at], span_at(row, at + 1), span_at(row, at + 2)
    is_extreme = span.sets("stat", "highest", "lowest")
    if is_extreme and after.date and after.shape == "trailing" and not after.lead:
        count, unit = after.date.length or (0, "")
        step = Span("step", unit, after.start, after.end)
        if re.fullmatch(r"\w+ (trading )?[a-z]+s", after.lower):
            return 2, [measure(span, limit=count), step]
        if is_adjective(after) and count == 1:
            return 2, [span, replace(step, tag="stepwise")]
        if is_adjective(after) and "series" not in then.slots and then.tag != "price":
            raise unread(f"{span.text} {after.text}")  # "its worst 5-day stretch"
    if span.tag == "number" and span.value.is_integer() and 0 < span.value <= 100:
        if after.sets("stat", "highest", "lowest"):
            return 2, [measure(replace(after, lead=span.lead), limit=int(span.value))]
        if after.tag == "latest" and then.tag in ("measure", "stepwise", "prices"):
            return 2, [measure(span, limit=int(span.value))]
    if after.tag == "number" and after.value.is_integer() and 0 < after.value <= 600:
        if is_extreme and not after.lead:
            has_own = then.sets("stat", "highest", "lowest")  # "its top 5 worst days"
            return 2, [
                measure(replace(span, slots={}) if has_own else span, limit=int(after.value))
            ]
        if span.tag == "latest" and then.tag in ("measure", "stepwise", "prices", "each"):
            return 2, [measure(span, limit=int(after.value))]
    return None
