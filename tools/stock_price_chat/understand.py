"""From a typed question to a query. The steps, each in its own package:

    spans/      text -> spans       the turn's words, each with a tag
    planners/   spans -> Reading    which of them matter, held to the spans by one check
    frames/     spans -> Frame      how they go together, after the turns before
    resolve/    Frame -> Query      names as listings, and dates as days

Any step may end in a question back or a refusal, which is always better than a wrong figure.
"""

import re
from dataclasses import dataclass

from mechsight_core.errors import SetupError
from mechsight_core.markets.source import PriceSource
from mechsight_core.models import has_hosted_model
from mechsight_core.request import Request
from stock_price_chat.asks import Query
from stock_price_chat.conversation import frame_after, frame_by
from stock_price_chat.declines import CannotAnswer, Declined, help_text
from stock_price_chat.frames.frame import Frame
from stock_price_chat.local import at_hand, local_planner
from stock_price_chat.nearest import with_nearest
from stock_price_chat.planners.reading import Decline, Planner
from stock_price_chat.planners.rules import read_by_rules
from stock_price_chat.resolve import resolve

HELP = re.compile(
    r"(?i)\W*(help( me)?|what (else )?(can|do) (you|i) (do|ask|answer|know)( you)?|examples?|\?)\W*"
)


@dataclass(frozen=True, slots=True)
class Understood:
    planner: str  # the one that read the question: rules, local or openai
    outcome: Query | Declined


class Reader:
    """Reads turns with the planner that the settings choose, and notes which one that was."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.choice = request.settings.choice("stock_planner")
        self.planner = "rules" if self.choice == "auto" else self.choice

    def question(self, text: str) -> Frame:
        if self.planner != "rules":
            return frame_by(model_planner(self.planner, self.request), text)
        try:
            return frame_by(read_by_rules, text)
        except CannotAnswer as problem:
            is_unsure = problem.cause is not None and problem.cause.reason == "unsure"
            if not (is_unsure and (model := self.model())):
                raise
            self.planner = model
            try:
                return frame_by(model_planner(model, self.request), text)
            except CannotAnswer as second:
                # Where the model is merely unsure too, the rules can at least name the words.
                is_vague = second.cause is not None and second.cause == Decline("unsure")
                raise (problem if is_vague else second) from None

    def model(self) -> str | None:
        if self.choice != "auto":
            return None if self.choice == "rules" else self.choice
        if has_hosted_model(self.request.settings):
            return "openai"
        return "local" if at_hand(self.request.settings) else None

    def model_planner(self) -> Planner | None:
        name = self.model()
        return model_planner(name, self.request) if name else None


def understand(
    request: Request, earlier: tuple[str, ...], source: PriceSource | None
) -> Understood:
    """`source` is asked only about names that the directory lacks. A failing service raises."""
    reader = Reader(request)
    if HELP.fullmatch(request.prompt):
        return Understood(reader.planner, Declined("clarify", help_text()))
    try:
        frame = frame_after(reader.question(request.prompt), earlier, reader.model_planner)
        query = resolve(frame, request, source)
    except CannotAnswer as problem:
        return Understood(reader.planner, with_nearest(problem, request))
    return Understood(reader.planner, query)


def read_with(planner: Planner, request: Request) -> Query | Declined:
    """A first turn as one given planner reads it, for scoring that planner."""
    try:
        return resolve(
            frame_after(frame_by(planner, request.prompt), (), lambda: None), request, None
        )
    except CannotAnswer as problem:
        return problem.declined


def model_planner(name: str, request: Request) -> Planner:
    if name == "local":
        return local_planner(request.settings, request.deadline)
    if not has_hosted_model(request.settings):
        raise SetupError(
            "The openai planner needs a model. The operator must set OPENAI_API_KEY or "
            "openai_base_url, or set stock_planner to auto."
        )
    from stock_price_chat.planners.hosted import hosted_planner  # pydantic is slow to import

    return hosted_planner(request)
