"""The base model with its LoRA and added tokens, and the loss on what it writes."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM

from mechsight.training.batches import NO_LOSS, Batch
from mechsight.training.config import Config
from mechsight_core.errors import SetupError
from stock_price_chat.local.protocol import ADDED_TOKENS, Codec

WEIGHTS_FILE = "adapter_model.safetensors"


class Learner(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, config: Config, codec: Codec, dtype: torch.dtype) -> None:
        super().__init__()
        self.added = list(codec.ids.values())
        # On lines this short, plain attention is much quicker than a CPU's fused kernel.
        base = AutoModelForCausalLM.from_pretrained(
            config.base_model, dtype=dtype, attn_implementation="eager"
        )
        base.resize_token_embeddings(len(codec.tokenizer), mean_resizing=False)
        seeds = [codec.encode(word)[-1] for word in ADDED_TOKENS.values()]
        for layer in (base.get_input_embeddings(), base.get_output_embeddings()):
            layer.weight.data[self.added] = layer.weight.data[seeds]
        untied = {"embed_tokens": self.added, "lm_head": self.added}
        lora = LoraConfig(
            task_type="CAUSAL_LM",
            r=config.lora_rank,
            lora_alpha=2 * config.lora_rank,
            target_modules="all-linear",
            trainable_token_indices=self.added if base.config.tie_word_embeddings else untied,
        )
        self.model = get_peft_model(base, lora)
        self.dtype = dtype
        for layer in self.model.modules():
            if isinstance(layer, LoraLayer):
                layer.cast_input_dtype_enabled = False  # autocast would only cast it back
        if config.start_from:
            self._start_from(Path(config.start_from))

    def _start_from(self, adapter: Path) -> None:
        """Its added tokens are left behind, so it may be an adapter of another protocol."""
        fresh = get_peft_model_state_dict(self.model, save_embedding_layers=False)
        try:
            saved = load_file(adapter / WEIGHTS_FILE)
            matrices = {name: saved[name] for name in fresh if "lora_" in name}
            set_peft_model_state_dict(self.model, fresh | matrices)
        except (OSError, KeyError, RuntimeError, SafetensorError) as error:
            raise SetupError(
                f"Training cannot start from {adapter}. Set start_from to an adapter of the same "
                "base_model and lora_rank, or leave it empty."
            ) from error

    def forward(self, batch: Batch) -> torch.Tensor:
        """The mean loss on the tokens the model writes.

        Decoding picks among few tokens, mostly the input's own. So the softmax is only over those
        in the batch, which spares a small model a quarter of its work.
        """
        device = self.model.device
        ids, targets, positions = (
            each.to(device) for each in (batch.ids, batch.targets, batch.positions)
        )
        written = targets != NO_LOSS
        size = self.model.config.vocab_size
        others = sorted(set(ids.flatten().tolist()).difference(self.added))
        places = torch.zeros(size, dtype=torch.long, device=device)
        places[self.added + others] = torch.arange(len(self.added + others), device=device)

        inputs = _rows(self.model.get_input_embeddings(), others)
        with torch.autocast(device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16):
            hidden = self.model.get_base_model().model(
                inputs_embeds=torch.nn.functional.embedding(places[ids], inputs),
                attention_mask=_own_row_mask(positions).to(self.dtype),
                position_ids=positions,
                use_cache=False,
            )[0]
        outputs = _rows(self.model.get_output_embeddings(), others)
        logits = hidden[written].float() @ outputs.float().T
        return torch.nn.functional.cross_entropy(logits, places[targets[written]])

    def save_adapter(self, folder: Path) -> None:
        """Write a standard peft adapter, in half precision to halve its size."""
        weights = get_peft_model_state_dict(self.model, save_embedding_layers=False)
        halved = {name: weight.detach().half().cpu() for name, weight in weights.items()}
        self.model.peft_config["default"].save_pretrained(folder)
        save_file(halved, folder / WEIGHTS_FILE, metadata={"format": "pt"})


def _rows(embedding: Any, others: list[int]) -> torch.Tensor:
    """The added tokens' trainable rows, then the frozen rows of `others`."""
    layer = embedding.token_adapter
    frozen = layer.base_layer.weight[others]
    return torch.cat([layer.trainable_tokens_delta["default"].to(frozen), frozen])


def _own_row_mask(positions: torch.Tensor) -> torch.Tensor:
    """Let a token see what precedes it in its own row, and none of the rows packed beside it."""
    row = (positions == 0).cumsum(dim=1)
    seen = (row[:, :, None] == row[:, None, :]).tril()[:, None]
    return torch.where(seen, 0.0, -torch.inf)
