"""The planner that needs no model. It reads a turn only when it knows every word."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import LEGAL_FORMS, is_english
from mechsight_core.markets.symbols import may_be_symbol
from stock_price_chat.planners.reading import Decline, Quote, Reading, Role
from stock_price_chat.planners.turn import asking_part, refusal, words_of_turn
from stock_price_chat.spans.clauses import clauses_of
from stock_price_chat.spans.mentions import is_plain, is_well_known
from stock_price_chat.spans.span import Span, as_written, span_at, tagged, tags_of
from stock_price_chat.spans.tags import MARKET_TAGS, Tag

# The finer roles, such as a yardstick or a price paid, are told by the words beside them later.
ROLES: dict[Tag, Role] = {
    "company": "subject",
    "group": "subject",
    "date": "when",
    "amount": "condition",
    "number": "condition",
    "percent": "condition",
    "currency": "currency",
    "measure": "measure",
}


def read_by_rules(text: str) -> Reading | Decline:
    spans = with_unnamed_subjects(list(asking_part(text).spans))
    if decline := refusal(spans):
        return decline
    for is_unknown, run in groupby(spans, lambda span: span.tag == "unknown"):
        if is_unknown:
            return Decline("unsure", as_written(list(run)))
    if any(dates_own_affairs(clause) for clause in clauses_of(spans)):
        return Decline("unsure", tagged(spans, "date")[0].text)
    words = words_of_turn(text)
    return Reading(
        tuple(
            Quote(ROLES[span.tag], " ".join(words[at] for at in span.words))
            for span in spans
            if span.tag in ROLES
        )
    )


def dates_own_affairs(clause: Sequence[Span]) -> bool:
    """As in "I have a meeting on Monday", where the date is not the price's."""
    tags = tags_of(clause)
    dates_a_paper = any(
        span.tag == "date" and span_at(clause, at + 1).tag == "personal"
        for at, span in enumerate(clause)
    )
    is_about_asker = "personal" in tags and (dates_a_paper or clause[0].lower != "for")
    return is_about_asker and "date" in tags and not tags & {*MARKET_TAGS, "company", "invest"}


def with_unnamed_subjects(spans: list[Span]) -> list[Span]:
    """With no company in sight, the subject may be "cat", or a name that we lack."""
    for at, span in enumerate(spans):  # a symbol that only the source knows, in a list
        is_listed = tags_of(spans[max(0, at - 1) : at + 2]) & {"and", "compare"}
        if (
            span.tag == "unknown"
            and is_listed
            and may_be_symbol(span.text)
            and not is_english(span.text)
        ):
            spans[at] = replace(span, tag="company")
    if any(is_plain(span) or span.tag == "group" for span in spans):
        return spans
    runs = [list(run) for is_name, run in groupby(spans, could_be_name) if is_name]
    runs = [run for run in runs if tagged(run, "unknown", "company")]
    if len(runs) != 1 or not tagged(runs[0], "unknown"):
        return spans
    run, at, text = runs[0], spans.index(runs[0][0]), as_written(runs[0])
    if is_english(text) and (ticker := look_up(f"${text}", typos=False)):
        is_a_thing = span_at(spans, at - 1).lower in ("a", "an", "my", "the")
        if ticker.how != "ticker" or not is_well_known(ticker) or is_a_thing:
            return spans
    elif not may_be_symbol(text) and not (
        tags_of(spans) & (MARKET_TAGS | {"do", "doing"}) and looks_like_a_name(run)
    ):
        return spans
    subject = replace(run[0], tag="company", words=range(run[0].words.start, run[-1].words.stop))
    return [*spans[:at], subject, *spans[at + len(run) :]]


def could_be_name(span: Span) -> bool:
    return span.tag in ("unknown", "company") or (span.lower in LEGAL_FORMS and span.tag != "and")


def looks_like_a_name(run: Sequence[Span]) -> bool:
    if len(run) > 4 or any(re.search(r"[,.?!]", span.before) for span in run[1:]):
        return False
    is_capitalised = (run[0].start > 0 or len(run) > 1) and all(
        span.text[0].isupper() for span in run
    )
    return not run[0].text.isdigit() and (is_capitalised or not is_english(run[0].text))
