"""The names this tool answers to, and how they differ."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Variant:
    uses_price: bool = True  # pool the model's view with the market's price
    strong: bool = False  # a stronger model and more samples


VARIANTS = {
    "prediction-sentence-embedding": Variant(),
    "prediction-sentence-embedding-conservative": Variant(),
    "prediction-sentence-embedding-bold": Variant(uses_price=False),
    "prediction-sentence-embedding-strong": Variant(strong=True),
}
