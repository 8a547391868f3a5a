import threading
import time
from concurrent.futures import Future

import pytest

from mechsight_core.deadline import Deadline
from mechsight_core.request import read_request
from mechsight_core.settings import Settings
from prediction_sentence_embedding.research import choose_research


@pytest.fixture
def request_with():
    def make(settings=None, seconds=30, **kwargs):
        fields = {"tool": "forecast", "prompt": "Will the Port Avel bridge open by June?", **kwargs}
        return read_request(fields, ["forecast"], Settings(settings), Deadline(seconds))

    return make


@pytest.fixture
def gather(request_with):
    """`queries` is the model's list, or a future of it."""

    def run(settings, queries=(), rules="", **kwargs):
        written = queries
        if not isinstance(queries, Future):
            written = Future()
            written.set_result(list(queries))
        request = request_with(settings, **kwargs)
        return choose_research(request, rules).search([request.prompt], request.deadline, written)

    return run


@pytest.fixture
def our_threads_end():
    """Call it while the server is still up: whether the work started in this test has ended."""
    earlier = set(threading.enumerate())

    def check():
        end = time.monotonic() + 5
        ours = [t for t in set(threading.enumerate()) - earlier if "settle" in t.name]
        for thread in ours:
            thread.join(max(end - time.monotonic(), 0))
        return not any(thread.is_alive() for thread in ours)

    return check
