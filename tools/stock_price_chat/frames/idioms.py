"""Words that mean something else together than apart. Each rule looks at one place in the row."""

import re
from dataclasses import replace

from mechsight_core.dates import read_phrase
from stock_price_chat.frames.row import Rewrite, Row, adjoins, measure, rewritten
from stock_price_chat.spans.span import Span, span_at, tagged

COUNTED = re.compile(r"\b(count|incl|factor|account|allowing)")
FIRST_DAY = re.compile(r"(?:on )?(?:the )?(first|last) (?:trading )?(?:day|session) (?:in|of) (.+)")
DIVIDEND = {"series": "dividend"}


def with_idioms(row: Row) -> list[Span]:
    for rule in (
        with_dividends,
        since_an_event,
        first_day_that,
        higher_than,
        at_its_worst,
        records,
        run_of_days,
    ):
        row = rewritten(row, rule)
    return list(row)


def with_dividends(row: Row, at: int) -> Rewrite:
    """Dividends that are "counted" or "reinvested" are a part of the return."""
    span, before, after = row[at], span_at(row, at - 1), span_at(row, at + 1)
    if span.slots == {"dividends": "excluded"} and after.tag == "and":
        # A total return is always told beside the price's own.
        return (2, []) if span_at(row, at + 2).slots == {"dividends": "reinvested"} else None
    if span.slots != DIVIDEND:
        return None
    is_qualified = after.slots.keys() == {"dividends"} and not after.before.strip()
    if is_qualified or ("dividends" in before.slots and adjoins(span)):
        return 1, []
    return (
        (1, [replace(span, slots={"dividends": "reinvested"})])
        if COUNTED.search(span.lead)
        else None
    )


def since_an_event(row: Row, at: int) -> Rewrite:
    """The day is what counts in "since the election on 5 November"."""
    if row[at].lower not in ("since", "ever since"):
        return None
    end = at + 1 + (span_at(row, at + 1).tag in ("time", "invest"))
    date = span_at(row, end)
    phrase = read_phrase("since " + re.sub("^(on|in|of) ", "", date.lower)) if date.date else None
    if phrase is None or (span_at(row, end + 1).tag == "measure" and adjoins(row[end + 1])):
        return None
    return end + 1 - at, [*tagged(row[at:end], "invest"), replace(date, date=phrase)]


def first_day_that(row: Row, at: int) -> Rewrite:
    """With a condition, "the first day in 2025" is to be searched for."""
    found = FIRST_DAY.fullmatch(row[at].lower) if row[at].date else None
    is_searched = any("where" in span.slots for span in row) and row[0].lower not in ("did", "was")
    if not (found and is_searched and (within := read_phrase(found[2]))):
        return None
    return 1, [measure(row[at], stat=found[1]), replace(row[at], text=found[2], date=within)]


def higher_than(row: Row, at: int) -> Rewrite:
    """A price or a dividend that is "higher in 2024 than in 2020" has changed between the two."""
    exceeds = row[at].lower.startswith("exceed")
    if not (exceeds or (row[at].lower == "than" and tagged(row, "higher", "size"))):
        return None
    dates = [span for span in tagged(row, "date") if span.shape in ("day", "calendar")]
    is_between = len(dates) == 2 and dates[0].start < row[at].start < dates[1].start
    if not is_between or any(span.slots not in ({}, {"series": "close"}, DIVIDEND) for span in row):
        return None
    return 1, [replace(measure(row[at], derive="return"), text="change", role="until")]


def at_its_worst(row: Row, at: int) -> Rewrite:
    """How far down it was "at its worst" is its drawdown."""
    if row[at].lower == "at its worst" and any(span.sets("direction", "down") for span in row):
        return 1, [replace(row[at], slots={"stat": "drawdown"})]
    return None


def records(row: Row, at: int) -> Rewrite:
    """An all-time high that is counted is a record close."""
    is_a_record = row[at].sets("stat", "highest") and re.search(
        "record|all.time|ath", row[at].lower
    )
    is_counted = span_at(row, at - 1).tag == "how_many"
    if is_a_record and (is_counted or any(span.sets("stat", "count") for span in row)):
        return 1, [replace(row[at], slots={"stat": "records"})]
    return None


def run_of_days(row: Row, at: int) -> Rewrite:
    """A "losing run" is no rise."""
    is_told = "direction" in span_at(row, at - 1).slots and adjoins(row[at])
    return (1, []) if is_told and row[at].lower in ("run", "runs") else None
