"""The data set: seeded rows of a turn and its reading, or of knowledge and a response."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import count
from random import Random

from mechsight.training.config import Config
from mechsight.training.turns import Writer
from stock_price_chat.local.agreement import MEASURE_WORDS
from stock_price_chat.local.protocol import KNOWLEDGE_HEADER
from stock_price_chat.planners.reading import Decline, Reading

CURRENCIES = {"L": "GBp", "T": "JPY", "SW": "CHF", "ST": "SEK", "": "USD"}


@dataclass(frozen=True, slots=True)
class Row:
    """Knowledge holds an invented figure, there to be copied into the response."""

    kind: str
    prompt: str
    reading: Reading | Decline
    knowledge: str = ""
    response: str = ""


def make_row(seed: int, number: int, *, held_out: bool = False, answered: bool = False) -> Row:
    """Each row has its own random stream, so a longer data set extends a shorter one."""
    random = Random(f"{seed}/{held_out}/{number}")
    writer = Writer(random, held_out)
    if not answered:
        turn = writer.turn()
        return Row(turn.kind, turn.text, turn.reading)
    metric = random.choice(("close", *MEASURE_WORDS))
    turn = writer.turn(f"single_{metric}")
    assert isinstance(turn.reading, Reading)
    [name] = (quote.text for quote in turn.reading.quotes if quote.role == "subject")
    answer = _answer(name, writer.symbols[name.lower()], metric, writer.day, random)
    return Row(turn.kind, turn.text, turn.reading, *answer)


def draw_rows(config: Config, *, held_out: bool = False) -> Iterator[Row]:
    for number in count():
        answered = number % config.response_every == 0
        yield make_row(config.seed, number, held_out=held_out, answered=answered)


def _answer(name: str, symbol: str, metric: str, day: date, random: Random) -> tuple[str, str]:
    currency = CURRENCIES.get(symbol.partition(".")[2], "EUR")
    if metric == "volume":
        figure, unit = f"{int(10 ** random.uniform(4, 9)):,}", "shares"
    else:
        figure, unit = f"{10 ** random.uniform(0.3, 3.7):,.2f}", currency
    subject = symbol if name.upper() == symbol else f"{name} ({symbol})"
    return (
        f"{KNOWLEDGE_HEADER}\n{symbol},{day},{metric},{figure.replace(',', '')},{currency}",
        f"{subject} {MEASURE_WORDS[metric][0]} {figure} {unit} on {day:%B} {day.day}, {day.year}.",
    )
