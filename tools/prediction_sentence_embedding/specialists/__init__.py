"""Specialists compute a probability for one kind of question, from data and not from prose."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from mechsight_core.deadline import Deadline, start
from mechsight_core.request import Request
from mechsight_core.serve import Metadata, explain
from prediction_sentence_embedding.estimate import Estimate
from prediction_sentence_embedding.question import Question

MOST_WAIT_S = 6.0  # from the request's start, so the search hides most of it
DEADLINE_SHARE = 0.25


class Specialist(Protocol):
    def __call__(self, question: Question, request: Request, within: Deadline) -> Estimate | None:
        """None for another kind of question. A ToolError says why its own kind gets none."""


@dataclass(frozen=True, slots=True)
class Advice:
    estimates: list[Estimate] = field(default_factory=list)
    declined: dict[str, str] = field(default_factory=dict)  # why, by the specialist's name

    def report(self) -> Metadata:
        found = {estimate.source: dict(estimate.details) for estimate in self.estimates}
        return {**found, **{f"no_{name}": why for name, why in self.declined.items()}}

    @property
    def notes(self) -> str:
        return " ".join(estimate.note for estimate in self.estimates)


class Consultation:
    """The specialists at work in the background."""

    def __init__(
        self, specialists: Mapping[str, Specialist], question: Question, request: Request
    ) -> None:
        whole = request.deadline
        self._within = whole.within(min(MOST_WAIT_S, whole.remaining() * DEADLINE_SHARE))
        self._working = {
            name: start(specialist, question, request, self._within)
            for name, specialist in specialists.items()
        }

    @cached_property
    def advice(self) -> Advice:
        """Waits briefly. The forecast goes on without a specialist that fails."""
        advice = Advice()
        for name, working in self._working.items():
            try:
                if estimate := self._within.result(working, "the market data"):
                    advice.estimates.append(estimate)
            except Exception as error:  # noqa: BLE001
                advice.declined[name] = explain(error)
        return advice
