"""Resolved questions, from our JSON Lines, ForecastBench's fields or Olas's production log."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Any
from unicodedata import normalize

from mechsight.backtest.fields import Fields
from mechsight.jsonl import read_lines
from mechsight_core.errors import BadRequest
from prediction_sentence_embedding.question import unwrap
from prediction_sentence_embedding.question.kinds import read_kind

QUESTION_NAMES = ("question", "question_text", "prompt")
OUTCOME_NAMES = ("outcome", "final_outcome")


@dataclass(frozen=True, slots=True)
class Case:
    key: str  # names all that the forecaster is told, so never the outcome
    question: str
    as_of: datetime
    payout: float | None  # of a Yes share: 1, 0, or 0.5 if settled 50-50; None until settled
    market: str
    event: str  # the cases of one event are not independent
    kind: str
    context: dict[str, Any]  # the request_context that a trader would send
    source_content: dict[str, Any] | None = None  # None: search
    bid: float | None = None  # this and the ask: of a Yes share
    ask: float | None = None
    logged_p_yes: float | None = None  # what a production tool answered at the time
    logged_tool: str | None = None

    @property
    def outcome(self) -> bool | None:
        return bool(self.payout) if self.payout in (0, 1) else None

    @property
    def price(self) -> float | None:
        return self.context.get("market_prob")

    @property
    def platform(self) -> str | None:
        return self.context.get("type", "").lower() or None

    @property
    def closes_at(self) -> datetime | None:
        text = self.context.get("market_close_at")
        return datetime.fromisoformat(text) if text else None


@dataclass(frozen=True, slots=True)
class CaseFile:
    cases: list[Case]  # in order of key, so that any first few are a fair sample
    skipped: Counter[str]  # rows, by reason


def read_cases(path: Path) -> CaseFile:
    cases: dict[str, Case] = {}
    skipped: Counter[str] = Counter()
    for line in read_lines(path):
        fields = Fields(path, line)
        if reason := _reason_to_skip(fields):
            skipped[reason] += 1
            continue
        case = _read_case(fields)
        if (first := cases.setdefault(case.key, case)) is not case:
            if first.outcome != case.outcome:
                raise fields.problem("an earlier line gives it the other outcome. Remove one.")
            skipped["repeating an earlier row"] += 1
    if not cases:
        reasons = ", ".join(f"{count:,} {why}" for why, count in skipped.items()) or "none"
        raise BadRequest(f"{path.name} has no question to score (rows: {reasons}). Add some.")
    return CaseFile(_with_events(_with_markets([cases[key] for key in sorted(cases)])), skipped)


def _reason_to_skip(fields: Fields) -> str | None:
    if not fields.has(*OUTCOME_NAMES):
        raise fields.problem("it has no outcome. Add one: true, false, or null while unresolved.")
    if not fields.has(*QUESTION_NAMES):
        raise fields.problem("it has no question. Add one, or remove the line.")
    if fields.text(*QUESTION_NAMES) is None:
        return "with a blank question"
    if fields.outcome(*OUTCOME_NAMES) is None:
        return "unresolved"
    if (resolved_at := fields.time("resolved_at")) and resolved_at <= _asked_at(fields):
        return "asked after they resolved"
    return None


def _asked_at(fields: Fields) -> datetime:
    as_of = fields.time("as_of", "context_date", "requested_at", "predicted_at")
    if as_of is None:
        raise fields.problem("it has no as_of. Add the date of the forecast, such as 2026-03-15.")
    if as_of.date() > datetime.now(timezone.utc).date():
        raise fields.problem(f"as_of is {as_of.date()}, in the future. Give the forecast's date.")
    return as_of


def _read_case(fields: Fields) -> Case:
    question, source_content = fields.text(*QUESTION_NAMES) or "", fields.raw("source_content")
    if not isinstance(source_content, dict | None):
        raise fields.problem('source_content must be an object, such as {"pages": {URL: TEXT}}.')
    as_of, context = _asked_at(fields), _read_context(fields)
    told = json.dumps([question, as_of.isoformat(), context, source_content], sort_keys=True)
    logged_p_yes = _logged_forecast(fields)
    return Case(
        key=hashlib.sha256(told.encode()).hexdigest()[:20],
        question=question,
        as_of=as_of,
        payout=float(bool(fields.outcome(*OUTCOME_NAMES))),
        market=context.get("market_id", ""),
        event=fields.text("event_id") or "",
        kind=(fields.text("kind") or read_kind(unwrap(question)[0])).lower(),
        context=context,
        source_content=source_content,
        bid=fields.number("market_bid", most=1),
        ask=fields.number("market_ask", most=1),
        logged_p_yes=logged_p_yes,
        logged_tool=None if logged_p_yes is None else fields.text("tool_name", "tool", "model"),
    )


def _read_context(fields: Fields) -> dict[str, Any]:
    closes_at = fields.time("market_close_at")
    context = {
        "market_id": fields.text("market_id"),
        "type": fields.text("platform"),
        "description": fields.text("description"),
        "market_prob": fields.number("market_prob", "market_prob_at_prediction", most=1),
        "market_spread": fields.number("market_spread", "market_spread_at_prediction", most=1),
        "market_liquidity_usd": fields.number(
            "market_liquidity_usd", "market_liquidity_at_prediction"
        ),
        "market_close_at": closes_at and closes_at.isoformat(),
    }
    return {name: value for name, value in context.items() if value is not None}


def _logged_forecast(fields: Fields) -> float | None:
    is_valid = fields.text("prediction_parse_status") in (None, "valid")
    return fields.number("p_yes", most=1) if is_valid else None


def _with_markets(cases: list[Case]) -> list[Case]:
    """A case with no market_id belongs with any other that has the same wording."""
    wordings = [" ".join(normalize("NFKC", case.question).casefold().split()) for case in cases]
    markets: dict[str, str] = {}
    for wording, case in zip(wordings, cases, strict=True):
        if case.market:
            markets[wording] = case.market
    return [
        replace(case, market=case.market or markets.setdefault(wording, case.key))
        for wording, case in zip(wordings, cases, strict=True)
    ]


def _with_events(cases: list[Case]) -> list[Case]:
    """A market has one event, and is its own where no row names one."""
    events = {case.market: case.event for case in cases if case.event}
    return [replace(c, event=events.get(c.market) or f"market {c.market}") for c in cases]
