"""A backtest's journal: how it was set up, what was started, and what came back at what cost."""

import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mechsight.jsonl import Journal, Row
from mechsight_core.errors import SetupError

FORMAT, VERSION = "mechsight-backtest-journal", 1
FILE_NAME = "journal.jsonl"
# Release 0.1.0 wrote its shipped calibration out in full.
FIRST_SHIPPED = {"slope": 1.104, "intercept": 0.0, "model_weight": 0.45}


@dataclass(frozen=True, slots=True)
class Setup:
    """What must be the same for two answers to be scored together."""

    tool: str
    model: str
    evidence: str  # "found" (searched for, or in the file), "replayed" or "none"
    calibration: dict[str, Any]  # empty for the shipped one, which changes between releases


@dataclass(frozen=True, slots=True)
class Answer:
    p_yes: float | None  # None if the request failed
    p_without_market: float | None
    samples: list[float]
    price_prior: float | None
    used_price: bool  # -bold does not
    market_liquidity_usd: float | None  # this and the spread: as the pooling was given them
    market_spread: float | None
    error: str | None  # the kind of failure, as in the forecaster's metadata
    message: str | None
    cost_usd: float
    latency_s: float


class Ledger:
    """Safe to use from several threads. Evidence stays on disk, since it is most of the file."""

    def __init__(self, folder: Path, setup: Setup) -> None:
        self.answers: dict[str, Answer] = {}  # the latest for each case
        self.spent_usd = 0.0  # with all that is set aside for unanswered calls, now or earlier
        self.dearest_usd: float | None = None
        self._set_aside: dict[str, float] = {}
        self._counting = threading.Lock()
        self._journal = Journal(folder / FILE_NAME)

        earlier_setup = None
        for row in _checked_rows(self._journal, folder):
            earlier_setup = row.get("setup", earlier_setup)
            self._count(row)
        if earlier_setup and earlier_setup.get("calibration") == FIRST_SHIPPED:
            earlier_setup = {**earlier_setup, "calibration": {}}
        if earlier_setup != asdict(setup):
            if earlier_setup and any(answer.error is None for answer in self.answers.values()):
                raise _mixed(folder, earlier_setup, asdict(setup))
            # With no forecast to protect, the operator may be mending the set-up.
            self._record({"format": FORMAT, "version": VERSION, "setup": asdict(setup)})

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
            self.answers.clear()
        elif "started" in row:
            self._set_aside[row["started"]] = row["set_aside_usd"]
            self.spent_usd += row["set_aside_usd"]
        elif "finished" in row:
            answer = self.answers[row["finished"]] = Answer(**row["answer"])
            self.spent_usd += answer.cost_usd - self._set_aside.pop(row["finished"], 0.0)
            if answer.error is None:
                self.dearest_usd = max(self.dearest_usd or 0.0, answer.cost_usd)


def recorded_evidence(folder: Path, keys: set[str]) -> dict[str, dict[str, Any]]:
    """The source_content of an earlier backtest, for those of these cases that it has."""
    if not (folder / FILE_NAME).is_file():
        raise SetupError(f"{folder} has no {FILE_NAME}. Name an earlier backtest's folder.")
    return {
        row["finished"]: row["metadata"]["source_content"]
        for row in _checked_rows(Journal(folder / FILE_NAME), folder)
        if row.get("finished") in keys and "source_content" in row["metadata"]
    }


def _checked_rows(journal: Journal, folder: Path) -> Iterator[Row]:
    for number, row in enumerate(journal.rows()):
        if number == 0 and (row.get("format"), row.get("version")) != (FORMAT, VERSION):
            raise SetupError(
                f"{folder / FILE_NAME} is not a backtest's journal of version {VERSION}. "
                "Upgrade mechsight, or name another folder."
            )
        yield row


def _mixed(folder: Path, earlier: Row, now: Row) -> SetupError:
    name = next(name for name in now if earlier.get(name) != now[name])
    return SetupError(
        f"{folder} holds forecasts whose {name} was {earlier.get(name)}, and now it is "
        f"{now[name]}. Name a new --out folder; --replay {folder} reuses the evidence."
    )
