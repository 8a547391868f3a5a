"""The runner's cost callback, with the same fields as a Mech's."""

from mechsight_core.models import price_per_million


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
        prices = price_per_million(model) or (0, 0)
        counts = {"input": input_tokens, "output": output_tokens}
        for (side, tokens), price in zip(counts.items(), prices, strict=True):
            for part in (side, "total"):
                self.cost_dict[f"{part}_tokens"] += tokens
                self.cost_dict[f"{part}_cost"] += tokens * price / 1e6
