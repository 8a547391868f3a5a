"""Loads an adapter onto its base model, and scores tokens with it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mechsight_core.errors import SetupError
from mechsight_core.pretrained import load_pretrained
from stock_price_chat.local.protocol import MARKERS, MARKERS_FILE, TRAINING_FILE, Codec

DAMAGED = (
    "The stock model's adapter is incomplete or damaged. "
    "The operator must set stock_adapter to a folder that training wrote."
)
OTHER_PROTOCOL = (
    "The stock model's adapter was trained for another version of Mechsight. The operator must "
    "retrain it with `python scripts/train_stock_model.py NEW_FOLDER`, or use the adapter that "
    "ships with this version."
)


@dataclass(frozen=True, slots=True)
class Model:
    network: Any
    codec: Codec

    def scorer(self) -> "NetworkScorer":
        return NetworkScorer(self.network)


_loaded: dict[Path, Model] = {}  # the latest only


def is_loaded(adapter: Path) -> bool:
    return adapter in _loaded


def load_model(adapter: Path) -> Model:
    if adapter not in _loaded:
        _check_protocol(adapter)
        _loaded.clear()
        _loaded[adapter] = _load(adapter)
    return _loaded[adapter]


def _check_protocol(adapter: Path) -> None:
    """Under other markers the weights would load without complaint, and read nonsense."""
    if not (adapter / TRAINING_FILE).is_file():
        raise SetupError(DAMAGED)
    try:
        markers = json.loads((adapter / MARKERS_FILE).read_bytes())
    except FileNotFoundError:
        markers = None
    except (OSError, ValueError) as error:
        raise SetupError(DAMAGED) from error
    if markers != MARKERS:
        raise SetupError(OTHER_PROTOCOL)


def _load(adapter: Path) -> Model:
    import torch
    from peft import PeftModel
    from safetensors import SafetensorError
    from transformers import AutoModelForCausalLM, AutoTokenizer

    device = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        training = json.loads((adapter / TRAINING_FILE).read_bytes())
        name = training["base_model"]
        codec = Codec(_base(AutoTokenizer, name), training["system_message"])
        base = _base(AutoModelForCausalLM, name, dtype=quickest_dtype())
        base.resize_token_embeddings(len(codec.tokenizer), mean_resizing=False)
        network = PeftModel.from_pretrained(base, adapter, local_files_only=True).merge_and_unload()
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise SetupError(DAMAGED) from error
    return Model(network.to(device).eval(), codec)


def quickest_dtype() -> Any:
    """bfloat16 is four times as quick where it is native, and an eighth as quick where emulated."""
    import torch

    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported()
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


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
            rows = self.network.get_output_embeddings().weight[options]
            logits = rows.float() @ self.states[len(ids) - 1].float()
            return list(logits.softmax(dim=0).tolist())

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
