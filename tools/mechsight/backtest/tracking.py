"""A track record: forecasts of Polymarket's open markets, settled as they resolve.

Each market is forecast once, while it is open, and that number is never changed.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta, timezone

from mechsight.backtest import ledger as journal
from mechsight.backtest import session
from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import LIVE, Ledger, Setup
from mechsight.backtest.repooling import repooled
from mechsight.backtest.runner import MOST_FAILURES_IN_A_ROW, Runner, still_to_ask
from mechsight.backtest.session import Ending, Plan
from mechsight.polymarket.address import Address
from mechsight.polymarket.client import Polymarket
from mechsight.polymarket.market import Market
from mechsight_core.errors import BadRequest, ServiceError, SetupError, ToolError
from mechsight_core.settings import Settings
from prediction_sentence_embedding.question.kinds import read_kind

# The Olas trader's own choice of markets.
CATEGORIES = (
    "business politics science technology health entertainment weather finance international"
).split()
HIDDEN_TAG = "hide-from-new"
LOOK_UPS_AT_ONCE = 8


@dataclass(frozen=True, slots=True)
class Choice:
    """The markets at these addresses or, with none, those of the categories that close soon."""

    addresses: Sequence[Address]
    categories: Sequence[str]
    days: float


def run_track(plan: Plan, choice: Choice | None) -> Ending:
    """With no choice of markets it only settles, which needs no model."""
    settings = session.read_settings(plan)
    if choice is None and not (plan.folder / journal.FILE_NAME).is_file():
        raise BadRequest(f"{plan.folder} holds no track record. Name its folder with --out.")
    ledger = Ledger(plan.folder)
    if ledger.setup and ledger.setup.evidence != LIVE:
        raise SetupError(f"{plan.folder} holds a backtest. Name another --out folder.")

    record, stopped = _Record(ledger, Polymarket(settings)), None
    try:
        stopped = record.settle()
        if choice:
            stopped = record.forecast(plan, settings, choice) or stopped
    except ToolError as error:  # what has settled is still worth a report
        stopped = str(error)

    if not (ledger.setup and (cases := record.cases())):
        passed = " ".join(record.passed_over())
        return None, stopped or f"There is no open market to track. {passed}".strip()
    notes = [*record.passed_over(), *_caveats(cases, ledger, ledger.setup)]
    title = "Track record on Polymarket"
    return session.write_outputs(title, ledger, ledger.setup, cases, ledger.answers, notes), stopped


class _Record:
    def __init__(self, ledger: Ledger, polymarket: Polymarket) -> None:
        self._ledger, self._polymarket = ledger, polymarket
        self._listed: dict[str, Market] = {}
        self._passed: Counter[str] = Counter()

    def cases(self) -> list[Case]:
        return [
            replace(_case(*self._quote(key)), payout=self._ledger.payouts.get(key))
            for key in sorted(self._ledger.answers)
        ]

    def passed_over(self) -> list[str]:
        return [f"Markets {why}: {count:,}." for why, count in self._passed.items()]

    def settle(self) -> str | None:
        """Return why any look-up failed. A few do not keep the others from settling."""
        unsettled = {
            key: self._quote(key)[0]
            for key, answer in self._ledger.answers.items()
            if not answer.error and key not in self._ledger.payouts
        }
        threads, trouble, failures = ThreadPoolExecutor(LOOK_UPS_AT_ONCE), None, 0
        try:
            calls = [threads.submit(self._polymarket.afresh, each) for each in unsettled.values()]
            for (key, quoted), call in zip(unsettled.items(), calls, strict=True):
                try:
                    self._take_note(key, quoted, call.result())
                    failures = 0
                except ServiceError as error:
                    trouble, failures = f"Not every market was looked up. {error}", failures + 1
                    if failures == MOST_FAILURES_IN_A_ROW:
                        break
        finally:
            threads.shutdown(cancel_futures=True)
        return trouble

    def _take_note(self, key: str, quoted: Market, market: Market | None) -> None:
        if market is None:
            self._passed["no longer listed, so not settled"] += 1
        elif (payout := market.payout_of(quoted.outcomes[0])) is not None:
            self._ledger.settle(key, payout)
        elif market.status == "disputed":
            self._passed["in dispute, so not yet settled"] += 1

    def forecast(self, plan: Plan, settings: Settings, choice: Choice) -> str | None:
        setup = session.read_setup(plan, settings, LIVE)
        cap = session.read_cap(plan, settings, setup)
        self._ledger.adopt(setup)
        now = datetime.now(timezone.utc)
        for key, market in {_key(market): market for market in self._find(choice, now)}.items():
            if not (why := _reason_to_pass(market, now)):
                self._listed[key] = market
            elif key not in self._ledger.answers:
                self._passed[f"passed over as {why}"] += 1
        # In order of key, so that a run that stops early has still asked a fair sample.
        cases = [_case(self._listed[key], now) for key in sorted(self._listed)]
        waiting = still_to_ask(cases, self._ledger.answers, retry_failed=plan.retry_failed)
        runner = Runner(setup, settings, self._ledger, cap)
        return session.ask(plan, runner, waiting[: plan.limit], refresh=self._refresh)

    def _find(self, choice: Choice, now: datetime) -> Iterator[Market]:
        if choice.addresses:
            for address in choice.addresses:
                yield from self._polymarket.event_at(address).markets
            return
        until = now + timedelta(days=choice.days)
        for category in choice.categories or CATEGORIES:
            for event in self._polymarket.open_events(category, now, until):
                if HIDDEN_TAG not in event.tags or choice.categories:
                    yield from (
                        market
                        for market in event.markets
                        if market.is_yes_no and market.closes_at and market.closes_at <= until
                    )

    def _refresh(self, case: Case) -> Case | None:
        """The list may be an hour old, and fresh news against a stale price would be a leak."""
        market = self._polymarket.afresh(self._listed[case.key])
        now = datetime.now(timezone.utc)
        if market is None or _reason_to_pass(market, now):
            self._passed["passed over as closed before their turn"] += 1
            return None
        self._ledger.quote(case.key, {"as_of": now.isoformat(), **asdict(market)})
        return _case(market, now)

    def _quote(self, key: str) -> tuple[Market, datetime]:
        fields = dict(self._ledger.quotes[key])
        as_of = datetime.fromisoformat(fields.pop("as_of"))
        return Market(**fields), as_of


def _key(market: Market) -> str:
    return hashlib.sha256(market.market_id.encode()).hexdigest()[:20]


def _case(market: Market, as_of: datetime) -> Case:
    return Case(
        key=_key(market),
        question=market.prompt(),
        as_of=as_of,
        payout=None,
        market=market.market_id,
        event=market.event_id,
        kind=read_kind(market.question),
        context=market.context(),
        bid=market.bid,
        ask=market.ask,
    )


def _reason_to_pass(market: Market, now: datetime) -> str | None:
    if not market.is_open:
        return "closed, inactive or being resolved"
    if market.closes_at and market.closes_at <= now:
        return "past their closing time"
    return "unfunded" if market.price is None else None


def _caveats(cases: Sequence[Case], ledger: Ledger, setup: Setup) -> Iterator[str]:
    now = datetime.now(timezone.utc)
    running = [
        case
        for case in cases
        if not ledger.answers[case.key].error and (case.closes_at or now) > now
    ]
    if 0 < (early := sum(case.payout is not None for case in running)) < len(running):
        yield (
            f"Markets settled before their closing time: {early:,}. Those lean to Yes, so the "
            "scores are fair only once the others have closed too."
        )
    recorded = [(case, ledger.answers[case.key]) for case in cases]
    if older := sum(repooled(*each, setup).p_yes != each[1].p_yes for each in recorded):
        yield (
            f"Forecasts under another release's pooling: {older:,}. They stand as they were "
            "recorded. To score this release alone, start a new folder."
        )
