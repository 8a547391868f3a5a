"""The spans of a turn that ask something, and the grounds among them for giving no figure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline
from stock_price_chat.spans.clauses import (
    clauses_of,
    date_told_first,
    without_asides,
    without_negated,
)
from stock_price_chat.spans.scan import plain, scan
from stock_price_chat.spans.span import Span, tagged, tags_of, text_of
from stock_price_chat.spans.story import without_story
from stock_price_chat.spans.vocabulary import WORD


@dataclass(frozen=True, slots=True)
class Turn:
    spans: tuple[Span, ...]  # without small talk, and without what is ruled out
    ruled_out: tuple[Span, ...] = ()
    told: Span | None = None  # a date in the small talk, which the question points at: "that day"
    has_aside: bool = False
    has_unread_words: bool = False  # that a model judged to be idle


def asking_part(text: str) -> Turn:
    said = scan(text)
    question, told = without_story(said)
    asked = without_asides(question)
    spans, ruled_out = without_negated(asked)
    told = told or date_told_first(question)
    has_aside = sum(span.tag != "filler" for span in said) > sum(s.tag != "filler" for s in asked)
    return Turn(tuple(spans), tuple(ruled_out), None if told in spans else told, has_aside)


def words_of_turn(text: str) -> list[str]:
    return WORD.findall(plain(text))


def refusal(spans: Sequence[Span]) -> Decline | None:
    tags = tags_of(spans)
    # Among unknown words, a stray "will" or "news" may be only the talk around a fair question.
    if "unknown" in tags and "company" in tags and len(clauses_of(spans)) > 1:
        return None
    if "off_topic" in tags:
        return Decline("off_topic")
    if "advice" in tags:
        return Decline("advice")
    if "future" in tags and not any(map(looks_ahead, spans)):
        return Decline("future")
    if lacking := tagged(spans, "unsupported"):
        return Decline("unsupported", lacking[0].text)
    if re.match(r"is (?!.* (s|price|at)\b).* open\b", text_of(spans)):
        return Decline("unsupported", "opening hours")  # "is Costco open on Sunday"
    if re.match(r"(please )?(buy|sell) (?!and)", text_of(spans)) and not tags & {"date", "price"}:
        return Decline("unsupported", "buying or selling")
    return None


def looks_ahead(span: Span) -> bool:
    return "series" in span.slots and MEASURES[span.slots["series"]].looks_ahead
