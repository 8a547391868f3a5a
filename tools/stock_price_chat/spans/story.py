"""Sentences that lead up to a question: "My uncle swears Nike doubled in 2020. Did it rise?"

Such a story is dropped, but for what the question lacks: its company, its date, or the figure that
is claimed. A sentence that tells of a holding, or of how to reckon, is a part of the question.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from mechsight_core.markets.names import is_english
from stock_price_chat.spans.clauses import (
    ANY_SUM,
    asks_how_it_did,
    leans_on_date,
    lends_its_year,
    names_a_measure,
    other_days_in,
    stands_alone,
)
from stock_price_chat.spans.mentions import distinct, is_plain
from stock_price_chat.spans.span import Span, is_past, span_at, tagged, tags_of, text_of, words_in
from stock_price_chat.spans.tags import FIGURE_TAGS, NUMBER_TAGS, PRICE_TAGS, STEP_TAGS

Spans = Sequence[Span]
Loan = list[Span] | None  # None where the story cannot safely be dropped

ASKS = re.compile(
    r"((so|and|but|ok|now|then|please|just|anyway) )*(whats?|how|which|when|where|who|by what"
    r"|by how|(can|could|would|will) you|give|show|tell|list|find|calculate|compute|compare)\b"
)
WANTS = re.compile(r"needs?|wants?|asked|asks|asking|wondering")
INSTRUCTS = re.compile(
    r"\b(need|want|prefer|use|using|assum\w+|suppos\w+|ignor\w+|exclud\w+|adjust\w*|only|if|mean)\b"
)
TELLS = re.compile(r"(i|my|we|our|he|she|his|her|a|an|someone|everyone)\b")
TELLS_MORE = re.compile(
    r"\b(every|each|per|on|at|until|till|before|after|when|whenever|then|and|in|into|of)\b|\d$"
)
PERIODS = re.compile(r"season|period|part|rest|half|end|holiday|remain|days?\b")
AGED = re.compile(r"\b(i m|im|i am|aged?)$")
IDLE = frozenset({"filler", "personal", "unknown", "present"})


def without_story(spans: Spans) -> tuple[list[Span], Span | None]:
    """The question with what it borrows, and the date that its "that day" points to."""
    sentences = sentences_of(spans)
    first = next((at for at, one in enumerate(sentences) if is_asking(one, spans)), 0)
    earlier = [without_age(sentence) for sentence in sentences[:first]]
    question = without_asker(sentences[first])
    for sentence in sentences[first + 1 :]:
        question += [] if is_an_afterthought(sentence, question) else sentence
    story = [span for sentence in earlier if not is_needed(sentence) for span in sentence]
    whole = [*(span for sentence in earlier for span in sentence), *question]
    idle = [span for one in earlier if tells_of_a_holding(one) for span in colour_in(one)]
    whole = without_purpose([span for span in whole if span not in idle])
    if not story:
        return whole, None
    asked = [span for span in whole if span not in story]
    loans = [lend(story, asked) for lend in (lent_company, lent_measure, lent_date)]
    if None in loans:
        return whole, None
    lent = [replace(span, before=" ") for loan in loans for span in loan or ()]
    told = other_days_in(story)[0] if any(map(leans_on_date, asked)) else None
    return sorted([*lent, *with_its_level(story, asked)], key=lambda span: span.start), told


def sentences_of(spans: Spans) -> list[list[Span]]:
    sentences: list[list[Span]] = []
    for at, span in enumerate(spans):
        before = span_at(spans, at - 1)
        is_short = before.tag in ("compare", "unknown") and len(before.text) < 3  # "vs."
        is_new = ". " in span.before and (span.text[0].isupper() or ASKS.match(span.lower))
        if not sentences or (is_new and not is_short) or re.search(r"[?!:] ", span.before):
            sentences.append([])
        sentences[-1].append(span)
    return sentences


def is_asking(sentence: Spans, spans: Spans) -> bool:
    after = span_at(spans, spans.index(sentence[-1]) + 1)
    if after.tag == "nothing" or "?" in after.before or ASKS.match(text_of(sentence)):
        return True
    wants = any(WANTS.fullmatch(span.lower) for span in sentence)
    return wants and bool(tags_of(sentence) & FIGURE_TAGS)


def without_asker(question: list[Span]) -> list[Span]:
    """Who asks does not matter in "a nervous client wants to know ..."."""
    at = next((i for i, span in enumerate(question) if WANTS.fullmatch(span.lower)), 0)
    asker, rest = tags_of(question[:at]), tags_of(question[at:])
    is_whole = rest & FIGURE_TAGS and "company" in rest
    return question[at if is_whole and "unknown" in asker and asker <= IDLE else 0 :]


def colour_in(holding: Spans) -> list[Span]:
    """Everyday words around a purchase: "an old fund bought", "as a wedding gift".

    Not those that may tell what, when or how often: "5 zorblax", "every payday", "until I left".
    """
    return [
        span
        for at, span in enumerate(holding)
        if is_everyday(span) and not TELLS_MORE.search(text_of(holding[max(0, at - 3) : at]))
    ]


def is_everyday(span: Span) -> bool:
    is_doubtful = span.tag == "company" and not is_plain(span) and is_english(span.text)
    return (span.tag == "unknown" or is_doubtful) and span.text.islower() and span.text.isalpha()


def without_purpose(spans: list[Span]) -> list[Span]:
    """What a dated figure is for: "for the divorce papers I need ...", "... for the receipt"."""
    if not other_days_in(spans) or not tags_of(spans) & FIGURE_TAGS:
        return spans
    for at, span in enumerate(spans):
        if span.lower == "for" and span_at(spans, at + 1).lower in ("the", "my", "our", "a", "an"):
            words = list(
                takewhile(lambda s: is_everyday(s) or s.tag == "personal", spans[at + 2 :])
            )
            end = at + 2 + len(words)
            is_at_an_edge = end == len(spans) or (
                at == 0 and re.match(r"(i|we)\b", spans[end].lower)
            )
            if tagged(words, "unknown") and is_at_an_edge and not PERIODS.search(text_of(words)):
                return [*spans[:at], *spans[end:]]
    return spans


def is_an_afterthought(sentence: Spans, question: Spans) -> bool:
    """As "My uncle says it was 200%" is, after a whole question."""
    tags, own = tags_of(sentence), tags_of(question)
    is_whole = "company" in own and own & FIGURE_TAGS and not own & {"invest", "own", "takings"}
    adds = tags & {"company", "group", "measure", "unsupported", "unread", "advice", *STEP_TAGS}
    adds_a_date = tags & {"date", "time", "beside_date"} and not other_days_in(question)
    is_told = TELLS.match(text_of(sentence)) and not lends_its_year(
        other_days_in(sentence), other_days_in(question)
    )
    return bool(
        is_whole
        and is_told
        and not (adds or adds_a_date or tags & {"invest", "own"} or is_needed(sentence))
    )


def without_age(sentence: Spans) -> list[Span]:
    def is_an_age(at: int) -> bool:
        is_bare = span_at(sentence, at + 1).tag in ("and", "nothing", "step")
        return is_bare and bool(AGED.search(text_of(sentence[max(0, at - 2) : at])))

    return [span for at, span in enumerate(sentence) if span.tag != "number" or not is_an_age(at)]


def is_needed(sentence: Spans) -> bool:
    tags = tags_of(sentence)
    if tells_of_a_holding(sentence) or tags & {"currency", "instalment"}:
        return True
    if any(span.tag == "measure" and not names_a_measure(span) for span in sentence):
        return True  # "Dividends are reinvested."
    if INSTRUCTS.search(text_of(sentence)) and (tags - IDLE - {"and"} or len(sentence) < 5):
        return True
    is_a_heading = tags & {"company", "group", "date", "measure", "unsupported"}
    talk = words_in(tagged(sentence, "filler", "personal")) - {"s"}
    is_told = talk or any(span.lower.endswith("ed") for span in sentence)
    return bool(is_a_heading and not is_told)


def tells_of_a_holding(sentence: Spans) -> bool:
    tags = tags_of(sentence)
    is_held = "company" in tags and tags & {"invest", "own", "sold"}
    for at, span in enumerate(sentence):
        before = span_at(sentence, at - 1)
        is_a_claim = before.tag in ("above", "below") or "direction" in before.slots
        is_a_size = span.tag in NUMBER_TAGS and not is_a_claim
        is_placed = tags_of(sentence[at + 1 : at + 3]) & {"company", "group", "share", *STEP_TAGS}
        if is_a_size and (is_held or is_placed):
            return True
    return {"invest", "date"} <= tags or ("shared" in tags and len(tagged(sentence, "company")) > 1)


def lent_company(story: Spans, asked: Spans) -> Loan:
    named = distinct([span for span in story if is_plain(span)]) or tagged(story, "group")
    if own := tagged(asked, "company", "group"):
        is_new = any(span.symbols not in [one.symbols for one in own] for span in named)
        return None if is_new and not stands_alone(asked) else []
    if not named:  # the company may be an earlier turn's, unless it is one that we lack
        strange = tagged(story, "unknown", "company")
        return (
            None
            if any(
                not is_english(s.text) or (s.start and s.text[0].isupper()) or s.tag == "company"
                for s in strange
            )
            else []
        )
    if any(may_be_another(story, at) for at in range(len(story))):
        return None
    if len(named) > 1:
        ties = tagged(story, "beat", "better")
        return [*named, *ties] if ties and len(named) == 2 else None
    at = next(index for index, span in enumerate(story) if span.start == named[0].start)
    return [*named, *tagged(story[at : at + 4], "venue", "share_class")]


def may_be_another(story: Spans, at: int) -> bool:
    """As the strange word is in "Nike and Zorblax", or in "Apple Bank"."""
    span = story[at]
    if span.tag not in ("unknown", "company") or is_plain(span):
        return False
    for step in (-1, 1):
        near, far = span_at(story, at + step), span_at(story, at + 2 * step)
        is_listed = near.tag in ("and", "compare") and is_plain(far)
        if is_listed or (is_plain(near) and at > 0 and span.text[0].isupper()):
            return True
    return False


def lent_measure(story: Spans, asked: Spans) -> Loan:
    """To ask "what was the real figure?" is to ask for the one that the story claims."""
    own = [span for span in asked if span.tag in FIGURE_TAGS]
    is_named = any(span.lower not in (*ANY_SUM, "count") for span in own)
    hints = tags_of(asked) & {"doing", "takings", "again", "better", "number"}
    is_implied = hints or tagged(story, "beat") or asks_how_it_did(asked)
    if is_named and is_of_its_extreme(story, asked):
        return tagged(story, "measure", "step")
    if is_named or is_implied or "at" in words_in(asked[-3:]):
        return []
    if not tagged(story, "measure") or tagged(story, "unsupported", "unread", "future"):
        return None
    if tagged(story, "when", "how_many", "how_long", "which") and not tagged(
        asked, "when", "how_many"
    ):
        return None  # the story holds the question itself: "I forget when it last ..."
    # The level of "it first closed above 5,000" is a part of the measure, and not what is claimed.
    is_a_search = any(span.sets("stat", "first", "last", "count") for span in story)
    level = ("above", "below", "reach", *NUMBER_TAGS) if is_a_search else ()
    return tagged(story, "measure", *STEP_TAGS, *level)


def is_of_its_extreme(story: Spans, asked: Spans) -> bool:
    """After "it peaked in May", "what was the price?" is not about the end of May."""
    told = [span.slots for span in tagged(story, "measure")]
    series = {"close", *(slots.get("series") for slots in told if "stat" in slots)}
    is_its_value = all(
        span.tag in PRICE_TAGS or (len(span.slots) == 1 and span.sets("series", *series - {None}))
        for span in asked
        if span.tag in FIGURE_TAGS
    )
    has_a_day = any(span.shape == "day" for span in story)
    is_its_own = tagged(asked, "company", "date", "present", "latest")
    return is_its_value and any(map(is_an_extreme, story)) and not (has_a_day or is_its_own)


def is_an_extreme(span: Span) -> bool:
    return span.sets("stat", "highest", "lowest") or span.sets("series", "high", "low")


def lent_date(story: Spans, asked: Spans) -> Loan:
    told, own = other_days_in(story), other_days_in(asked)
    if any(map(leans_on_date, asked)):
        is_found = any(is_an_extreme(span) or span.sets("series", "split") for span in story)
        return [] if len(told) == 1 and (told[0].shape == "day" or not is_found) else None
    if own:
        return None if lends_its_year(told, own) else []
    is_dated, is_present = tagged(asked, "date", "latest"), tagged(asked, "present")
    if not told:
        return (
            None if tagged(story, "time", "beside_date") and is_past(asked) and not is_dated else []
        )
    if tagged(story, "measure", "beat") and not tagged(
        asked, "company", "group"
    ):  # it checks a claim
        is_of_its_days = len(told) == 1 and not is_dated and (is_past(asked) or not is_present)
        return told if is_of_its_days else None
    return [] if is_dated or (is_present and not re.search(r"\d", text_of(told))) else None


def with_its_level(story: Spans, asked: Spans) -> list[Span]:
    """The "that" of "when was it last above that?"."""
    levels, spans = tagged(story, *NUMBER_TAGS), list(asked)
    for at, span in enumerate(asked):
        follows_a_side = span_at(asked, at - 1).tag in ("above", "below", "reach")
        if len(levels) == 1 and span.lower in ("that", "there") and follows_a_side:
            spans[at] = replace(levels[0], start=span.start, before=" ", words=span.words)
    return spans
