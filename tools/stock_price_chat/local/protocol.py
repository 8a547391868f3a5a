"""The text the model reads and writes, as tokens. Training and decoding both build on this.

    <|INPUT|> What did Apple close at on May 5?<|END_INPUT|>
    <|ACTION|>{"metric":"close","companies":["Apple"],"when":"May 5"}<|END_ACTION|>
    <|KNOWLEDGE|>symbol,date,...<|END_KNOWLEDGE|><|RESPONSE|> Apple (AAPL) closed...<|END_RESPONSE|>

Each fixed stretch of the JSON is one added token, and each phrase is a run of the input's own
tokens. That halves the length of an action and leaves the model nothing to misspell.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from stock_price_chat.action import Action, Decline, Metric, Reason

SYSTEM, END_SYSTEM = "<|SYSTEM|>", "<|END_SYSTEM|>"
INPUT, END_INPUT = "<|INPUT|>", "<|END_INPUT|>"
ACTION, END_ACTION = "<|ACTION|>", "<|END_ACTION|>"
KNOWLEDGE, END_KNOWLEDGE = "<|KNOWLEDGE|>", "<|END_KNOWLEDGE|>"
RESPONSE, END_RESPONSE = "<|RESPONSE|>", "<|END_RESPONSE|>"

OPENERS: dict[Metric, str] = {
    metric: f'{{"metric":"{metric}","companies":["' for metric in get_args(Metric)
}
NEXT_COMPANY = '","'
WHEN = '"],"when":"'
OPTIONAL_FIELDS = {name: f'","{name}":"' for name in ("until", "anchor", "amount")}
CLOSE = '"}'

# Each added token, with a word whose embedding it starts training from.
ADDED_TOKENS = {
    SYSTEM: " System",
    END_SYSTEM: "\n\n",
    INPUT: "Question",
    END_INPUT: "\n",
    ACTION: "Answer",
    END_ACTION: " done",
    KNOWLEDGE: " Data",
    END_KNOWLEDGE: "\n\n",
    RESPONSE: " Sorry",
    END_RESPONSE: " End",
    **{opener: f" {metric.split('_')[0]}" for metric, opener in OPENERS.items()},
    NEXT_COMPANY: " and",
    WHEN: " on",
    OPTIONAL_FIELDS["until"]: " until",
    OPTIONAL_FIELDS["anchor"]: " after",
    OPTIONAL_FIELDS["amount"]: " amount",
    CLOSE: ".",
}

# The first words differ, so one token settles which response it is.
DECLINE_TEXT: dict[Reason, str] = {
    "advice": "Advice is not given.",
    "future": "Future prices are unknown.",
    "off_topic": "Only price questions, please.",
    "unsupported": "That is not offered.",
    "no_company": "Which company?",
    "no_date": "What date?",
    "unsure": "Please ask one thing.",
}
KNOWLEDGE_HEADER = "symbol,date,metric,value,currency"
COMMON_TOKENS = 8192  # a response is made of the vocabulary's first tokens and the input's own
TRAINING_FILE = "training.json"  # beside the weights: names the base model and system message

# One character for one, so that offsets hold. Without " and \ any phrase is a valid JSON string.
PLAIN_PUNCTUATION = str.maketrans('"“”‘’\\–—', "'''''/--")


class PhraseMissing(LookupError):
    """An action holds a phrase that is in none of the turns."""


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


def add_protocol_tokens(tokenizer: Any) -> list[int]:
    tokenizer.add_tokens(list(ADDED_TOKENS), special_tokens=True)
    return list(tokenizer.convert_tokens_to_ids(list(ADDED_TOKENS)))


class Codec:
    """Turns text and readings into token ids, adding the protocol's tokens to `tokenizer`."""

    def __init__(self, tokenizer: Any, system_message: str = "") -> None:
        self.tokenizer = tokenizer
        self.ids = dict(zip(ADDED_TOKENS, add_protocol_tokens(tokenizer), strict=True))
        self.system = self.between(SYSTEM, system_message, END_SYSTEM) if system_message else []

    def encode(self, text: str) -> list[int]:
        return list(self._tokenize(text)["input_ids"])

    def between(self, marker: str, text: str, end_marker: str) -> list[int]:
        return [self.ids[marker], *self.encode(f" {text}"), self.ids[end_marker]]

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

    def prompt(self, turns: Sequence[Turn]) -> list[int]:
        ids = list(self.system)
        for turn in turns:
            ids += [self.ids[INPUT], *(piece.id for piece in turn.pieces), self.ids[END_INPUT]]
        return ids

    def reading(self, reading: Action | Decline, turns: Sequence[Turn]) -> list[int]:
        """What the model should write after the prompt."""
        if isinstance(reading, Decline):
            return self.between(RESPONSE, DECLINE_TEXT[reading.reason], END_RESPONSE)
        ids = [self.ids[ACTION]]
        for number, company in enumerate(reading.companies):
            ids.append(self.ids[NEXT_COMPANY if number else OPENERS[reading.metric]])
            ids += _copy(company, turns)
        ids += [self.ids[WHEN], *_copy(reading.when, turns)]
        for name, marker in OPTIONAL_FIELDS.items():
            if phrase := getattr(reading, name):
                ids += [self.ids[marker], *_copy(phrase, turns)]
        return [*ids, self.ids[CLOSE], self.ids[END_ACTION]]

    def _tokenize(self, text: str) -> Any:
        # A marker typed by the user stays ordinary text.
        return self.tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True
        )


def _inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()


def _copy(phrase: str, turns: Sequence[Turn]) -> list[int]:
    """The tokens that spell `phrase` in the latest turn that has it."""
    if not phrase:
        return []
    whole_words = re.compile(rf"(?<![^\W_]){re.escape(phrase)}(?![^\W_])")
    for turn in reversed(turns):
        if found := whole_words.search(turn.text):
            return [piece.id for piece in turn.pieces if found.start() < piece.end <= found.end()]
    raise PhraseMissing(phrase)
