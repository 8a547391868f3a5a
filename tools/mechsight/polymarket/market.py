"""Markets and events, from the Gamma API's fields."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from mechsight_core.errors import BadRequest
from mechsight_core.request import read_time

MOST_RULES_CHARS = 5_000  # as the trader cuts them
PAYOUTS = ([1, 0], [0, 1], [0.5, 0.5])
TRADERS_PROMPT = (
    'With the given question "{}" and the `yes` option represented by `{}` and the `no` option '
    "represented by `{}`, what are the respective probabilities of `p_yes` and `p_no` occurring?"
)


@dataclass(frozen=True, slots=True)
class Market:
    """Every price is of `outcomes[0]`: Yes where there is one, and else the first that is listed.

    A track record's journal stores these fields by name.
    """

    market_id: str  # its condition's, as a trader sends it
    gamma_id: str
    slug: str
    event_id: str
    label: str  # its name among its event's outcomes
    question: str
    rules: str
    outcomes: Sequence[str]
    end_date: str | None
    is_open: bool
    status: str  # of its resolution: "", "proposed", "disputed" or "resolved"
    price: float | None  # None where it is unfunded
    bid: float | None
    ask: float | None
    liquidity_usd: float | None
    payout: float | None  # None until it has settled

    @property
    def is_yes_no(self) -> bool:
        return [name.lower() for name in self.outcomes] == ["yes", "no"]

    @property
    def closes_at(self) -> datetime | None:
        return datetime.fromisoformat(self.end_date) if self.end_date else None

    def payout_of(self, outcome: str) -> float | None:
        if self.payout is None or outcome not in self.outcomes:
            return None
        return self.payout if outcome == self.outcomes[0] else 1 - self.payout

    def prompt(self) -> str:
        is_plain = self.is_yes_no
        return self.question if is_plain else TRADERS_PROMPT.format(self.question, *self.outcomes)

    def context(self) -> dict[str, Any]:
        """The request_context that a trader would send."""
        spread = None if self.bid is None or self.ask is None else round(self.ask - self.bid, 6)
        context = {
            "market_id": self.market_id,
            "type": "polymarket",
            "description": self.rules,
            "market_prob": self.price,
            "market_spread": spread,
            "market_liquidity_usd": self.liquidity_usd,
            "market_close_at": self.end_date,
        }
        return {name: value for name, value in context.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Event:
    title: str
    rules: str
    has_one_winner: bool
    tags: frozenset[str]
    markets: list[Market]


def read_event(fields: dict[str, Any]) -> Event:
    event_id = _text(fields, "id") or _text(fields, "slug")
    markets = (read_market(each, event_id) for each in objects(fields.get("markets")))
    return Event(
        title=_text(fields, "title"),
        rules=_rules(fields),
        has_one_winner=fields.get("negRisk") is True,
        tags=frozenset(_text(tag, "slug") for tag in objects(fields.get("tags"))),
        markets=[market for market in markets if market],
    )


def read_market(fields: dict[str, Any], event_id: str = "") -> Market | None:
    """None unless it is a question with two outcomes."""
    outcomes = [str(name).strip() for name in _array(fields.get("outcomes"))]
    question, slug = _text(fields, "question"), _text(fields, "slug")
    if len(set(outcomes)) != 2 or len(outcomes) != 2 or not (question and slug):
        return None
    prices = [_number(price, 1) for price in _array(fields.get("outcomePrices"))]
    bid, ask = _book(fields)
    if outcomes[1].lower() == "yes":
        outcomes, prices = outcomes[::-1], prices[::-1]
        bid, ask = (None if side is None else round(1 - side, 6) for side in (ask, bid))

    status = _text(fields, "umaResolutionStatus").lower()
    is_settled = fields.get("closed") is True and status == "resolved" and prices in PAYOUTS
    # With nobody buying or selling, the price shown is a placeholder's 0.5.
    is_empty = (bid, ask) == (0, 1) or prices == [0, 0]
    market_id = _text(fields, "conditionId") or _text(fields, "id") or slug
    parents = [_text(event, "id") for event in objects(fields.get("events"))]
    return Market(
        market_id=market_id,
        gamma_id=_text(fields, "id"),
        slug=slug,
        event_id=event_id or next(filter(None, parents), market_id),
        label=_text(fields, "groupItemTitle") or question,
        question=question,
        rules=_rules(fields),
        outcomes=outcomes,
        end_date=_end_date(fields),
        is_open=not (
            status
            or any(fields.get(name) for name in ("closed", "archived"))
            or any(fields.get(name) is False for name in ("active", "acceptingOrders"))
        ),
        status=status,
        price=prices[0] if len(prices) == 2 and not is_empty else None,
        bid=bid,
        ask=ask,
        liquidity_usd=_number(fields.get("liquidityNum", fields.get("liquidity"))),
        payout=prices[0] if is_settled else None,
    )


def objects(value: object) -> list[dict[str, Any]]:
    return [each for each in _array(value) if isinstance(each, dict)]


def _book(fields: dict[str, Any]) -> tuple[float | None, float | None]:
    """A missing side has no orders: nothing can be sold above 0, or bought below 1."""
    bid, ask = _number(fields.get("bestBid"), 1), _number(fields.get("bestAsk"), 1)
    return (None, None) if bid is None and ask is None else (bid or 0.0, ask or 1.0)


def _rules(fields: dict[str, Any]) -> str:
    rules = _text(fields, "description")[:MOST_RULES_CHARS]
    source = _text(fields, "resolutionSource")[:MOST_RULES_CHARS]
    return rules if source in rules else f"{rules}\n\nResolution source: {source}"


def _end_date(fields: dict[str, Any]) -> str | None:
    try:
        return read_time(fields.get("endDate"), "endDate").isoformat()
    except BadRequest:
        return None


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return str(value).strip() if type(value) in (str, int) else ""


def _array(value: object) -> list[Any]:
    """Some arrays come as JSON inside a string."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return []
    return value if isinstance(value, list) else []


def _number(value: object, most: float = math.inf) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) and 0 <= number <= most else None
