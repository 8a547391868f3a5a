"""Scores planners on the evaluation split.

The reference is what the tool answers when it is handed a row's right reading. So these scores
measure reading, not the directory or the date code, which every planner shares.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from random import Random

from mechsight.training.rouge import rouge_l, rouge_n
from mechsight.training.rows import Row
from mechsight_core.deadline import Deadline
from mechsight_core.errors import SetupError, ToolError
from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.fundamentals import Fundamentals
from mechsight_core.markets.history import Bar, Dividend, History, NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.request import Request, read_request
from mechsight_core.serve import Metadata
from mechsight_core.settings import Settings
from stock_price_chat import ALLOWED_TOOLS
from stock_price_chat.answer import answer_query
from stock_price_chat.asks import Query
from stock_price_chat.declines import Declined
from stock_price_chat.planners.reading import Decline
from stock_price_chat.understand import read_with, understand

FIRST_DAY, TODAY = date(1995, 1, 2), date(2026, 12, 31)
SECONDS_A_QUESTION = 300  # the first may download the base model


@dataclass(frozen=True, slots=True)
class Outcome:
    text: str
    symbols: tuple[str, ...] = ()  # empty for a refusal, a question back or a failure
    days: tuple[str | None, ...] = ()
    values: tuple[float | None, ...] = ()
    metric: str = ""
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Score:
    """The last six are None where no figure was due."""

    kind: str
    right: bool
    wrong: bool  # a failure, or an answer to something else; a needless question back is neither
    symbol: bool | None = None
    day: bool | None = None
    price: bool | None = None
    rouge_1: float | None = None
    rouge_2: float | None = None
    rouge_l: float | None = None


class InventedPrices:
    """Another price on each day of each symbol, so that only the right reading gets it."""

    def history(self, symbol: str, first: date | None = None, last: date | None = None) -> History:
        return _invented_history(symbol)

    def share_count(self, history: History, day: date) -> float:
        return 1e9

    def search(self, name: str) -> list[Listing]:
        return []

    def listing(self, symbol: str) -> Listing | None:
        return None

    def fundamentals(self, symbol: str, at: datetime) -> Fundamentals:
        raise NoData("No fundamentals are invented.")


@lru_cache(maxsize=8)
def _invented_history(symbol: str) -> History:
    random, exchange = Random(zlib.crc32(symbol.encode())), exchange_of(symbol)
    days = (FIRST_DAY + timedelta(days=n) for n in range((TODAY - FIRST_DAY).days + 1))
    prices = ((day, random.uniform(20, 900)) for day in days if day.weekday() < 5)
    bars = tuple(Bar(day, at + 1, at + 2, at - 2, at, round(at * 1e4)) for day, at in prices)
    dividends = tuple(Dividend(bar.day, bar.close / 200) for bar in bars[::63])
    return History(symbol, exchange, "USD", bars, splits=(), dividends=dividends)


def score_row(row: Row, planner: str) -> Score:
    due = _outcome(lambda request: read_with(lambda _: row.reading, request), row.prompt, planner)
    got = _outcome(lambda request: understand(request, (), None).outcome, row.prompt, planner)
    if isinstance(row.reading, Decline):
        return compare("to decline", due, got)
    return compare(row.kind if due.symbols else "code asks back", due, got)


def compare(kind: str, due: Outcome, got: Outcome) -> Score:
    if not due.symbols:
        answered = bool(got.symbols) or got.failed
        return Score(kind, right=not answered, wrong=answered)
    symbol, day = got.symbols == due.symbols, got.days == due.days
    price = symbol and got.metric == due.metric and got.values == due.values
    right = price and day
    wrong = got.failed or (bool(got.symbols) and not right)
    texts = got.text, due.text
    rouges = rouge_n(*texts, 1), rouge_n(*texts, 2), rouge_l(*texts)
    return Score(kind, right, wrong, symbol, day, price, *rouges)


def _outcome(read: Callable[[Request], Query | Declined], question: str, planner: str) -> Outcome:
    fields = {"tool": ALLOWED_TOOLS[0], "prompt": question, "context_date": TODAY}
    settings = Settings({"stock_planner": planner})
    request = read_request(fields, ALLOWED_TOOLS, settings, Deadline(SECONDS_A_QUESTION))
    metadata: Metadata = {}
    try:
        query = read(request)
        if isinstance(query, Declined):
            return Outcome(query.message)
        found = answer_query(query, InventedPrices(), request, metadata)
        text, values = found.text(), tuple(figure.value for figure in found.figures)
    except SetupError:
        raise  # no question could succeed
    except ToolError as error:
        if not metadata:
            return Outcome(str(error), failed=True)
        text, values = str(error), ()  # read, but with no data: the reading is still scored
    days = metadata["start"], metadata["end"]
    return Outcome(text, tuple(metadata["symbols"]), days, values, metadata["metric"])
