"""How much a transformers model prefers Yes to No, from one forward pass."""

import math
import threading
from functools import lru_cache
from typing import Any

from mechsight_core.deadline import Deadline
from mechsight_core.errors import BadRequest, SetupError
from mechsight_core.models import public_name
from mechsight_core.pretrained import load_pretrained

WAITING_FOR = "the embedded model"
PLACEHOLDER = "<the user's text>"

# One load or pass at a time: each takes every core, and tokenizers are not safe across threads.
_turn = threading.Lock()


def load_model(name: str, deadline: Deadline) -> None:
    """A download that outlasts the deadline goes on, and serves a later request."""
    deadline.call_in_turn(_turn, lambda: _loaded(name), WAITING_FOR)


def yes_log_odds(name: str, prompt: str, deadline: Deadline) -> float:
    load_model(name, deadline)
    return deadline.call_in_turn(_turn, lambda: _loaded(name).log_odds(prompt), WAITING_FOR)


class YesNoModel:
    def __init__(self, tokenizer: Any, network: Any) -> None:
        self._tokenizer, self._network = tokenizer, network
        frame = f"{PLACEHOLDER}\nAnswer:"
        if tokenizer.chat_template:
            frame = tokenizer.apply_chat_template(
                [{"role": "user", "content": PLACEHOLDER}],
                add_generation_prompt=True,
                enable_thinking=False,
                tokenize=False,
            )
        self._opening, self._closing = (self._encode(part) for part in frame.split(PLACEHOLDER))
        self._yes, self._no = self._spellings("Yes"), self._spellings("No")

    def tokens(self, prompt: str) -> list[int]:
        """Only our frame may hold markers such as <|im_end|>. In the prompt they are text."""
        return self._opening + self._encode(prompt, split_special_tokens=True) + self._closing

    def log_odds(self, prompt: str) -> float:
        import torch

        tokens = self.tokens(prompt)
        if len(tokens) > getattr(self._network.config, "max_position_embeddings", math.inf):
            raise BadRequest("The question is too long for the embedded model. Send a shorter one.")
        with torch.inference_mode():
            output = self._network(torch.tensor([tokens]), use_cache=False, logits_to_keep=1)
        logits = output.logits[0, -1]
        odds = float(logits[self._yes].logsumexp(0) - logits[self._no].logsumexp(0))
        if not math.isfinite(odds):
            raise SetupError("The embedded model gave no answer. The operator must name another.")
        return odds

    def _encode(self, text: str, **options: bool) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False, **options)["input_ids"])

    def _spellings(self, word: str) -> list[int]:
        """The single tokens that spell the word."""
        encodings = [
            self._encode(f"{gap}{form}") for gap in ("", " ") for form in (word, word.lower())
        ]
        return sorted({tokens[0] for tokens in encodings if len(tokens) == 1})


@lru_cache(maxsize=1)
def _loaded(name: str) -> YesNoModel:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    try:
        # Most processors only emulate the half-precision types, several times slower.
        network = load_pretrained(AutoModelForCausalLM, name, dtype=torch.float32)
        return YesNoModel(load_pretrained(AutoTokenizer, name), network)
    except Exception:  # noqa: BLE001 - the libraries raise many kinds, and their text holds paths
        raise SetupError(
            f"The embedded model {public_name(name)} could not be loaded. The operator must check "
            "local_model, the connection to Hugging Face and that its cache can be written."
        ) from None
