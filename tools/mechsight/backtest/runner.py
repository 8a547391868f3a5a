"""Ask the forecaster each case: a few at a time, within the cap, on record."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Event

from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import LIVE, Answer, Ledger, Setup
from mechsight.backtest.spending import Cap
from mechsight_core.errors import BadRequest, SetupError, ToolError
from mechsight_core.settings import Settings
from prediction_sentence_embedding import answering

MOST_FAILURES_IN_A_ROW = 10
INTERRUPTED = "Interrupted. Run the same command to continue."

Refresh = Callable[[Case], Case | None]  # the case as it stands now; None if it is not to be asked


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
    setup: Setup
    settings: Settings
    ledger: Ledger
    cap: Cap

    def ask_all(
        self,
        cases: Sequence[Case],
        workers: int,
        refresh: Refresh,
        interrupt: Event,
        on_done: Callable[[], None],
    ) -> str | None:
        """Return why it stopped early, if it did. Calls in flight always finish first."""
        waiting, answers = deque(cases), list[Answer]()
        flying: set[Future[Answer]] = set()
        trouble = None
        with ThreadPoolExecutor(workers) as threads:
            while True:
                while waiting and len(flying) < workers:
                    needed = self.cap.to_set_aside(self.ledger.dearest_usd)
                    is_at_cap = needed > 0 and self.ledger.spent_usd + needed > self.cap.most_usd
                    if trouble or interrupt.is_set() or is_at_cap:
                        break
                    try:
                        case = refresh(waiting.popleft())
                    except ToolError as error:
                        trouble = str(error)
                        break
                    if case is None:
                        on_done()
                        continue
                    self.ledger.start(case.key, needed)
                    flying.add(threads.submit(self._ask, case))
                if not flying:
                    break
                done, flying = wait(flying, return_when=FIRST_COMPLETED)
                for call in done:
                    answers.append(call.result())
                    trouble = trouble or _lasting_trouble(answers)
                    on_done()
        if trouble or not waiting:
            return trouble
        return INTERRUPTED if interrupt.is_set() else self._at_the_cap(len(waiting))

    def _ask(self, case: Case) -> Answer:
        given = answering.answer(
            tool=self.setup.tool,
            prompt=case.question,
            api_keys=self.settings,
            context_date=None if self.setup.evidence == LIVE else case.as_of.isoformat(),
            request_context=case.context,
            source_content=case.source_content,
        )
        answer = _read_answer(given, self.cap)
        self.ledger.finish(case.key, answer, given.prompt, given.metadata)
        return answer

    def _at_the_cap(self, left: int) -> str:
        return (
            f"Stopped with {left:,} questions left: ${self.ledger.spent_usd:.4f} is spent, and the "
            f"next may cost ${self.cap.to_set_aside(self.ledger.dearest_usd):.4f}, which would "
            f"pass the cap of ${self.cap.most_usd:g}. Raise --max-usd to continue."
        )


def _read_answer(given: answering.Answer, cap: Cap) -> Answer:
    forecast, metadata = given.forecast, given.metadata
    pooled = forecast.pooled if forecast else None
    return Answer(
        p_yes=forecast.p_yes if forecast else None,
        p_without_market=pooled.without_market if pooled else None,
        samples=metadata["samples"] if forecast else [],
        price_prior=pooled.price_prior if pooled else None,
        prior_trust=pooled.prior_trust if pooled else None,
        is_weak=bool(pooled and pooled.is_weak),
        deadline=metadata.get("deadline"),
        used_price=bool(pooled and pooled.market_prob is not None),
        market_liquidity_usd=pooled.liquidity_usd if pooled else None,
        market_spread=pooled.spread if pooled else None,
        error=None if forecast else metadata["error"],
        message=None if forecast else given.result,
        cost_usd=cap.cost_of(metadata),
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
