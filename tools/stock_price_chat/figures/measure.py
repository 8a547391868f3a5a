"""The shape of a measure's definition, and the table that the definitions fill."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from stock_price_chat.asks import Ask

if TYPE_CHECKING:
    from stock_price_chat.figures.figure import Figure
    from stock_price_chat.figures.line import Line
    from stock_price_chat.figures.scope import Move, Scope

Role = Literal["series", "derive", "stat"]
Slots = Mapping[str, Any]  # some fields of an Ask
Compute = Callable[["Scope"], "Figure"]

ROLES: tuple[Role, ...] = ("series", "derive", "stat")
PRICES = ("close", "open", "high", "low", "adjusted_close", "midpoint")
GROWING = (*PRICES, "investment")


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    role: Role  # the field of an Ask that names it
    meaning: str  # what the name leaves unsaid, for the docs, the schema and a hosted model
    figure: Compute  # the answer, where this is the outermost measure of an ask
    phrases: str  # commas part phrases, and | parts the choices for one word
    examples: tuple[str, ...]  # questions that must be read as it, about IBM and of no fixed date
    noun: str = ""  # as in "Apple's ..."; by default, the name
    shorthands: Mapping[str, Slots] = field(default_factory=dict)  # phrases that set more fields
    absorbs: tuple[str, ...] = ()  # measures whose phrases add nothing to it: "max" drawdown
    accepts: tuple[str, ...] | None = None  # what it can be taken of; None is anything with a line
    takes: tuple[str, ...] = ()  # the optional fields of an Ask that it reads
    implies: Callable[[Ask], Ask] | None = None  # its own defaults, for any ask that names it
    lengths: tuple[int, ...] = ()  # in trading days, where the ask gives none
    undated: Literal["latest", "year", "all", "ask"] = "latest"  # the period, if none is named
    leads_up: bool = False  # a single day that is named is the end of that period
    line: "Callable[[Scope], Line] | None" = None  # its value on each day, for measures of it
    move: "Callable[[Scope], Move] | None" = None  # its growth, if not from one day to another
    chart: "Callable[[Scope], list[Line]] | None" = None  # what to draw, if not its line
    of_holding: bool = False  # a series that only a holding has
    needs_yahoo: bool = False  # price files do not hold it
    is_gain: bool = False  # the higher "did better"
    is_ranked: bool = True  # several listings' values can be put in order
    picks_day: bool = False  # a table's row says which
    is_live: bool = False  # a day that is still trading counts
    looks_back: bool = False  # it reads days long before the period
    looks_ahead: bool = False  # it is about what is to come, so "will" is no reason to refuse


MEASURES: dict[str, Measure] = {}


def measure(name: str, role: Role, meaning: str, **rest: Any) -> Callable[[Compute], Compute]:
    """Enter the function in the table. The keywords are the fields of Measure."""
    rest["phrases"] = " ".join(rest["phrases"].split())
    rest.setdefault("noun", name.replace("_", " "))

    def enter(figure: Compute) -> Compute:
        MEASURES[name] = Measure(name, role, meaning, figure, **rest)
        return figure

    return enter


def measures_of(ask: Ask) -> list[Measure]:
    """Its series, then what is derived from that, then its stat, as far as it has them."""
    return [MEASURES[name] for name in (ask.series or "close", ask.derive, ask.stat) if name]


def series_of(ask: Ask) -> Measure:
    return MEASURES[ask.series or "close"]


def main_measure(ask: Ask) -> Measure:
    return measures_of(ask)[-1]


def metric_of(ask: Ask) -> str:
    """The name in the metadata: "close", "close_highest", "volume_average", "total_return"."""
    names = [one.name for one in measures_of(ask)]
    is_extreme = names[1:] in (["highest"], ["lowest"])
    is_plain = names[0] == "close" or ask.stat in ("range", "from_high", "from_low")
    if len(names) > 1 and names[0] in PRICES and is_plain and not is_extreme:
        del names[0]
    if ask.dividends in ("reinvested", "cash") and names[0] == "return":
        names.insert(0, "total")
    return "_".join(names)
