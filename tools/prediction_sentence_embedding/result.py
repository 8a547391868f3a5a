"""A forecast, and the JSON and metadata that are delivered for it."""

import json
from dataclasses import dataclass

from mechsight_core.serve import Metadata
from prediction_sentence_embedding.pages.dates import iso
from prediction_sentence_embedding.pooling import Pooled
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.research.found import Found
from prediction_sentence_embedding.specialists import Advice
from prediction_sentence_embedding.study import Findings

# Below the 0.5 at which a trader acts on confidence, however well unaided samples agree.
UNAIDED_CONFIDENCE = 0.4


@dataclass(frozen=True, slots=True)
class Forecast:
    question: Question
    pooled: Pooled
    advice: Advice
    findings: Findings | None = None  # None where no model was asked
    research_age_s: float = 0.0  # above 0 where the findings are an earlier request's

    @property
    def p_yes(self) -> float:
        return round(self.pooled.p_yes, 4)

    @property
    def info_utility(self) -> float:
        if not self.findings:
            return self._computed_support
        evidence, grade = self.findings.evidence, self.findings.opinion.relevance
        if evidence.sources and grade is not None:
            return (evidence.relevance + grade) / 2
        return evidence.relevance

    @property
    def confidence(self) -> float:
        if not self.findings:
            return self._computed_support
        support = max(self.info_utility, self._computed_support)
        aided = UNAIDED_CONFIDENCE + (1 - UNAIDED_CONFIDENCE) * support
        return self.findings.opinion.trust * aided

    @property
    def _computed_support(self) -> float:
        return max((estimate.trust for estimate in self.advice.estimates), default=0.0)

    @property
    def prompt(self) -> str:
        return self.findings.opinion.prompt if self.findings else ""

    @property
    def rationale(self) -> str:
        if self.findings:
            return self.findings.opinion.rationale
        return self.advice.notes or " ".join(self.advice.declined.values())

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

    def report(self) -> Metadata:
        return {
            **self.advice.report(),
            **(self.findings.report() if self.findings else {}),
            "rationale": self.rationale,
            "research_age_s": self.research_age_s,
            "pooling": self.pooled.parts(),
        }


def opening_report(question: Question) -> Metadata:
    """The fields that every reply holds, however far it got."""
    return {
        "question": question.text,
        "kind": question.kind,
        "platform": question.platform,
        "outcomes": question.outcomes and list(question.outcomes),
        "deadline": iso(question.deadline),
        "ends_at": iso(question.ends_at),
        "model": None,
        **Found().report(),
        "sources": [],
        "samples": [],
        "rationale_sources": [],
        "price_prior": None,
        "timings": {},
    }
