"""Polymarket's Gamma API, which needs no key."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any
from urllib.parse import quote

import requests

from mechsight.polymarket.address import Address
from mechsight.polymarket.market import Event, Market, objects, read_event, read_market
from mechsight_core.deadline import Deadline
from mechsight_core.errors import BadRequest, ServiceError, quoted
from mechsight_core.retry import Fault, with_retries
from mechsight_core.settings import Settings
from prediction_sentence_embedding.web.transport import FAILURES, Lines, read_body

CALL_S = 60
MOST_REPLY_BYTES = 64_000_000
EVENTS_A_PAGE, MOST_PAGES = 100, 200
REMEDY = "Try again later, or check polymarket_base_url."
UNREADABLE = f"Polymarket sent a reply that could not be read. {REMEDY}"

Fields = dict[str, Any]


class Polymarket:
    def __init__(self, settings: Settings) -> None:
        self._url = settings.get("polymarket_base_url").rstrip("/")

    def event_at(self, address: Address) -> Event:
        """A market's own address gives an event of that market alone."""
        event = None
        if address.event and (fields := self._get("events", "slug", address.event)):
            event = read_event(fields)
        if address.market:
            listed = (m for m in (event.markets if event else ()) if m.slug == address.market)
            found = next(listed, None) or self._market("slug", address.market)
            event = Event(found.question, "", False, frozenset(), [found]) if found else None
        if not (event and event.markets):
            name = quoted(address.market or address.event)
            raise BadRequest(f"Polymarket has no market named {name}. Check the address.")
        return event

    def afresh(self, market: Market) -> Market | None:
        """The same market as it stands now, though its slug may have changed or been reused."""
        for path in (("slug", market.slug), (market.gamma_id,)):
            found = self._market(*path) if all(path) else None
            if found and found.market_id == market.market_id:
                return replace(found, event_id=market.event_id)
        return None

    def open_events(self, tag: str, start: datetime, end: datetime) -> Iterator[Event]:
        """Those that close between two times in UTC."""
        query = {
            "tag_slug": tag,
            "closed": "false",
            "end_date_min": f"{start:%Y-%m-%dT%H:%M:%SZ}",
            "end_date_max": f"{end:%Y-%m-%dT%H:%M:%SZ}",
            "limit": str(EVENTS_A_PAGE),
        }
        for _ in range(MOST_PAGES):
            page = self._get("events", "keyset", **query)
            if page is None or "events" not in page:
                raise ServiceError(UNREADABLE)
            yield from map(read_event, objects(page["events"]))
            if not (page["events"] and page.get("next_cursor")):
                return
            query["after_cursor"] = str(page["next_cursor"])
        raise ServiceError(f"Polymarket's list of {quoted(tag)} does not end. Give fewer --days.")

    def _market(self, *path: str) -> Market | None:
        fields = self._get("markets", *path)
        return read_market(fields) if fields else None

    def _get(self, *path: str, **query: str) -> Fields | None:
        """None where there is no such thing."""
        url = "/".join([self._url, *(quote(part, safe="", errors="replace") for part in path)])
        deadline, lines = Deadline(CALL_S), Lines()

        def send(_key: str) -> Fields | Fault | None:
            return _send(requests.Request("GET", url, params=query), lines)

        try:
            return deadline.call(lambda: with_retries(send, iter([""]), deadline), "Polymarket")
        finally:
            lines.hang_up()


def _send(request: requests.Request, lines: Lines) -> Fields | Fault | None:
    try:
        with lines.call(request, public_only=False) as response:
            status, body = response.status_code, read_body(response, MOST_REPLY_BYTES)
    except FAILURES:
        return Fault(ServiceError(f"Polymarket could not be reached. {REMEDY}"), waiting_helps=True)
    if status == requests.codes.not_found:
        return None
    if status != requests.codes.ok:
        return Fault(
            ServiceError(f"Polymarket answered with status {status}. {REMEDY}"),
            waiting_helps=status == requests.codes.too_many or status >= 500,
            retry_after=response.headers.get("Retry-After", ""),
        )
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    return reply if isinstance(reply, dict) else Fault(ServiceError(UNREADABLE))
