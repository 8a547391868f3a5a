"""Part a turn into its measures: "the open and the close" is two, "the highest close" is one."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from stock_price_chat.declines import ask_back
from stock_price_chat.frames.compounds import Row
from stock_price_chat.frames.frame import Interval, Want
from stock_price_chat.frames.hints import hint_of, step_of
from stock_price_chat.measures import combine
from stock_price_chat.spans.clauses import names_a_measure
from stock_price_chat.spans.span import Span, span_at, tagged, tags_of, words_in
from stock_price_chat.spans.tags import PRICE_TAGS, STEP_TAGS

JOINERS = ("and", "compare", "above", "below", "higher")
# Stats that are taken of whatever else is named, where most are a measure by themselves.
GENERAL = (
    "highest",
    "lowest",
    "average",
    "median",
    "history",
    "count",
    "first",
    "last",
    "annualised",
)
OF_A_MOVE = frozenset({"best", "worst", "strongest", "weakest", "biggest", "largest", "greatest"})


def groups_of(row: Row) -> list[list[Span]]:
    """Cut at each "and" or comma, and then join again what does not stand by itself."""
    parts: list[list[Span]] = [[]]
    for at, span in enumerate(row):
        sides = {span_at(row, at - 1).tag, span_at(row, at + (span.tag in JOINERS)).tag}
        is_in_a_list = sides <= {"company", "group", "share"} or sides == {"date"}
        is_cut = span.tag in JOINERS or any(mark in span.before for mark in ",;?.(/+")
        if is_cut and parts[-1] and not is_in_a_list:
            parts.append([])
        parts[-1].append(span)
    groups = parts[:1]
    for at, part in enumerate(parts[1:], 1):
        is_listed = any(later[0].tag == "and" and is_a_measure(later) for later in parts[at:])
        if is_another(groups[-1], part, is_listed=is_listed or part[0].tag in JOINERS):
            groups.append(part)
        else:
            groups[-1] = groups[-1] + part
    return groups


def is_a_measure(spans: Row) -> bool:
    asks_a_price = any(
        span.tag in PRICE_TAGS and (span.lower != "how much" or after.tag == "present")
        for span, after in pairwise([*spans, spans[-1]])
    )
    return asks_a_price or any(names_a_measure(s) or "lengths" in s.slots for s in spans)


def is_another(group: Row, part: Row, *, is_listed: bool) -> bool:
    if not is_a_measure(group):
        return False
    if not is_a_measure(part):
        return is_listed and asks_for_a_change(group, part)
    mine, its = (combine(span.slots for span in one) for one in (group, part))
    both = combine(span.slots for span in (*group, *part))
    if both is None or mine is None or its is None:
        return True
    if mine.keys() & {"stat", "where"} and its.keys() <= {"derive", "direction"}:
        # "Its best day, and how much did it gain?" asks once.
        return (
            is_listed
            and (bool(tagged(part, "date")) or "how much" not in words_in(part))
            and not tagged(part, "unit")
            and not tagged(group, "when", *STEP_TAGS)
        )
    if not its and mine.keys() & {"stat", "where", "derive"} and tagged(group, "when"):
        return False  # "When did it peak, and at what price?"
    if is_listed:
        return its != {"stat": "annualised"} or part[0].tag in JOINERS
    is_detail = (
        (its.keys() == {"stat"} and its["stat"] in GENERAL) or its in ({}, {"series": "close"})
    )
    is_bare_list = not part[0].lead and is_a_measure(group[-1:]) and is_a_measure(part[:1])
    return not (is_detail or both == mine or "where" in its) or (
        is_bare_list and not mine.keys() - {"series"} and not its.keys() - {"series"}
    )


def asks_for_a_change(group: Row, part: Row) -> bool:
    """As in "its price and percent"."""
    is_a_level = not any(span.slots.keys() - {"series"} for span in group)
    return is_a_level and bool(tagged(part, "unit", "do"))


def want_of(group: Row, spans: Row) -> Want:
    """`spans` are the whole turn's, with the filler."""
    slots = combine(span.slots for span in group)
    if slots is None:
        named = " and ".join(f'"{span.text}"' for span in group if names_a_measure(span))
        raise ask_back(f'I could not put {named} together. Ask for one, or part them with "and".')
    first = next(
        (
            span.start
            for span in group
            if "stat" in span.slots or span.sets("series", "high", "low")
        ),
        -1,
    )
    intervals = [Interval(step_of(s), s.tag, s.start < first) for s in tagged(group, *STEP_TAGS)]
    if "how_many" in tags_of(group) and (
        (slots.keys() & {"where", "direction"}
        and tagged(group, "step"))
        or "where" in slots
        or is_counted(group)
    ):
        slots = combine([slots, {"stat": "count"}]) or slots
    return Want(
        with_unit(slots, group),
        tuple(dict.fromkeys(intervals)),
        hint_of(group, spans),
        cues_in(group),
    )


def is_counted(group: Row) -> bool:
    """As in "how many splits"."""
    return any(
        one.tag == "how_many" and other.sets("series", "split", "dividend") and not other.lead
        for one, other in pairwise(group)
    )


def with_unit(slots: dict[str, Any], group: Row) -> dict[str, Any]:
    """A unit picks between the change in percent and the change in points or money."""
    units = words_in(tagged(group, "unit"))
    in_percent = any("cent" in unit or unit in ("%", "pct") for unit in units)
    counts_money = any(
        one.tag == "how_many" and other.tag == "currency" for one, other in pairwise(group)
    )
    if ((units and not in_percent) or counts_money) and slots.get("derive") == "return":
        return {**slots, "derive": "change"}
    return slots


def cues_in(group: Row) -> frozenset[str]:
    words = words_in(tagged(group, "measure"))
    units = tagged(group, "unit")
    cues = {
        "of_a_move": words & OF_A_MOVE,
        "percent_level": "percent" in words,
        "touch": "touch" in words,
        "in_percent": [s for s in units if "cent" in s.lower or s.lower in ("%", "pct")],
        "plural": [s for s in tagged(group, "measure", "prices") if s.lower.endswith("s")],
        "worst": words & {"worst", "weakest"},
        "change": words & {"change", "changed", "chg"},
        "days": words_in(group) & {"days", "dates"},
        "how_far": [s for s in group if s.sets("series", "high", "low") and s.lead.endswith("how")],
    }
    own = tags_of(group) & {"when", "latest", "takings"}
    return frozenset({*(cue for cue, is_there in cues.items() if is_there), *own})


def with_shared_words(wants: list[Want], groups: list[list[Span]]) -> list[Want]:
    """Fill in what a list says only once: "the highest and lowest close", "best and worst day"."""
    for at in range(len(wants) - 1, 0, -1):
        want, later = wants[at - 1], wants[at]
        is_bare = want.slots.keys() - {"limit"} == {"stat"} or want.slots in (
            {"series": "high"},
            {"series": "low"},
        )
        if (
            is_bare
            and "stat" in later.slots
            and want.sets("stat", *GENERAL, None)
            and not want.intervals
            and not want.hint
        ):
            rest = {k: v for k, v in later.slots.items() if k in ("series", "derive")}
            slots = want.slots if "stat" in want.slots else {"stat": f"{want.slots['series']}est"}
            if rest or later.intervals:
                wants[at - 1] = replace(want, slots={**rest, **slots}, intervals=later.intervals)
    for at in range(1, len(wants)):
        earlier, want, group = wants[at - 1], wants[at], groups[at]
        is_close_by = (
            not any(span.lead for span in group[:2] if span.tag == "measure")
            or group[0].tag != "and"
        )
        slots, intervals = dict(want.slots), want.intervals
        if (
            (slots.keys() - {"limit"} == {"stat"}
            and slots["stat"] in GENERAL
            and not want.hint
            and not intervals)
            or (slots.keys() - {"lengths", "where"} == {"derive"}
            and "lengths" in slots)
        ):
            kept = ("series",) if "lengths" in slots else ("series", "derive")
            slots = {**{k: v for k, v in earlier.slots.items() if k in kept}, **slots}
            intervals = earlier.intervals if "stat" in slots else intervals
        elif (
            is_close_by
            and "stat" not in slots
            and earlier.sets("stat", *GENERAL, "streak")
            and not tagged(group, "latest", "date")
        ):
            if slots.keys() & {"series", "derive"} == earlier.slots.keys() & {
                "series",
                "derive",
            } and ("direction" in slots) == ("direction" in earlier.slots):
                slots["stat"], intervals = earlier.slots["stat"], intervals or earlier.intervals
        wants[at] = replace(want, slots=slots, intervals=intervals)
    tables = [one for want in wants for one in want.intervals if one.form in ("each", "rate")]
    tables += [
        one for one in wants[0].intervals if one.form == "stepwise" and "stat" not in wants[0].slots
    ]
    return [
        want if want.intervals else replace(want, intervals=tuple(tables[:1])) for want in wants
    ]
