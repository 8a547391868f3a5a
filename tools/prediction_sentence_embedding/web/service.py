"""One call to a search service, with its failures told in our own words."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import requests

from mechsight_core.errors import ServiceError
from mechsight_core.request import Request
from mechsight_core.retry import Fault, with_retries
from prediction_sentence_embedding.web.transport import FAILURES, Lines, read_body

MOST_REPLY_BYTES = 2_000_000
PAUSES_S = (0.5,)  # one further try: other queries and services are there to make up for it

# Each follows the service's name.
BAD_KEY = "refused access. The operator must check its key and settings."
NO_JSON = "refused access. The operator must add json to search.formats in its settings.yml."
NO_CREDIT = "has no credit left. The operator must top up the account."
TOO_FAST = "is limiting requests. Try again later."
KEYLESS_CAP = (
    "has reached its hourly cap. Try later, or the operator can set a key, which lifts it."
)
DOWN = "is not working. Try again later."
UNREACHABLE = "could not be reached. Try again later."
UNREADABLE = "sent a reply that could not be read. Try again later."
REJECTED = "rejected the search. The operator must check its address and plan."
SAYS_NO_CREDIT = re.compile(rb"(?i)(?:not enough|insufficient|out of|no) credits")
SAYS_BAD_KEY = re.compile(rb"(?i)unauthori[sz]ed|invalid api.?key|api.?key not valid")
HIT_LISTS = ("organic", "news", "results", "items")
BY_STATUS = {401: BAD_KEY, 403: BAD_KEY, 429: TOO_FAST} | dict.fromkeys((402, 432, 433), NO_CREDIT)


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    key_setting: str
    request: Request
    lines: Lines

    def base_url(self) -> str:
        return self.request.settings.get(f"{self.name.lower()}_base_url").rstrip("/")

    def ask(self, call_with: Callable[[str], requests.Request]) -> dict[str, Any]:
        """Send the call that `call_with` makes for a key, and return the reply's JSON."""
        return with_retries(
            lambda key: self._send(call_with(key), key),
            self.request.settings.keys_in_turn(self.key_setting),
            self.request.deadline,
            pauses_s=PAUSES_S,
            stopped=self.lines.closed,
        )

    def error(self, complaint: str) -> ServiceError:
        return ServiceError(f"The search service ({self.name}) {complaint}")

    def _send(self, call: requests.Request, key: str) -> dict[str, Any] | Fault:
        self.request.usage.searches.append(self.name)
        try:
            with self.lines.call(call, public_only=False) as response:
                outcome = _interpret(response.status_code, read_body(response, MOST_REPLY_BYTES))
        except FAILURES:
            outcome = UNREACHABLE
        if isinstance(outcome, dict):
            return outcome
        if outcome == BAD_KEY and self.name == "SearXNG":  # it has no keys, and ships with JSON off
            outcome = NO_JSON
        elif outcome in (TOO_FAST, NO_CREDIT) and not key:
            outcome = KEYLESS_CAP
        return Fault(
            self.error(outcome),
            another_key_helps=outcome in (BAD_KEY, NO_CREDIT, TOO_FAST),
            waiting_helps=outcome in (TOO_FAST, DOWN, UNREACHABLE),
        )


def _interpret(status: int, body: bytes) -> dict[str, Any] | str:
    """The reply, or a complaint."""
    if status != requests.codes.ok:
        otherwise = DOWN if status >= requests.codes.server_error else REJECTED
        return _said(body) or BY_STATUS.get(status, otherwise)
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return UNREADABLE
    if not isinstance(reply, dict):
        return UNREADABLE
    # An error sent with status 200 must not pass for a search that found nothing.
    if any(reply.get(name) for name in ("error", "detail", "message")):
        return _said(body) or DOWN
    is_sound = all(isinstance(reply.get(name) or [], list) for name in HIT_LISTS)
    return reply if is_sound else UNREADABLE


def _said(body: bytes) -> str | None:
    """Words come before the status: Serper's empty account and Google's bad key are both 400."""
    if SAYS_NO_CREDIT.search(body):
        return NO_CREDIT
    return BAD_KEY if SAYS_BAD_KEY.search(body) else None
