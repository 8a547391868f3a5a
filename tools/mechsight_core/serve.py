"""The frame round a tool's `run`: it never raises, keeps the deadline and reports its usage."""

import logging
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ToolError
from mechsight_core.memory import share_heaps
from mechsight_core.request import Request, read_request
from mechsight_core.settings import Settings

Metadata = dict[str, Any]
Reply = tuple[str, str, Metadata]  # result, prompt, metadata
# A recipe returns the result and the prompt. It fills in the metadata as it goes, so that what
# it had learnt is still there after a failure.
Recipe = Callable[[Request, Metadata], tuple[str, str]]

STEPS_SHARE = 0.95  # steps give up a little early, so that the reply can say which one was slow
OUR_FAULT = "The tool failed on this request. Try again, or report it to the operator."

log = logging.getLogger("mechsight")


def serve(recipe: Recipe, tools: Sequence[str], kwargs: Mapping[str, Any]) -> Reply:
    started = time.perf_counter()
    share_heaps()
    api_keys = kwargs.get("api_keys")
    settings = api_keys if isinstance(api_keys, Settings) else Settings(api_keys)
    metadata: Metadata = {"status": "ok"}
    request = None
    try:
        seconds = settings.number("deadline_s")
        request = read_request(kwargs, tools, settings, Deadline(seconds * STEPS_SHARE))
        last_call = Deadline(seconds * (1 + STEPS_SHARE) / 2)
        result, prompt = last_call.call(lambda: recipe(request, metadata), "the answer")
    except Exception as error:  # noqa: BLE001 - a Mech turns a raise into "Invalid response"
        result, prompt = explain(error), ""
        metadata = {**metadata, "status": "error", "error": type(error).__name__}
    if request is not None:
        request.deadline.end()  # or a straggler could go on to make calls that cost money
        metadata["usage"] = request.usage.summary()
        if callable(callback := kwargs.get("counter_callback")):
            request.usage.report(callback)
    total_s = round(time.perf_counter() - started, 3)
    return (
        result,
        prompt,
        {**metadata, "timings": {**metadata.get("timings", {}), "total": total_s}},
    )


def explain(error: Exception) -> str:
    """Our own message, or a general one: a library's may hold a key or a path, even in a log."""
    if isinstance(error, ToolError):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and error.name:
        library = error.name.partition(".")[0]
        return f"The library {library} is not installed. The operator must install it."
    frames = traceback.walk_tb(error.__traceback__)
    trail = " > ".join(f"{frame.f_globals.get('__name__')}:{line}" for frame, line in frames)
    log.error("Unexpected %s at %s", type(error).__name__, trail)
    return OUR_FAULT
