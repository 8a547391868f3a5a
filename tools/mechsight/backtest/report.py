"""The HTML report: one file that loads nothing and runs no script."""

from collections.abc import Mapping, Sequence

from jinja2 import Environment, StrictUndefined

from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import Answer
from mechsight.backtest.summary import Summary
from mechsight_core.package_data import read_data
from mechsight_core.request import printable

FILE_NAME = "report.html"
MOST_MISSES = 15


def report_html(
    title: str, summary: Summary, cases: Sequence[Case], answers: Mapping[str, Answer]
) -> str:
    answered = [(case, p_yes) for case in cases if (p_yes := answers[case.key].p_yes) is not None]
    answered.sort(key=lambda pair: abs(pair[1] - pair[0].outcome), reverse=True)
    worst_by_market: dict[str, tuple[Case, float]] = {}
    for case, p_yes in answered:
        worst_by_market.setdefault(case.market, (case, p_yes))

    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = templates.from_string(read_data(__package__, "report.html.jinja")).render(
        title=title, summary=summary, misses=list(worst_by_market.values())[:MOST_MISSES]
    )
    return printable(page)
