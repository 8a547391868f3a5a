"""The seam between planners, which read a question, and the code that answers it."""

from dataclasses import dataclass
from typing import Literal, Protocol

Metric = Literal[
    "close",
    "open",
    "high",
    "low",
    "volume",
    "dividend",
    "split",
    "market_cap",
    "average",
    "history",
    "return",
    "investment",
]
Reason = Literal["advice", "future", "off_topic", "unsupported", "no_company", "no_date", "unsure"]


@dataclass(frozen=True, slots=True)
class Action:
    """What is asked, in phrases copied from the user's turns. Code resolves the phrases."""

    companies: tuple[str, ...]  # in the order asked: "Apple", "$TSLA", "the S&P 500"
    metric: Metric = "close"
    when: str = ""  # with the word that shapes it ("since May", "from 2020 to 2022"); "" is latest
    until: str = ""  # a range's end, where it stands apart: "bought on X and sold on Y"
    anchor: str = ""  # an earlier turn's date, where `when` leans on it: "the day after"
    amount: str = ""  # the sum invested: "$1,000", "5k"


@dataclass(frozen=True, slots=True)
class Decline:
    """A direct response in place of an action: a refusal or a question back."""

    reason: Reason


class Planner(Protocol):
    def __call__(self, question: str, earlier: tuple[str, ...]) -> Action | Decline | None:
        """Read `question` after the `earlier` turns, oldest first. None passes it on."""
