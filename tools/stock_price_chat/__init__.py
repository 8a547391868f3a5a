"""Stock chat: a plain-English question in, a figure from market data out."""

import json
from dataclasses import dataclass
from typing import Any

from mechsight_core.markets.source import price_source
from mechsight_core.markets.yahoo import Yahoo
from mechsight_core.request import Request
from mechsight_core.serve import Metadata, Reply, serve
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.find import find_figures
from stock_price_chat.knowledge import bar_rows, knowledge_csv, note_thinning
from stock_price_chat.local import model_sentence
from stock_price_chat.options import check_options, earlier_questions
from stock_price_chat.query import Declined, Query
from stock_price_chat.sentence import daily_closes, notes, statements
from stock_price_chat.understand import understand

__all__ = ["ALLOWED_TOOLS", "Answer", "ask", "run"]

ALLOWED_TOOLS = ["stock-price-chat"]
JSON_FIELDS = ("status", "symbols", "metric", "start", "end", "answers")


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    prompt: str
    metadata: Metadata
    figures: tuple[Figure, ...]  # with their prices, for tables and charts

    def as_json(self) -> str:
        fields = {name: self.metadata[name] for name in JSON_FIELDS}
        if bars := bar_rows(self.figures):
            fields["bars"] = bars
        return json.dumps({**fields, "text": self.text}, allow_nan=False)


def run(**kwargs: Any) -> Reply:
    """Return `(result, prompt, metadata)`. Never raises: see `metadata["status"]`."""
    answer = ask(**kwargs)
    if kwargs.get("format") == "json":
        return answer.as_json(), answer.prompt, answer.metadata
    return answer.text + daily_closes(answer.figures), answer.prompt, answer.metadata


def ask(**kwargs: Any) -> Answer:
    """Like `run`, for callers that lay the answer out themselves."""
    figures: list[Figure] = []
    text, prompt, metadata = serve(
        lambda request, found: (_answer(request, found, figures), request.prompt),
        ALLOWED_TOOLS,
        kwargs,
    )
    unknown = dict.fromkeys(("planner", "action", "metric", "start", "end"))
    blank: Metadata = {"status": "ok", **unknown, "knowledge": "", "symbols": [], "answers": []}
    return Answer(text, prompt, {**blank, **metadata}, tuple(figures))


def _answer(request: Request, metadata: Metadata, figures: list[Figure]) -> str:
    check_options(request)
    by_model = request.settings.choice("stock_sentence") == "model"
    source = price_source(request.settings, request.deadline)

    search = source.search if isinstance(source, Yahoo) else None
    understood = understand(request, earlier_questions(request), search)
    query, metadata["planner"] = understood.outcome, understood.planner
    if isinstance(query, Declined):
        metadata["status"] = query.status
        return query.message
    metadata.update(_reading(query))

    findings = find_figures(query, source, request)
    note_thinning(findings.figures)
    figures += findings.figures
    metadata["knowledge"] = knowledge = knowledge_csv(figures)
    metadata["answers"] = [figure.summary() for figure in figures]
    if findings.failures:
        metadata.update(status="error", error=type(findings.failures[0]).__name__)

    text = statements(findings, query.metric)
    if by_model and understood.action and not findings.failures:
        settings, deadline = request.settings, request.deadline
        action = understood.action
        text = model_sentence(request.prompt, action, knowledge, text, settings, deadline) or text
    return ("\n" if "\n" in text else " ").join([text, *notes(findings)]).strip()


def _reading(query: Query) -> Metadata:
    """What was understood, with the action in the form of the original tool."""
    symbols = [listing.symbol for listing in query.listings]
    start, end = (day and day.isoformat() for day in (query.period.start, query.period.end))
    params: dict[str, Any] = {
        "symbol": symbols[0] if len(symbols) == 1 else symbols,
        "date": (end or "latest") if start in (None, end) else f"{start}/{end or 'latest'}",
        "metric": query.metric,
    }
    if query.metric == "investment":
        params |= {"amount": query.amount, "currency": query.amount_currency}
    return {
        "action": {"action": "qStock", "params": params},
        "symbols": symbols,
        "metric": query.metric,
        "start": start,
        "end": end,
    }
