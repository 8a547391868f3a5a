"""Ask the forecaster each case as of its date: a few at a time, within the cap, on record."""

import json
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Event
from typing import Any

from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import Answer, Ledger
from mechsight.backtest.spending import Cap
from mechsight_core.errors import BadRequest, SetupError
from mechsight_core.serve import Reply
from mechsight_core.settings import Settings

MOST_FAILURES_IN_A_ROW = 10
INTERRUPTED = "Interrupted. Run the same command to continue."


def still_to_ask(
    cases: Sequence[Case], answers: Mapping[str, Answer], *, retry_failed: bool
) -> list[Case]:
    """A faulty set-up says nothing about a case, so such a failure is always tried again."""
    failed = [case for case in cases if case.key in answers and answers[case.key].error]
    return [case for case in cases if case.key not in answers] + [
        case for case in failed if retry_failed or answers[case.key].error == SetupError.__name__
    ]


@dataclass(frozen=True, slots=True)
class Runner:
    run: Callable[..., Reply]
    tool: str
    settings: Settings
    ledger: Ledger
    cap: Cap
    workers: int

    def ask_all(
        self, cases: Sequence[Case], interrupt: Event, on_answer: Callable[[], None]
    ) -> str | None:
        """Return why it stopped early, if it did. Calls in flight always finish first."""
        waiting, answers = deque(cases), list[Answer]()
        flying: set[Future[Answer]] = set()
        trouble = None
        with ThreadPoolExecutor(self.workers) as threads:
            while True:
                while waiting and len(flying) < self.workers:
                    if trouble or interrupt.is_set() or not self._reserve(waiting[0]):
                        break
                    flying.add(threads.submit(self._ask, waiting.popleft()))
                if not flying:
                    break
                done, flying = wait(flying, return_when=FIRST_COMPLETED)
                for call in done:
                    answers.append(call.result())
                    trouble = trouble or _lasting_trouble(answers)
                    on_answer()
        if trouble or not waiting:
            return trouble
        return INTERRUPTED if interrupt.is_set() else self._at_the_cap(len(waiting))

    def _reserve(self, case: Case) -> bool:
        needed = self.cap.to_set_aside(self.ledger.dearest_usd)
        if needed > 0 and self.ledger.spent_usd + needed > self.cap.most_usd:
            return False
        self.ledger.start(case.key, needed)
        return True

    def _ask(self, case: Case) -> Answer:
        result, prompt, metadata = self.run(
            tool=self.tool,
            prompt=case.question,
            api_keys=self.settings,
            context_date=case.as_of.isoformat(),
            request_context=case.context,
            source_content=case.source_content,
        )
        answer = _read_answer(result, metadata, self.cap)
        self.ledger.finish(case.key, answer, prompt, metadata)
        return answer

    def _at_the_cap(self, left: int) -> str:
        return (
            f"Stopped with {left:,} questions left: ${self.ledger.spent_usd:.4f} is spent, and the "
            f"next may cost ${self.cap.to_set_aside(self.ledger.dearest_usd):.4f}, which would "
            f"pass the cap of ${self.cap.most_usd:g}. Raise --max-usd to continue."
        )


def _read_answer(result: str, metadata: dict[str, Any], cap: Cap) -> Answer:
    answered, pooling = metadata["status"] == "ok", metadata.get("pooling", {})
    return Answer(
        p_yes=json.loads(result)["p_yes"] if answered else None,
        p_without_market=pooling.get("without_market"),
        samples=metadata["samples"] if answered else [],
        price_prior=pooling.get("price_prior"),
        used_price=pooling.get("market_prob") is not None,
        market_liquidity_usd=pooling.get("liquidity_usd"),
        market_spread=pooling.get("spread"),
        error=None if answered else metadata["error"],
        message=None if answered else result,
        cost_usd=cap.cost_of(metadata.get("usage", {}), answered=answered),
        latency_s=metadata["timings"]["total"],
    )


def _lasting_trouble(answers: Sequence[Answer]) -> str | None:
    """A wrong key or an outage would otherwise turn the whole file into failures."""
    last, recent = answers[-1], answers[-MOST_FAILURES_IN_A_ROW:]
    if last.error == SetupError.__name__:
        return last.message
    failures = sum(answer.error not in (None, BadRequest.__name__) for answer in recent)
    if failures == MOST_FAILURES_IN_A_ROW:
        return (
            f"Stopped after {failures} failures in a row. The last: {last.message} "
            "When that is mended, continue with --retry-failed."
        )
    return None
