"""The forecaster beside its rivals on one set of questions: scores and profits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import Answer
from mechsight.backtest.profit import Profit, Wager, is_tradable, profit, wager
from mechsight.backtest.scores import Score, score

FORECASTER, UNPRICED, MARKET = "Forecaster", "Without the price", "Market"
LOGGED, BASE_RATE = "Logged forecast", "Base rate"
BETTORS = (FORECASTER, UNPRICED, LOGGED)

Forecasts = list[tuple[Case, float]]


@dataclass(frozen=True, slots=True)
class Entry:
    """A settled question that the forecaster answered."""

    case: Case
    answer: Answer
    p_yes: float
    wagers: dict[str, Wager]  # by bettor; empty where no trader could bet


def settled_entries(cases: Sequence[Case], answers: Mapping[str, Answer]) -> list[Entry]:
    entries = []
    for case in cases:
        answer = answers[case.key]
        if answer.p_yes is not None and case.payout is not None:
            views = (answer.p_yes, answer.p_without_market, case.logged_p_yes)
            bettors = zip(BETTORS, views, strict=True) if is_tradable(case) else ()
            wagers = {name: wager(case, p_yes) for name, p_yes in bettors if p_yes is not None}
            entries.append(Entry(case, answer, answer.p_yes, wagers))
    return entries


def contenders(entries: Sequence[Entry]) -> dict[str, Forecasts]:
    """Those that have a forecast for any of these questions."""
    base_rate = fmean([e.case.outcome for e in entries if e.case.outcome is not None] or [0])
    has_prices = any(entry.case.price is not None for entry in entries)
    columns: dict[str, Sequence[float | None]] = {
        FORECASTER: [entry.p_yes for entry in entries],
        UNPRICED: [entry.answer.p_without_market if has_prices else None for entry in entries],
        MARKET: [entry.case.price for entry in entries],
        LOGGED: [entry.case.logged_p_yes for entry in entries],
        BASE_RATE: [base_rate] * len(entries),
    }
    found = {
        name: [(e.case, p) for e, p in zip(entries, column, strict=True) if p is not None]
        for name, column in columns.items()
    }
    return {name: forecasts for name, forecasts in found.items() if forecasts}


def decided(forecasts: Forecasts) -> Forecasts:
    """A 50-50 settlement pays a bet, and has no outcome to score."""
    return [(case, p_yes) for case, p_yes in forecasts if case.outcome is not None]


def as_columns(forecasts: Forecasts) -> tuple[list[float], list[bool], list[str]]:
    cases = [case for case, _ in forecasts]
    return [p for _, p in forecasts], [c.payout == 1 for c in cases], [c.event for c in cases]


def scores_of(field: dict[str, Forecasts]) -> list[Score]:
    """The forecaster's first; each gain is the forecaster's over that row."""
    ours = {case.key: p_yes for case, p_yes in field.get(FORECASTER, [])}
    return [
        score(
            name,
            *as_columns(scored),
            reference=None if name == FORECASTER else [ours[case.key] for case, _ in scored],
        )
        for name, forecasts in field.items()
        if (scored := decided(forecasts))
    ]


def profits_of(entries: Sequence[Entry]) -> list[Profit]:
    return [
        profit(name, wagers)
        for name in BETTORS
        if (wagers := [entry.wagers[name] for entry in entries if name in entry.wagers])
    ]
