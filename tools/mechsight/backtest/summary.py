"""What a backtest shows: scores beside their baselines, failures, cost, latency and caveats."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

import numpy as np

from mechsight.backtest.cases import Case
from mechsight.backtest.knowledge import knowledge_warning
from mechsight.backtest.ledger import Answer, Setup
from mechsight.backtest.scores import LEAST_MARKETS, Band, Score, reliability, score

FORECASTER, MARKET = "Forecaster", "Market"


@dataclass(frozen=True, slots=True)
class Summary:
    setup: Setup
    asked: int
    markets: int
    failed: int
    failures: dict[str, int]  # by message, commonest first
    yes_rate: float | None  # among the answered
    spent_usd: float  # all runs in this folder, with failed and interrupted calls
    cost_per_question_usd: float
    latency_median_s: float
    latency_p95_s: float
    scores: list[Score]  # the forecaster's first; each gain is the forecaster's over that row
    reliability: dict[str, list[Band]]
    warnings: list[str]

    def facts(self) -> dict[str, str]:
        facts = {
            "Model": f"{self.setup.model}, as {self.setup.tool}",
            "Evidence": self.setup.evidence,
            "Questions": f"{self.asked:,}, on {self.markets:,} markets",
            "Failed": f"{self.failed:,} ({self.failed / self.asked:.1%})",
            "Cost": f"${self.spent_usd:.4f} in all, ${self.cost_per_question_usd:.4f} a question",
            "Latency": f"{self.latency_median_s:.1f} s median, {self.latency_p95_s:.1f} s at p95",
        }
        return facts if self.yes_rate is None else {**facts, "Resolved Yes": f"{self.yes_rate:.1%}"}


def summarise(
    cases: Sequence[Case],
    answers: Mapping[str, Answer],
    setup: Setup,
    *,
    spent_usd: float,
    cutoff: date | None,
    notes: Sequence[str],
) -> Summary:
    """Every case must have an answer, though it may be a failure."""
    latest = [answers[case.key] for case in cases]
    columns = _forecasts(cases, latest)
    ours = columns[FORECASTER]
    median_s, p95_s = np.percentile([answer.latency_s for answer in latest], [50, 95])
    return Summary(
        setup=setup,
        asked=len(cases),
        markets=len({case.market for case in cases}),
        failed=len(cases) - len(ours),
        failures=dict(Counter(a.message for a in latest if a.message).most_common()),
        yes_rate=fmean(cases[row].outcome for row in ours) if ours else None,
        spent_usd=spent_usd,
        cost_per_question_usd=fmean(answer.cost_usd for answer in latest),
        latency_median_s=float(median_s),
        latency_p95_s=float(p95_s),
        scores=[
            score(
                name,
                *_with_outcomes(column, cases),
                reference=None if name == FORECASTER else [ours[row] for row in column],
            )
            for name, column in columns.items()
            if column
        ],
        reliability={
            name: reliability(*_with_outcomes(columns[name], cases))
            for name in (FORECASTER, MARKET)
            if columns[name]
        },
        warnings=[*notes, *_caveats(cases, len({cases[r].market for r in ours}), setup, cutoff)],
    )


def _forecasts(cases: Sequence[Case], answers: Sequence[Answer]) -> dict[str, dict[int, float]]:
    """Each contender's forecasts by row, for the rows that the forecaster answered."""
    rows = [row for row, answer in enumerate(answers) if answer.error is None]
    base_rate = fmean([cases[row].outcome for row in rows] or [0])
    has_prices = any("market_prob" in case.context for case in cases)
    columns: dict[str, Sequence[float | None]] = {
        FORECASTER: [answer.p_yes for answer in answers],
        "Without the price": [a.p_without_market if has_prices else None for a in answers],
        MARKET: [case.context.get("market_prob") for case in cases],
        "Logged forecast": [case.logged_p_yes for case in cases],
        "Base rate": [base_rate] * len(cases),
    }
    return {
        name: {row: p_yes for row in rows if (p_yes := column[row]) is not None}
        for name, column in columns.items()
    }


def _with_outcomes(
    column: Mapping[int, float], cases: Sequence[Case]
) -> tuple[list[float], list[bool], list[str]]:
    scored = [cases[row] for row in column]
    return list(column.values()), [c.outcome for c in scored], [c.market for c in scored]


def _caveats(cases: Sequence[Case], markets: int, setup: Setup, cutoff: date | None) -> list[str]:
    caveats = []
    if warning := knowledge_warning(setup.model, [case.as_of.date() for case in cases], cutoff):
        caveats.append(warning)
    if searched := sum(case.source_content is None for case in cases):
        caveats.append(
            f"Evidence for {searched:,} questions was searched for after the fact. Later pages are "
            "left out, but a misdated one can give an outcome away."
        )
    if setup.evidence == "replayed":
        caveats.append("The evidence is an earlier backtest's, and that one's warnings hold here.")
    if markets < LEAST_MARKETS:
        caveats.append(f"Under {LEAST_MARKETS} markets were scored: too few for an interval.")
    return caveats
