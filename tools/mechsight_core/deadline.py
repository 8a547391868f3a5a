"""One clock for every wait in a request."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import ParamSpec, TypeVar

from mechsight_core.errors import DeadlineExceeded

T = TypeVar("T")
P = ParamSpec("P")


def start(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Run `work` on its own thread. Unlike a pool's, a stuck one holds up no request or exit."""
    future: Future[T] = Future()

    def settle() -> None:
        try:
            future.set_result(work(*args, **kwargs))
        except BaseException as error:  # noqa: BLE001 - raised again by whoever reads the result
            future.set_exception(error)

    threading.Thread(target=settle, daemon=True).start()
    return future


class Deadline:
    """`what` completes "while waiting for ...", as in "the search service"."""

    def __init__(self, seconds: float, whole: "Deadline | None" = None) -> None:
        self._end, self._whole = time.monotonic() + seconds, whole

    def remaining(self) -> float:
        left = max(0.0, self._end - time.monotonic())
        return min(left, self._whole.remaining()) if self._whole else left

    def end(self) -> None:
        """Work that is still going, in any step, stops at its next check."""
        self._end = time.monotonic()

    def within(self, seconds: float) -> "Deadline":
        """A deadline for one step, which never outlasts this one."""
        return Deadline(seconds, self)

    def check(self, what: str) -> float:
        """Return the seconds left, to use as a timeout; raise when there are none."""
        if not (left := self.remaining()):
            raise self.exceeded(what)
        return left

    def result(self, future: Future[T], what: str) -> T:
        if not wait([future], timeout=self.remaining()).done:
            raise self.exceeded(what)
        return future.result()

    def call(self, work: Callable[[], T], what: str) -> T:
        """Wait for blocking `work` no longer than the deadline. The work itself is not stopped."""
        self.check(what)
        return self.result(start(work), what)

    def call_in_turn(self, turn: threading.Lock, work: Callable[[], T], what: str) -> T:
        """Like `call`, one at a time. A request that gives up leaves the queue, so none pile up."""

        def wait_and_work() -> T:
            if not turn.acquire(timeout=self.remaining()):
                raise self.exceeded(what)
            try:
                return work()
            finally:
                turn.release()

        return self.call(wait_and_work, what)

    @staticmethod
    def exceeded(what: str) -> DeadlineExceeded:
        return DeadlineExceeded(f"Time ran out while waiting for {what}. Try again later.")
