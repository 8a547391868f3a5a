"""Whether a sentence entails or contradicts a statement, by a small model on this machine."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from mechsight_core.deadline import Deadline
from mechsight_core.errors import SetupError
from mechsight_core.models import public_name
from mechsight_core.pretrained import load_pretrained

WAITING_FOR = "the embedded model"
MOST_TOKENS = 256

# One load or pass at a time: each takes every core, and tokenizers are not safe across threads.
_turn = threading.Lock()


class Inference(NamedTuple):
    entails: float
    contradicts: float


def load_model(name: str, deadline: Deadline) -> None:
    """A download that outlasts the deadline goes on, and serves a later request."""
    deadline.call_in_turn(_turn, lambda: _loaded(name), WAITING_FOR)


def infer(name: str, deadline: Deadline, sentence: str, claims: Sequence[str]) -> list[Inference]:
    return deadline.call_in_turn(_turn, lambda: _infer(name, sentence, claims), WAITING_FOR)


def _infer(name: str, sentence: str, claims: Sequence[str]) -> list[Inference]:
    import torch

    tokenizer, network, labels = _loaded(name)
    pairs = tokenizer(
        [sentence] * len(claims),
        list(claims),
        padding=True,
        truncation=True,
        max_length=MOST_TOKENS,
        split_special_tokens=True,  # a page's "[SEP]" is text
        return_tensors="pt",
    )
    with torch.inference_mode():
        chances = network(**pairs).logits.softmax(-1)
    return [Inference(*row) for row in chances[:, labels].tolist()]


@lru_cache(maxsize=1)
def _loaded(name: str) -> tuple[Any, Any, list[int]]:
    import torch
    from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

    try:
        config = load_pretrained(AutoConfig, name)
        numbers = {label.lower(): number for number, label in config.id2label.items()}
        if {"entailment", "contradiction"} <= numbers.keys():
            # Most processors only emulate the half-precision types, several times slower.
            network = load_pretrained(AutoModelForSequenceClassification, name, dtype=torch.float32)
            labels = [numbers["entailment"], numbers["contradiction"]]
            return load_pretrained(AutoTokenizer, name), network, labels
    except Exception:  # noqa: BLE001 - the libraries raise many kinds, and their text holds paths
        raise SetupError(
            f"The embedded model {public_name(name)} could not be loaded. The operator must check "
            "local_model, the connection to Hugging Face and that its cache can be written."
        ) from None
    raise SetupError(
        f"{public_name(name)} is not an entailment (NLI) model. The operator must unset "
        "local_model, or serve a chat model at openai_base_url."
    )
