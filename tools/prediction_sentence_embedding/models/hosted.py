"""Forecasts from a model behind an OpenAI-compatible server."""

from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from statistics import fmean, median
from typing import TYPE_CHECKING

from mechsight_core.errors import BadRequest, SetupError
from mechsight_core.llm import ChatModel, hosted_model, schema_note, shared_client
from mechsight_core.models import ModelSetting
from mechsight_core.request import Request, printable
from mechsight_core.settings import Settings
from prediction_sentence_embedding.evidence.quoting import Evidence
from prediction_sentence_embedding.evidence.tokens import count_tokens
from prediction_sentence_embedding.models.opinion import Opinion
from prediction_sentence_embedding.models.prompt import instructions, write_prompt
from prediction_sentence_embedding.models.queries import tidy_queries, write_queries
from prediction_sentence_embedding.models.samples import draw_samples
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.variants import VARIANTS

if TYPE_CHECKING:
    from prediction_sentence_embedding.models.replies import Sample

TEMPERATURE = 0.2
MOST_REPLY_TOKENS = 8_000  # hidden reasoning included
CHAT_OVERHEAD_TOKENS = 50  # the chat template
LEAST_EVIDENCE_TOKENS = 100
# A requester's text is paid for by the token, and a character can be several.
MOST_QUESTION_TOKENS = 2_000
MOST_RULES_TOKENS = 3_000
MOST_QUERY_S = 15.0
MOST_NOTE_CHARS = 600
LONE_SAMPLE_AGREEMENT = 0.5
RELEVANCE = {"decisive": 1.0, "relevant": 0.7, "background": 0.3, "unrelated": 0.0}


def sample_count(settings: Settings, tool: str) -> int:
    samples = int(settings.number("samples"))
    if not VARIANTS[tool].strong:
        return samples
    if settings.given("strong_samples"):
        return int(settings.number("strong_samples"))
    return min(samples + 2, 15)


def model_setting(tool: str) -> ModelSetting:
    return "strong_model" if VARIANTS[tool].strong else "forecast_model"


@dataclass(frozen=True, slots=True)
class HostedForecaster:
    chat: ChatModel
    request: Request
    effort: str
    samples: int
    context_tokens: int
    most_evidence_tokens: int

    @classmethod
    def configured(cls, request: Request) -> "HostedForecaster":
        """Read every setting now, so that a bad one costs no search."""
        settings, strong = request.settings, VARIANTS[request.tool].strong
        return cls(
            chat=hosted_model(request, model_setting(request.tool)),
            request=request,
            effort="medium" if strong else "low",
            samples=sample_count(settings, request.tool),
            context_tokens=int(settings.number("context_tokens")),
            most_evidence_tokens=int(settings.number("evidence_tokens")),
        )

    @property
    def model(self) -> str:
        return self.chat.name

    @property
    def reply_tokens(self) -> int:
        return min(MOST_REPLY_TOKENS, self.context_tokens // 4)

    def warm_up(self) -> None:
        shared_client()

    def write_queries(self, question: Question) -> list[str]:
        soon = min(MOST_QUERY_S, self.request.deadline.remaining() / 4)
        model = hosted_model(self.request, "query_model").within(soon)
        return write_queries(model, self._fitted(question), self.request.as_of)

    def evidence_tokens(self, question: Question, price_note: str) -> int:
        room = self._room(self._fitted(question), price_note)
        if room < LEAST_EVIDENCE_TOKENS:
            raise SetupError(
                "The question leaves no room for evidence. Send a shorter one, "
                "or the operator must raise context_tokens."
            )
        return min(room, self.most_evidence_tokens)

    def forecast(self, question: Question, evidence: Evidence, price_note: str) -> Opinion:
        from prediction_sentence_embedding.models.replies import Sample

        system, prompt = instructions(question), self._prompt(question, str(evidence), price_note)

        def ask() -> Sample:
            return self.chat.ask(
                system,
                prompt,
                Sample,
                max_tokens=self.reply_tokens,
                temperature=TEMPERATURE,
                effort=self.effort,
            )

        return summarise(f"{system}\n\n{prompt}", draw_samples(ask, self.samples))

    def _prompt(self, question: Question, evidence: str, price_note: str) -> str:
        return write_prompt(self._fitted(question), self.request.as_of, evidence, price_note)

    def _room(self, question: Question, price_note: str) -> int:
        """The tokens left for evidence. A server reads the schema to its model where we do not."""
        from prediction_sentence_embedding.models.replies import Sample

        prompt = write_prompt(question, self.request.as_of, "", price_note)
        used = count_tokens(instructions(question) + schema_note(Sample) + prompt)
        return self.context_tokens - used - CHAT_OVERHEAD_TOKENS - self.reply_tokens

    def _fitted(self, question: Question) -> Question:
        if count_tokens(question.with_outcomes()) > MOST_QUESTION_TOKENS:
            raise BadRequest(
                f"The question is over {MOST_QUESTION_TOKENS:,} tokens. Send a shorter one."
            )
        spare = self._room(replace(question, rules=""), "") - LEAST_EVIDENCE_TOKENS
        rules, most = question.rules, min(MOST_RULES_TOKENS, spare // 2)
        while rules and (tokens := count_tokens(rules)) > most:
            rules = rules[: len(rules) * max(most - 10, 0) // tokens]
        return replace(question, rules=rules)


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
        wanted=_wanted(replies),
    )


def _wanted(replies: list["Sample"]) -> list[str]:
    """Each sample's first query comes before any sample's second."""
    asking = [reply.queries for reply in replies if reply.needs_search]
    if len(asking) <= len(replies) / 2:
        return []
    return tidy_queries(chain.from_iterable(zip_longest(*asking, fillvalue="")))
