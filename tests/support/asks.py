"""The answer to typed asks about invented histories."""

from dataclasses import dataclass

from mechsight_core.deadline import Deadline
from mechsight_core.markets.history import NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.request import read_request
from mechsight_core.settings import Settings
from stock_price_chat.answer import Answer, answer_query
from stock_price_chat.asks import Ask, Holding, Leg, Query
from stock_price_chat.measures import MEASURES


class Histories:
    def __init__(self, *histories):
        self.by_symbol = {one.symbol: one for one in histories}

    def history(self, symbol, first=None, last=None):
        if symbol not in self.by_symbol:
            raise NoData(f"There are no prices for {symbol}.")
        return self.by_symbol[symbol]

    def fundamentals(self, symbol, at):
        raise NoData(f"There are no accounts for {symbol}.")


@dataclass
class Answered:
    whole: Answer

    @property
    def text(self):
        return self.whole.as_text()

    @property
    def figures(self):
        return self.whole.figures

    @property
    def value(self):
        assert self.figures, self.text
        return self.figures[0].value

    @property
    def day(self):
        return str(self.figures[0].trading_day)


def listing(symbol="ACME", kind="stock"):
    return Listing(symbol, symbol, kind)


def holding(*legs, **fields):
    """Each leg is a symbol, or the fields of a leg in ACME unless they name a `symbol`."""
    legs = [{"symbol": leg} if isinstance(leg, str) else dict(leg) for leg in legs or ["ACME"]]
    return Holding(tuple(Leg(listing(leg.pop("symbol", "ACME")), **leg) for leg in legs), **fields)


def ask_for(names, subject=None, **fields):
    """`names` are measures, as in "volume highest"."""
    slots = {MEASURES[name].role: name for name in names.split()}
    return Ask(subject or listing(), **slots, **fields)


def answered(asks, *histories, at="2024-12-31", source=None, rank=None):
    kwargs = {"tool": "t", "prompt": "?", "context_date": at}
    request, metadata = read_request(kwargs, ["t"], Settings(), Deadline(10)), {"status": "ok"}
    query = Query(tuple(asks) if isinstance(asks, list) else (asks,), rank)
    found = answer_query(query, source or Histories(*histories), request, metadata)
    return Answered(Answer(found.text(), "?", metadata, tuple(found.figures)))


def answer(names, when, *histories, at="2024-12-31", kind="stock", source=None, **fields):
    """The same ask of each history."""
    asks = [ask_for(names, listing(one.symbol, kind), when=when, **fields) for one in histories]
    return answered(asks, *histories, at=at, source=source)
