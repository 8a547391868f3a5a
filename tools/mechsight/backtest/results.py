"""A backtest's results file: one flat row a question, for `calibrate` and for spreadsheets."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict

from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import Answer, Setup

VERSION = 1
FILE_NAME = "results.jsonl"


def results_text(cases: Iterable[Case], answers: Mapping[str, Answer], setup: Setup) -> str:
    rows = (
        {
            "version": VERSION,
            "key": case.key,
            "question": case.question,
            "as_of": case.as_of.isoformat(),
            "outcome": case.outcome,
            "market_id": case.market,
            "market_prob": case.context.get("market_prob"),
            "tool": setup.tool,
            "model": setup.model,
            **asdict(answers[case.key]),
        }
        for case in cases
        if case.key in answers
    )
    return "".join(f"{json.dumps(row)}\n" for row in rows)
