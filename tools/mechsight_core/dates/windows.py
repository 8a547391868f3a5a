"""So many days before or after another: "the 5 trading days after 2 April"."""

from datetime import timedelta

from mechsight_core.dates.grammar import Rule
from mechsight_core.dates.phrase import Reach
from mechsight_core.dates.ranges import settled
from mechsight_core.dates.relative import offset
from mechsight_core.dates.spans import Length, Span, Viewpoint, When, month_end, one_day
from mechsight_core.period import Period

DAY = timedelta(1)


def window(now: Viewpoint, step: int, length: Length, edge: Span) -> Reach:
    """The edge itself is left out, so a return after a day starts from that day's close."""
    near = edge.last if step > 0 else edge.first
    far = settled(now, offset(step, now, length, one_day(near))).first
    if step > 0 and edge.first < edge.last == month_end(near) and length[1] in ("month", "quarter"):
        far = month_end(far)
    near += step * DAY
    first, last = sorted((now.trading_day(near, step) if length[1] == "session" else near, far))
    return Reach(Period(first, last), "window", (step * length[0], length[1]))


def following(now: Viewpoint, length: Length, when: When | None = None) -> Reach:
    edge = settled(now, when) if when else now.anchor_span() if now.anchor else one_day(now.today)
    return window(now, 1, length, edge)


def preceding(now: Viewpoint, length: Length, when: When | None = None) -> Reach:
    return window(now, -1, length, settled(now, when) if when else now.anchor_span())


def starting(now: Viewpoint, length: Length, when: When) -> Reach:
    return window(now, 1, length, one_day(settled(now, when).first - DAY))


def ending(now: Viewpoint, length: Length, when: When) -> Reach:
    return window(now, -1, length, one_day(settled(now, when).last + DAY))


def onward(now: Viewpoint, length: Length, when: When) -> Reach:
    """The days from a day start at its close, and the months from a month with its first day."""
    span = settled(now, when)
    return (following if span.first == span.last else starting)(now, length, span)


def several(_: Viewpoint, length: Length) -> Length | None:
    """ "The day after" is a day, but "the week after" is a stretch."""
    return None if length in ((1, "day"), (1, "session")) else length


def beside_a_day(now: Viewpoint, when: When) -> When | None:
    """ "The month after March" is April, and no window."""
    span = settled(now, when)
    return when if span.first == span.last else None


RULES = [
    Rule("run", "the first|next|last? <length>", several),
    Rule("one_run", "the first? <step>", several),
    Rule("origin", "<edge>", beside_a_day),
    Rule("range", "<run> immediately|right? after|following <edge>", following),
    Rule("range", "<one_run> immediately|right? after|following <origin>", following),
    Rule("range", "<run> from <edge>", onward),
    Rule("range", "<run> immediately|right? before|preceding <edge>", preceding),
    Rule("range", "<one_run> immediately|right? before|preceding <origin>", preceding),
    *(
        Rule("range", f"<{run}> {words} <edge>", build)
        for run in ("run", "one_run")
        for words, build in (
            ("prior to", preceding),
            ("ahead of", preceding),
            ("leading up? to|into", preceding),
        )
    ),
    Rule("range", "<run> starting|beginning|commencing on|in|from|with? <edge>", starting),
    Rule("range", "the? <length> period? ending|ended on|in|at? <edge>", ending),
    Rule("range", "<run> up? to|through|until <edge>", ending),
    Rule(
        "range", "the? quarter ending|ended on|in? <edge>", lambda n, w: ending(n, (3, "month"), w)
    ),
    Rule(
        "range",
        "the? fiscal? year ending|ended on|in? <edge>",
        lambda n, w: ending(n, (1, "year"), w),
    ),
    Rule("range", "the year to <edge>", lambda now, when: ending(now, (1, "year"), when)),
    Rule("period", "in|over|during|within <length> after|following|of <origin>", following),
    Rule("range", "the next|following|subsequent <length>", following),
    Rule("range", "<run> after|afterwards that|then?", following),
    Rule("range", "<run> that followed", following),
    Rule("range", "<run> before that|then?", preceding),
]
