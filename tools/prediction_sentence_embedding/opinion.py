"""What a model made of the question, and the JSON that a trader is sent."""

import json
from dataclasses import dataclass, field
from typing import Any

from prediction_sentence_embedding.calibration import SHIPPED, Calibration
from prediction_sentence_embedding.evidence.quoting import Evidence, label
from prediction_sentence_embedding.pooling import LIQUID_USD, Pooled, pool
from prediction_sentence_embedding.question import Question

# Below the 0.5 at which a trader acts on confidence, however well unaided samples agree.
UNAIDED_CONFIDENCE = 0.4
SHRUNK = Calibration(slope=1.0, intercept=0.0, model_weight=0.0)  # for a weak model's sample


@dataclass(frozen=True, slots=True)
class Opinion:
    """A model's view, which has not seen the market's price."""

    prompt: str
    samples: list[float]
    trust: float  # 0 to 1: how far the samples agree, or a weak model's measured skill
    rationale: str
    relevance: float | None = None  # 0 to 1: the model's grade for the evidence, if it gives one
    cited: list[str] = field(default_factory=list)  # sources' labels, as the model copied them
    details: dict[str, Any] = field(default_factory=dict)  # for the metadata
    is_weak: bool = False

    def report(self, evidence: Evidence) -> dict[str, Any]:
        """Only a source that was really quoted can be cited."""
        cited = {one.strip("[] ") for one in self.cited}
        pages = [source.page for source in evidence.sources]
        return {
            "samples": self.samples,
            "rationale": self.rationale,
            "rationale_sources": [
                page.url for page in pages if cited & {label(page).strip("[]"), page.site}
            ],
            **self.details,
        }


def weigh(
    opinion: Opinion, question: Question, calibration: Calibration, price_prior: float | None
) -> Pooled:
    """Pool the samples with the price prior and the market's price."""
    liquidity_usd, spread = question.liquidity_usd, question.spread
    if opinion.is_weak:
        # It has shown no skill beyond any traded price, however thin the market.
        calibration = SHRUNK if calibration is SHIPPED else calibration
        if price_prior is None:
            liquidity_usd, spread = LIQUID_USD, None
    return pool(
        opinion.samples,
        calibration=calibration,
        market_prob=question.market_prob,
        liquidity_usd=liquidity_usd,
        spread=spread,
        price_prior=price_prior,
    )


def write_result(pooled: Pooled, opinion: Opinion, evidence: Evidence) -> str:
    p_yes, info_utility = round(pooled.p_yes, 4), evidence.relevance
    if evidence.sources and opinion.relevance is not None:
        info_utility = (info_utility + opinion.relevance) / 2
    support = info_utility if pooled.price_prior is None else 1
    confidence = opinion.trust * (UNAIDED_CONFIDENCE + (1 - UNAIDED_CONFIDENCE) * support)
    return json.dumps(
        {
            "p_yes": p_yes,
            "p_no": round(1 - p_yes, 4),  # at four places, every such pair adds to exactly 1
            "confidence": round(confidence, 2),
            "info_utility": round(info_utility, 2),
        }
    )
