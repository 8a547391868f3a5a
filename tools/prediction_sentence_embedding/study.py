"""The part of a forecast that costs money: search, select and ask, and once more if need be."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import dataclass, replace

from mechsight_core.deadline import Deadline, start
from mechsight_core.errors import ServiceError, ToolError
from mechsight_core.models import public_name
from mechsight_core.request import Request
from mechsight_core.serve import Metadata
from prediction_sentence_embedding.evidence import Evidence, embedder_for, select_evidence, warm_up
from prediction_sentence_embedding.models.choice import Forecaster
from prediction_sentence_embedding.models.opinion import Opinion
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.research import Research
from prediction_sentence_embedding.research.found import Found
from prediction_sentence_embedding.specialists import Consultation

SEARCH_SHARE = 0.45  # of the time left: the model keeps at least half
SECOND_ROUND_ROOM = 2.0  # times the first answer's wait, or the second would come too late

log = logging.getLogger("mechsight")


@dataclass(frozen=True, slots=True)
class Findings:
    """Nothing in these depends on the market's price."""

    found: Found
    evidence: Evidence
    opinion: Opinion
    second_search: Metadata | None = None  # what the model asked for, and how that ended

    def report(self) -> Metadata:
        return {
            **self.found.report(),
            "sources": self.evidence.report(),
            **self.opinion.report(self.evidence),
            "second_search": self.second_search,
        }


@dataclass(frozen=True, slots=True)
class Study:
    question: Question
    request: Request
    research: Research
    model: Forecaster
    consultation: Consultation
    metadata: Metadata  # filled in step by step, so that a failure still shows what was learnt

    def carry_out(self) -> Findings:
        # A fault in the operator's settings shows before anything is paid for.
        embedder_for(self.request.settings)
        may_search_again = self.request.settings.flag("second_search")

        found = self.search()
        self.metadata.update(found.report(), **self.consultation.advice.report())
        evidence = self._select(found)
        self.metadata["sources"] = evidence.report()
        first = Findings(found, evidence, self._ask(evidence))
        room = SECOND_ROUND_ROOM * self.metadata["timings"]["forecast"]
        if (
            may_search_again
            and first.opinion.wanted
            and self.research.origin != "supplied"
            and self.request.deadline.remaining() > room
        ):
            return self._second_round(first)
        return first

    def search(self) -> Found:
        """Queries are written, and libraries loaded, while the first search is under way."""

        def load() -> None:
            warm_up(self.request.settings)
            self.model.warm_up()

        with self._step("search", "Gathering pages"):
            if self.research.origin == "supplied":
                return self.research.search([], self.request.deadline)
            queries, loading = start(self.model.write_queries, self.question), start(load)
            try:
                found = self.research.search([self.question.text], self._search_time(), queries)
            except ServiceError as error:
                if not self.consultation.advice.estimates:
                    raise
                # Prices say more about a price than the news would have.
                failure = {"query": self.question.text, "service": "", "error": str(error)}
                found = Found(failed_searches=[failure])
            # What failed to load fails again when it is used, and says why.
            wait([loading], timeout=self.request.deadline.remaining() / 2)
            return found

    def _second_round(self, first: Findings) -> Findings:
        """If anything fails, the first answer stands, with the pages and the capture behind it."""
        asked: Metadata = {"queries": first.opinion.wanted}
        try:
            with self._step("search", "Searching for what the evidence lacks"):
                found = self.research.search(first.opinion.wanted, self._search_time())
            evidence = self._select(found)
            is_new = str(evidence) != str(first.evidence)
            opinion = self._ask(evidence) if is_new else first.opinion
        except ToolError as error:
            return replace(first, second_search={**asked, "error": str(error)})
        return Findings(found, evidence, opinion, {**asked, "asked_again": is_new})

    def _select(self, found: Found) -> Evidence:
        with self._step("evidence", "Selecting evidence"):
            self.request.deadline.check("the pages")
            return select_evidence(
                self.question.text,
                found.pages,
                as_of=self.request.as_of,
                max_tokens=self.model.evidence_tokens(self.question, self._notes()),
                queries=found.queries,
                rules=self.question.rules,
                deadline=self.question.deadline,
                embedder=embedder_for(self.request.settings),
            )

    def _ask(self, evidence: Evidence) -> Opinion:
        with self._step("forecast", f"Asking {public_name(self.model.model)}"):
            return self.model.forecast(self.question, evidence, self._notes())

    def _notes(self) -> str:
        return self.consultation.advice.notes

    def _search_time(self) -> Deadline:
        return self.request.deadline.within(self.request.deadline.remaining() * SEARCH_SHARE)

    @contextmanager
    def _step(self, name: str, progress: str) -> Iterator[None]:
        log.info("%s...", progress)
        started, timings = time.perf_counter(), self.metadata["timings"]
        yield
        timings[name] = round(timings.get(name, 0) + time.perf_counter() - started, 3)
