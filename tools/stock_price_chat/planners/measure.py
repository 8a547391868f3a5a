"""Which measure a turn's pieces ask for, for both the rules and the review.

A measure is named ("volume"), implied ("how did it do"), or left to a default that depends on the
shape of the date ("TSLA ytd").
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from mechsight_core.dates import UnclearDate, Viewpoint, read_period
from mechsight_core.period import Period
from stock_price_chat.action import Metric
from stock_price_chat.reading.pieces import Piece, tagged, tags_of, text_of, words_in
from stock_price_chat.reading.tags import PRICE_TAGS, Tag

Asked = Metric | Literal["?"] | None  # None where a turn names no measure, "?" where it is unclear
Shape = Literal["latest", "day", "calendar", "to_date", "since", "stretch"]

NAMED_BY: dict[Tag, Metric] = {
    "open": "open",
    "high": "high",
    "highest": "high",
    "low": "low",
    "lowest": "low",
    "volume": "volume",
    "dividend": "dividend",
    "split": "split",
    "market_cap": "market_cap",
    "average": "average",
    "history": "history",
    "move": "return",
    "return": "return",
    "beat": "return",
}
TRADING_VERBS = frozenset({"trade", "traded", "trades", "trading", "moved", "sold"})
ABOUT_THE_FIRM = frozenset("who whose listed good bad public own explain describe".split())
# Only a phrase's shape is read here, so any late enough day will do for today.
ANY_DAY, EARLIER_DAY = date(2150, 6, 17), date(2140, 6, 15)


@lru_cache(maxsize=256)
def shape_of(when: str) -> Shape:
    for now in (Viewpoint(ANY_DAY), Viewpoint(ANY_DAY, Period(EARLIER_DAY, EARLIER_DAY))):
        with suppress(UnclearDate):
            period = read_period(when, now)
            break
    else:
        return "day"
    if period is None or period.start is None:
        return "latest"
    if period.start == period.end:
        return "day"
    if period.from_start_close or re.search("session|trading day|closes", when):
        return "since" if "since" in when.lower() else "stretch"
    return "calendar" if period.end else "to_date"


def named_metrics(pieces: Sequence[Piece]) -> set[Metric]:
    """The measures that are plainly named, less the words that only colour another."""
    tags, words = tags_of(pieces), words_in(pieces)
    metrics = {NAMED_BY[tag] for tag in tags if tag in NAMED_BY}
    counts_shares = "shares" in words and words & {"more", "most", "less", "total", "amount"}
    if ("how_many" in tags or counts_shares) and words & TRADING_VERBS:
        metrics = (metrics - {"return"}) | {"volume"}
    if words & {"per share", "a share", "one share"}:
        metrics.discard("market_cap")  # "its valuation per share"
    if metrics & {"dividend", "split"}:
        metrics.discard("history")
    if "history" in metrics:
        metrics.discard("return")  # "a chart of how it moved"
    if ranks_companies(pieces) and metrics - {"high", "low"}:
        metrics -= {"high", "low"}  # "which had the highest return"
    is_a_change = "return" in tags or words & {"from", "off", "percent", "percentage", "%"}
    if metrics & {"high", "low"} and not is_a_change:
        metrics.discard("return")  # "how low did it fall"
    return metrics


def ranks_companies(pieces: Sequence[Piece]) -> bool:
    return bool(tagged(pieces, "highest", "lowest") and words_in(pieces) & {"which", "who"})


def is_beyond_us(pieces: Sequence[Piece]) -> bool:
    """Known words that add up to something else: the highest close, or the average volume."""
    tags, metrics = tags_of(pieces), named_metrics(pieces)
    says_close = any(piece.lower.startswith("clos") for piece in pieces)
    if says_close and tags & {"highest", "lowest"}:
        return True
    is_alone = len(tagged(pieces, "company")) < 2
    is_sized = "size" in tags and metrics - {"market_cap"}
    if is_sized and is_alone and words_in(pieces) & {"biggest", "largest"}:
        return True  # "its biggest drop"
    if metrics & {"high", "low"} and re.search(r"\b(from|off) (its|their)\b", text_of(pieces)):
        return True  # "how far is it from its high"
    if "how_many" in tags and not metrics and words_in(pieces) & {"have", "there"}:
        return True  # "how many shares does it have"
    if re.match(r"is (?!.* (s|price|at)\b).* open\b", text_of(pieces)):
        return True  # "is Costco open on Sunday"
    changes_another = metrics & {"average", "return", "high", "low"} and len(metrics) > 1
    return bool("unsupported" in tags or (changes_another and "history" not in metrics))


def asks_how_it_did(pieces: Sequence[Piece]) -> bool:
    """As in "how did it do", where "do" is not the helper of another verb."""
    for at, piece in enumerate(pieces):
        if piece.tag == "do" and not tagged(pieces[at + 1 : at + 3], "company"):
            earlier = {word for before in pieces[:at] for word in before.lower.split()}
            if earlier & {"did", "has", "have", "d", "howd", "whatd", "how's", "hows", "what's"}:
                return True
    return False


def metric_of(pieces: Sequence[Piece], shape: Shape, companies: int) -> Asked:
    metrics = named_metrics(pieces)
    if not metrics:
        return implied_metric(pieces, shape, companies)
    metric = metrics.pop()
    return "?" if metrics or asks_for_more(pieces, metric, shape, companies) else metric


def asks_for_more(pieces: Sequence[Piece], metric: Metric, shape: Shape, companies: int) -> bool:
    """Whether other words make the one named measure into a different question."""
    tags, words = tags_of(pieces), words_in(pieces)
    if metric in ("volume", "dividend", "split", "market_cap"):
        is_valued = metric in ("volume", "split") and words & {"value", "worth"}
        is_counted = metric in ("dividend", "split") and "how many" in words
        return bool("close" in tags or "price" in words or is_valued or is_counted)
    if metric in ("open", "high", "low") and "close" in tags:
        return True  # "the open and the close"
    if shape in ("latest", "day"):
        return metric in ("high", "low") and shape == "latest" and ranks_companies(pieces)
    if metric == "return" and shape in ("stretch", "since"):
        return bool(re.search(r"\b(daily|annual|yearly|monthly|weekly)\b", text_of(pieces)))
    # One for each day: "its daily highs", "its opening prices".
    is_each = "daily" in words or (metric == "open" and "series" in tags and companies < 2)
    return is_each and metric not in ("history", "average") and not tags & {"highest", "lowest"}


def implied_metric(pieces: Sequence[Piece], shape: Shape, companies: int) -> Asked:
    tags, words = tags_of(pieces), words_in(pieces)
    is_range = shape not in ("latest", "day")
    counts_money = ("how_many", "currency") in pairwise(piece.tag for piece in pieces)
    if "how_many" in tags and not counts_money and "points" not in words:
        return "?"
    if words & {"most", "least"} and shape != "latest" and companies < 2:
        return "high" if "most" in words else "low"
    is_of_the_whole = words & {"all", "whole", "total", "in total", "altogether"} and companies < 2
    is_worth = words & {"worth", "value", "valued", "buy"} and not words & {"per share", "a share"}
    if "size" in tags or (
        is_worth and (is_of_the_whole or ("more" in words and "share" not in tags))
    ):
        return "market_cap"
    if asks_how_it_did(pieces) or "better" in tags or ("doing" in tags and is_range):
        return "return"
    if "higher" in tags and companies < 2 and "all_of_them" not in tags:
        return "return"
    if is_range:
        return metric_over_range(pieces, shape, companies)
    is_at = "present" in tags and re.search(r"\bat( (right )?now| today)?$", text_of(pieces))
    return "close" if is_at or tags & (PRICE_TAGS | {"doing"}) else None


def metric_over_range(pieces: Sequence[Piece], shape: Shape, companies: int) -> Asked:
    tags, words = tags_of(pieces), words_in(pieces)
    if "daily" in words or ("series" in tags and (companies < 2 or shape != "calendar")):
        return "history"
    if words & {"reach", "reached", "hit", "touch", "touched", "far"}:
        return "?"
    if tags & PRICE_TAGS:
        if re.search(r"\b(throughout|across|course of|been)\b", text_of(pieces)):
            return "history"
        if shape in ("stretch", "since"):
            is_plain = "compare" not in tags and not words & {"ever", "difference"}
            return "history" if is_plain else "?"
        return "close"
    is_how = "how" in words and words & {"was", "did", "been"}  # "how was 2022 for Nike"
    return "return" if is_how and "show" not in tags else None


def may_be_no_price(pieces: Sequence[Piece]) -> bool:
    """Known words that need not ask for a price: "how much did it make", "when was it listed"."""
    tags, words = tags_of(pieces), words_in(pieces)
    if "takings" in tags or ("when" in words and "close" not in tags):
        return True
    is_bare_trade = (
        words & {"trade", "traded"} and "how much" in words and not words & {"at", "for"}
    )
    is_mid_day = not words_in(pieces[2:]).isdisjoint({"morning", "afternoon"})
    if is_bare_trade or is_mid_day or (words & {"more", "most", "less"} and not tags & PRICE_TAGS):
        return True
    has_cue = tags & {*PRICE_TAGS, "share", "date", "higher"}
    is_odd = words & ABOUT_THE_FIRM
    return not has_cue and bool(is_odd or "personal" in tags or words_in(pieces[-1:]) == {"do"})


def is_one_purchase(pieces: Sequence[Piece], amount: Piece) -> bool:
    """Unlike "bought at $150", "to have $10,000" or "$100 a month"."""
    at = pieces.index(amount)
    before, after = text_of(pieces[max(0, at - 2) : at]), text_of(pieces[at + 1 : at + 2])
    is_price_or_goal = re.search(r"\b(at|to|to have|to get|to make|hit|reach|reached)$", before)
    return not (is_price_or_goal or re.fullmatch(r"an? \w+|daily", after))


def default_metric(pieces: Sequence[Piece], shape: Shape) -> Metric | None:
    """For a bare company and date, such as "TSLA ytd". None where it could as well be another."""
    if shape in ("latest", "day") or tagged(pieces, "higher"):
        return "close"
    if tagged(pieces, "compare"):
        return "return"
    if tagged(pieces, "show", "daily") or "closes" in text_of(pieces):
        return "history"
    if shape == "calendar":
        # A verb that passes for filler may be what is asked: "what did it give per share in 2023".
        return None if words_in(pieces) & {"did", "how", "has"} else "close"
    return "return" if shape in ("to_date", "since") else None
