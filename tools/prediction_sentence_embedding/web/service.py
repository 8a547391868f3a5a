"""One call to a search service: keys take turns, and failures are told in our own words."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import requests

from mechsight_core.errors import ServiceError
from mechsight_core.settings import Settings
from prediction_sentence_embedding.web.transport import FAILURES, Lines, read_body

MOST_REPLY_BYTES = 2_000_000
PAUSE_S = 0.5  # before the one further try of a busy or unreachable service


@dataclass(frozen=True, slots=True)
class Fault:
    complaint: str  # follows the service's name
    another_key_helps: bool = False
    waiting_helps: bool = False


BAD_KEY = Fault("refused access. The operator must check its key and settings.", True)
NO_CREDIT = Fault("has no credit left. The operator must top up the account.", True)
TOO_FAST = Fault("is limiting requests. Try again later.", True, waiting_helps=True)
DOWN = Fault("is not working. Try again later.", waiting_helps=True)
UNREACHABLE = Fault("could not be reached. Try again later.", waiting_helps=True)
UNREADABLE = Fault("sent a reply that could not be read. Try again later.")
REJECTED = Fault("rejected the search. The operator must check its address and plan.")
FAULTS = {401: BAD_KEY, 402: NO_CREDIT, 403: BAD_KEY, 429: TOO_FAST, 432: NO_CREDIT, 433: NO_CREDIT}


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    key_setting: str
    settings: Settings
    lines: Lines

    def ask(self, request_with: Callable[[str], requests.Request]) -> dict[str, Any]:
        """Send the request that `request_with` makes for a key, and return the reply's JSON."""
        keys = self.settings.keys_in_turn(self.key_setting)
        key, paused = next(keys), False
        while isinstance(outcome := self._send(request_with(key)), Fault):
            if outcome.another_key_helps and (next_key := next(keys, None)):
                key = next_key
            elif outcome.waiting_helps and not paused and not self.lines.closed.wait(PAUSE_S):
                paused = True
            else:
                raise ServiceError(f"The search service ({self.name}) {outcome.complaint}")
        return outcome

    def _send(self, request: requests.Request) -> dict[str, Any] | Fault:
        try:
            with self.lines.call(request, public_only=False) as response:
                return _interpret(response.status_code, read_body(response, MOST_REPLY_BYTES))
        except FAILURES:
            return UNREACHABLE


def _interpret(status: int, body: bytes) -> dict[str, Any] | Fault:
    if status == requests.codes.bad_request and b"credits" in body:  # Serper's empty account
        return NO_CREDIT
    if status != requests.codes.ok:
        return FAULTS.get(status, DOWN if status >= requests.codes.server_error else REJECTED)
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return UNREADABLE
    if not isinstance(reply, dict):
        return UNREADABLE
    # An error sent with status 200 must not pass for a search that found nothing.
    return DOWN if any(reply.get(name) for name in ("error", "detail", "message")) else reply
