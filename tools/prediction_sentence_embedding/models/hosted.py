"""Forecasts from a model behind an OpenAI-compatible server."""

from dataclasses import dataclass
from statistics import fmean, median
from typing import TYPE_CHECKING

from mechsight_core.deadline import Deadline
from mechsight_core.errors import SetupError
from mechsight_core.request import Request, printable
from prediction_sentence_embedding.evidence.quoting import Evidence
from prediction_sentence_embedding.evidence.tokens import count_tokens
from prediction_sentence_embedding.models.opinion import Opinion
from prediction_sentence_embedding.models.prompt import INSTRUCTIONS, write_prompt
from prediction_sentence_embedding.models.queries import write_queries
from prediction_sentence_embedding.models.samples import draw_samples
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.variants import VARIANTS

if TYPE_CHECKING:
    from mechsight_core.llm import ChatModel
    from prediction_sentence_embedding.models.replies import Sample

TEMPERATURE = 0.2
MOST_REPLY_TOKENS = 8_000  # hidden reasoning included
CHAT_OVERHEAD_TOKENS = 200  # the chat template and the schema
LEAST_EVIDENCE_TOKENS = 100
MOST_QUERY_S = 15.0
MOST_NOTE_CHARS = 600
LONE_SAMPLE_AGREEMENT = 0.5
RELEVANCE = {"decisive": 1.0, "relevant": 0.7, "background": 0.3, "unrelated": 0.0}


@dataclass(frozen=True, slots=True)
class HostedForecaster:
    model: str
    request: Request
    query_model: str
    effort: str
    samples: int
    context_tokens: int
    most_evidence_tokens: int

    @classmethod
    def configured(cls, model: str, request: Request) -> "HostedForecaster":
        """Read every setting now, so that a bad one costs no search."""
        settings, strong = request.settings, VARIANTS[request.tool].strong
        samples = settings.number("samples")
        if strong:
            chosen = settings.given("strong_samples")
            samples = settings.number("strong_samples") if chosen else min(samples + 2, 15)
        # Another server need not have OpenAI's cheap model.
        cheap = settings.given("forecast_model") if settings.get("openai_base_url") else ""
        return cls(
            model=model,
            request=request,
            query_model=settings.given("query_model") or cheap or settings.get("query_model"),
            effort="medium" if strong else "low",
            samples=int(samples),
            context_tokens=int(settings.number("context_tokens")),
            most_evidence_tokens=int(settings.number("evidence_tokens")),
        )

    @property
    def reply_tokens(self) -> int:
        return min(MOST_REPLY_TOKENS, self.context_tokens // 4)

    def warm_up(self) -> None:
        from mechsight_core.llm import shared_client

        shared_client()

    def write_queries(self, question: Question) -> list[str]:
        deadline = self.request.deadline
        soon = deadline.within(min(MOST_QUERY_S, deadline.remaining() / 4))
        model = self._chat(self.query_model, soon)
        return write_queries(model, self._fitted(question), self.request.as_of)

    def evidence_tokens(self, question: Question, price_note: str) -> int:
        used = count_tokens(INSTRUCTIONS + self._prompt(question, "", price_note))
        room = self.context_tokens - used - CHAT_OVERHEAD_TOKENS - self.reply_tokens
        if room < LEAST_EVIDENCE_TOKENS:
            raise SetupError(
                "The question leaves no room for evidence. Send a shorter one, "
                "or the operator must raise context_tokens."
            )
        return min(room, self.most_evidence_tokens)

    def forecast(self, question: Question, evidence: Evidence, price_note: str) -> Opinion:
        from prediction_sentence_embedding.models.replies import Sample

        model = self._chat(self.model, self.request.deadline)
        prompt = self._prompt(question, str(evidence), price_note)

        def ask() -> Sample:
            return model.ask(
                INSTRUCTIONS,
                prompt,
                Sample,
                max_tokens=self.reply_tokens,
                temperature=TEMPERATURE,
                effort=self.effort,
            )

        return summarise(f"{INSTRUCTIONS}\n\n{prompt}", draw_samples(ask, self.samples))

    def _prompt(self, question: Question, evidence: str, price_note: str) -> str:
        return write_prompt(self._fitted(question), self.request.as_of, evidence, price_note)

    def _fitted(self, question: Question) -> Question:
        """At some four characters a token, the rules take a quarter of the context at most."""
        return question.with_rules_cut(self.context_tokens)

    def _chat(self, name: str, deadline: Deadline) -> "ChatModel":
        from mechsight_core.llm import ChatModel

        return ChatModel(name, self.request.settings, deadline, self.request.usage)


def summarise(prompt: str, replies: list["Sample"]) -> Opinion:
    """The middle sample speaks for all."""
    samples = [reply.p_yes for reply in replies]
    middle = min(replies, key=lambda reply: abs(reply.p_yes - median(samples)))
    agreement = max(0.0, 1 - 2 * (max(samples) - min(samples)))
    return Opinion(
        prompt=prompt,
        samples=samples,
        trust=agreement if len(samples) > 1 else LONE_SAMPLE_AGREEMENT,
        relevance=fmean(RELEVANCE[reply.evidence] for reply in replies),
        rationale=printable(middle.rationale)[:MOST_NOTE_CHARS],
        cited=middle.sources,
        details={"base_rate": printable(middle.base_rate)[:MOST_NOTE_CHARS]},
    )
