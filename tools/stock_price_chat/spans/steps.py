"""Which of day, week, month, quarter and year a span such as "monthly" speaks of."""

import re

from stock_price_chat.asks import Step
from stock_price_chat.spans.span import Span

WORDS: dict[Step, str] = {
    "year": "year|annual|yr|january",
    "quarter": "quarter|qtr",
    "month": "month|mo$|mth",
    "week": "week|wk|monday",
}


def step_of(span: Span) -> Step:
    return next((step for step, words in WORDS.items() if re.search(words, span.lower)), "day")
