"""The text the model reads and writes, as tokens. Training and decoding both build on this.

    <|INPUT|> What did Apple close at on May 5?<|ACTION|>
    <|subject|> Apple<|measure|> close<|when|> May 5<|END_ACTION|>
    <|KNOWLEDGE|> symbol,date,...<|RESPONSE|> Apple (AAPL) closed...<|END_RESPONSE|>

Each marker is one added token, and each quote is a run of the input's own tokens. No token stands
for a measure, so the table of measures can grow without the model.
"""

import re
from dataclasses import dataclass
from typing import Any, get_args

from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline, Reading, Reason, Role

SYSTEM, INPUT = "<|SYSTEM|>", "<|INPUT|>"
ACTION, END_ACTION = "<|ACTION|>", "<|END_ACTION|>"
KNOWLEDGE, RESPONSE, END_RESPONSE = "<|KNOWLEDGE|>", "<|RESPONSE|>", "<|END_RESPONSE|>"
MEANS = "<|means|>"  # after a measure in other words, and before its name in ordinary tokens
ROLES: dict[str, Role] = {f"<|{role}|>": role for role in get_args(Role)}
REASONS: dict[str, Reason] = {f"<|{reason}|>": reason for reason in get_args(Reason)}

# Each added token, with a word whose embedding it starts training from.
ADDED_TOKENS = {
    SYSTEM: " System",
    INPUT: "Question",
    ACTION: "Answer",
    END_ACTION: ".",
    KNOWLEDGE: " Data",
    RESPONSE: " Sorry",
    END_RESPONSE: " End",
    MEANS: " means",
    **{marker: f" {word.split('_')[-1]}" for marker, word in (ROLES | REASONS).items()},
}
MARKERS = list(ADDED_TOKENS)  # their order gives them their ids, so an adapter fits only its own

KNOWLEDGE_HEADER = "symbol,date,metric,value,currency"
TRAINING_FILE = "training.json"  # beside the weights: names the base model and system message
MARKERS_FILE = "markers.json"  # beside the weights: the markers that they were trained with

# One character for one, so that offsets hold.
PLAIN_PUNCTUATION = str.maketrans('"“”‘’\\–—', "'''''/--")


@dataclass(frozen=True, slots=True)
class Piece:
    """One token of a turn, and whether a copied phrase may start or end with it."""

    id: int
    start: int
    end: int
    may_start: bool
    may_end: bool


@dataclass(frozen=True, slots=True)
class Turn:
    text: str
    pieces: list[Piece]

    def phrase(self, run: range) -> str:
        text = self.text[self.pieces[run[0]].start : self.pieces[run[-1]].end]
        # One token can hold a phrase's edge and the punctuation beside it.
        return text.lstrip(" (\"'“").rstrip(",;:?!")


def meanings() -> list[str]:
    """What other words may be said to mean: any measure, or a phrase that qualifies one."""
    return [*MEASURES, "reinvested", "rose", "fell"]


class Codec:
    """Turns text and readings into token ids, adding the protocol's tokens to `tokenizer`."""

    def __init__(self, tokenizer: Any, system_message: str = "") -> None:
        self.tokenizer = tokenizer
        tokenizer.add_tokens(MARKERS, special_tokens=True)
        self.ids = dict(zip(MARKERS, tokenizer.convert_tokens_to_ids(MARKERS), strict=True))
        self.system = [self.ids[SYSTEM], *self.words(system_message)] if system_message else []

    def encode(self, text: str) -> list[int]:
        return list(self._tokenize(text)["input_ids"])

    def words(self, text: str) -> list[int]:
        return self.encode(f" {text}")

    def measure(self, name: str) -> list[int]:
        return self.words(name.replace("_", " "))

    def turn(self, text: str) -> Turn:
        text = " " + " ".join(text.split())  # a word has the same tokens first as anywhere else
        tokens = self._tokenize(text.translate(PLAIN_PUNCTUATION))
        pieces = []
        for token, (start, end) in zip(tokens["input_ids"], tokens["offset_mapping"], strict=True):
            visible = bool(text[start:end].strip())
            may_start = visible and not _inside_word(text, start)
            may_end = visible and not _inside_word(text, end)
            pieces.append(Piece(token, start, end, may_start, may_end))
        return Turn(text, pieces)

    def prompt(self, turn: Turn) -> list[int]:
        said = (piece.id for piece in turn.pieces)
        return [*self.system, self.ids[INPUT], *said, self.ids[ACTION]]

    def reading(self, reading: Reading | Decline, turn: Turn) -> list[int]:
        """What the model should write after the prompt."""
        if isinstance(reading, Decline):
            return [self.ids[f"<|{reading.reason}|>"]]
        ids, end = [], 0
        for quote in reading.quotes:
            start, end = _place(quote.text, turn.text, after=end)
            ids.append(self.ids[f"<|{quote.role}|>"])
            ids += (piece.id for piece in turn.pieces if start < piece.end and piece.start < end)
            if quote.means:
                ids += [self.ids[MEANS], *self.measure(quote.means)]
        return [*ids, self.ids[END_ACTION]]

    def knowledge(self, csv: str) -> list[int]:
        return [self.ids[KNOWLEDGE], *self.words(csv), self.ids[RESPONSE]]

    def response(self, sentence: str) -> list[int]:
        return [*self.words(sentence), self.ids[END_RESPONSE]]

    def _tokenize(self, text: str) -> Any:
        # A marker typed by the user stays ordinary text.
        return self.tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True
        )


def _inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()


def _place(phrase: str, text: str, after: int) -> tuple[int, int]:
    """Where `phrase` next stands as whole words."""
    for found in re.compile(re.escape(phrase)).finditer(text, after):
        if not _inside_word(text, found.start()) and not _inside_word(text, found.end()):
            return found.span()
    raise LookupError(f"{phrase!r} is not in {text[after:]!r}")
