"""Greedy decoding in which the model only ever chooses among valid next tokens."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from stock_price_chat.local.protocol import (
    END_ACTION,
    END_RESPONSE,
    MEANS,
    REASONS,
    ROLES,
    Codec,
    Turn,
    meanings,
)
from stock_price_chat.planners.reading import Decline, Reading, Role
from stock_price_chat.wording import MONTHS

MOST_RESPONSE_TOKENS = 80
RESPONSE_WORDS = "(A) 1,234,567,890 shares on."  # with the input's, all that a response is made of
LOOKAHEAD = 10  # how much of the input to run through the model ahead of need, while copying


class Scorer(Protocol):
    def __call__(self, ids: list[int], options: list[int], likely: list[int]) -> list[float]:
        """The probability of each option after `ids`. `likely` hints at the tokens to come."""


@dataclass(frozen=True, slots=True)
class Copied:
    """A quote, as a run of the turn's pieces."""

    role: Role
    pieces: range
    means: str = ""
    sureness: float = 0.0  # of `means`


@dataclass(frozen=True, slots=True)
class Fork:
    """A second choice: the tokens written up to it and with it, and its probability."""

    probability: float
    written: list[int]


class Decoder:
    """Writes the model's side of one exchange, starting with the tokens in `forced`."""

    def __init__(self, score: Scorer, codec: Codec, turn: Turn, forced: Sequence[int] = ()) -> None:
        self.score = score
        self.codec = codec
        self.turn = turn
        self.ids = codec.prompt(turn)
        self.forced = [*self.ids, *forced]
        self.start = len(self.ids)
        self.probabilities: list[float] = []
        self.forks: list[Fork] = []
        self.markers = {token: marker for marker, token in codec.ids.items()}

    def read(self) -> list[Copied] | Decline:
        """Quotes go in the turn's order and never overlap, so reading always comes to an end."""
        marker = self.markers[self._choose(self._ids(*self._openers(0), *REASONS))]
        if marker in REASONS:
            return Decline(REASONS[marker])
        quotes: list[Copied] = []
        while marker != END_ACTION:
            role = ROLES[marker]
            pieces, marker = self._copy(role, after=quotes[-1].pieces.stop if quotes else 0)
            if marker == MEANS:
                chosen = len(self.probabilities) - 1
                name, marker = self._name(self._openers(pieces.stop))
                quotes.append(Copied(role, pieces, name, math.prod(self.probabilities[chosen:-1])))
            else:
                quotes.append(Copied(role, pieces))
        return quotes

    def respond(self, reading: Reading, knowledge: str, words: str) -> str | None:
        """The model's own sentence for `knowledge`, or None if it does not come to an end."""
        codec = self.codec
        self.ids += [*codec.reading(reading, self.turn), *codec.knowledge(knowledge)]
        start, end = len(self.ids), codec.ids[END_RESPONSE]
        cells = re.split("[,\n]", knowledge)  # USD is another token once a space precedes it
        options = {*self.ids, *codec.words(" ".join([words, *cells, *MONTHS, RESPONSE_WORDS]))}
        options = options.difference(self.markers) | {end}
        for _ in range(MOST_RESPONSE_TOKENS):
            if self._choose(options) == end:
                return str(codec.tokenizer.decode(self.ids[start:-1])).strip()
        return None

    def _openers(self, after: int) -> list[str]:
        has_more = any(piece.may_start for piece in self.turn.pieces[after:])
        return [*ROLES, END_ACTION] if has_more else [END_ACTION]

    def _copy(self, role: Role, after: int) -> tuple[range, str]:
        """Copy whole words until the model picks a marker. Returns both."""
        pieces = self.turn.pieces
        runs = [range(at, at) for at in range(after, len(pieces)) if pieces[at].may_start]
        likely: list[int] = []
        while True:
            runs_on = [run for run in runs if run.stop < len(pieces)]
            options = {pieces[run.stop].id for run in runs_on}
            whole = [run for run in runs if run and pieces[run[-1]].may_end]
            if whole:
                gloss = [MEANS] if role == "measure" else []
                options.update(self._ids(*self._openers(whole[0].stop), *gloss))
            token = self._choose(options, likely)
            if token in self.markers:
                return whole[0], self.markers[token]
            runs = [
                range(run.start, run.stop + 1) for run in runs_on if pieces[run.stop].id == token
            ]
            likely = [piece.id for piece in pieces[runs[0].stop :][:LOOKAHEAD]]

    def _name(self, openers: list[str]) -> tuple[str, str]:
        """Spell a measure's name, then pick the next marker. Returns both."""
        rests = {name: self.codec.measure(name) for name in meanings()}
        while True:
            spelt = [name for name, rest in rests.items() if not rest]
            options = {rest[0] for rest in rests.values() if rest}
            token = self._choose(options.union(self._ids(*openers) if spelt else ()))
            if token in self.markers:
                return spelt[0], self.markers[token]
            rests = {name: rest[1:] for name, rest in rests.items() if rest[:1] == [token]}

    def _ids(self, *markers: str) -> list[int]:
        return [self.codec.ids[marker] for marker in markers]

    def _choose(self, options: Collection[int], likely: Sequence[int] = ()) -> int:
        if forced := self.forced[len(self.ids) :]:
            probability, token = 1.0, forced[0]
        else:
            ordered = sorted(options)
            chances = self.score(self.ids, ordered, list(likely)) if len(ordered) > 1 else [1.0]
            (probability, token), *others = sorted(zip(chances, ordered, strict=True), reverse=True)
            self.forks += (Fork(p, [*self.ids[self.start :], other]) for p, other in others[:1])
        self.probabilities.append(probability)
        self.ids.append(token)
        return token
