"""Forecasts from a small model on this machine, read from its Yes and No logits."""

from dataclasses import dataclass, replace

from mechsight_core.models import public_name
from mechsight_core.request import Request
from prediction_sentence_embedding.evidence.quoting import Evidence
from prediction_sentence_embedding.models.opinion import Opinion
from prediction_sentence_embedding.models.prompt import timing
from prediction_sentence_embedding.models.yes_no_model import load_model, yes_log_odds
from prediction_sentence_embedding.pooling import probability
from prediction_sentence_embedding.question import Question

DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"

# The default model's measured skill. Its log-odds are SLOPE * (raw - CENTRE), where CENTRE is its
# lean towards Yes; SKILL is 2 * AUC - 1.
SLOPE, CENTRE = 1.21, 1.53  # from scripts/fit_embedded.py
SKILL = 0.18
MOST_LOG_ODDS = 0.5  # its lean may differ on other questions, so it stays within 0.38 to 0.62
UNMEASURED_SLOPE = 0.1  # for any other model, whose skill and lean are unknown

# Time grows with the prompt's length, and a small model gains little from a long one.
EVIDENCE_TOKENS = 400
MOST_RULES_CHARS = 400


@dataclass(frozen=True, slots=True)
class EmbeddedForecaster:
    model: str
    request: Request

    def warm_up(self) -> None:
        load_model(self.model, self.request.deadline)

    def write_queries(self, question: Question) -> list[str]:
        """None: so small a model writes worse queries than the question itself."""
        return []

    def evidence_tokens(self, question: Question, price_note: str) -> int:
        return EVIDENCE_TOKENS

    def forecast(self, question: Question, evidence: Evidence, price_note: str) -> Opinion:
        rules = question.rules[:MOST_RULES_CHARS]
        parts = [
            f"Evidence:\n{evidence}" if evidence.sources else "",
            price_note,
            rules and f"Rules: {rules}",
            # The fit above was made with every last day called a deadline.
            timing(replace(question, is_period=False), self.request.as_of),
            f"Question: {question.with_outcomes()}\nAnswer Yes or No.",
        ]
        prompt = "\n\n".join(part for part in parts if part)
        raw = yes_log_odds(self.model, prompt, self.request.deadline)
        return Opinion(
            prompt=prompt,
            samples=[probability(shrink(raw, self.model))],
            trust=SKILL,
            rationale=(
                f"Answered by the embedded model {public_name(self.model)}, which is weak. "
                "Its view is shrunk towards even odds, and never moves a traded price."
            ),
            details={"raw_log_odds": round(raw, 4)},
            is_weak=True,
        )


def shrink(raw_log_odds: float, model: str) -> float:
    slope, centre = (SLOPE, CENTRE) if model == DEFAULT_LOCAL_MODEL else (UNMEASURED_SLOPE, 0.0)
    return max(-MOST_LOG_ODDS, min(MOST_LOG_ODDS, slope * (raw_log_odds - centre)))
