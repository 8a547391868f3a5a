"""What a calibration is fitted on: all that went into each pooling, and what then happened."""

from dataclasses import dataclass
from pathlib import Path

from mechsight.backtest.fields import Fields
from mechsight.backtest.results import FILE_NAME, VERSION
from mechsight.jsonl import read_lines
from mechsight_core.errors import BadRequest
from prediction_sentence_embedding.pooling import pool
from prediction_sentence_embedding.pooling.calibration import Calibration
from prediction_sentence_embedding.question import Platform, read_platform, unwrap
from prediction_sentence_embedding.question.kinds import Kind, read_kind


@dataclass(frozen=True, slots=True)
class Observation:
    samples: tuple[float, ...]
    outcome: bool
    event: str  # rows that share one are not independent
    market_prob: float | None = None
    liquidity_usd: float | None = None
    spread: float | None = None
    price_prior: float | None = None
    prior_trust: float = 1.0
    platform: Platform = "other"
    kind: Kind = "event"
    is_weak: bool = False
    delivered: float | None = None

    def pooled(self, calibration: Calibration) -> float:
        return pool(
            self.samples,
            calibration=calibration,
            market_prob=self.market_prob,
            liquidity_usd=self.liquidity_usd,
            spread=self.spread,
            price_prior=self.price_prior,
            prior_trust=self.prior_trust,
            platform=self.platform,
            kind=self.kind,
            is_weak=self.is_weak,
        ).p_yes


def read_observations(path: Path) -> tuple[list[Observation], str | None]:
    """The rows that have samples and an outcome, and the one model that made them."""
    path = path / FILE_NAME if path.is_dir() else path
    observations, models = [], set()
    for line in read_lines(path):
        fields = Fields(path, line)
        if (fields.number("version") or 0) > VERSION:
            raise fields.problem(f"this release reads up to version {VERSION}. Upgrade mechsight.")
        if not (fields.has("samples") and fields.has("outcome")):
            raise fields.problem(
                "it lacks samples or an outcome. Run `mechsight backtest` on the questions, "
                "and give this command the folder that it writes."
            )
        if observation := observe(fields, fields.probabilities("samples"), line.number):
            observations.append(observation)
            models.add(fields.text("model"))
    if len(models) > 1:
        raise BadRequest(f"{path.name} mixes {len(models)} models. Calibrate each by itself.")
    return observations, next(iter(models), None)


def observe(fields: Fields, samples: tuple[float, ...], number: int) -> Observation | None:
    outcome, question = fields.outcome("outcome"), fields.text("question")
    if not samples or outcome is None:
        return None
    used_price = fields.raw("used_price") is not False
    prior_trust = fields.number("prior_trust", most=1)
    return Observation(
        samples=samples,
        outcome=outcome,
        event=fields.text("event_id", "market_id", "question") or f"line {number}",
        market_prob=fields.number("market_prob", most=1) if used_price else None,
        liquidity_usd=fields.number("market_liquidity_usd"),
        spread=fields.number("market_spread", most=1),
        price_prior=fields.number("price_prior", most=1),
        prior_trust=1.0 if prior_trust is None else prior_trust,
        platform=read_platform(fields.text("platform")),
        # Read afresh, as the forecaster will read it when it uses the fit.
        kind=read_kind(unwrap(question or "")[0]),
        is_weak=fields.raw("is_weak") is True,
        delivered=fields.number("p_yes", most=1),
    )
