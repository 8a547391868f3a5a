"""The seam between planners, which read one turn, and the code that checks and answers it."""

from dataclasses import dataclass
from typing import Literal, Protocol

Role = Literal[
    "subject",  # anything with a price, or a named group: "Apple", "$TSLA", "the market"
    "against",  # the yardstick of a beta, a correlation or "beat": "the S&P 500"
    "measure",  # what is asked for: "highest close", "how far below", "200-day average"
    "when",  # with the word that shapes it: "since May", "52-week", "5 days after 2 April"
    "until",  # a range's end, where it stands apart: "bought in 2020 and sold [last May]"
    "sum",  # what is held or put in: "$1,000", "150" shares, "60%"
    "paid",  # what one share cost: "bought at [$310]"
    "condition",  # "above $400", "more than 5%"
    "per",  # a table's rows, or how often money goes in: "each year", "monthly"
    "currency",  # to answer in: "in euros"
]
Reason = Literal["advice", "future", "off_topic", "unsupported", "unsure"]


@dataclass(frozen=True, slots=True)
class Quote:
    role: Role
    text: str  # whole words of the turn, letter for letter
    means: str = ""  # for a measure in words that we lack: our own phrase for it


@dataclass(frozen=True, slots=True)
class Reading:
    """The words of a turn that matter, in its order. What is left out is judged to be idle."""

    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True, slots=True)
class Decline:
    """A direct response in place of a reading: a refusal or a question back."""

    reason: Reason
    about: str = ""  # the words that are the cause, where they are known


class Planner(Protocol):
    def __call__(self, turn: str, /) -> Reading | Decline:
        """Read one turn by itself. A follow-up's missing parts are filled in later, by code."""
