"""The training loop. It runs on a CPU, on a GPU, or on several under `accelerate launch`."""

import json
import sys
import time
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from transformers import AutoTokenizer

from mechsight.training.batches import training_batches
from mechsight.training.config import Config
from mechsight.training.learner import Learner
from mechsight_core.errors import SetupError
from stock_price_chat.local.model import quickest_dtype
from stock_price_chat.local.protocol import MARKERS, MARKERS_FILE, TRAINING_FILE, Codec

CHECKPOINT_FILE = "checkpoint.pt"
REPORT_STEPS = 10
MAY_CHANGE_ON_RESUME = {"steps", "decay_steps", "checkpoint_steps"}


def train(config: Config, folder: Path) -> list[float]:
    """Train into `folder`, resuming from its checkpoint if it has one. Returns each step's loss.

    After every checkpoint the folder is a usable adapter.
    """
    accelerator = Accelerator()
    torch.manual_seed(config.seed)
    codec = Codec(AutoTokenizer.from_pretrained(config.base_model), config.system_message)
    learner = Learner(config, codec, quickest_dtype())
    learner.to(accelerator.device)
    weights = {name: each for name, each in learner.named_parameters() if each.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0, fused=True)
    losses = _resume(folder, config, learner, optimizer)
    model, optimizer = accelerator.prepare(learner, optimizer)

    devices, done = accelerator.num_processes, len(losses)
    first = done * devices + accelerator.process_index
    batches = islice(training_batches(config, codec), first, config.steps * devices, devices)
    started = time.monotonic()
    for step, batch in enumerate(batches, start=done + 1):
        optimizer.param_groups[0]["lr"] = learning_rate(config, step)
        loss = model(batch)
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if not accelerator.is_main_process:
            continue
        if step % REPORT_STEPS == 0:
            _report(losses, config, (time.monotonic() - started) / (step - done))
        if step % config.checkpoint_steps == 0 or step == config.steps:
            state = {"weights": weights, "optimizer": optimizer.state_dict(), "losses": losses}
            _save(folder, config, learner, state)
    accelerator.end_training()
    return losses


def learning_rate(config: Config, step: int) -> float:
    """Rise, hold, fall. While it holds, a run can be resumed with another number of steps."""
    rising = step / config.warmup_steps
    falling = (config.steps - step + 1) / config.decay_steps
    return config.learning_rate * min(rising, 1, falling)


def _report(losses: list[float], config: Config, step_seconds: float) -> None:
    loss = sum(losses[-REPORT_STEPS:]) / REPORT_STEPS
    minutes = (config.steps - len(losses)) * step_seconds / 60
    print(
        f"step {len(losses)}/{config.steps}  loss {loss:.4f}  "
        f"{step_seconds:.2f} s a step  {minutes:.0f} min left",
        file=sys.stderr,
    )


def _save(folder: Path, config: Config, learner: Learner, state: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    learner.save_adapter(folder)
    (folder / TRAINING_FILE).write_text(config.model_dump_json(indent=2) + "\n", encoding="utf-8")
    (folder / MARKERS_FILE).write_text(json.dumps(MARKERS, indent=2) + "\n", encoding="utf-8")
    # Renamed once whole, so that an interruption never costs the last checkpoint.
    torch.save({**state, "config": _identity(config)}, folder / "checkpoint.partial")
    (folder / "checkpoint.partial").replace(folder / CHECKPOINT_FILE)


def _identity(config: Config) -> dict[str, Any]:
    return {**config.model_dump(), "protocol": MARKERS}


def _resume(folder: Path, config: Config, learner: Learner, optimizer: Any) -> list[float]:
    if not (folder / CHECKPOINT_FILE).exists():
        return []
    state = torch.load(folder / CHECKPOINT_FILE, map_location="cpu")
    changed = {
        name for name, value in _identity(config).items() if state["config"].get(name) != value
    }
    if conflicts := sorted(changed - MAY_CHANGE_ON_RESUME):
        raise SetupError(
            f"The checkpoint in {folder} was trained with another {', '.join(conflicts)}. "
            "Restore the config, or train into a new folder."
        )
    learner.load_state_dict(state["weights"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    return list(state["losses"])
