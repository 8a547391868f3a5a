"""What a run shows: scores and profits beside their baselines, failures, cost and caveats."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from mechsight.backtest.cases import Case
from mechsight.backtest.contest import (
    FORECASTER,
    MARKET,
    Entry,
    as_columns,
    contenders,
    decided,
    profits_of,
    scores_of,
)
from mechsight.backtest.ledger import LIVE, Answer, Setup
from mechsight.backtest.profit import Profit
from mechsight.backtest.scores import LEAST_EVENTS, Band, Score, reliability
from mechsight.backtest.splits import Part, split_scores


@dataclass(frozen=True, slots=True)
class Summary:
    setup: Setup
    asked: int
    markets: int
    events: int
    failed: int
    failures: dict[str, int]  # by message, commonest first
    settled: int  # among the answered, as are the next three
    settled_50_50: int
    unsettled: int
    yes_rate: float | None
    spent_usd: float  # all runs in this folder, with failed and interrupted calls
    cost_per_question_usd: float
    latency_median_s: float
    latency_p95_s: float
    scores: list[Score]
    profits: list[Profit]
    splits: dict[str, list[Part]]
    reliability: dict[str, list[Band]]
    warnings: list[str]

    def facts(self) -> dict[str, str]:
        facts = {
            "Model": f"{self.setup.model}, as {self.setup.tool}",
            "Evidence": self.setup.evidence,
            "Questions": f"{self.asked:,} (markets: {self.markets:,}; events: {self.events:,})",
            "Failed": f"{self.failed:,} ({self.failed / self.asked:.1%})",
            "Cost": f"${self.spent_usd:.4f} in all, ${self.cost_per_question_usd:.4f} a question",
            "Latency": f"{self.latency_median_s:.1f} s median, {self.latency_p95_s:.1f} s at p95",
        }
        if self.setup.evidence == LIVE:
            even = f" ({self.settled_50_50:,} at 50-50)" if self.settled_50_50 else ""
            facts["Settled"] = f"{self.settled:,}{even}, and {self.unsettled:,} to come"
        return facts if self.yes_rate is None else {**facts, "Resolved Yes": f"{self.yes_rate:.1%}"}


def summarise(
    cases: Sequence[Case],
    answers: Mapping[str, Answer],
    entries: Sequence[Entry],
    setup: Setup,
    *,
    spent_usd: float,
    notes: Sequence[str],
) -> Summary:
    """Every case must have an answer, though it may be a failure."""
    latest = [answers[case.key] for case in cases]
    field = contenders(entries)
    scored = {name: decided(field.get(name, [])) for name in (FORECASTER, MARKET)}
    _, outcomes, events = as_columns(scored[FORECASTER])
    if 0 < len(set(events)) < LEAST_EVENTS:
        notes = [*notes, f"Under {LEAST_EVENTS} events were scored: too few for an interval."]
    failed = sum(answer.p_yes is None for answer in latest)
    median_s, p95_s = np.percentile([answer.latency_s for answer in latest], [50, 95])
    return Summary(
        setup=setup,
        asked=len(cases),
        markets=len({case.market for case in cases}),
        events=len({case.event for case in cases}),
        failed=failed,
        failures=dict(Counter(a.message for a in latest if a.message).most_common()),
        settled=len(entries),
        settled_50_50=len(entries) - len(outcomes),
        unsettled=len(cases) - failed - len(entries),
        yes_rate=fmean(outcomes) if outcomes else None,
        spent_usd=spent_usd,
        cost_per_question_usd=fmean(answer.cost_usd for answer in latest),
        latency_median_s=float(median_s),
        latency_p95_s=float(p95_s),
        scores=scores_of(field),
        profits=profits_of(entries),
        splits=split_scores(entries),
        reliability={name: reliability(*as_columns(each)) for name, each in scored.items() if each},
        warnings=list(notes),
    )
