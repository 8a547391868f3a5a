"""Several calls side by side. One that fails is tried again or dropped, never filled in."""

import time
from collections.abc import Callable
from concurrent.futures import as_completed, wait
from typing import TypeVar

from mechsight_core.deadline import start
from mechsight_core.errors import ToolError
from mechsight_core.llm_errors import BadReply
from mechsight_core.llm_replies import CutOff

T = TypeVar("T")

LEAST_GRACE_S = 5.0


def draw_samples(ask: Callable[[], T], wanted: int) -> list[T]:
    """Return more than half of `wanted`, or raise. `ask` must keep the request's deadline."""
    started = time.monotonic()
    least = wanted // 2 + 1
    calls = [start(_ask_twice, ask) for _ in range(wanted)]
    answered = failed = 0
    for call in as_completed(calls):
        try:
            call.result()
            answered += 1
        except ToolError as error:
            failed += 1
            if wanted - failed < least:
                raise _too_few(error, least, wanted) from None
        if answered == least:
            break
    # The rest get as long again, so that one stuck call does not hold the answer to the deadline.
    wait(calls, timeout=max(LEAST_GRACE_S, time.monotonic() - started))
    return [call.result() for call in calls if call.done() and not call.exception()]


def _ask_twice(ask: Callable[[], T]) -> T:
    try:
        return ask()
    except CutOff:  # `ask` has already tried with more room
        raise
    except BadReply:
        return ask()


def _too_few(error: ToolError, least: int, wanted: int) -> ToolError:
    if isinstance(error, BadReply):
        return BadReply(f"A forecast needs {least} usable samples of {wanted}. {error}")
    return error
