"""Part a turn into its measures: "the open and the close" is two, "the highest close" is one."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from stock_price_chat.declines import ask_back
from stock_price_chat.frames.frame import Interval, Want
from stock_price_chat.frames.hints import PERCENT, hint_of
from stock_price_chat.frames.row import Row
from stock_price_chat.measures import Slots, combine
from stock_price_chat.spans.clauses import leans_on_date, names_a_measure
from stock_price_chat.spans.span import Span, span_at, tagged, tags_of, words_in
from stock_price_chat.spans.steps import step_of
from stock_price_chat.spans.tags import PRICE_TAGS, STEP_TAGS

JOINERS = ("and", "compare", "above", "below")
# Stats that are taken of whatever else is named, where the others are a measure by themselves.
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
OF_A_PRICE = re.compile("high|low|peak|bottom|topped|at[hl]|record|cheap|expensive|pric|trough")
EARNED = re.compile(r"return|perf|fare|roi")  # of a holder, where "growth" is the dividend's own
OF_A_SHARE = re.compile(r"price|quote|trading at|(per|a) share|shareholders")
VAGUE = re.compile("how much|trade|trades|traded|trading")


def groups_of(row: Row) -> list[list[Span]]:
    """Cut at each "and" or comma, and then join again what does not stand by itself."""
    parts: list[list[Span]] = [[]]
    for at, span in enumerate(row):
        if parts[-1] and is_a_cut(row, at):
            parts.append([])
        parts[-1].append(span)
    last_and = max(
        (at for at, part in enumerate(parts) if is_a_measure(part) and part[0].tag == "and"),
        default=0,
    )
    groups = parts[:1]
    for at, part in enumerate(parts[1:], 1):
        if is_another(groups[-1], part, is_listed=at <= last_and or part[0].tag in JOINERS):
            groups.append(part)
        else:
            groups[-1] += part
    return groups


def is_a_cut(row: Row, at: int) -> bool:
    span, before = row[at], span_at(row, at - 1)
    if span.tag not in JOINERS and (
        before.tag in JOINERS or not re.search(r"[,;?.(/+]", span.before)
    ):
        return False
    if span.tag not in JOINERS and "unit" in (span.tag, before.tag) and is_set_off(row, at):
        return False
    sides = {before.tag, span_at(row, at + (span.tag in JOINERS)).tag}
    return not (sides <= {"company", "group", "share"} or sides == {"date"})


def is_set_off(row: Row, at: int) -> bool:
    """As the unit is in "what gain, in percent, did it make"."""
    at -= row[at].tag != "unit"
    unit, after = row[at], span_at(row, at + 1)
    return (
        "," in unit.before and "," in after.before and after.lead.startswith(("did", "was", "has"))
    )


def is_a_measure(spans: Row) -> bool:
    for at, span in enumerate(spans):
        is_a_verb = span.tag in ("takings", "do") and span_at(spans, at + 1).tag == "date"
        if is_a_verb and tagged(spans[:at], "company"):
            return True  # "how did Nike do in 2023, and ..."
        is_a_price = not VAGUE.fullmatch(span.lower) or span_at(spans, at + 1).tag == "present"
        if (
            names_a_measure(span)
            or "lengths" in span.slots
            or (span.tag in PRICE_TAGS and is_a_price)
        ):
            return True
    return False


def is_another(group: Row, part: Row, *, is_listed: bool) -> bool:
    if not is_a_measure(group):
        return False
    if tagged(part, "do") and any(map(leans_on_date, part)):
        return True  # "and how has it done since?"
    mine, its = (combine(span.slots for span in one) for one in (group, part))
    if not is_a_measure(part):  # "its price and percent"
        is_a_level = mine is not None and mine.keys() <= {"series"}
        return is_listed and is_a_level and bool(tagged(part, "unit", "do"))
    both = combine(span.slots for span in (*group, *part))
    if both is None or mine is None or its is None:
        return True
    if only_asks_how_much(group, mine, part, its):
        return False
    is_a_basis = both == mine and "stat" in mine and tagged(part, "stepwise")  # "and daily returns"
    if is_a_basis or (
        "where" in mine and "stat" not in mine and its in ({"stat": "first"}, {"stat": "last"})
    ):
        return False
    is_of_it = mine.keys() <= {"series"} and its.keys() == {"stat"} and its["stat"] in GENERAL
    if is_of_it and part[0].tag not in JOINERS and not tagged(group, "do", "takings"):
        return False  # "its closes, lowest and highest"
    if is_listed:
        return its != {"stat": "annualised"} or part[0].tag in JOINERS
    if mine.keys() == {"stat"} and mine["stat"] in ("first", "last", "count", "history"):
        return False
    if mine.keys() <= {"series"} and its.keys() <= {"series"}:  # "price, volume"
        return not part[0].lead and is_a_measure(group[-1:]) and is_a_measure(part[:1])
    is_a_detail = its in ({}, {"series": "close"}) or (
        its.keys() == {"stat"} and its["stat"] in GENERAL
    )
    return not (is_a_detail or both == mine or "where" in its)


def only_asks_how_much(group: Row, mine: Slots, part: Row, its: Slots) -> bool:
    """As in "its best day, and how much did it gain?" or "when did it peak, and at what price?"."""
    if not mine.keys() & {"stat", "where"} or tagged(part, "date", "latest"):
        return False
    names_a_day = bool(tagged(group, "when", *STEP_TAGS) or tagged(part, "when"))
    if its.keys() <= {"derive", "direction"} and its:
        return (
            names_a_day
            or bool(tagged(part, "unit"))
            or "how much" in words_in(part)
            or (mine.get("stat") == "drawdown" and its.get("direction") == "down")
        )
    return names_a_day and its in ({}, {"series": "close"})


def wants_of(groups: list[list[Span]], spans: Row) -> list[Want]:
    """`spans` are the whole turn's, with the filler."""
    wants = [want_of(group, spans) for group in groups]
    for at in reversed(range(1, len(wants))):
        wants[at - 1] = with_later_words(wants[at - 1], wants[at])
    for at in range(1, len(wants)):
        wants[at] = with_earlier_words(wants[at], wants[at - 1], groups[at])
    rows = [one for want in wants for one in want.intervals if one.form in ("each", "rate")]
    if "stat" not in wants[0].slots:  # "monthly highs and lows"
        rows += [one for one in wants[0].intervals if one.form == "stepwise"]
    return [want if want.intervals else replace(want, intervals=tuple(rows[:1])) for want in wants]


def want_of(group: Row, spans: Row) -> Want:
    # A chart comes with every answer, so "chart its drawdown" is its drawdown.
    unlisted = (span.slots for span in group if span.slots != {"stat": "history"})
    slots = combine(span.slots for span in group) or combine(unlisted)
    if slots is None:
        named = " and ".join(f'"{span.text}"' for span in group if names_a_measure(span))
        raise ask_back(f'I could not put {named} together. Ask for one, or part them with "and".')
    ends = (span for span in group if "stat" in span.slots or span.sets("series", "high", "low"))
    first = next((span.start for span in ends), -1)
    intervals = (interval_of(s, first) for s in tagged(group, *STEP_TAGS))
    slots = with_unit(with_count(slots, group), group)
    asks_which_day = any(re.match("(which|what) (trading )?(day|session)", s.lower) for s in group)
    if asks_which_day and words_in(group) & {"best", "worst"} and slots.keys() == {"stat"}:
        slots["step"] = "day"
    if slots.get("series") == "dividend" and any(EARNED.match(span.lower) for span in group):
        slots = {"dividends": "reinvested", **slots}  # "its return from dividends"
        del slots["series"]
    return Want(slots, tuple(dict.fromkeys(intervals)), hint_of(group, spans), cues_in(group))


def interval_of(span: Span, first_stat: int) -> Interval:
    """The "average of its month-end closes" is one figure, and no table."""
    is_of_them = (
        0 <= first_stat < span.start
        and "end" in span.lower
        and span.lead in ("s", "of", "of its", "of the")
    )
    return Interval(step_of(span), "stepwise" if is_of_them else span.tag, span.start < first_stat)


def with_count(slots: dict[str, Any], group: Row) -> dict[str, Any]:
    """As in "how many up days" or "how many splits". Counted days may close "higher"."""
    sides = words_in(group) & {"higher", "lower"}
    counts = tagged(group, "how_many", "step") or slots.get("stat") in ("count", "streak")
    if counts and len(sides) == 1 and not slots.keys() & {"where", "direction"}:
        slots = {**slots, "derive": "return", "direction": "up" if "higher" in sides else "down"}
    is_of_events = any(
        one.tag == "how_many" and other.sets("series", "split", "dividend") and not other.lead
        for one, other in pairwise(group)
    )
    is_of_days = "where" in slots or ("direction" in slots and tagged(group, "step"))
    if is_of_events or (is_of_days and tagged(group, "how_many")):
        return combine([slots, {"stat": "count"}]) or slots
    return slots


def with_unit(slots: dict[str, Any], group: Row) -> dict[str, Any]:
    """A unit picks between the change in percent and the change in points or money."""
    units = tagged(group, "unit")
    is_a_sum = bool(units) and not any(PERCENT.search(span.lower) for span in units)
    counts_money = ("how_many", "currency") in pairwise(span.tag for span in group)
    if units and not is_a_sum and slots == {"series": "dividend"}:
        return {"series": "yield"}
    if (is_a_sum or counts_money) and slots.get("derive") == "return":
        return {**slots, "derive": "change"}
    return slots


def cues_in(group: Row) -> frozenset[str]:
    words = words_in(tagged(group, "measure"))
    cues = {
        "of_a_price": any(map(OF_A_PRICE.search, words)) or tagged(group, "price"),
        "worst": words & {"worst", "weakest"},
        "change": words & {"change", "changed", "chg"},
        "percent_level": "percent" in words,
        "touch": "touch" in words,
        "in_percent": any(PERCENT.search(span.lower) for span in tagged(group, "unit")),
        "in_money": any(not PERCENT.search(span.lower) for span in tagged(group, "unit")),
        "plural": any(span.lower.endswith("s") for span in tagged(group, "measure", "prices")),
        "days": words_in(group) & {"days", "dates"},
        "counted": any(
            "direction" in a.slots and b.tag == "step" and b.lower.endswith("s") and not b.lead
            for a, b in pairwise(group)
        ),
        "of_a_share": any(
            OF_A_SHARE.search(span.lower)
            for span in tagged(group, "price", "share", "measure")
            if "dividends" not in span.slots
        ),
        "at_its_end": words & {"end", "ended"},
        "how_far": any(s.sets("series", "high", "low") and s.lead.endswith("how") for s in group),
    }
    own = tags_of(group) & {"when", "latest", "takings"}
    return frozenset({*(cue for cue, is_there in cues.items() if is_there), *own})


def only(slots: Slots, *names: str) -> dict[str, Any]:
    return {name: slots[name] for name in names if name in slots}


def is_a_bare_stat(want: Want) -> bool:
    is_bare = want.slots.keys() - {"limit"} == {"stat"} and not (want.hint or want.intervals)
    return is_bare and want.sets("stat", *GENERAL)


def with_later_words(want: Want, later: Want) -> Want:
    """What a list says only at its end: "the highest and lowest close", "best and worst day"."""
    if (
        want.slots in ({"series": "high"}, {"series": "low"})
        and later.sets("series", "close")
        and "stat" in later.slots
    ):
        want = replace(want, slots={"stat": f"{want.slots['series']}est"})
    if not is_a_bare_stat(want) or "stat" not in later.slots:
        return want
    slots = {**only(later.slots, "series", "derive"), **want.slots}
    return replace(want, slots=slots, intervals=later.intervals)


def with_earlier_words(want: Want, earlier: Want, group: Row) -> Want:
    """And only at its start: "its volume and its average", "the biggest gain and loss"."""
    if is_a_bare_stat(want):
        slots = {**only(earlier.slots, "series", "derive"), **want.slots}
        return replace(want, slots=slots, intervals=earlier.intervals)
    if want.slots in ({"series": "high"}, {"series": "low"}):  # "its closing high and low"
        is_of_closes = earlier.sets("series", "close") and earlier.sets("stat", "highest", "lowest")
        slots = {"series": "close", "stat": f"{want.slots['series']}est"}
        if is_of_closes or not earlier.sets("stat", "average", "history"):
            return replace(want, slots=slots) if is_of_closes else want
    if "lengths" in want.slots and earlier.sets("series", "volume"):
        return replace(want, slots={"series": "volume", **want.slots})
    has_own_words = tagged(group[:2], "latest", "date") or any(
        s.lead for s in tagged(group[:2], "measure")
    )
    roles = {"series", "derive", "direction"}
    is_alike = want.slots.keys() & roles == earlier.slots.keys() & roles
    if (
        has_own_words
        or "stat" in want.slots
        or not is_alike
        or not earlier.sets("stat", *GENERAL, "streak")
    ):
        return want
    slots = {**want.slots, "stat": earlier.slots["stat"]}
    return replace(want, slots=slots, intervals=want.intervals or earlier.intervals)
