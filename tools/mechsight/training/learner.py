"""The base model with its LoRA and added tokens, and the loss on what it writes."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from transformers import AutoModelForCausalLM

from mechsight.training.batches import NO_LOSS, Batch
from mechsight.training.config import Config
from stock_price_chat.local.protocol import ADDED_TOKENS, COMMON_TOKENS, Codec


class Learner(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, config: Config, codec: Codec, dtype: torch.dtype) -> None:
        super().__init__()
        self.added = list(codec.ids.values())
        base = AutoModelForCausalLM.from_pretrained(config.base_model, dtype=dtype)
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

    def forward(self, batch: Batch) -> torch.Tensor:
        """The mean loss on the tokens the model writes.

        Decoding picks only among common tokens and the input's own, so the softmax is over those
        too, which spares a small model a fifth of its work.
        """
        device = self.model.device
        ids, targets, positions = (
            each.to(device) for each in (batch.ids, batch.targets, batch.positions)
        )
        written = targets != NO_LOSS
        size = self.model.config.vocab_size
        present = {*range(min(COMMON_TOKENS, size)), *ids.flatten().tolist()}
        others = sorted(present.difference(self.added))
        places = torch.zeros(size, dtype=torch.long, device=device)
        places[self.added + others] = torch.arange(len(self.added + others), device=device)

        inputs = _rows(self.model.get_input_embeddings(), others)
        hidden = self.model.get_base_model().model(
            inputs_embeds=torch.nn.functional.embedding(places[ids], inputs),
            attention_mask=_own_row_mask(positions),
            position_ids=positions,
            use_cache=False,
        )[0]
        logits = hidden[written] @ _rows(self.model.get_output_embeddings(), others).T
        return torch.nn.functional.cross_entropy(logits.float(), places[targets[written]])

    def save_adapter(self, folder: Path) -> None:
        """Write a standard peft adapter, in half precision to halve its size."""
        weights = get_peft_model_state_dict(self.model, save_embedding_layers=False)
        halved = {name: weight.detach().half().cpu() for name, weight in weights.items()}
        self.model.peft_config["default"].save_pretrained(folder)
        save_file(halved, folder / "adapter_model.safetensors", metadata={"format": "pt"})


def _rows(embedding: Any, others: list[int]) -> torch.Tensor:
    """The added tokens' trainable rows, then the frozen rows of `others`."""
    layer = embedding.token_adapter
    frozen = layer.base_layer.weight[others]
    return torch.cat([layer.trainable_tokens_delta["default"].to(frozen), frozen])


def _own_row_mask(positions: torch.Tensor) -> torch.Tensor:
    """Let a token see what precedes it in its own row, and none of the rows packed beside it."""
    row = (positions == 0).cumsum(dim=1)
    return (row[:, :, None] == row[:, None, :]).tril()[:, None]
