"""The HTML report: one file that loads nothing and runs no script."""

from collections.abc import Mapping, Sequence

from jinja2 import Environment, StrictUndefined

from mechsight.backtest.cases import Case
from mechsight.backtest.contest import Entry, Forecasts, decided
from mechsight.backtest.ledger import Answer
from mechsight.backtest.profit import dollars
from mechsight.backtest.profit_chart import draw_profits
from mechsight.backtest.summary import Summary
from mechsight_core.package_data import read_data
from mechsight_core.request import printable
from prediction_sentence_embedding.question import Question, unwrap

FILE_NAME = "report.html"
MOST_MISSES, MOST_UNSETTLED = 15, 30


def report_html(
    title: str,
    summary: Summary,
    cases: Sequence[Case],
    answers: Mapping[str, Answer],
    entries: Sequence[Entry],
) -> str:
    unsettled = [
        (case, p_yes)
        for case in cases
        if case.payout is None and (p_yes := answers[case.key].p_yes) is not None
    ]
    unsettled.sort(key=lambda pair: pair[0].closes_at or pair[0].as_of)
    templates = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, optimized=False
    )
    page = templates.from_string(read_data(__package__, "report.html.jinja")).render(
        title=title,
        summary=summary,
        chart=draw_profits(entries),
        misses=_worst_by_event(decided([(each.case, each.p_yes) for each in entries]))[
            :MOST_MISSES
        ],
        unsettled=unsettled[:MOST_UNSETTLED],
        dollars=dollars,
        wording=_wording,
    )
    return printable(page)


def _worst_by_event(forecasts: Forecasts) -> Forecasts:
    worst: dict[str, tuple[Case, float]] = {}
    for pair in sorted(forecasts, key=lambda pair: -abs(pair[1] - bool(pair[0].outcome))):
        worst.setdefault(pair[0].event, pair)
    return list(worst.values())


def _wording(case: Case) -> str:
    text, outcomes = unwrap(case.question)
    return Question(text, outcomes=outcomes).with_outcomes()
