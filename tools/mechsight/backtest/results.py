"""The results file: one flat row a question, for `calibrate` and for spreadsheets."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields

from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import Answer, Setup

VERSION = 2  # it only adds fields to version 1
FILE_NAME = "results.jsonl"
ANSWER_FIELDS = [field.name for field in fields(Answer)]


def results_text(cases: Iterable[Case], answers: Mapping[str, Answer], setup: Setup) -> str:
    rows = (
        {
            "version": VERSION,
            "key": case.key,
            "question": case.question,
            "as_of": case.as_of.isoformat(),
            "outcome": case.outcome,
            "payout": case.payout,
            "market_id": case.market,
            "event_id": case.event,
            "platform": case.platform,
            "kind": case.kind,
            "market_prob": case.price,
            "market_bid": case.bid,
            "market_ask": case.ask,
            "market_close_at": case.context.get("market_close_at"),
            "tool": setup.tool,
            "model": setup.model,
            **{name: getattr(answers[case.key], name) for name in ANSWER_FIELDS},
        }
        for case in cases
    )
    return "".join(f"{json.dumps(row)}\n" for row in rows)
