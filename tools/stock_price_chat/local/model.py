"""Loads an adapter onto its base model, and scores tokens with it."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from mechsight_core.errors import SetupError
from mechsight_core.pretrained import load_pretrained
from stock_price_chat.local.decoding import Decoder
from stock_price_chat.local.protocol import TRAINING_FILE, Codec, Turn


@dataclass(frozen=True, slots=True)
class Model:
    network: Any
    codec: Codec

    def decoder(self, turns: list[Turn]) -> Decoder:
        return Decoder(NetworkScorer(self.network), self.codec, turns)


@lru_cache(maxsize=1)
def load_model(adapter: Path) -> Model:
    import torch
    from peft import PeftModel
    from safetensors import SafetensorError
    from transformers import AutoModelForCausalLM, AutoTokenizer

    device, dtype = ("cuda", "auto") if torch.cuda.is_available() else ("cpu", torch.float32)
    try:
        training = json.loads((adapter / TRAINING_FILE).read_bytes())
        name = training["base_model"]
        codec = Codec(_base(AutoTokenizer, name), training["system_message"])
        base = _base(AutoModelForCausalLM, name, dtype=dtype)
        base.resize_token_embeddings(len(codec.tokenizer), mean_resizing=False)
        network = PeftModel.from_pretrained(base, adapter, local_files_only=True).merge_and_unload()
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise SetupError(
            "The stock model's adapter is incomplete or damaged. "
            "The operator must set stock_adapter to a folder that training wrote."
        ) from error
    return Model(network.to(device).eval(), codec)


def _base(loader: Any, name: str, **options: Any) -> Any:
    try:
        return load_pretrained(loader, name, **options)
    except (OSError, ValueError) as error:
        raise SetupError(
            "The stock model's base model could not be downloaded. The operator must allow one "
            "download from the Hugging Face hub, or set stock_planner to rules."
        ) from error


class NetworkScorer:
    """A pass over a few tokens costs a CPU little more than a pass over one. So each pass also
    takes the likely tokens, and needs no successor for as long as they prove right."""

    def __init__(self, network: Any) -> None:
        from transformers import DynamicCache

        self.network = network
        self.cache = DynamicCache()
        self.seen: list[int] = []
        self.states: list[Any] = []  # the last layer's output at each of `seen`

    def __call__(self, ids: list[int], options: list[int], likely: list[int]) -> list[float]:
        import torch

        with torch.inference_mode():
            if self.seen[: len(ids)] != ids:
                self._run(ids + likely)
            logits = (
                self.network.get_output_embeddings().weight[options] @ self.states[len(ids) - 1]
            )
            return list(logits.float().softmax(dim=0).tolist())

    def _run(self, ids: list[int]) -> None:
        import torch

        pairs = enumerate(zip(self.seen, ids, strict=False))
        kept = next((at for at, (old, new) in pairs if old != new), len(self.seen))
        if kept < len(self.seen):
            self.cache.crop(kept - len(self.seen))
        new = torch.tensor([ids[kept:]], device=self.network.device)
        # The cache goes by position, since its keyword differs between versions of transformers.
        output = self.network.model(new, None, None, self.cache, use_cache=True)
        self.seen = ids
        self.states[kept:] = output.last_hidden_state[0]
