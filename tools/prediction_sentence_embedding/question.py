"""The market question, as the rest of the recipe sees it."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    deadline: date | None = None  # the last day that counts, where the question names one
    rules: str = ""  # the market's resolution rules
    closes_at: datetime | None = None
    market_prob: float | None = None
    liquidity_usd: float | None = None
    spread: float | None = None
