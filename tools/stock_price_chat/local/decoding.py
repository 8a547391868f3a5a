"""Greedy decoding in which the model only ever chooses among valid next tokens."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from stock_price_chat.action import Action, Decline, Metric
from stock_price_chat.local.agreement import MEASURE_WORDS
from stock_price_chat.local.protocol import (
    ACTION,
    CLOSE,
    COMMON_TOKENS,
    DECLINE_TEXT,
    END_KNOWLEDGE,
    END_RESPONSE,
    KNOWLEDGE,
    NEXT_COMPANY,
    OPENERS,
    OPTIONAL_FIELDS,
    RESPONSE,
    WHEN,
    Codec,
    Turn,
)

MOST_COMPANIES = 20
MOST_RESPONSE_TOKENS = 80
TORN = 0.15  # a second choice this likely is one that the model takes seriously
# How much of the input to run through the model ahead of need, while copying each kind of phrase.
NAME_LOOKAHEAD, DATE_LOOKAHEAD = 6, 14


class Scorer(Protocol):
    def __call__(self, ids: list[int], options: list[int], likely: list[int]) -> list[float]:
        """The probability of each option after `ids`. `likely` hints at the tokens to come."""


@dataclass(frozen=True, slots=True)
class Proposal:
    reading: Action | Decline
    confidence: float  # the product of the probabilities of every choice made


@dataclass(frozen=True, slots=True)
class Span:
    """A run of a turn's pieces that the phrase written so far could have come from."""

    turn: Turn
    start: int
    end: int

    def following(self, count: int) -> list[int]:
        return [piece.id for piece in self.turn.pieces[self.end : self.end + count]]

    def phrase(self) -> str:
        first, last = self.turn.pieces[self.start], self.turn.pieces[self.end - 1]
        # One token can hold a phrase's edge and the punctuation beside it.
        return self.turn.text[first.start : last.end].lstrip(" (\"'“").rstrip(",;:?!")


class Decoder:
    """Writes the model's side of one exchange."""

    def __init__(self, score: Scorer, codec: Codec, turns: Sequence[Turn]) -> None:
        self.score = score
        self.codec = codec
        self.turns = turns
        self.ids = codec.prompt(turns)
        self.probabilities: list[float] = []

    def propose(self, named: Collection[Metric] = ()) -> Proposal:
        """`named` are the measures that the question names in so many words."""
        usual = [self.codec.ids[ACTION], self.codec.ids[OPENERS["close"]]]
        acts = self._marker((ACTION, RESPONSE), likely=usual) == ACTION
        reading = self._action(self._metric(named)) if acts else self._decline()
        return Proposal(reading, math.prod(self.probabilities))

    def respond(self, action: Action, knowledge: str) -> str | None:
        """The model's own sentence for `knowledge`, or None if it does not come to an end."""
        codec = self.codec
        self.ids += codec.reading(action, self.turns)
        self.ids += [*codec.between(KNOWLEDGE, knowledge, END_KNOWLEDGE), codec.ids[RESPONSE]]
        start = len(self.ids)
        # A cell such as USD is another token once a space precedes it.
        words = f" {MEASURE_WORDS[action.metric][0]} {knowledge.replace(',', ' ')}"
        options = {*range(min(COMMON_TOKENS, len(codec.tokenizer))), *self.ids}
        options.update(codec.encode(words))
        options = options.difference(codec.ids.values()) | {codec.ids[END_RESPONSE]}
        for _ in range(MOST_RESPONSE_TOKENS):
            if self._choose(options) == codec.ids[END_RESPONSE]:
                return str(codec.tokenizer.decode(self.ids[start:-1])).strip()
        return None

    def _decline(self) -> Decline:
        reasons = {self.codec.encode(f" {text}")[0]: why for why, text in DECLINE_TEXT.items()}
        return Decline(reasons[self._choose(reasons)])

    def _metric(self, named: Collection[Metric]) -> Metric:
        """Torn between two measures, take the one that is named: the other would fail review."""
        metrics = {self.codec.ids[opener]: metric for metric, opener in OPENERS.items()}
        (probability, token), (second_probability, second) = self._ranked(metrics)[:2]
        settled = [one for one in (token, second) if metrics[one] in named]
        if second_probability >= TORN and len(settled) == 1:
            probability, token = probability + second_probability, settled[0]
        return metrics[self._write(probability, token)]

    def _action(self, metric: Metric) -> Action | Decline:
        companies: list[str] = []
        marker = NEXT_COMPANY
        while marker == NEXT_COMPANY:
            company, marker = self._copy((NEXT_COMPANY, WHEN), NAME_LOOKAHEAD)
            if company in companies or len(companies) == MOST_COMPANIES:
                return Decline("unsure")
            companies.append(company)

        fields = {WHEN: "when"} | {marker: name for name, marker in OPTIONAL_FIELDS.items()}
        order, phrases = [*fields, CLOSE], {}
        while marker != CLOSE:
            name, later = fields[marker], order[order.index(marker) + 1 :]
            phrases[name], marker = self._copy(later, DATE_LOOKAHEAD, optional=name == "when")
        return Action(tuple(companies), metric, **phrases)

    def _copy(
        self, markers: Sequence[str], lookahead: int, *, optional: bool = False
    ) -> tuple[str, str]:
        """Copy whole words from one turn until the model picks a marker. Returns both."""
        endings = {self.codec.ids[marker]: marker for marker in markers}
        spans = [
            Span(turn, at, at)
            for turn in reversed(self.turns)
            for at, piece in enumerate(turn.pieces)
            if piece.may_start
        ]
        phrase: str | None = "" if optional else None  # None where the phrase cannot end
        likely: list[int] = []
        while True:
            options = {token for span in spans for token in span.following(1)}
            token = self._choose(options if phrase is None else options.union(endings), likely)
            if phrase is not None and token in endings:
                return phrase, endings[token]
            spans = [
                Span(span.turn, span.start, span.end + 1)
                for span in spans
                if span.following(1) == [token]
            ]
            whole = (span for span in spans if span.turn.pieces[span.end - 1].may_end)
            phrase = next((span.phrase() for span in whole), None)
            likely = spans[0].following(lookahead)

    def _marker(self, markers: Collection[str], likely: Sequence[int] = ()) -> str:
        by_id = {self.codec.ids[marker]: marker for marker in markers}
        return by_id[self._choose(by_id, likely)]

    def _choose(self, options: Collection[int], likely: Sequence[int] = ()) -> int:
        return self._write(*self._ranked(options, likely)[0])

    def _ranked(
        self, options: Collection[int], likely: Sequence[int] = ()
    ) -> list[tuple[float, int]]:
        ordered = sorted(options)
        chances = self.score(self.ids, ordered, list(likely)) if len(ordered) > 1 else [1.0]
        return sorted(zip(chances, ordered, strict=True), reverse=True)

    def _write(self, probability: float, token: int) -> int:
        self.probabilities.append(probability)
        self.ids.append(token)
        return token
