"""A loopback stand-in for Polymarket's Gamma API, with invented markets."""

import json
from datetime import datetime, timedelta, timezone

from support.loopback import Call, Response

EVENTS_A_PAGE = 7


def in_days(days: float) -> str:
    return f"{datetime.now(timezone.utc) + timedelta(days=days):%Y-%m-%dT%H:%M:%SZ}"


def prices(first: float) -> dict[str, object]:
    return {
        "outcomePrices": json.dumps([f"{first:g}", f"{1 - first:g}"]),
        "bestBid": round(first - 0.001, 4),
        "bestAsk": round(first + 0.001, 4),
    }


UNFUNDED = {"outcomePrices": '["0.5", "0.5"]', "bestBid": None, "bestAsk": 1, "liquidityNum": 0}


def settled(first: float, status: str = "resolved") -> dict[str, object]:
    return {**prices(first), "closed": True, "umaResolutionStatus": status}


def market(number: int, price: float = 0.6, **changes: object) -> dict[str, object]:
    return {
        "id": str(number),
        "conditionId": f"0x{number:04x}",
        "slug": f"bridge-{number}",
        "question": f"Will harbour bridge no. {number} open to traffic?",
        "groupItemTitle": f"Bridge {number}",
        "description": "Only cars count.",
        "endDate": in_days(2),
        "outcomes": '["Yes", "No"]',
        "active": True,
        "closed": False,
        "acceptingOrders": True,
        "liquidityNum": 20_000,
        **prices(price),
        **changes,
    }


class FakePolymarket:
    """Change `markets`, which are by number, to move a price or settle one."""

    def __init__(self) -> None:
        self.events: list[dict] = []
        self.markets: dict[int, dict] = {}

    def add(self, *markets: dict, tags=("politics",), **changes: object) -> str:
        """Return the new event's address."""
        slug = f"event-{len(self.events)}"
        self.markets |= {int(each["id"]): each for each in markets}
        self.events.append(
            {
                "id": str(9000 + len(self.events)),
                "slug": slug,
                "title": "Which harbour bridge opens first?",
                "endDate": markets[0]["endDate"],
                "tags": [{"slug": tag} for tag in tags],
                "markets": list(markets),
                **changes,
            }
        )
        return f"https://polymarket.com/event/{slug}"

    def __call__(self, call: Call) -> Response:
        match call.path.split("/")[1:]:
            case ["events", "keyset"]:
                return self._page(call.query)
            case ["events", "slug", slug]:
                found = [each for each in self.events if each["slug"] == slug]
            case ["markets", "slug", slug]:
                found = [each for each in self.markets.values() if each["slug"] == slug]
            case ["markets", number]:
                found = [each for each in self.markets.values() if each["id"] == number]
            case _:
                found = []
        return Response(found[0]) if found else Response({"error": "not found"}, 404)

    def _page(self, query: dict[str, str]) -> Response:
        if "offset" in query:
            return Response({"error": "offset is not allowed"}, 422)
        events = [
            event
            for event in self.events
            if {"slug": query["tag_slug"]} in event["tags"]
            and query["end_date_min"] <= event["endDate"] <= query["end_date_max"]
        ]
        first = int(query.get("after_cursor", 0))
        end = first + EVENTS_A_PAGE
        more = {"next_cursor": str(end)} if end < len(events) else {}
        return Response({"events": events[first:end], **more})
