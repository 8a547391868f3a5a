"""A backtest's results file: one flat row a question, for `calibrate` and for spreadsheets."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from mechsight.backtest.cases import Case
from mechsight.backtest.fields import Fields
from mechsight.backtest.ledger import Answer, Setup
from mechsight.jsonl import read_lines
from mechsight_core.errors import BadRequest
from prediction_sentence_embedding.pooling import pool
from prediction_sentence_embedding.pooling.calibration import Calibration

VERSION = 1
FILE_NAME = "results.jsonl"


@dataclass(frozen=True, slots=True)
class Observation:
    """All that went into one pooling, and what then happened."""

    samples: tuple[float, ...]
    outcome: bool
    market: str
    market_prob: float | None = None
    liquidity_usd: float | None = None
    spread: float | None = None
    price_prior: float | None = None
    delivered: float | None = None

    def pooled(self, calibration: Calibration) -> float:
        return pool(
            self.samples,
            calibration=calibration,
            market_prob=self.market_prob,
            liquidity_usd=self.liquidity_usd,
            spread=self.spread,
            price_prior=self.price_prior,
        ).p_yes


def results_text(cases: Iterable[Case], answers: Mapping[str, Answer], setup: Setup) -> str:
    rows = (
        {
            "version": VERSION,
            "key": case.key,
            "question": case.question,
            "as_of": case.as_of.isoformat(),
            "outcome": case.outcome,
            "market_id": case.market,
            "market_prob": case.context.get("market_prob"),
            "tool": setup.tool,
            "model": setup.model,
            **asdict(answers[case.key]),
        }
        for case in cases
        if case.key in answers
    )
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def read_observations(path: Path) -> tuple[list[Observation], str | None]:
    """The rows that have samples and an outcome, and the one model that made them."""
    path = path / FILE_NAME if path.is_dir() else path
    observations, models = [], set()
    for line in read_lines(path):
        fields = Fields(path, line)
        if fields.number("version") not in (None, VERSION):
            raise fields.problem(f"this release reads version {VERSION} only. Upgrade mechsight.")
        if not (fields.has("samples") and fields.has("outcome")):
            raise fields.problem(
                "it lacks samples or an outcome. Run `mechsight backtest` on the questions, "
                "and give this command the folder that it writes."
            )
        if observation := _read_observation(fields, line.number):
            observations.append(observation)
            models.add(fields.text("model"))
    if len(models) > 1:
        raise BadRequest(f"{path.name} mixes {len(models)} models. Calibrate each by itself.")
    return observations, next(iter(models), None)


def _read_observation(fields: Fields, number: int) -> Observation | None:
    samples, outcome = fields.probabilities("samples"), fields.outcome("outcome")
    if not samples or outcome is None:
        return None
    used_price = fields.raw("used_price") is not False
    return Observation(
        samples=samples,
        outcome=outcome,
        market=fields.text("market_id", "question") or f"line {number}",
        market_prob=fields.number("market_prob", most=1) if used_price else None,
        liquidity_usd=fields.number("market_liquidity_usd"),
        spread=fields.number("market_spread", most=1),
        price_prior=fields.number("price_prior", most=1),
        delivered=fields.number("p_yes", most=1),
    )
