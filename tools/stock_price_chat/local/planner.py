"""The local model as a planner, and as a writer of the answer's sentence."""

import csv
import logging
import threading
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from mechsight_core.deadline import Deadline, start
from mechsight_core.errors import SetupError, ToolError
from mechsight_core.extras import has_extra, require_extra
from mechsight_core.settings import Settings
from stock_price_chat.local.agreement import MEASURE_WORDS, agrees
from stock_price_chat.local.decoding import Decoder
from stock_price_chat.local.doubts import read_turn
from stock_price_chat.local.model import Model, is_loaded, load_model
from stock_price_chat.local.protocol import TRAINING_FILE
from stock_price_chat.planners.reading import Decline, Planner, Reading

T = TypeVar("T")

MOST_CHARACTERS = 800
WAITING_FOR = "the stock model"

log = logging.getLogger("mechsight")
# One request at a time uses the model, so a load that outlives its request is not started twice.
_model_lock = threading.Lock()


def at_hand(settings: Settings) -> bool:
    return _adapter(settings) is not None and has_extra("local")


def preload(settings: Settings) -> None:
    """Load the model in the background. A failure is left for the question that needs the model."""

    def load() -> None:
        if has_extra("local") and (adapter := _adapter(settings)):
            with _model_lock:
                load_model(adapter)

    start(load)


def local_planner(settings: Settings, deadline: Deadline) -> Planner:
    def plan(turn: str) -> Reading | Decline:
        return _with_model(lambda model: _read(model, turn), settings, deadline)

    return plan


def model_sentence(
    question: str, knowledge: str, sentence: str, settings: Settings, deadline: Deadline
) -> str | None:
    """The model's wording of the computed `sentence`, or None where that should stand."""
    metrics = [fact["metric"] for fact in csv.DictReader(knowledge.splitlines())]
    if len(metrics) != 1 or metrics[0] not in MEASURE_WORDS or not at_hand(settings):
        return None

    def write(model: Model) -> str | None:
        reading = _read(model, question)
        if isinstance(reading, Decline):
            return None
        decoder = Decoder(model.scorer(), model.codec, model.codec.turn(question))
        return decoder.respond(reading, knowledge.strip(), MEASURE_WORDS[metrics[0]][0])

    try:
        # Half the time left, so that a slow model cannot cost an answer that is already made.
        response = _with_model(write, settings, deadline.within(deadline.remaining() / 2))
    except ToolError:
        return None
    return response if response and agrees(response, sentence, metrics[0]) else None


def _read(model: Model, text: str) -> Reading | Decline:
    if len(text) > MOST_CHARACTERS:
        return Decline("unsure")
    return read_turn(model.scorer(), model.codec, model.codec.turn(text))


def _with_model(work: Callable[[Model], T], settings: Settings, deadline: Deadline) -> T:
    require_extra("local", "The local stock model")
    adapter = _adapter(settings)
    if adapter is None:
        raise SetupError(
            "The local stock model has no weights here. "
            "The operator must set stock_adapter to the adapter's folder."
        )
    if not is_loaded(adapter):
        log.info("Loading the stock model...")
    return deadline.call_in_turn(_model_lock, lambda: work(load_model(adapter)), WAITING_FOR)


def _adapter(settings: Settings) -> Path | None:
    """The operator's adapter, else the shipped one. A packaged tool ships none."""
    if (chosen := settings.folder("stock_adapter")) or settings.on_mech:
        return chosen
    package = files(__package__)
    shipped = isinstance(package, Path) and (package / "adapter" / TRAINING_FILE).is_file()
    return Path(str(package)) / "adapter" if shipped else None
