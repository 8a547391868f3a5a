"""A forecast, and the JSON and metadata that are delivered for it."""

import json
from dataclasses import dataclass

from mechsight_core.serve import Metadata
from prediction_sentence_embedding.estimate import Estimate
from prediction_sentence_embedding.evidence.quoting import Evidence
from prediction_sentence_embedding.models.opinion import Opinion
from prediction_sentence_embedding.pooling import Pooled
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists import Advice

# Below the 0.5 at which a trader acts on confidence, however well unaided samples agree.
UNAIDED_CONFIDENCE = 0.4


@dataclass(frozen=True, slots=True)
class Forecast:
    question: Question
    pooled: Pooled
    estimates: tuple[Estimate, ...]
    opinion: Opinion
    evidence: Evidence

    @property
    def p_yes(self) -> float:
        return round(self.pooled.p_yes, 4)

    @property
    def info_utility(self) -> float:
        if self.evidence.sources and self.opinion.relevance is not None:
            return (self.evidence.relevance + self.opinion.relevance) / 2
        return self.evidence.relevance

    @property
    def confidence(self) -> float:
        computed = [each.trust for each in self.estimates if each.role == "specialist"]
        support = max([self.info_utility, *computed])
        return self.opinion.trust * (UNAIDED_CONFIDENCE + (1 - UNAIDED_CONFIDENCE) * support)

    def fields(self) -> dict[str, float]:
        """What a trader reads."""
        return {
            "p_yes": self.p_yes,
            "p_no": round(1 - self.p_yes, 4),  # at four places, every such pair adds to exactly 1
            "confidence": round(self.confidence, 2),
            "info_utility": round(self.info_utility, 2),
        }

    def to_json(self) -> str:
        return json.dumps(self.fields())


def advice_report(advice: Advice) -> Metadata:
    found = {estimate.source: dict(estimate.details) for estimate in advice.estimates}
    return {**found, **{f"no_{name}": why for name, why in advice.declined.items()}}
