"""Mend misspelt words and names among the spans that were not recognised."""

import re
from collections.abc import Sequence

from mechsight_core.markets.directory import look_up
from stock_price_chat.spans.mentions import is_household_name
from stock_price_chat.spans.name_tails import end_of_name
from stock_price_chat.spans.span import Span, tagged, tags_of
from stock_price_chat.spans.tags import NUMBER_TAGS
from stock_price_chat.spans.vocabulary import respelled, respelled_filler


def with_slips_mended(text: str, spans: Sequence[Span]) -> str:
    for span in reversed(tagged(spans, "unknown")):
        is_in_a_list = re.search(r"(\b(and|or|vs)\W*|, )$", text[: span.start])
        may_be_filler = tagged(spans, "company") and not is_in_a_list
        if word := respelled(span.text) or (may_be_filler and respelled_filler(span.text)):
            text = text[: span.start] + word + text[span.end :]
    return text


def with_misspelt_names(text: str, spans: list[Span]) -> list[Span]:
    """Try each unknown word as a typo, with as many of its neighbours as make a name."""
    spans, at = list(spans), 0
    while at < len(spans):
        if spans[at].tag == "unknown" and len(spans[at].text) > 3:
            runs = [
                (first, last)
                for first in range(max(0, at - 2), at + 1)
                for last in range(at + 1, min(at + 3, len(spans)) + 1)
            ]
            for first, last in sorted(runs, key=lambda run: run[0] - run[1]):
                if name := misspelt_name(text, spans[first:last]):
                    spans[first:] = [name, *(p for p in spans[last:] if p.start >= name.end)]
                    at = first
                    break
        at += 1
    return spans


def misspelt_name(text: str, run: Sequence[Span]) -> Span | None:
    is_share_class = len(run) > 1 and run[-1].lower in ("a", "b", "c") and run[-2].lower == "class"
    edges = tags_of(run[:1] if is_share_class else (run[0], run[-1]))
    if edges - {"unknown", "company", "venue"} or tagged(run, "date", *NUMBER_TAGS):
        return None
    if any("," in span.before for span in run[1:]) or (len(run) == 1 and respelled(run[0].text)):
        return None
    phrase = text[run[0].start : run[-1].end]
    match = look_up(phrase)
    if match is None or match.how != "typo":
        return None
    if len(run) == 1 and not is_household_name(match) and respelled_filler(phrase):
        return None
    end = end_of_name(text, run[-1].end, may_be_padded=False)
    return Span("company", phrase, run[0].start, end, match, run[0].before)
