"""A question once its phrases are resolved: all that is needed to compute the answer."""

from dataclasses import dataclass
from typing import Literal

from mechsight_core.markets.listing import Listing
from mechsight_core.period import Period
from stock_price_chat.action import Action, Metric


@dataclass(frozen=True, slots=True)
class Query:
    listings: tuple[Listing, ...]  # in the order asked
    metric: Metric
    period: Period
    amount: float | None = None  # the sum invested
    amount_currency: str | None = None  # an ISO code, where the user wrote a sign or a name


@dataclass(frozen=True, slots=True)
class Declined:
    status: Literal["clarify", "refuse"]
    message: str  # for the user: the question back with its choices, or the refusal


@dataclass(frozen=True, slots=True)
class Understood:
    planner: str  # the one that read the question: rules, local or openai
    outcome: Query | Declined
    action: Action | None = None  # what the planner read, if it got that far
