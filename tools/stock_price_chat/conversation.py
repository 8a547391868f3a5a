"""Read a question after the turns before it, going back only as far as it leans."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce

from mechsight_core.markets.names import is_english
from stock_price_chat.declines import WHICH_COMPANY, WHICH_DATES, CannotAnswer, ask_back, declining
from stock_price_chat.frames import frame_of
from stock_price_chat.frames.frame import Frame, Name, Part
from stock_price_chat.frames.left_over import check_has_two_sides
from stock_price_chat.frames.merge import leans_back, merge, names_a_figure, says_something
from stock_price_chat.planners.check import checked
from stock_price_chat.planners.reading import Decline, Planner
from stock_price_chat.planners.rules import read_by_rules
from stock_price_chat.spans.mentions import distinct, is_plain
from stock_price_chat.spans.scan import scan
from stock_price_chat.spans.span import tagged

MOST_CHARACTERS = 8000  # of earlier turns: bounds the time spent reading
MOST_MODEL_READS = 2  # of earlier turns: bounds the wait, and what a model is paid for
EVERYTHING: frozenset[Part] = frozenset({"subject", "measure", "date"})
LOST: dict[Part, str] = {
    "subject": WHICH_COMPANY,
    "measure": "I could not read the question before this one. Which figure do you want?",
    "date": WHICH_DATES,
}


def frame_by(planner: Planner, text: str) -> Frame:
    reading = planner(text)
    if isinstance(reading, Decline):
        raise declining(reading)
    return frame_of(checked(text, reading))


def frame_after(
    question: Frame, earlier: Sequence[str], model: Callable[[], Planner | None]
) -> Frame:
    if not says_something(question):
        raise (
            ask_back(WHICH_COMPANY)
            if question.tags & {"latest", "share"}
            else declining(Decline("off_topic"))
        )
    frames = [question]
    characters, model_reads = MOST_CHARACTERS, MOST_MODEL_READS
    for text in reversed(earlier):
        needs_it = leans_back(frames[-1])
        if not needs_it and names_a_figure(frames[-1]):
            break
        if (characters := characters - len(text)) < 0:
            frames += [Frame(lost=EVERYTHING)] * needs_it
            break
        frame, is_unsure = as_the_rules_read(text)
        if is_unsure and needs_it and model_reads and (planner := model()):
            model_reads -= 1
            with suppress(CannotAnswer):
                frame = frame_by(planner, text)
        if not says_something(frame):
            continue
        if not needs_it and (frame.subjects or frame.lost or len(frames) > 1):
            break  # a bare company is a reply only to a question that lacked one
        frames.append(frame)
    frame = reduce(merge, reversed(frames))
    for part, message in LOST.items():
        if part in frame.lost:
            raise ask_back(message)
    check_has_two_sides(frame)
    return frame


@lru_cache(maxsize=256)
def as_the_rules_read(text: str) -> tuple[Frame, bool]:
    """Also whether a model might read more of it."""
    try:
        return frame_by(read_by_rules, text), False
    except CannotAnswer as problem:
        return remains_of(text), problem.cause is not None and problem.cause.reason == "unsure"


def remains_of(text: str) -> Frame:
    """After "should I buy Tesla?", "just the price then" is still about Tesla."""
    spans = scan(text)
    companies = distinct([span for span in spans if is_plain(span)])
    may_be_names = [
        span
        for span in tagged(spans, "unknown", "company", "group", "venue")
        if not is_plain(span)
        and (
            not is_english(span.text)
            or span.tag != "unknown"
            or (span.start and span.text[0].isupper())
        )
    ]
    lost: set[Part] = {"measure"}
    if may_be_names or len(companies) > 1:
        lost.add("subject")
    if tagged(spans, "date", "time", "beside_date", "step", "when"):
        lost.add("date")
    return Frame(tuple(Name(span.text, span.match) for span in companies), lost=frozenset(lost))
