"""A folder's journal: how it was set up, what was started, and what came back at what cost."""

import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mechsight.jsonl import Journal, Row
from mechsight_core.errors import SetupError

FORMAT, VERSION = "mechsight-backtest-journal", 2
FILE_NAME = "journal.jsonl"
LIVE = "live"  # a track record's evidence, searched for while each market was open
# Release 0.1.0 wrote its shipped calibration out in full.
FIRST_SHIPPED = {"slope": 1.104, "intercept": 0.0, "model_weight": 0.45}


@dataclass(frozen=True, slots=True)
class Setup:
    """What must be the same for two answers to be scored together."""

    tool: str
    model: str
    evidence: str  # "found" (searched for, or in the file), "replayed", "none" or LIVE
    calibration: dict[str, Any]  # empty for the shipped one, which changes between releases


@dataclass(frozen=True, slots=True)
class Answer:
    p_yes: float | None  # None if the request failed
    p_without_market: float | None
    samples: list[float]  # empty where no model was asked
    price_prior: float | None
    prior_trust: float | None
    is_weak: bool
    deadline: str | None  # the question's last day, as the forecaster read it
    used_price: bool  # -bold does not
    market_liquidity_usd: float | None  # this and the spread: as the pooling was given them
    market_spread: float | None
    error: str | None  # the kind of failure, as in the forecaster's metadata
    message: str | None
    cost_usd: float
    latency_s: float


class Ledger:
    """Safe to use from several threads. Evidence stays on disk, since it is most of the file."""

    def __init__(self, folder: Path) -> None:
        self.setup: Setup | None = None
        self.answers: dict[str, Answer] = {}  # the latest for each case
        self.quotes: dict[str, Row] = {}  # each tracked market, as it stood when it was asked
        self.payouts: dict[str, float] = {}  # of those that have settled
        self.spent_usd = 0.0  # with all that is set aside for unanswered calls, now or earlier
        self.dearest_usd: float | None = None  # among the questions that a model answered
        self.folder, self._version = folder, VERSION
        self._set_aside: dict[str, float] = {}
        self._counting = threading.Lock()
        self._journal = Journal(folder / FILE_NAME)
        for row in _checked_rows(self._journal, folder):
            self._count(row)

    def adopt(self, setup: Setup) -> None:
        """With no forecast to protect, the operator may be mending the set-up."""
        has_forecasts = any(answer.error is None for answer in self.answers.values())
        if self.setup and self.setup != setup and has_forecasts:
            raise _mixed(self.folder, asdict(self.setup), asdict(setup))
        if (self.setup, self._version) != (setup, VERSION):
            self._record({"format": FORMAT, "version": VERSION, "setup": asdict(setup)})

    def quote(self, key: str, market: Row) -> None:
        self._record({"quoted": key, "market": market})

    def settle(self, key: str, payout: float) -> None:
        self._record({"settled": key, "payout": payout})

    def start(self, key: str, set_aside_usd: float) -> None:
        self._record({"started": key, "set_aside_usd": set_aside_usd})

    def finish(self, key: str, answer: Answer, prompt: str, metadata: dict[str, Any]) -> None:
        self._record(
            {"finished": key, "answer": asdict(answer), "prompt": prompt, "metadata": metadata}
        )

    def _record(self, row: Row) -> None:
        self._journal.append(row)
        with self._counting:
            self._count(row)

    def _count(self, row: Row) -> None:
        if "setup" in row:
            setup = Setup(**row["setup"])
            if setup != self.setup:
                self.answers.clear()
            self.setup, self._version = setup, row["version"]
        elif "quoted" in row:
            self.quotes[row["quoted"]] = row["market"]
        elif "settled" in row:
            self.payouts[row["settled"]] = row["payout"]
        elif "started" in row:
            self._set_aside[row["started"]] = row["set_aside_usd"]
            self.spent_usd += row["set_aside_usd"]
        elif "finished" in row:
            answer = self.answers[row["finished"]] = Answer(**row["answer"])
            self.spent_usd += answer.cost_usd - self._set_aside.pop(row["finished"], 0.0)
            if answer.samples:
                self.dearest_usd = max(self.dearest_usd or 0.0, answer.cost_usd)


def recorded_evidence(folder: Path, keys: set[str]) -> dict[str, dict[str, Any]]:
    """The source_content of an earlier backtest, for those of these cases that it has."""
    if not (folder / FILE_NAME).is_file():
        raise SetupError(f"{folder} has no {FILE_NAME}. Name an earlier backtest's folder.")
    evidence = {}
    for row in _checked_rows(Journal(folder / FILE_NAME), folder):
        if row.get("finished") in keys:
            if captured := row["metadata"].get("source_content"):
                evidence[row["finished"]] = captured
            elif not (row["answer"]["error"] or row["answer"]["samples"]):  # it needed no pages
                evidence[row["finished"]] = {"pages": {}}
    return evidence


def _checked_rows(journal: Journal, folder: Path) -> Iterator[Row]:
    """A header's version holds for the rows that follow it."""
    version = None
    for row in journal.rows():
        if version is None or "format" in row:
            version = row.get("version")
            if row.get("format") != FORMAT or version not in range(1, VERSION + 1):
                raise SetupError(
                    f"{folder / FILE_NAME} is not a backtest's journal of version {VERSION} or "
                    "earlier. Upgrade mechsight, or name another folder."
                )
        yield _from_version_1(row) if version == 1 else row


def _from_version_1(row: Row) -> Row:
    if "setup" in row and row["setup"]["calibration"] == FIRST_SHIPPED:
        row["setup"]["calibration"] = {}
    elif "finished" in row:
        row["answer"] |= {
            "prior_trust": None,
            "is_weak": "raw_log_odds" in row["metadata"],  # only the embedded model has them
            "deadline": row["metadata"].get("deadline"),
        }
    return row


def _mixed(folder: Path, earlier: Row, now: Row) -> SetupError:
    name = next(name for name in now if earlier.get(name) != now[name])
    was, is_now = (setup[name] or "the shipped one" for setup in (earlier, now))
    is_tracked = LIVE in (earlier["evidence"], now["evidence"])
    replay = "" if is_tracked else f"; --replay {folder} reuses the evidence"
    return SetupError(
        f"{folder} holds forecasts whose {name} was {was}, and now it is {is_now}. "
        f"Name a new --out folder{replay}."
    )
