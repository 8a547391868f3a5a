"""Forecasts with no key: the kind's base rate, unless a fresh sentence settles the question."""

from dataclasses import dataclass
from functools import partial

from mechsight_core.request import Request, printable
from prediction_sentence_embedding.base_rates import yes_rate
from prediction_sentence_embedding.evidence.quoting import Evidence, label
from prediction_sentence_embedding.models.entailment import infer, load_model
from prediction_sentence_embedding.models.opinion import Opinion
from prediction_sentence_embedding.question import Question

# Short of certainty, since a small model misreads and a report may miss the market's exact terms.
HAPPENED, RULED_OUT = 0.8, 0.1
# Both are under the 0.5 at which a trader acts on confidence.
BASE_RATE_TRUST, SETTLED_TRUST = 0.1, 0.45
EVIDENCE_TOKENS = 1_500


@dataclass(frozen=True, slots=True)
class EmbeddedForecaster:
    model: str
    request: Request

    def warm_up(self) -> None:
        load_model(self.model, self.request.deadline)

    def write_queries(self, question: Question) -> list[str]:
        return []

    def evidence_tokens(self, question: Question, price_note: str) -> int:
        return EVIDENCE_TOKENS

    def forecast(self, question: Question, evidence: Evidence, price_note: str) -> Opinion:
        from prediction_sentence_embedding.models.settling import find_settlement

        rate = yes_rate(question)
        usual = (
            f"{rate:.0%} of questions of this kind ({question.kind.replace('_', ' ')}) resolve Yes."
        )
        reader = partial(infer, self.model, self.request.deadline)
        found = find_settlement(question, evidence, self.request.as_of.date(), reader)
        p_yes, trust, settled_by = rate, BASE_RATE_TRUST, None
        why = f"This is only a base rate: no fresh sentence settles it, and {usual}"
        if found:
            p_yes, trust = HAPPENED if found.is_yes else RULED_OUT, SETTLED_TRUST
            sentence = printable(found.sentence)
            settled_by = {"sentence": sentence, "url": found.page.url, "day": str(found.day)}
            says = "says that it happened" if found.is_yes else "rules it out"
            why = f'A sentence of {found.day} {says}: "{sentence}"'
        if question.market_prob is not None:
            why += " With no hosted model, the market's price is delivered as it is."
        return Opinion(
            prompt=f"{question.with_outcomes()}\n\n{evidence}".strip(),
            samples=[p_yes],
            trust=trust,
            rationale=why,
            cited=[label(found.page)] if found else [],
            details={
                "basis": "settling_sentence" if found else "base_rate",
                "base_rate": usual,
                "settled_by": settled_by,
            },
            is_weak=True,
        )
