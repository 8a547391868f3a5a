"""The one retry loop for outside services: keys take turns, and a busy service is waited for."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ToolError

T = TypeVar("T")

PAUSES_S = (0.5, 2.0)  # before each further try
MOST_PAUSE_S = 20.0  # a Mech serves nobody else while it waits


@dataclass(frozen=True, slots=True)
class Fault:
    error: ToolError  # raised when nothing helps
    another_key_helps: bool = False
    waiting_helps: bool = False
    retry_after: str = ""  # the reply's Retry-After header


def with_retries(
    send: Callable[[str], T | Fault],
    keys: Iterator[str],
    deadline: Deadline,
    *,
    pauses_s: Sequence[float] | None = None,
    stopped: threading.Event | None = None,
) -> T:
    """Call `send` with a key until it gives no Fault. Setting `stopped` ends a pause for good."""
    key, pauses = next(keys), iter(PAUSES_S if pauses_s is None else pauses_s)
    stopped = stopped or threading.Event()
    while isinstance(outcome := send(key), Fault):
        if outcome.another_key_helps and (next_key := next(keys, None)):
            key = next_key
            continue
        if not outcome.waiting_helps or (pause := next(pauses, None)) is None:
            raise outcome.error
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", outcome.retry_after):
            pause = float(outcome.retry_after) or pause
        if pause > min(MOST_PAUSE_S, deadline.remaining()) or stopped.wait(pause):
            raise outcome.error
    return outcome
