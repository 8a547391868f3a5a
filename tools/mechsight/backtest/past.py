"""One backtest from start to end: ask what is left of a file's questions, and score them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from mechsight.backtest import results, session
from mechsight.backtest.cases import Case, read_cases
from mechsight.backtest.knowledge import knowledge_warning
from mechsight.backtest.ledger import Ledger, Setup, recorded_evidence
from mechsight.backtest.repooling import repooled
from mechsight.backtest.runner import Runner, still_to_ask
from mechsight.backtest.session import Ending, Plan
from mechsight_core.errors import BadRequest


@dataclass(frozen=True, slots=True)
class Questions:
    file: Path
    replay: Path | None
    no_evidence: bool
    cutoff: date | None


def run_backtest(plan: Plan, questions: Questions) -> Ending:
    cases, notes = _choose_cases(plan, questions)
    settings = session.read_settings(plan)
    evidence = "none" if questions.no_evidence else "replayed" if questions.replay else "found"
    setup = session.read_setup(plan, settings, evidence)
    cap = session.read_cap(plan, settings, setup)
    ledger = Ledger(plan.folder)
    ledger.adopt(setup)

    waiting = still_to_ask(cases, ledger.answers, retry_failed=plan.retry_failed)
    # A question that failed after its search is not searched for, and paid for, again.
    if retried := {case.key for case in waiting} & ledger.answers.keys():
        waiting = _with_evidence(waiting, recorded_evidence(plan.folder, retried))
    runner = Runner(setup, settings, ledger, cap)
    stopped = session.ask(plan, runner, waiting, done=len(cases) - len(waiting))

    if not (asked := [case for case in cases if case.key in ledger.answers]):
        return None, stopped
    if len(asked) < len(cases):
        notes.append(f"Unfinished: {len(cases) - len(asked):,} questions have not been asked.")
    answers = {case.key: repooled(case, ledger.answers[case.key], setup) for case in asked}
    if moved := sum(answer.p_yes != ledger.answers[key].p_yes for key, answer in answers.items()):
        notes.append(
            f"Forecasts by another release, pooled again from their samples: {moved:,}. "
            "The journal keeps their first numbers."
        )
    notes += _leaks(asked, setup, questions.cutoff)
    title = f"Backtest of {questions.file.name}"
    return session.write_outputs(title, ledger, setup, asked, answers, notes), stopped


def _choose_cases(plan: Plan, questions: Questions) -> tuple[list[Case], list[str]]:
    if questions.replay and questions.no_evidence:
        raise BadRequest("--replay gives evidence and --no-evidence withholds it. Choose one.")
    if questions.file.resolve() == (plan.folder / results.FILE_NAME).resolve():
        raise BadRequest(f"The results would overwrite {questions.file}. Name another --out.")
    file = read_cases(questions.file)
    cases, skipped = file.cases[: plan.limit], file.skipped
    if questions.no_evidence:
        cases = [replace(case, source_content={"pages": {}}) for case in cases]
    if replay := questions.replay:
        evidence = recorded_evidence(replay, {case.key for case in cases})
        if not evidence:
            raise BadRequest(f"{replay} has no evidence for these questions. Name another.")
        skipped["with no evidence to replay"] = len(cases) - len(evidence)
        cases = _with_evidence([case for case in cases if case.key in evidence], evidence)
    return cases, [f"Rows left out, {why}: {count:,}." for why, count in skipped.items() if count]


def _with_evidence(cases: list[Case], evidence: dict[str, dict[str, Any]]) -> list[Case]:
    return [replace(c, source_content=evidence.get(c.key, c.source_content)) for c in cases]


def _leaks(cases: Sequence[Case], setup: Setup, cutoff: date | None) -> Iterator[str]:
    if warning := knowledge_warning(setup.model, [case.as_of.date() for case in cases], cutoff):
        yield warning
    if searched := sum(case.source_content is None for case in cases):
        yield (
            f"Evidence for {searched:,} questions was searched for after the fact. Later pages are "
            "left out, but a misdated one can give an outcome away."
        )
    if setup.evidence == "replayed":
        yield "The evidence is an earlier backtest's, and that one's warnings hold here."
