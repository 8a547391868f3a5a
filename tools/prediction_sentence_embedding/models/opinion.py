"""What a model made of the question."""

from dataclasses import dataclass, field
from typing import Any

from prediction_sentence_embedding.estimate import Estimate, Role
from prediction_sentence_embedding.evidence.quoting import Evidence, label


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
    wanted: list[str] = field(default_factory=list)  # queries for what the evidence lacks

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

    def estimates(self, model: str) -> list[Estimate]:
        role: Role = "base_rate" if self.is_weak else "model"
        return [Estimate(model, role, sample, self.trust) for sample in self.samples]
