"""Among several companies, a superlative picks one of them, and not one of its days."""

import re
from dataclasses import replace

from stock_price_chat.declines import unread
from stock_price_chat.frames.frame import Rank
from stock_price_chat.frames.row import Row, measure
from stock_price_chat.spans.clauses import ANY_SUM
from stock_price_chat.spans.span import Span, span_at, tagged, words_in

LESSER = re.compile(
    r"wors|weak|loser|laggard|low|cheap|less|least|few|small|closer|nearer|shallow|bottom"
)
SIZES = frozenset({"biggest", "largest", "smallest"})
PRICES = (None, "close", "high", "low")


def rank_of(row: Row, subjects: int) -> tuple[Rank | None, list[Span]]:
    """Which end comes first, and the row without the superlative that says so."""
    asks_which = any(
        span.tag == "which" and span_at(row, at + 1).tag != "step" for at, span in enumerate(row)
    )
    is_among_several = subjects > 1 or (asks_which and not subjects)
    top = next((span for span in row if span.sets("stat", "highest", "lowest")), None)
    if top and top.role == "among" and not is_among_several:
        raise unread(top.text)  # "its best 6-month return"
    if not is_among_several:
        return None, list(row)
    words = [*tagged(row, "better", "higher", "size", "beat"), *tagged(row, "which")]
    is_low = any(LESSER.match(span.lower) for span in words)
    rest = list(row)
    if top:
        is_low = top.sets("stat", "lowest")
        if ranks_companies(top, row, asks_which=asks_which):
            rest[rest.index(top)] = in_place_of(top, row)
        elif not words:
            return None, rest
    elif not words:
        return None, rest
    is_a_fall = any(span.sets("direction", "down") for span in rest) or any(
        span.sets("stat", "drawdown", "from_high") for span in rest
    )
    says_worse = bool(words_in(row) & {"worst", "worse", "best", "better"})
    if is_a_fall and not says_worse and (top or tagged(row, "higher", "size")):
        is_low = not is_low  # "lost the most"
    return "lowest" if is_low else "highest", rest


def ranks_companies(top: Span, row: Row, *, asks_which: bool) -> bool:
    """Unlike in "the highest close of Nike and Intel in 2024" or "who had the worst day"."""
    others = [span for span in tagged(row, "measure") if span is not top]
    if any("stat" in span.slots or "where" in span.slots for span in others):
        return not all(span.sets("stat", None, "highest", "lowest") for span in others)
    if tagged(row, "step", "stepwise") and not any(span.sets("series", "yield") for span in others):
        return False
    if any("derive" in span.slots for span in others):
        return True
    if any(not span.sets("series", *PRICES) for span in (top, *others)):
        return asks_which or not tagged(row, "date")
    is_of_a_price = others or price_words(row) or top.lower not in {*SIZES, "best", "worst"}
    return not is_of_a_price or (asks_which and not tagged(row, "date"))


def price_words(row: Row) -> list[Span]:
    return [span for span in tagged(row, "price") if span.lower not in ANY_SUM]


def in_place_of(top: Span, row: Row) -> Span:
    rest = replace(top, slots={k: v for k, v in top.slots.items() if k not in ("stat", "limit")})
    if (
        len(tagged(row, "measure") + price_words(row)) > 1
        or rest.slots
        or not tagged(row, "company", "group")
    ):
        return rest
    if top.lower in SIZES:
        return measure(rest, series="market_cap")
    return measure(rest, derive="return") if top.lower in ("best", "worst") else rest
