"""One backtest from start to end: check the set-up, ask what is left, and write the outputs."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from mechsight.backtest import report, results
from mechsight.backtest.cases import Case, read_cases
from mechsight.backtest.ledger import Ledger, Setup, recorded_evidence
from mechsight.backtest.runner import Runner, still_to_ask
from mechsight.backtest.spending import Cap
from mechsight.backtest.summary import Summary, summarise
from mechsight.backtest.terminal import progress_bar
from mechsight.operator_keys import read_keychain
from mechsight_core.errors import BadRequest, SetupError, quoted
from mechsight_core.models import Price, price_per_million, public_name
from mechsight_core.settings import Settings
from prediction_sentence_embedding import run
from prediction_sentence_embedding.models.choice import model_for, uses_embedded_model
from prediction_sentence_embedding.pooling.calibration import SHIPPED, load_calibration
from prediction_sentence_embedding.variants import VARIANTS


@dataclass(frozen=True, slots=True)
class Plan:
    file: Path
    folder: Path
    tool: str
    keys: Path | None
    max_usd: float
    price: Price | None
    workers: int
    limit: int | None
    replay: Path | None
    no_evidence: bool
    retry_failed: bool
    cutoff: date | None


def run_backtest(plan: Plan) -> tuple[Summary | None, str | None]:
    """The summary, if anything has been asked; and why it stopped early, if it did."""
    cases, notes = _choose_cases(plan)
    settings = Settings(read_keychain(plan.keys, return_source_content="true"))
    setup = _read_setup(plan, settings)
    is_embedded = uses_embedded_model(settings)
    cap = Cap(plan.max_usd, (0, 0)) if is_embedded else _hosted_cap(plan, setup.model)
    ledger = Ledger(plan.folder, setup)

    # The embedded model answers one question at a time, and waiting would count as its latency.
    runner = Runner(run, plan.tool, settings, ledger, cap, 1 if is_embedded else plan.workers)
    waiting = still_to_ask(cases, ledger.answers, retry_failed=plan.retry_failed)
    # A question that failed after its search is not searched for, and paid for, again.
    if retried := {case.key for case in waiting} & ledger.answers.keys():
        waiting = _with_evidence(waiting, recorded_evidence(plan.folder, retried))
    done = len(cases) - len(waiting)
    with progress_bar(len(cases), done, lambda: ledger.spent_usd) as (interrupt, advance):
        stopped = runner.ask_all(waiting, interrupt, advance)

    if not (asked := [case for case in cases if case.key in ledger.answers]):
        return None, stopped
    if len(asked) < len(cases):
        notes.append(f"Unfinished: {len(cases) - len(asked):,} questions have not been asked.")
    summary = summarise(
        asked, ledger.answers, setup, spent_usd=ledger.spent_usd, cutoff=plan.cutoff, notes=notes
    )
    page = report.report_html(plan.file.name, summary, asked, ledger.answers)
    _write_whole(plan.folder / report.FILE_NAME, page)
    _write_whole(
        plan.folder / results.FILE_NAME, results.results_text(asked, ledger.answers, setup)
    )
    return summary, stopped


def _choose_cases(plan: Plan) -> tuple[list[Case], list[str]]:
    if plan.replay and plan.no_evidence:
        raise BadRequest("--replay gives evidence and --no-evidence withholds it. Choose one.")
    if plan.file.resolve() == (plan.folder / results.FILE_NAME).resolve():
        raise BadRequest(f"The results would overwrite {plan.file}. Name another --out folder.")
    file = read_cases(plan.file)
    cases, skipped = file.cases[: plan.limit], file.skipped
    if plan.no_evidence:
        cases = [replace(case, source_content={"pages": {}}) for case in cases]
    if plan.replay:
        evidence = recorded_evidence(plan.replay, {case.key for case in cases})
        if not evidence:
            raise BadRequest(f"{plan.replay} has no evidence for these questions. Name another.")
        skipped["with no evidence to replay"] = len(cases) - len(evidence)
        cases = _with_evidence([case for case in cases if case.key in evidence], evidence)
    return cases, [f"Rows left out, {why}: {count:,}." for why, count in skipped.items() if count]


def _with_evidence(cases: list[Case], evidence: dict[str, dict[str, Any]]) -> list[Case]:
    return [replace(c, source_content=evidence.get(c.key, c.source_content)) for c in cases]


def _read_setup(plan: Plan, settings: Settings) -> Setup:
    if plan.tool not in VARIANTS:
        raise BadRequest(f"--tool is {quoted(plan.tool)}. Use one of: {', '.join(VARIANTS)}.")
    model = model_for(settings, plan.tool)
    calibration = load_calibration(settings, model)
    return Setup(
        tool=plan.tool,
        model=public_name(model),
        evidence="none" if plan.no_evidence else "replayed" if plan.replay else "found",
        calibration={} if calibration is SHIPPED else calibration.coefficients(),
    )


def _hosted_cap(plan: Plan, model: str) -> Cap:
    if (price := plan.price or price_per_million(model)) is None:
        raise SetupError(
            f"The price of {model} is not known, so spending cannot be capped. Give it in dollars "
            "for a million tokens in and out, such as --price 2 8, or --price 0 0 if it is free."
        )
    return Cap(plan.max_usd, price, is_operators_price=plan.price is not None)


def _write_whole(path: Path, text: str) -> None:
    """A kill leaves the old file or the new one, never half of either."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
