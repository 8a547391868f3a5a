"""A turn's spans without the filler, and the means to rewrite them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from stock_price_chat.figures.measure import ROLES
from stock_price_chat.measures import MEASURES
from stock_price_chat.spans.span import Span

Row = Sequence[Span]
Rewrite = tuple[int, list[Span]] | None  # how many spans a rule takes, and what replaces them


def row_of(spans: Sequence[Span]) -> list[Span]:
    """Each span keeps the filler before it as its `lead`, and the punctuation among that."""
    row: list[Span] = []
    lead: list[str] = []
    marks = ""
    for span in spans:
        marks += span.before
        if span.before.strip(" '-"):
            lead = []
        if span.tag in ("filler", "personal"):
            lead.append(span.lower)
        else:
            row.append(replace(span, lead=" ".join(lead), before=marks))
            lead, marks = [], ""
    return row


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
    return any(slot in MEASURES[span.slots[role]].takes for role in ROLES if role in span.slots)


def adjoins(span: Span) -> bool:
    """Whether no word or mark parts it from the span before."""
    return not span.lead and not span.before.strip(" -)")


def is_adjective(span: Span) -> bool:
    """As "52-week" is, unlike "the past 52 weeks"."""
    return span.shape == "trailing" and not re.search(r"s$|last|past|trailing", span.lower)


def between(row: Row, one: Span, other: Span) -> list[Span]:
    """The spans after the earlier of the two, up to and with the later."""
    first, last = sorted((one.start, other.start))
    return [span for span in row if first < span.start <= last]
