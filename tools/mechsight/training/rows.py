"""The data set: seeded rows of prompt, action, knowledge and response."""

import re
from dataclasses import dataclass
from datetime import date
from random import Random

from mechsight.training.conversations import DAY_METRICS, Writer
from stock_price_chat.action import Action, Decline
from stock_price_chat.local.protocol import DECLINE_TEXT, KNOWLEDGE_HEADER

CURRENCIES = {"L": "GBp", "T": "JPY", "SW": "CHF", "ST": "SEK", "": "USD"}
RESPONSES = {
    "close": "{name} closed at {value} {currency} on {day}.",
    "open": "{name} opened at {value} {currency} on {day}.",
    "high": "{name} reached a high of {value} {currency} on {day}.",
    "low": "{name} fell to a low of {value} {currency} on {day}.",
    "volume": "{name} traded {value} shares on {day}.",
    "market_cap": "{name} had a market cap of {value} {currency} on {day}.",
}


@dataclass(frozen=True, slots=True)
class Row:
    """Knowledge holds invented figures, there to be copied. It is empty where code writes the
    answer: follow-ups, comparisons, periods and measures that take arithmetic."""

    earlier: tuple[str, ...]
    prompt: str
    reading: Action | Decline
    knowledge: str = ""
    response: str = ""


def make_row(seed: int, number: int, *, held_out: bool = False) -> Row:
    """Each row has its own random stream, so a longer data set extends a shorter one."""
    random = Random(f"{seed}/{held_out}/{number}")
    writer = Writer(random, number, held_out)
    turns, reading = writer.conversation()
    *earlier, prompt = (turn.text for turn in turns)
    if isinstance(reading, Decline):
        return Row(tuple(earlier), prompt, reading, response=DECLINE_TEXT[reading.reason])
    symbol = writer.symbols.get(reading.companies[0].lower().lstrip("$"))
    one_figure = len(reading.companies) == 1 and reading.metric in DAY_METRICS
    if symbol and one_figure and not earlier and _may_mean(reading.when, turns[0].day):
        return Row((), prompt, reading, *_answer(reading, symbol, turns[0].day, random))
    return Row(tuple(earlier), prompt, reading)


def _may_mean(when: str, day: date) -> bool:
    """Rows have no "today" of their own, so a relative phrase fits any day."""
    if when.lower() in ("", "today", "yesterday") or when.endswith(" ago"):
        return True
    return bool(re.search(rf"(?<!\d)0?{day.day}(?!\d)", when)) and f"{day:%y}" in when


def _answer(action: Action, symbol: str, day: date, random: Random) -> tuple[str, str]:
    currency = CURRENCIES.get(symbol.partition(".")[2], "EUR")
    if action.metric in ("volume", "market_cap"):
        value = int(10 ** random.uniform(*((4, 9) if action.metric == "volume" else (8, 12))))
        plain, written = str(value), f"{value:,}"
    else:
        price = 10 ** random.uniform(0.3, 3.7)
        plain, written = f"{price:.2f}", f"{price:,.2f}"
    [phrase] = action.companies
    response = RESPONSES[action.metric].format(
        name=symbol if phrase.upper().lstrip("$") == symbol else f"{phrase} ({symbol})",
        value=written,
        currency=currency,
        day=f"{day:%B} {day.day}, {day.year}",
    )
    return f"{KNOWLEDGE_HEADER}\n{symbol},{day},{action.metric},{plain},{currency}", response
