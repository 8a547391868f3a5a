"""The local model as a planner, and as a writer of the answer's sentence."""

import threading
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from mechsight_core.deadline import Deadline
from mechsight_core.errors import SetupError, ToolError
from mechsight_core.extras import has_extra, require_extra
from mechsight_core.settings import Settings
from stock_price_chat.action import Action, Decline, Planner
from stock_price_chat.local.agreement import MEASURE_WORDS, agrees
from stock_price_chat.local.decoding import Proposal
from stock_price_chat.local.model import Model, load_model
from stock_price_chat.local.protocol import TRAINING_FILE, PhraseMissing, Turn
from stock_price_chat.planners.measure import named_metrics
from stock_price_chat.reading.scan import scan

T = TypeVar("T")

# Chosen on the evaluation split, counting a wrong answer as three times worse than a question back.
LEAST_CONFIDENCE = 0.6
MOST_TURNS = 7
MOST_CHARACTERS = 800  # over all the turns read
FRAGMENT_WORDS = 5  # a question this short is probably a follow-up
WAITING_FOR = "the stock model"

# One request at a time uses the model, so a load that outlives its request is not started twice.
_model_lock = threading.Lock()


def at_hand(settings: Settings) -> bool:
    return _adapter(settings) is not None and has_extra("local")


def local_planner(settings: Settings, deadline: Deadline) -> Planner:
    def plan(question: str, earlier: tuple[str, ...]) -> Action | Decline:
        proposal = _with_model(lambda model: propose(model, question, earlier), settings, deadline)
        return proposal.reading if proposal.confidence >= LEAST_CONFIDENCE else Decline("unsure")

    return plan


def propose(model: Model, question: str, earlier: tuple[str, ...]) -> Proposal:
    """Read the question after as many of the latest turns as the limits allow."""
    unsure = Proposal(Decline("unsure"), 0.0)
    turns = _latest_turns(model, (*earlier, question))
    if not turns or not turns[-1].text.strip():
        return unsure
    proposal = model.decoder(turns).propose(named_metrics(scan(question)))
    dateless = isinstance(proposal.reading, Action) and not proposal.reading.when
    if dateless and len(turns) <= len(earlier) and len(question.split()) <= FRAGMENT_WORDS:
        return unsure  # its date may be in a turn that was left out
    return proposal


def model_sentence(
    question: str,
    action: Action,
    knowledge: str,
    sentence: str,
    settings: Settings,
    deadline: Deadline,
) -> str | None:
    """The model's wording of the computed `sentence`, or None where that should stand."""
    one_fact = len(knowledge.splitlines()) == 2
    if not one_fact or action.metric not in MEASURE_WORDS or not at_hand(settings):
        return None

    def write(model: Model) -> str | None:
        turns = _latest_turns(model, (question,))
        try:
            return model.decoder(turns).respond(action, knowledge.strip())
        except PhraseMissing:  # a follow-up, whose phrases are in earlier turns
            return None

    try:
        # Half the time left, so that a slow model cannot cost an answer that is already made.
        response = _with_model(write, settings, deadline.within(deadline.remaining() / 2))
    except ToolError:
        return None
    return response if response and agrees(response, sentence, action.metric) else None


def _latest_turns(model: Model, texts: tuple[str, ...]) -> list[Turn]:
    kept = list(texts[-MOST_TURNS:])
    while sum(map(len, kept)) > MOST_CHARACTERS:
        del kept[0]
    return [model.codec.turn(text) for text in kept]


def _with_model(work: Callable[[Model], T], settings: Settings, deadline: Deadline) -> T:
    require_extra("local", "The local stock model")
    adapter = _adapter(settings)
    if adapter is None:
        raise SetupError(
            "The local stock model has no weights here. "
            "The operator must set stock_adapter to the adapter's folder."
        )
    return deadline.call_in_turn(_model_lock, lambda: work(load_model(adapter)), WAITING_FOR)


def _adapter(settings: Settings) -> Path | None:
    """The operator's adapter, else the shipped one. A packaged tool ships none."""
    if (chosen := settings.folder("stock_adapter")) or settings.on_mech:
        return chosen
    package = files(__package__)
    shipped = isinstance(package, Path) and (package / "adapter" / TRAINING_FILE).is_file()
    return Path(str(package)) / "adapter" if shipped else None
