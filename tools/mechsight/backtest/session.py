"""What a backtest and a track record share: the set-up, the asking, and the outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mechsight.backtest import report, results
from mechsight.backtest.cases import Case
from mechsight.backtest.contest import settled_entries
from mechsight.backtest.ledger import Answer, Ledger, Setup
from mechsight.backtest.runner import Refresh, Runner
from mechsight.backtest.spending import Cap
from mechsight.backtest.summary import Summary, summarise
from mechsight.backtest.terminal import progress_bar
from mechsight.operator_keys import read_keychain
from mechsight_core.errors import BadRequest, SetupError, quoted
from mechsight_core.models import Price, price_per_million, public_name
from mechsight_core.settings import Settings
from prediction_sentence_embedding.models.choice import model_for, uses_embedded_model
from prediction_sentence_embedding.models.hosted import sample_count
from prediction_sentence_embedding.pooling.calibration import SHIPPED, load_calibration
from prediction_sentence_embedding.variants import VARIANTS

Ending = tuple[Summary | None, str | None]  # once anything is asked; and why it stopped early


@dataclass(frozen=True, slots=True)
class Plan:
    folder: Path
    tool: str
    keys: Path | None
    max_usd: float
    price: Price | None
    workers: int
    limit: int | None
    retry_failed: bool


def read_settings(plan: Plan) -> Settings:
    """Reused research would make one answer depend on another, and hide its cost."""
    return Settings(read_keychain(plan.keys, return_source_content="true", reuse_s="0"))


def read_setup(plan: Plan, settings: Settings, evidence: str) -> Setup:
    if plan.tool not in VARIANTS:
        raise BadRequest(f"--tool is {quoted(plan.tool)}. Use one of: {', '.join(VARIANTS)}.")
    model = model_for(settings, plan.tool)
    calibration = load_calibration(settings, model)
    coefficients = {} if calibration is SHIPPED else calibration.coefficients()
    return Setup(plan.tool, public_name(model), evidence, coefficients)


def read_cap(plan: Plan, settings: Settings, setup: Setup) -> Cap:
    if uses_embedded_model(settings):
        return Cap(plan.max_usd, (0, 0))
    if (price := plan.price or price_per_million(setup.model)) is None:
        raise SetupError(
            f"The price of {setup.model} is not known, so spending cannot be capped. Give it in "
            "dollars for a million tokens in and out, such as --price 2 8, or --price 0 0 if free."
        )
    return Cap(plan.max_usd, price, plan.price is not None, sample_count(settings, plan.tool))


def ask(
    plan: Plan,
    runner: Runner,
    waiting: Sequence[Case],
    done: int = 0,
    refresh: Refresh = lambda case: case,
) -> str | None:
    """Return why it stopped early, if it did."""
    if not waiting:
        return None
    if runner.settings.flag("second_search") and any(c.source_content is None for c in waiting):
        runner = replace(runner, cap=replace(runner.cap, rounds=2))
    # The embedded model answers one question at a time, and waiting would count as its latency.
    workers = 1 if uses_embedded_model(runner.settings) else plan.workers
    with progress_bar(done + len(waiting), done, lambda: runner.ledger.spent_usd) as progress:
        return runner.ask_all(waiting, workers, refresh, *progress)


def write_outputs(
    title: str,
    ledger: Ledger,
    setup: Setup,
    cases: Sequence[Case],
    answers: Mapping[str, Answer],
    notes: Sequence[str],
) -> Summary:
    entries = settled_entries(cases, answers)
    summary = summarise(cases, answers, entries, setup, spent_usd=ledger.spent_usd, notes=notes)
    _write_whole(ledger.folder / results.FILE_NAME, results.results_text(cases, answers, setup))
    page = report.report_html(title, summary, cases, answers, entries)
    _write_whole(ledger.folder / report.FILE_NAME, page)
    return summary


def _write_whole(path: Path, text: str) -> None:
    """A kill leaves the old file or the new one, never half of either."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
