"""The one config that fixes the data and the training run."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from mechsight_core.errors import SetupError
from mechsight_core.package_data import read_data


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    base_model: str  # a hub name or a folder, with Llama's architecture
    start_from: str = ""  # the folder of an adapter whose LoRA matrices to start from
    system_message: str  # put before every input; empty for none
    seed: int  # fixes the rows and the first weights
    steps: PositiveInt  # this, decay_steps and checkpoint_steps may change on resuming
    warmup_steps: PositiveInt
    decay_steps: PositiveInt  # the last steps, over which the learning rate falls to zero
    learning_rate: PositiveFloat
    lora_rank: PositiveInt  # on every linear layer; the markers' embeddings are trained whole
    lines_per_step: PositiveInt  # on each device
    line_tokens: int = Field(ge=128)  # rows are packed into lines of this length
    response_every: PositiveInt  # one row in this many is trained through to its response
    checkpoint_steps: PositiveInt


def load_config(path: Path | None = None) -> Config:
    """Without a path, the default config."""
    try:
        text = path.read_bytes() if path else read_data(__package__, "data/config.json")
        return Config.model_validate(json.loads(text))
    except (OSError, ValueError) as error:
        raise SetupError(f"The training config cannot be used: {error}") from error
