"""From a query to what is delivered: the text, the metadata and the figures."""

import json
from dataclasses import dataclass
from typing import Any

from mechsight_core.errors import BadRequest
from mechsight_core.markets.history import DAY
from mechsight_core.markets.source import PriceSource
from mechsight_core.period import Period
from mechsight_core.request import Request, printable
from mechsight_core.serve import Metadata
from stock_price_chat.asks import Ask, Holding, Query, listings_of
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.find import find_figures
from stock_price_chat.figures.holdings import USUAL_AMOUNT
from stock_price_chat.figures.market import Market
from stock_price_chat.figures.measure import main_measure, metric_of
from stock_price_chat.knowledge import bar_rows, knowledge_csv, table_rows, within_limits
from stock_price_chat.measures import Unfit, settled
from stock_price_chat.sentence import notes, row_lines, statements

MOST_LISTINGS, MOST_ASKS = 20, 60
JSON_FIELDS = ("status", "symbols", "metric", "start", "end", "answers")


@dataclass(frozen=True, slots=True)
class Answer:
    text: str  # without the rows of its tables
    prompt: str
    metadata: Metadata
    figures: tuple[Figure, ...]  # with their prices, for tables and charts

    def as_text(self) -> str:
        return self.text + printable(row_lines(self.figures))

    def as_json(self) -> str:
        fields = {name: self.metadata[name] for name in JSON_FIELDS}
        tables = {"bars": bar_rows(self.figures), "rows": table_rows(self.figures)}
        fields |= {name: rows for name, rows in tables.items() if rows}
        return json.dumps({**fields, "text": self.text}, allow_nan=False, separators=(",", ":"))


@dataclass(frozen=True, slots=True)
class Found:
    statements: str
    notes: list[str]
    figures: list[Figure]

    def text(self) -> str:
        separator = "\n" if "\n" in self.statements else " "
        return printable(separator.join([self.statements, *self.notes]).strip())


def answer_query(query: Query, source: PriceSource, request: Request, metadata: Metadata) -> Found:
    """`metadata` gets the reading first, so that it is there even when no data comes."""
    asks = _checked(query, request)
    metadata.update(_reading(asks, asks[0].when))
    findings = find_figures(asks, Market(source, request))
    figures = within_limits(findings.figures)
    if figures and (asks[0].offset or asks[0].since or asks[0].until):
        metadata.update(_reading(asks, figures[0].window.period))
    metadata["knowledge"] = knowledge_csv(figures)
    metadata["answers"] = [figure.summary() for figure in figures]
    if findings.failures:
        metadata.update(status="error", error=type(findings.failures[0]).__name__)
    return Found(statements(figures, query.rank), notes(findings), figures)


def _checked(query: Query, request: Request) -> tuple[Ask, ...]:
    if not 0 < len(query.asks) <= MOST_ASKS:
        raise BadRequest(f"Ask for 1 to {MOST_ASKS} figures at a time.")
    try:
        asks = tuple(dict.fromkeys(map(settled, query.asks)))
    except Unfit as misfit:
        raise BadRequest(str(misfit)) from None
    today = request.as_of.date() + DAY * (not request.is_dated)  # it is tomorrow in the east
    for ask in asks:
        if (ask.when.start or ask.when.end or today) > today and not main_measure(ask).looks_ahead:
            raise BadRequest("That day is still to come. Ask about today or a day in the past.")
    if len(_symbols(asks)) > MOST_LISTINGS:
        raise BadRequest(f"That is over {MOST_LISTINGS} companies. Ask about fewer at a time.")
    return asks


def _symbols(asks: tuple[Ask, ...]) -> list[str]:
    return list(dict.fromkeys(one.symbol for ask in asks for one in listings_of(ask)))


def _reading(asks: tuple[Ask, ...], period: Period) -> Metadata:
    """The first ask's measure and days, with the action in the form of the original tool."""
    symbols, metric, subject = _symbols(asks), metric_of(asks[0]), asks[0].subject
    start, end = (day and day.isoformat() for day in (period.start, period.end))
    params: dict[str, Any] = {
        "symbol": symbols[0] if len(symbols) == 1 else symbols,
        "date": (end or "latest") if start in (None, end) else f"{start}/{end or 'latest'}",
        "metric": metric,
    }
    if isinstance(subject, Holding) and not any(leg.shares or leg.price for leg in subject.legs):
        amount = subject.amount or sum(leg.amount or 0 for leg in subject.legs) or USUAL_AMOUNT
        params |= {"amount": amount, "currency": subject.currency}
    return {
        "action": {"action": "qStock", "params": params},
        "symbols": symbols,
        "metric": metric,
        "start": start,
        "end": end,
    }
