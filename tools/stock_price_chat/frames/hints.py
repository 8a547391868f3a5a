"""What weak words ask for where no measure is named: "how did it do", "what's it at".

These look at the whole turn, with its filler.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stock_price_chat.declines import unread
from stock_price_chat.frames.frame import Hint, Stake, Want
from stock_price_chat.measures import Slots
from stock_price_chat.spans.clauses import ANY_SUM, asks_how_it_did
from stock_price_chat.spans.span import Span, is_past, tagged, tags_of, text_of, words_in
from stock_price_chat.spans.tags import PRICE_TAGS

Spans = Sequence[Span]

TRADING_VERBS = frozenset({"trade", "traded", "trades", "trading", "moved", "sold"})
ABOUT_THE_FIRM = frozenset("who whose listed good bad public own explain describe".split())
HOLDERS = frozenset("i we investors shareholders holders investor shareholder".split())
EXTREMES = {"high": "from_high", "highest": "from_high", "low": "from_low", "lowest": "from_low"}
FROM_IT = re.compile(r"\bhow (far|close|much)\b.* (from|off|to) (it|that|there)\b")
DISTANCE = re.compile(r"\bhow (far|close)\b|\b(above|below|under|off|from) (it|that|there)\b")
PERCENT = re.compile(r"cent|%|pct")
ALL_ALONG = re.compile(r"(during|over|throughout|across) ")
# Words of the turn that later steps weigh, each under a name for what it signals.
CUES = {
    "opens_with_and": r"^((ok|okay|so|thanks|cool|great|nice|oh) )*(and|or|plus)\b",
    "per_share": r"\b(per|a|one|each|every)[ -]share\b",
    "someone": r"\b(my|our|his|her|he|she|we)\b",
    "it": r"\b(it|that|this)\b",
    "how": r"\bhow\b",
    "how_much_did": r"\bhow much(?! (was|were|is|are|for)\b)",
    "one_day": r"\b(day|session|date)\b",
    "days": r"\b(days|sessions)\b",
    "how_often": r"\bhow often (does|do|is|are)\b",
    "how_long": r"\bhow long\b",
    "take": r"\b(take|took|until)\b",
    "against": r"\b(against|relative to|to the|with the)\b",
    "started": r"\b(start|started|began|begin)\b",
    "how_did": r"\bhow (did|has|d)\b",
    "each_one": r"\b(^show|show me|every|each|individual|all (its|the|of|\w+ s))\b"
    r"|\b(what|which) (were (the|its|\w+ s) )?dividends",
    "that": r"\b(is|was) that\b",
    "did": r"\b(did|has)\b(?!.* at\b)",
    "so_far": r"\b(has|have|am i|i am)\b",
    "would": r"\b(if|would)\b",
    "would_have": r"\bwould\b.* have\b|\bhistoric|\bformerly$",
    "all_along": r"\b(throughout|across|course of|been)\b",
    "then": r"\bthen$",
    "record": r"\b(ath|atl|all.time|record)\b",
    "together": r"\b(together|altogether|combined|in total|in all)\b",
    "basis": r"\bbasis\b|\bonly\b|\b(by|using|based on|going by) (the )?clos",
    "total": r"\b(total|altogether|in all|sum of|combined)\b",
}


def cues_of(spans: Spans) -> frozenset[str]:
    text = text_of(spans)
    cues = {cue for cue, pattern in CUES.items() if re.search(pattern, text)}
    if any("/" in span.before and span.lower == "share" for span in spans):
        cues.add("per_share")
    return frozenset(cues | {"past"} if is_past(spans) else cues)


def form_of(row: Spans) -> frozenset[str]:
    """The cues to the form of answer that is wanted, for `resolve.agreement`."""
    is_in_units = tagged(row, "currency", "unit") or any(  # "how many yen", a pair's name
        (one.tag, other.tag, other.lead) == ("how_many", "company", "")
        for one, other in pairwise(row)
    )
    bought = [date for verb, date in pairwise(row) if verb.lower == "bought" and date.date]
    is_a_strategy = words_in(tagged(row, "invest")) in ({"buy and hold"}, {"buy-and-hold"})
    is_in_percent = any(PERCENT.search(span.lower) for span in tagged(row, "unit"))
    has_a_start = any(span.lower.startswith("from") for span in tagged(row, "date"))
    is_a_strategy = (
        is_a_strategy and not has_a_start and (is_in_percent or any(map(is_a_gain, row)))
    )
    unbought = [span for span in row if span not in bought]
    cues = {
        "how_many": tagged(row, "how_many") and not is_in_units,
        "percent": is_in_percent,
        "price_word": any(span.lower not in ANY_SUM for span in tagged(row, *PRICE_TAGS)),
        "sold_then": any(
            one.tag == "sold" and other.shape == "day" for one, other in pairwise(row)
        ),
        "within": any(map(is_of_the_gain, unbought, unbought[1:])) or is_a_strategy,
    }
    return frozenset(cue for cue, is_there in cues.items() if is_there)


def is_of_the_gain(one: Span, other: Span) -> bool:
    """The year of "its 2023 return" or "what would it have made in 2023" is no purchase's."""
    adjoin = not other.before.strip() and not other.lead
    if one.shape == "calendar":
        return adjoin and is_a_gain(other) and not one.lower.startswith(("in ", "from "))
    if other.shape != "calendar":
        return False
    if ALL_ALONG.match(other.lower):
        return one.tag != "company"
    said = f"{other.lead} {other.lower}".split()
    return "for" in said[:2] or (adjoin and is_a_gain(one) and said[0] == "in")


def is_a_gain(span: Span) -> bool:
    is_named = span.sets("derive", "return", "change") or span.sets("series", "profit")
    return is_named or span.tag in ("takings", "do")


def hint_of(group: Spans, spans: Spans) -> Hint | None:
    tags = tags_of(group)
    prices = [span for span in group if span.sets("series", "close", "open", "high", "low")]
    if "prices" in tags or any(span.lower.endswith("s") for span in prices):
        return "prices"
    if "doing" in tags:
        return "doing"
    is_at = re.search(r"\b(is|are|s|whats|wheres)\b.* at( (right )?now| today)?$", text_of(spans))
    if "price" in tags or is_at:
        return "price"
    return "show" if "show" in tags else "compare" if tags & {"compare", "which"} else None


def with_implied(want: Want, spans: Spans, stake: Stake | None, *, is_found: bool) -> Want:
    """The only want of a turn, with the measure that its everyday words add up to."""
    slots = dict(want.slots)
    if want.sets("series", "market_cap") and (stake or "per_share" in cues_of(spans)):
        del slots["series"]  # "its valuation per share"
        return replace(want, slots=slots, hint="price")
    if stake:
        return want
    if counts_shares(spans) and "series" not in slots:
        kept = {slot: slots[slot] for slot in slots.keys() - {"derive", "direction"}}
        return replace(want, slots={**kept, "series": "volume"})
    if (end := EXTREMES.get(slots.get("series") or slots.get("stat", ""))) and FROM_IT.search(
        text_of(spans)
    ):
        return replace(want, slots={"stat": end})  # "its high, and how far is it from that?"
    if want.slots == {"series": "dividend"} and asks_how_it_did(spans):
        return replace(want, slots={"derive": "return", "dividends": "reinvested"})
    is_open = slots.keys() <= {"stat", "dividends", "limit"}
    is_open = is_open and want.sets("stat", None, "highest", "lowest", "average", "history")
    if is_open and (found := implied(spans)):
        return replace(want, slots={**slots, **found})
    if not slots and not tagged(spans, "company", "group"):  # what only a follow-up can mean
        if "how_many" in tags_of(spans) and "shares" in words_in(spans):
            return replace(want, slots={"series": "shares_held"})
        if DISTANCE.search(text_of(spans)):
            return replace(want, cues=want.cues | {"distance"})
    is_a_reply = not tagged(spans, "company", "group") and "when" in want.cues
    if not (slots or is_found or is_a_reply or "in_percent" in want.cues) and may_be_no_price(
        spans
    ):
        weak = tagged(spans, "takings", "reach", "above", "below", "how_many", "when", "higher")
        raise unread(weak[0].text if weak else "")
    return want


def counts_shares(spans: Spans) -> bool:
    tags, words = tags_of(spans), words_in(spans)
    is_many = "how_many" in tags and not re.search(r"how many (\w+ )?(days|times)", text_of(spans))
    is_much = "shares" in words and words & {"more", "most", "less", "total", "amount"}
    is_busiest = re.search(r"\btraded? (the )?(most|least)\b", text_of(spans))
    return bool(is_busiest or ((is_many or is_much) and words & TRADING_VERBS))


def implied(spans: Spans) -> Slots:
    tags, words = tags_of(spans), words_in(spans)
    if "takings" in tags:
        if tags & {"invest", "own", "sold"} or words & HOLDERS or "make money" in words:
            return {"derive": "return"}
        if words & {"pay", "pays", "paid", "paying"} and "per_share" in cues_of(spans):
            return {"series": "dividend"}
        if words & {"profit", "profits", "earn", "earned", "income", "money"}:
            return {"series": "net_income"}
    if "how_many" in tags and re.search(r"shares (does|are there)", text_of(spans)):
        return {"series": "shares_outstanding"}
    if tags & {"better", "beat"}:
        return {}  # a return, unless the turn before gives a measure to be better by
    if asks_how_it_did(spans):
        return {"derive": "return"}
    is_alone = len(tagged(spans, "company")) < 2
    is_of_the_whole = is_alone and words & {"all", "whole", "total", "in total", "altogether"}
    is_more = (
        words & {"more", "more than", "most"}
        and "share" not in tags
        and not (is_alone and "date" in tags)
    )
    is_worth = words & {"worth", "value", "valued", "buy"} and not words & {"per share", "a share"}
    if ("size" in tags and "step" not in tags) or (is_worth and (is_of_the_whole or is_more)):
        return {"series": "market_cap"}
    says_higher = re.search(r"\b(higher|lower|cheaper)\b|\b(more|less)\b.* than", text_of(spans))
    is_of_two = tags & {"which", "all_of_them"} or any(
        one.lower.endswith("than") and other.tag == "company" for one, other in pairwise(spans)
    )
    is_higher = says_higher and not is_of_two
    return {"derive": "return"} if is_higher and is_alone else {}


def may_be_no_price(spans: Spans) -> bool:
    """Known words that need not ask for a price: "how much did it make", "when was it listed"."""
    tags, words = tags_of(spans), words_in(spans)
    sides = [span for span in tagged(spans, "above", "below") if not span.lower.endswith("than")]
    if tags & {"better", "beat"}:
        return False
    if sides or tags & {"takings", "reach"} or "when" in words:
        return True
    if "how_many" in tags and "currency" not in tags and "points" not in words:
        return True
    is_a_trade = words & {"trade", "traded"} and "how much" in words and not words & {"at", "for"}
    is_relative = words & {"more", "less", "far", "how far"} and not tags & PRICE_TAGS
    if is_a_trade or is_relative:
        return True
    is_odd = words & ABOUT_THE_FIRM or "personal" in tags or words_in(spans[-1:]) == {"do"}
    return bool(is_odd) and not tags & {*PRICE_TAGS, "share", "date", "higher"}
