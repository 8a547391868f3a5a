"""The question nearest to one that was declined, among those that can be answered."""

from collections.abc import Iterator
from contextlib import suppress

from mechsight_core.request import Request
from stock_price_chat.conversation import frame_by
from stock_price_chat.declines import CannotAnswer, Declined
from stock_price_chat.measures import MEASURES, combine
from stock_price_chat.planners.rules import read_by_rules
from stock_price_chat.planners.turn import asking_part
from stock_price_chat.resolve import resolve
from stock_price_chat.spans.mentions import distinct, is_plain
from stock_price_chat.spans.span import tagged, tags_of

EXAMPLE = "What did Apple close at on 3 March 2011?"
MOST_COMPANIES = 3


def with_nearest(problem: CannotAnswer, request: Request) -> Declined:
    """A message that only says what is wrong gains a way on. It is tried before it is offered."""
    if problem.cause is None:
        return problem.declined
    offer = EXAMPLE
    for question in candidates(request.prompt, problem.cause.reason):
        with suppress(CannotAnswer):
            resolve(frame_by(read_by_rules, question), request, None)
            offer = question
            break
    message = f'{problem.declined.message} I can answer "{offer}"; "help" lists more.'
    return Declined(problem.declined.status, message)


def candidates(question: str, reason: str) -> Iterator[str]:
    """What was understood of the question, and then less and less of it."""
    spans = asking_part(question).spans
    companies = distinct([span for span in spans if is_plain(span) or span.tag == "group"])
    if not companies or reason == "off_topic":
        return
    subject = " and ".join(span.text for span in companies[:MOST_COMPANIES])
    named = combine(span.slots for span in spans) or {}
    is_bare = "series" not in named or not MEASURES[named["series"]].of_holding
    names = (named[role] for role in ("stat", "derive", "series") if role in named and is_bare)
    measure = " ".join(MEASURES[name].noun for name in names)
    is_a_move = tags_of(spans) & {"do", "beat", "better", "invest"} or any(
        "direction" in s.slots for s in spans
    )
    measure = measure or ("return" if is_a_move else "price")
    if reason == "advice":
        yield f"{subject} total return over the past year"
    for date in tagged(spans, "date")[:1]:
        yield f"{subject} {measure} {date.text}"
        yield f"{subject} price {date.text}"
    yield f"{subject} {measure}"
    yield f"{subject} {measure} this year"
    yield f"{subject} price"
