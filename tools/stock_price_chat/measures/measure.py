"""The shape of a measure's definition, and the table that the definitions fill."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["series", "derive", "stat"]
Slots = Mapping[str, Any]  # some fields of an Ask
Compute = Callable[[Any], Any]

PRICES = ("close", "open", "high", "low", "adjusted_close", "midpoint")


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    role: Role  # the field of an Ask that names it
    meaning: str  # a few words, for the docs, `help` and a hosted model
    phrases: str  # commas part phrases, and | parts the choices for one word
    examples: tuple[str, ...]  # whole questions, which must be read as this measure
    accepts: tuple[str, ...] | None = None  # what it can be taken of; None is anything with a line
    takes: tuple[str, ...] = ()  # the optional fields of an Ask that it reads
    absorbs: tuple[str, ...] = ()  # measures whose phrases add nothing to it: "max" drawdown
    shorthands: Mapping[str, Slots] = field(default_factory=dict)  # phrases that set more fields
    undated: Literal["latest", "year", "all", "ask"] = "latest"  # the period, if none is named
    figure: Compute | None = None


MEASURES: dict[str, Measure] = {}


def measure(name: str, role: Role, meaning: str, **rest: Any) -> None:
    MEASURES[name] = Measure(name, role, meaning, **rest)
