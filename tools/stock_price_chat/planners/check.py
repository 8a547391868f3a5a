"""Hold a Reading to the spans of its turn, whichever planner made it.

A planner may judge that words we do not know are idle, a name, or another way to say a measure. It
may not invent a phrase. Outside small talk, every company, date, sum, condition and measure that
we know counts, quoted or not, and `frames` must then place it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from mechsight_core.markets.directory import by_ticker, look_up
from mechsight_core.markets.names import is_english
from stock_price_chat.declines import declining, unread
from stock_price_chat.measures import MEASURES, Slots, lexicon
from stock_price_chat.planners.lists import check_companies
from stock_price_chat.planners.reading import Quote, Reading
from stock_price_chat.planners.turn import Turn, asking_part, refusal, words_of_turn
from stock_price_chat.spans.clauses import (
    NEVER_TALK,
    QUESTION_WORD,
    clauses_of,
    lends_its_year,
    other_days_in,
    stands_alone,
)
from stock_price_chat.spans.mentions import is_plain, is_well_known
from stock_price_chat.spans.span import Span, as_written, span_at, tagged, tags_of, text_of
from stock_price_chat.spans.tags import FIGURE_TAGS, MARKET_TAGS

Quoted = dict[int, Quote]  # by the start of each span that it touches


def checked(text: str, reading: Reading) -> Turn:
    """The turn with no unknown word left in it. Raises CannotAnswer."""
    turn = asking_part(text)
    quoted = snapped(reading.quotes, words_of_turn(text), turn.spans)
    spans = without_talk(turn.spans, quoted)
    if decline := refusal([span for span in spans if span.tag != "unknown"]):
        raise declining(decline)
    if any(map(is_plain, spans)):  # beside a sure company, a doubtful one is a word like any other
        spans = [
            replace(span, tag="unknown", match=None)
            if span.tag == "company" and not (is_plain(span) or is_named(quoted.get(span.start)))
            else span
            for span in spans
        ]
    for at, span in enumerate(spans):
        is_left_out = span.tag == "unknown" and span.start not in quoted
        if span.tag == "unread" or (is_left_out and may_matter(spans, at)):
            raise unread(span.text)
    read = [
        span
        for quote, run in groupby(spans, lambda span: quoted.get(span.start))
        for span in as_quoted(list(run), quote)
    ]
    check_companies(read)
    check_is_no_other_figure(spans, read)
    return replace(
        turn,
        spans=tuple(read),
        has_aside=turn.has_aside or len(spans) < len(turn.spans),
        has_unread_words=len(tagged(read, "filler")) > len(tagged(spans, "filler")),
    )


def is_named(quote: Quote | None) -> bool:
    return quote is not None and not quote.means


def snapped(quotes: Sequence[Quote], words: Sequence[str], spans: Sequence[Span]) -> Quoted:
    """A quote takes every span that it overlaps, so "3 May" is all of "since 3 May 2022"."""
    said = [word.lower().lstrip("$^€£¥₹") for word in words]
    owners = {at: span for span in spans for at in span.words}
    quoted: Quoted = {}
    cursor = 0
    for quote in quotes:
        wanted = [word.lower().lstrip("$^€£¥₹") for word in words_of_turn(quote.text)]
        starts = [at for at in range(len(said)) if said[at : at + len(wanted)] == wanted]
        if not wanted:
            continue
        if not starts:
            # A ticker in place of the user's name for the company is let through.
            match = look_up(quote.text, typos=False)
            named = [s for s in spans if match and s.match and s.match.listings == match.listings]
            if not named:
                raise unread()
            starts, wanted = [named[0].words.start], wanted[:1]
        start = min(starts, key=lambda at: (at not in owners, at < cursor))
        cursor = start + len(wanted)
        quoted |= {owners[at].start: quote for at in range(start, cursor) if at in owners}
    return quoted


def without_talk(spans: Sequence[Span], quoted: Quoted) -> list[Span]:
    clauses = clauses_of(spans)
    core = [span for c in clauses if any(span.start in quoted for span in c) for span in c]
    return [span for c in clauses if c[0] in core or not is_talk(c, core) for span in c]


def is_talk(clause: Sequence[Span], core: Sequence[Span]) -> bool:
    """Looser than `without_asides`: a planner has read the words that we do not know."""
    tags, own = tags_of(clause), tags_of(core)
    if clause[0].lower in ("hey", "hi", "hello", "ok") and len(clause) == 2:
        return "company" in own  # "Hey Google"
    if not core or not tags & {"unknown", "unread"} or len(clause) < 3 or tags & NEVER_TALK:
        return False
    if clause[0].tag in ("and", "compare") or QUESTION_WORD.match(text_of(clause)):
        return False
    told, asked = other_days_in(clause), other_days_in(core)
    if tags & {"date", "time", "beside_date", "step"} and not (asked or "present" in own):
        return False
    if lends_its_year(told, asked) or (not asked and re.search(r"\d", text_of(told))):
        return False
    if tags & {"measure", "unsupported"} and not (own & FIGURE_TAGS or core[-1].lower == "at"):
        return False
    if any("dividends" in span.slots for span in clause):
        return False
    return "company" not in tags or (stands_alone(core) and not tags & MARKET_TAGS)


def may_matter(spans: Sequence[Span], at: int) -> bool:
    """Whether an unknown word that was left out could make it another question."""
    span = spans[at]
    ends_on_it = span is spans[-1] and re.search(r"\b(at|on)( the)?$", text_of(spans[:at]))
    if re.search(r"\d", span.text) or (ends_on_it and not tagged(spans, "date")):
        return True  # "its price at graduation"
    rest = spans[at + 1 : at + 3]
    if (
        span_at(spans, at - 1).lower == "the"
        and text_of(rest)[:3] == "of "
        and tagged(rest, "date")
    ):
        return True  # "on the eve of 3 May"
    # A strange name near a company is another company, or the rest of its name: "Apple Bank".
    near = [other for other in spans[max(0, at - 2) : at + 3] if is_plain(other)]
    if not near or any(other.start > span.start and "(" in other.before for other in near):
        return False
    if at == 0:  # where any word has a capital
        return span_at(spans, 1).tag in ("and", "compare") or "," in span_at(spans, 1).before
    if is_english(span.text):
        return span.text[0].isupper() and not span.before.strip()
    return span.text[0].isupper() or span_at(spans, at - 1).tag in ("and", "compare")


def as_quoted(run: list[Span], quote: Quote | None) -> list[Span]:
    """The spans of one quote, or of none, with what was unknown in them now told."""
    unknown = tagged(run, "unknown")
    if quote is None:
        return [idle(span) if span.tag == "unknown" else span for span in run]
    run = [replace(span, role=quote.role) for span in run]
    if not unknown:
        return run
    if quote.role in ("subject", "against"):
        return with_name(run)
    if any(span.shape == "day" and "," in span.before for span in run[1:]) and run[-1].date:
        return as_quoted(run, None)  # "on the date of death, 6 February 2024"
    slots = meaning_of(quote.means)
    is_said = any(slots.items() <= span.slots.items() for span in run)
    if quote.role != "measure" or not slots or is_said:
        raise unread(as_written(run))
    first = unknown[0].start
    return [
        replace(span, tag="measure", slots=slots)
        if span.start == first
        else idle(span)
        if span.tag == "unknown"
        else span
        for span in run
    ]


def idle(span: Span) -> Span:
    return replace(span, tag="filler", match=None)


def meaning_of(means: str) -> Slots:
    if measure := MEASURES.get(means):
        return {measure.role: measure.name}
    return lexicon().get(" ".join(words_of_turn(means)).lower(), {})


def with_name(run: list[Span]) -> list[Span]:
    """Strange words in a quoted name are part of it, but "that Apple thing" is only Apple."""
    if (
        tagged(run, "company")
        and all(span.text.islower() and is_english(span.text) for span in tagged(run, "unknown"))
        and any(map(is_plain, run))
    ):
        return [idle(span) if span.tag == "unknown" else span for span in run]
    places = [at for at, span in enumerate(run) if span.tag in ("unknown", "company")]
    first, last = places[0], places[-1] + 1
    while last < len(run) and run[last].text.istitle():
        last += 1
    text = as_written(run[first:last])
    if text.islower() and all(map(is_english, text.split())) and not tagged(run, "company"):
        ticker = by_ticker(text)
        if not (ticker and is_well_known(ticker)):
            raise unread(text)
    name = replace(
        run[first],
        tag="company",
        text=text,
        end=run[last - 1].end,
        match=by_ticker(text) if is_english(text) else None,
    )
    return [*run[:first], name, *run[last:]]


def check_is_no_other_figure(said: Sequence[Span], read: Sequence[Span]) -> None:
    """A plain price is what is left when the measure is missed: "Tesla's recalls in 2023"."""
    if tags_of(read) & MARKET_TAGS:
        return
    idle_starts = {span.start for span in tagged(read, "filler")}
    said = [span for span in said if span.lower != "s"]
    for at, span in enumerate(said):
        if span.tag == "unknown" and span.start in idle_starts:
            is_beside = span_at(said, at - 1).tag == "company" and not span.before.strip()
            if is_beside or (
                span_at(said, at + 1).lower in ("of", "for")
                and span_at(said, at + 2).tag == "company"
            ):
                raise unread(span.text)
