"""What weak words ask for where no measure is named: "how did it do", "what's it at"."""

import re

from stock_price_chat.asks import Step
from stock_price_chat.frames.compounds import Row
from stock_price_chat.frames.frame import Hint
from stock_price_chat.measures import Slots
from stock_price_chat.spans.span import Span, is_past, tagged, tags_of, text_of, words_in
from stock_price_chat.spans.tags import PRICE_TAGS

STEPS: dict[Step, str] = {
    "year": "year|annual|yr|january",
    "quarter": "quarter",
    "month": "month|mo$",
    "week": "week|monday",
}
TRADING_VERBS = frozenset({"trade", "traded", "trades", "trading", "moved", "sold"})
ABOUT_THE_FIRM = frozenset("who whose listed good bad public own explain describe".split())
SOMEONE = frozenset({"my", "our", "his", "her", "he", "she", "we"})
# Words of the turn that later steps weigh, each under a name for what it signals.
CUES = {
    "per_share": r"\b(per|a|one) share\b",
    "asker": r"\b(i|my|we|our|me)\b",
    "how": r"\bhow\b",
    "so_far": r"\b(has|have|am i|i am)\b",
    "would_have": r"\bwould\b.* have\b|\bhistoric|\bformerly$",
    "all_along": r"\b(throughout|across|course of|been)\b",
    "did": r"\b(did|has)\b(?!.* at\b)",
    "would": r"\b(if|would)\b",
    "then": r"\bthen$",
    "intraday": r"\bintra ?day\b",
    "record": r"\b(ath|atl|all.time|record)\b",
    "percent": r"%|\bper ?cent|\bpct\b",
    "total": r"\b(total|altogether|in all|sum of|combined)\b",
}


def cues_of(spans: Row) -> frozenset[str]:
    text = text_of(spans)
    cues = {cue for cue, pattern in CUES.items() if re.search(pattern, text)}
    cues.update(["past"] * is_past(spans), ["someone"] * bool(words_in(spans) & SOMEONE))
    return frozenset(cues)


def step_of(span: Span) -> Step:
    return next((step for step, words in STEPS.items() if re.search(words, span.lower)), "day")


def asks_how_it_did(spans: Row) -> bool:
    """As in "how did it do", where "do" is not the helper of another verb."""
    for at, span in enumerate(spans):
        if span.tag == "do" and not tagged(spans[at + 1 : at + 3], "company"):
            earlier = {word for before in spans[:at] for word in before.lower.split()}
            if earlier & {"did", "has", "have", "d", "howd", "whatd", "how's", "hows", "what's"}:
                return True
    return False


def implied(spans: Row) -> Slots:
    """The measure that everyday words add up to. `spans` still hold the filler."""
    tags, words, text = tags_of(spans), words_in(spans), text_of(spans)
    is_alone = len(tagged(spans, "company")) < 2
    counts_shares = "shares" in words and words & {"more", "most", "less", "total", "amount"}
    if ("how_many" in tags or counts_shares) and words & TRADING_VERBS and "step" not in tags:
        return {"series": "volume"}
    if "how_many" in tags and "shares" in words and re.search(r"\b(does|are there)\b", text):
        return {"series": "shares_outstanding"}
    is_of_the_whole = words & {"all", "whole", "total", "in total", "altogether"} and is_alone
    is_worth = words & {"worth", "value", "valued", "buy"} and not words & {"per share", "a share"}
    is_more = words & {"more", "most"} and "share" not in tags
    if ("size" in tags and "step" not in tags) or (is_worth and (is_of_the_whole or is_more)):
        return {"series": "market_cap"}
    if asks_how_it_did(spans) or tags & {"better", "beat"}:
        return {"derive": "return"}
    if "higher" in tags and is_alone and not tags & {"which", "all_of_them"}:
        return {"derive": "return"} if words & {"higher", "lower", "cheaper"} else {}
    return {}


def hint_of(group: Row, spans: Row) -> Hint | None:
    tags = tags_of(group)
    is_plural = any(
        span.sets("series", "close", "open", "high", "low") and span.lower.endswith("s")
        for span in group
    )
    if "prices" in tags or is_plural:
        return "prices"
    is_at = re.search(r"\b(is|are|s|whats|wheres)\b.* at( (right )?now| today)?$", text_of(spans))
    if "doing" in tags:
        return "doing"
    if "price" in tags or is_at:
        return "price"
    return "show" if "show" in tags else "compare" if tags & {"compare", "which"} else None


def may_be_no_price(spans: Row) -> bool:
    """Known words that need not ask for a price: "how much did it make", "when was it listed"."""
    tags, words = tags_of(spans), words_in(spans)
    counts_money = (
        re.search(r"how many (\w+ )?\w+ (is|are|was|for|does)", text_of(spans))
        and "currency" in tags
    )
    if tags & {"takings", "reach", "above", "below"} or "when" in words:
        return True
    if "how_many" in tags and not counts_money and "points" not in words:
        return True
    is_bare_trade = (
        words & {"trade", "traded"} and "how much" in words and not words & {"at", "for"}
    )
    is_mid_day = not words_in(spans[2:]).isdisjoint({"morning", "afternoon"})
    if (
        is_bare_trade
        or is_mid_day
        or (words & {"more", "less", "far", "how far"} and not tags & PRICE_TAGS)
    ):
        return True
    has_cue = tags & {*PRICE_TAGS, "share", "date", "higher"}
    is_odd = words & ABOUT_THE_FIRM or "personal" in tags or words_in(spans[-1:]) == {"do"}
    return not has_cue and bool(is_odd)
