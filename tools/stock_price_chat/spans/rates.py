"""Currencies as the thing asked about. Of two, the wording says which is priced in which."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mechsight_core.markets.currencies import currencies_in
from mechsight_core.markets.directory import look_up
from stock_price_chat.spans.span import Span, span_at, text_of, words_in


def with_exchange_rate(spans: list[Span]) -> list[Span]:
    """Both "how many yen is a dollar" and "a dollar in yen" become the company "yen per dollar"."""
    money = [
        (at, name)
        for at, span in enumerate(spans)
        for name in currencies_of(span)
        or ([""] if span.tag in ("company", "group", "amount") else [])
    ]
    if len(money) == 1:
        return with_lone_currency(spans, money[0][0])
    if len(money) != 2 or not all(name for _, name in money):
        return spans
    (first, one), (second, other) = money
    joiner = spans[second - 1].lower
    is_priced_in = joiner in ("in", "to") or (joiner == "and" and "between" in words_in(spans))
    if is_counted(spans, first, is_pair=first == second):
        phrase = f"{one} per {other}"
    elif first != second and (is_priced_in or is_counted(spans, second, is_pair=False)):
        phrase = f"{other} per {one}"
    else:
        return spans
    if (match := look_up(phrase, typos=False)) is None:
        return spans
    idle = {second, *(at for at, p in enumerate(spans) if p.tag == "how_many" or p.lower == "buy")}
    spans = [replace(p, tag="filler") if at in idle else p for at, p in enumerate(spans)]
    spans[first] = replace(spans[first], tag="company", text=phrase, match=match)
    return spans


def with_lone_currency(spans: list[Span], at: int) -> list[Span]:
    """The euro is the subject of "what's the euro at?", but the unit of "and in euros?"."""
    span = spans[at]
    is_counted_in = re.search(r"\b(in|to|per|against|vs|how many)( the| a)?$", text_of(spans[:at]))
    is_unit = is_counted_in or span_at(spans, at + 1).tag in ("unit", "takings")
    if span.tag != "currency" or is_unit or not (match := look_up(span.text, typos=False)):
        return spans
    return [*spans[:at], replace(span, tag="company", match=match), *spans[at + 1 :]]


def currencies_of(span: Span) -> list[str]:
    """One for "euros" or "$1", two for "EUR/USD"."""
    if span.tag == "amount":
        return [span.code] if span.code and span.value == 1 else []
    is_rate = span.tag == "company" and all(symbol.endswith("=X") for symbol in span.symbols)
    return currencies_in(span.text) if span.tag == "currency" or is_rate else []


def is_counted(spans: Sequence[Span], at: int, *, is_pair: bool) -> bool:
    """Unlike "how much yen is a dollar", "how much dollar to yen" counts no dollars."""
    before = spans[at - 1].lower if at else ""
    return before == "how many" or (before == "how much" and not is_pair)
