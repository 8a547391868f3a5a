"""The last step of `scan`: retag the words whose meaning depends on the rest of the turn."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mechsight_core.dates import read_phrase
from mechsight_core.markets.directory import by_ticker, look_up
from mechsight_core.markets.names import is_english
from mechsight_core.markets.venues import SUFFIXES
from stock_price_chat.spans.groups import THE_MARKET
from stock_price_chat.spans.mentions import EXCHANGE_INDICES, is_well_known
from stock_price_chat.spans.rates import with_exchange_rate
from stock_price_chat.spans.span import Span, is_past, span_at, tagged, tags_of, text_of, words_in
from stock_price_chat.spans.tags import FIGURE_TAGS, NUMBER_TAGS, PRICE_TAGS, Tag

# A word, and the tag after it, that together mean something which we do not read.
UNREAD = {("drop", "company"), ("up to", "date"), ("every", "date")}
AT_AN_EVENT = re.compile(r"\b(at|on|as of) the$")
IN_SO_LONG = re.compile(r"in (\w+ (?:day|week|month|year|decade)s?)")
END_OF = re.compile(r"(?=.*end)(?:end of )?(year|quarter|month)[ -]?(?:end)?")
GAINS = re.compile(r"add|added|put|pick(ed)? up")
SPENDS = re.compile(r"invest(ed)?$|buy$|bought|purchased?$|spent|acquired")
POLITE = ("please", "pls", "thanks", "thank", "i")
MODALS = ("can", "could", "might", "would")
HOLDING_OR_PRICE = PRICE_TAGS | {"amount", "invest", "takings", "how_many"}


def in_context(spans: Sequence[Span]) -> list[Span]:
    spans = [part for at in range(len(spans)) for part in as_a_level(spans, at)]
    for at in range(len(spans)):
        spans[at] = retagged(spans, at)
    return with_exchange_rate(spans)


def as_a_level(spans: Sequence[Span], at: int) -> list[Span]:
    """In "when did it close over 2000", that is no year."""
    span, before = spans[at], span_at(spans, at - 1)
    is_after_a_price = before.tag == "price" or before.sets("series", "close")
    asks_when = tagged(spans, "when") or any(
        s.sets("stat", "first", "last", "count") for s in spans
    )
    if not (re.fullmatch(r"over \d{4}", span.lower) and is_after_a_price and asks_when):
        return [span]
    side = Span("above", "over", span.start, span.start + len("over"), before=span.before)
    return [side, Span("number", span.text[-4:], span.end - 4, span.end, before=" ")]


def retagged(spans: Sequence[Span], at: int) -> Span:
    span = spans[at]
    if span.lower in EXCHANGE_INDICES:
        return exchange_or_index(spans, at)
    if words := date_here(spans, at):
        return replace(span, tag="date", date=read_phrase(words))
    if span.lower == "hi" and (
        tagged(spans[:at], "company", "date") or span_at(spans, at + 1).lower == "lo"
    ):
        return replace(span, tag="measure", slots={"series": "high"})
    if span.lower in ("market", "markets") and is_the_market(spans, at):
        return replace(span, tag="group", text=THE_MARKET)
    if span.lower.isdigit() and span_at(spans, at - 1).tag in ("above", "below", "reach"):
        return replace(span, tag="number", date=None, value=float(span.text))  # "above 2000"
    if span.lower == "first trade" and span_at(spans, at + 1).tag in ("above", "below"):
        return replace(span, text="touch", slots={"stat": "first"})
    if is_done_by_the_company(spans, at) and GAINS.fullmatch(span.lower):
        return replace(span, tag="measure", slots={"derive": "return", "direction": "up"})
    if tag := tag_here(spans, at):
        return replace(span, tag=tag, date=None, slots={})
    if span.tag == "unknown" and is_english(span.text):
        return as_ticker_in_a_list(spans, at) or span
    return span


def is_done_by_the_company(spans: Sequence[Span], at: int) -> bool:
    """What "did Nike pick up" is no purchase of its shares."""
    is_asked = re.search(
        r"\b(did|has|does)( the)?$", text_of(spans[max(0, at - 3) : max(0, at - 1)])
    )
    has_object = span_at(spans, at + 1).lower in ("dividends", "up")
    return bool(is_asked) and spans[at - 1].tag == "company" and not has_object


def date_here(spans: Sequence[Span], at: int) -> str | None:
    """Other words for the date that the span means here."""
    span = spans[at]
    if span.lower == "then" and is_past(spans[:at]) and not opens_a_clause(spans, at):
        return "then"
    if span.lower == "to date" and span.tag == "filler":
        return "now"
    if span.lower in ("since", "ever since") and span is spans[-1]:
        return "since then"
    if span.lower == "what now" and at and not opens_a_clause(spans, at):
        return "now"  # "it is worth what now?" asks for no advice
    is_over = words_in(spans) & {"has", "have", "did"} and not tagged(spans, "future")
    if is_over and span.shape == "day" and (length := IN_SO_LONG.fullmatch(span.lower)):
        return f"the past {length[1]}"  # "it has doubled in three years"
    is_of_one_day = [one.shape for one in tagged(spans, "date")] == ["day"]
    if (
        is_of_one_day
        and span_at(spans, at - 1).lower in ("at", "by")
        and (unit := END_OF.fullmatch(span.lower))
    ):
        return f"the end of that {unit[1]}"
    return None


def tag_here(spans: Sequence[Span], at: int) -> Tag | None:
    span, after = spans[at], span_at(spans, at + 1)
    is_a_bid = (span.lower, span.tag) == ("now", "date") or (span.lower, after.tag) == (
        "do",
        "company",
    )
    if (
        is_a_bid
        and opens_a_request(spans, at)
        and (span.tag == "date" or not tagged(spans, "measure"))
    ):
        return "again"
    if span.tag == "unread" and span.lower.startswith("hasn") and "since when" in words_in(spans):
        return "filler"
    if span.lower in MODALS and after.tag == "company" and not tags_of(spans) & HOLDING_OR_PRICE:
        return "future"  # "how high could Tesla go"
    if span.tag == "personal" and AT_AN_EVENT.search(text_of(spans[max(0, at - 3) : at])):
        return "beside_date"  # "its price at the meeting"
    is_a_time = span.lower in ("morning", "afternoon") and tagged(spans[:at], "company")
    is_analysts = (
        span.lower == "wall street" and tagged(spans, "company") and not is_compared(spans)
    )
    is_its_spending = is_done_by_the_company(spans, at) and SPENDS.match(span.lower)
    if is_a_time or is_analysts or is_its_spending or (span.lower, after.tag) in UNREAD:
        return "unread"
    if may_mean_more(spans, at):
        return "unknown"
    if span.lower in ("over", "past", "through", "top", "topped", "tops") and is_level(after):
        return "reach" if span.lower.startswith("top") else "above"
    if span.lower in ("got", "added", "dropped") and after.tag in ("number", "amount"):
        return (
            "invest"
            if span_at(spans, at + 2).tag in ("company", "share", "filler")
            and not tagged(spans[:at], "company")
            else None
        )
    return "filler" if is_idle_here(span, after) else None


def is_idle_here(span: Span, after: Span) -> bool:
    if span.tag == "invest":  # "what did I get in dividends"
        is_dated = span.lower == "get in" and after.date and after.text[0].isdigit()
        return bool(is_dated) or (span.lower.endswith(" in") and after.sets("series", "dividend"))
    if span.text == "Return" and after.lower in ("the", "only", "it"):
        return True  # an order
    if span.tag == "number" and after.lower in ("numbers", "figures", "things", "stats"):
        return span.value < 10
    if span.tag == "venue":  # "a UK investor"
        return after.lower in ("investor", "investors", "resident")
    is_first_bought = span.sets("stat", "first") and after.tag == "invest"
    return (
        span.tag == "beside_measure"
        or is_first_bought
        or (span.lower, after.tag) == ("1", "currency")
    )


def may_mean_more(spans: Sequence[Span], at: int) -> bool:
    """Whether a word that is usually idle could change the question here. A model may tell."""
    if spans[at].tag == "beside_measure":
        is_holding = tagged(spans, "invest", "own", "number", "takings", "do")
        return words_in(tagged(spans, *FIGURE_TAGS)) <= {"how much"} and not is_holding
    return continues_a_name(spans, at)


def is_level(span: Span) -> bool:
    """Unlike the 5 of "its top 5 days"."""
    return span.tag in NUMBER_TAGS and (span.tag != "number" or span.value > 20)


def exchange_or_index(spans: Sequence[Span], at: int) -> Span:
    """Nasdaq is a place in "Apple on the Nasdaq" and in "NASDAQ: AAPL"."""
    span, after = spans[at], span_at(spans, at + 1)
    follows_on = re.search(r"\b(on|in)( the)?$", text_of(spans[max(0, at - 2) : at]))
    is_place = follows_on or ":" in after.before or after.lower in ("listed", "listing")
    if is_place and any(p.lower not in EXCHANGE_INDICES for p in tagged(spans, "company")):
        return replace(span, tag="venue", match=None)
    return replace(span, tag="company", match=look_up(span.lower))


def as_ticker_in_a_list(spans: Sequence[Span], at: int) -> Span | None:
    """As "cat" is in "cat vs deere"."""
    match = by_ticker(spans[at].text)
    if match is None or not is_well_known(match):
        return None
    company = replace(spans[at], tag="company", match=match)
    return company if is_listed([*spans[:at], company, *spans[at + 1 :]], at) else None


def is_listed(spans: Sequence[Span], at: int) -> bool:
    """Whether the company at `at` is joined to another, or follows "ticker", "than" or "I mean"."""

    def tag(index: int) -> str:
        return spans[index].tag if 0 <= index < len(spans) else ""

    def joined(step: int) -> bool:
        if tag(at + step) in NUMBER_TAGS and step < 0:
            return True  # "5 LOW"
        if tag(at + step) == "company":
            in_a_row = tag(at + 2 * step) == "company" or tag(at - step) == "company"
            return "," in spans[max(at, at + step)].before or in_a_row
        return tag(at + step) in ("and", "compare") and tag(at + 2 * step) == "company"

    is_after_exchange = at > 0 and spans[at - 1].lower in SUFFIXES and ":" in spans[at].before
    is_cued = tag(at - 1) in ("symbol", "correction") or (at > 0 and spans[at - 1].lower == "than")
    return is_cued or is_after_exchange or joined(-1) or joined(1)


def is_the_market(spans: Sequence[Span], at: int) -> bool:
    """A thing with a price in "did it beat the market", but only a place in "on the market"."""
    before = text_of(spans[max(0, at - 3) : at])
    if not re.search(r"\bthe( stock)?$", before):
        return False
    if not tagged(spans, "company"):
        return True
    is_place = not is_compared(spans) or re.search(r"\b(on|in|at|of|after|before) the", before)
    after = span_at(spans, at + 1)
    return not (is_place or after.tag in PRICE_TAGS or after.sets("series", "open", "close"))


def is_compared(spans: Sequence[Span]) -> bool:
    has_a_tie = tagged(spans, "and", "compare", "beat", "better", "above", "below", "which")
    return bool(has_a_tie) or any(
        span.sets("stat", "beta", "correlation", "alpha") for span in spans
    )


def continues_a_name(spans: Sequence[Span], at: int) -> bool:
    """As the capital tells in "the price of Apple Research"."""
    span = spans[at]
    is_idle_word = span.tag in ("filler", "personal") and span.lower not in POLITE
    follows_name = at > 0 and spans[at - 1].tag == "company" and span.before == " "
    if not (is_idle_word and follows_name and span.text.istitle()):
        return False
    return any(len(other.text) > 3 and other.text.islower() for other in spans)


def opens_a_clause(spans: Sequence[Span], at: int) -> bool:
    return bool(spans[at].before.strip()) or spans[at - 1].tag == "and"


def opens_a_request(spans: Sequence[Span], at: int) -> bool:
    """As in "OK, now do Tesla"."""
    is_first = tags_of(spans[:at]) <= {"filler", "and", "again"} and not any(
        span.lower in ("it", "what", "how") for span in spans[:at]
    )
    return is_first and bool(tags_of(spans[at + 1 :]) - {"filler", "present"})
