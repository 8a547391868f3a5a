"""The spending cap: what is spent, and what is set aside for questions in flight."""

from dataclasses import dataclass
from typing import Any

from mechsight_core.errors import BadRequest
from mechsight_core.models import Price, cost_at

# Set aside for a round of three samples, until a question's real cost is known.
GENEROUS_TOKENS, USUAL_SAMPLES = (30_000, 25_000), 3
MARGIN = 2  # any sample may have to be asked for twice


@dataclass(frozen=True, slots=True)
class Cap:
    most_usd: float
    price: Price
    is_operators_price: bool = False  # then it overrides the list prices in the metadata
    samples: int = USUAL_SAMPLES
    rounds: int = 1  # two where the model may search, and be asked, again

    def __post_init__(self) -> None:
        if not all(amount >= 0 for amount in (self.most_usd, *self.price)):
            raise BadRequest("--max-usd and --price take numbers of 0 or more.")

    def cost_of(self, metadata: dict[str, Any]) -> float:
        usage = metadata.get("usage", {})
        if metadata.get("samples") and not usage.get("input_tokens"):  # the server counts none
            return self._generous_usd * (2 if metadata.get("second_search") else 1)
        if usage.get("cost_usd") is not None and not self.is_operators_price:
            return float(usage["cost_usd"])
        return cost_at(self.price, usage.get("input_tokens", 0), usage.get("output_tokens", 0))

    def to_set_aside(self, dearest_usd: float | None) -> float:
        return self.rounds * (self._generous_usd if dearest_usd is None else MARGIN * dearest_usd)

    @property
    def _generous_usd(self) -> float:
        return cost_at(self.price, *GENEROUS_TOKENS) * max(1, self.samples / USUAL_SAMPLES)
