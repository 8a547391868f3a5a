"""Stock chat: a plain-English question in, figures from market data out."""

from dataclasses import replace
from typing import Any

from mechsight_core.markets.source import price_source
from mechsight_core.request import Request
from mechsight_core.serve import Metadata, Reply, serve
from stock_price_chat.answer import Answer, Found, answer_query
from stock_price_chat.declines import Declined
from stock_price_chat.figures.figure import Figure
from stock_price_chat.local import model_sentence
from stock_price_chat.options import check_options, earlier_questions
from stock_price_chat.typed import query_schema, read_query
from stock_price_chat.understand import understand

__all__ = ["ALLOWED_TOOLS", "Answer", "ask", "query_schema", "run"]

ALLOWED_TOOLS = ["stock-price-chat"]


def run(**kwargs: Any) -> Reply:
    """Return `(result, prompt, metadata)`. Never raises: see `metadata["status"]`."""
    answer = ask(**kwargs)
    result = answer.as_json() if kwargs.get("format") == "json" else answer.as_text()
    return result, answer.prompt, answer.metadata


def ask(**kwargs: Any) -> Answer:
    """Like `run`, for callers that lay the answer out themselves."""
    if kwargs.get("query") is not None and not kwargs.get("prompt"):
        kwargs["prompt"] = "A typed query"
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

    if (sent := request.extras.get("query")) is not None:
        found = answer_query(
            read_query(sent, source, request.as_of.date()), source, request, metadata
        )
    else:
        understood = understand(request, earlier_questions(request), source)
        query, metadata["planner"] = understood.outcome, understood.planner
        if isinstance(query, Declined):
            metadata["status"] = query.status
            return query.message
        found = answer_query(query, source, request, metadata)
        is_single = len(found.figures) == 1 and not (
            found.figures[0].aside or found.figures[0].rows
        )
        if by_model and is_single and metadata["status"] == "ok":
            found = _worded_by_model(found, request, metadata["knowledge"])
    figures += found.figures
    return found.text()


def _worded_by_model(found: Found, request: Request, knowledge: str) -> Found:
    settings, deadline, computed = request.settings, request.deadline, found.statements
    worded = model_sentence(request.prompt, knowledge, computed, settings, deadline)
    return replace(found, statements=worded or computed)
