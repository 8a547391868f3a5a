"""The spending cap: what is spent, and what is set aside for questions in flight."""

from dataclasses import dataclass
from typing import Any

from mechsight_core.errors import BadRequest
from mechsight_core.models import Price, cost_at

# Set aside for a question until one has been answered and its real cost is known.
GENEROUS_TOKENS = (30_000, 25_000)
MARGIN = 2  # any sample may have to be asked for twice


@dataclass(frozen=True, slots=True)
class Cap:
    most_usd: float
    price: Price
    is_operators_price: bool = False  # then it overrides the list prices in the metadata

    def __post_init__(self) -> None:
        if not all(amount >= 0 for amount in (self.most_usd, *self.price)):
            raise BadRequest("--max-usd and --price take numbers of 0 or more.")

    def cost_of(self, usage: dict[str, Any], *, answered: bool) -> float:
        if answered and not usage.get("input_tokens"):
            return cost_at(self.price, *GENEROUS_TOKENS)  # the server does not count its tokens
        if usage.get("cost_usd") is not None and not self.is_operators_price:
            return float(usage["cost_usd"])
        return cost_at(self.price, usage.get("input_tokens", 0), usage.get("output_tokens", 0))

    def to_set_aside(self, dearest_usd: float | None) -> float:
        if dearest_usd is None:
            return cost_at(self.price, *GENEROUS_TOKENS)
        return MARGIN * dearest_usd
