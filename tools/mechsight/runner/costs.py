"""The runner's cost callback, with the same fields as a Mech's."""

from mechsight_core.models import cost_at, price_per_million


class CostCounter:
    def __init__(self) -> None:
        self.actual_model: str | None = None
        self.cost_dict: dict[str, float] = {
            **{f"{part}_tokens": 0 for part in ("input", "output", "total")},
            **{f"{part}_cost": 0 for part in ("input", "output", "extra", "total")},
        }

    def __call__(self, model: str, input_tokens: int, output_tokens: int, **_: object) -> None:
        """A model of unknown price adds its tokens and no cost."""
        self.actual_model = model
        price = price_per_million(model) or (0, 0)
        for side, counts in (("input", (input_tokens, 0)), ("output", (0, output_tokens))):
            for part in (side, "total"):
                self.cost_dict[f"{part}_tokens"] += sum(counts)
                self.cost_dict[f"{part}_cost"] += cost_at(price, *counts)
