"""A request's tokens and searches, their price, and the report to the Mech's cost callback."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mechsight_core.models import cost_at, price_per_million

log = logging.getLogger("mechsight")


@dataclass(frozen=True, slots=True)
class ModelCall:
    model: str
    input_tokens: int
    output_tokens: int

    @property
    def cost_usd(self) -> float | None:
        """None for a model whose price we do not know."""
        if (price := price_per_million(self.model)) is None:
            return None
        return cost_at(price, self.input_tokens, self.output_tokens)


@dataclass(frozen=True, slots=True)
class Usage:
    calls: list[ModelCall] = field(default_factory=list)
    searches: list[str] = field(default_factory=list)  # the service of each call

    def summary(self) -> dict[str, Any]:
        calls = list(self.calls)
        costs = [cost for call in calls if (cost := call.cost_usd) is not None]
        return {
            "calls": len(calls),
            "search_calls": len(self.searches),
            "input_tokens": sum(call.input_tokens for call in calls),
            "output_tokens": sum(call.output_tokens for call in calls),
            "cost_usd": round(sum(costs), 8) if len(costs) == len(calls) else None,
        }

    def report(self, callback: Callable[..., object]) -> None:
        for call in list(self.calls):
            try:
                callback(
                    model=call.model,
                    token_counter=None,
                    input_tokens=call.input_tokens,
                    output_tokens=call.output_tokens,
                )
            except Exception as error:  # noqa: BLE001 - bookkeeping must not cost the answer
                log.info("The cost callback refused %s (%s).", call.model, type(error).__name__)
