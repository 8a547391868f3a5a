"""Whether the companies of a turn are all asked about, and are what their names suggest."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mechsight_core.markets.names import is_english
from stock_price_chat.declines import ask_back, unread
from stock_price_chat.spans.mentions import distinct, is_another_thing, is_plain
from stock_price_chat.spans.span import Span, span_at, tagged, tags_of, words_in
from stock_price_chat.spans.tags import MARKET_TAGS, NUMBER_TAGS, Tag

JOINERS: tuple[Tag, ...] = (
    "and",
    "compare",
    "beat",
    "again",
    "better",
    "higher",
    "shared",
    "above",
    "below",
    *NUMBER_TAGS,
)


def check_companies(spans: Sequence[Span]) -> None:
    companies = distinct(tagged(spans, "company"))
    for company in companies:
        if not is_meant(spans, company):
            raise unread(company.text)
    has_yardstick = any(span.sets("stat", "beta", "correlation") for span in spans)
    for one, other in pairwise(companies):
        if not (has_yardstick or other.role == "against" or are_listed(spans, one, other)):
            raise ask_back(
                f'Do you mean {one.text}, {other.text} or both? For both, part them with "and".'
            )


def are_listed(spans: Sequence[Span], one: Span, other: Span) -> bool:
    """Two companies must be joined. Otherwise one may be only mentioned in passing."""
    between = [span for span in spans if one.end <= span.start < other.start]
    between = [span for span in between if span.tag not in ("company", "share", "share_class")]
    gaps = "".join(span.before for span in (*between, other))
    if tagged(between, "correction") or (not between and re.search(r"[(!?]|\. ", other.before)):
        return False
    if tagged(between, *JOINERS) or (tagged(spans, "compare") and len(between) < 4):
        return True
    is_parted = re.search("[,/;]", gaps)
    if words_in(between) - ({"s", "the"} if is_parted else {"the"}):
        return False
    if not (is_parted or (is_plain(one) and is_plain(other))) or is_a_ratio(spans, one, other):
        return False
    if gaps.strip() or all(span.match and span.match.how == "ticker" for span in (one, other)):
        return True
    # Two names in a row may be one that we lack, unless the whole list is typed so.
    is_bare_list = len(tagged(spans, "company")) > 2 and not tagged(spans, "and")
    return is_bare_list or one.text.islower()


def is_a_ratio(spans: Sequence[Span], one: Span, other: Span) -> bool:
    """As ETH/BTC and gold/silver are."""
    is_no_share = all(symbol.endswith(("-USD", "=F")) for symbol in one.symbols + other.symbols)
    return is_no_share and other.before == "/" and not tagged(spans, "percent")


def is_meant(spans: Sequence[Span], company: Span) -> bool:
    """An everyday word such as "ball" or "coffee" needs a cue to be taken for its namesake."""
    at = next(index for index, span in enumerate(spans) if span.start == company.start)
    if is_another_thing(spans, company):
        return False
    is_counted = company.match and any(one.kind == "crypto" for one in company.match.listings)
    is_currency = company.symbols and company.symbols[0].endswith("=X")
    is_described = tagged(spans, "share", "amount") or span_at(spans, at + 1).tag in (
        "measure",
        "invest",
        "own",
    )
    if span_at(spans, at - 1).lower in ("a", "an") and not (
        is_counted or is_currency or is_described
    ):
        return False  # "how much is a Tesla"
    if is_plain(company) or company.match is None or not company.text.islower():
        return True
    if not is_english(company.text) or len(tagged(spans, "company")) > 1 or len(spans) < 4:
        return True
    before = [span for span in spans[:at] if span.tag != "filler"][-1:]
    after = [span for span in spans[at + 1 :] if span.tag != "filler"][:1]
    cues = {*MARKET_TAGS, "date", "again", "venue", "do", "doing"}
    return span_at(spans, at + 1).lower == "at" or bool(tags_of(before + after) & cues)
