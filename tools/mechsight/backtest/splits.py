"""The same scores for parts of the questions, since a total can hide a good half and a bad."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import inf

from mechsight.backtest.contest import Entry, contenders, profits_of, scores_of
from mechsight.backtest.profit import Profit
from mechsight.backtest.scores import Score
from mechsight_core.request import read_time

MOST_PARTS = 15
UNKNOWN, THE_REST = "unknown", "all others"
# Traders take Polymarket's markets from 4 days before they close, and any from 10.
DAYS_LEFT = {"up to 1": 1, "1 to 4": 4, "4 to 10": 10, "10 to 30": 30, "over 30": inf}


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    scores: list[Score]
    profits: list[Profit]

    def score(self, name: str) -> Score | None:
        return next((each for each in self.scores if each.name == name), None)

    def profit(self, name: str) -> Profit | None:
        return next((each for each in self.profits if each.name == name), None)


def _days_left(entry: Entry) -> str | None:
    """Never counted to the day of resolution, which depends on the outcome."""
    deadline = entry.answer.deadline
    if not (end := entry.case.closes_at or (deadline and read_time(deadline, "The deadline"))):
        return None
    days = (end - entry.case.as_of) / timedelta(days=1)
    return next(name for name, most in DAYS_LEFT.items() if days <= most)


SPLITS: dict[str, Callable[[Entry], str | None]] = {
    "Platform": lambda entry: entry.case.platform,
    "Kind": lambda entry: entry.case.kind,
    "Days left": _days_left,
    "Logged tool": lambda entry: entry.case.logged_tool,
}


def split_scores(entries: Sequence[Entry]) -> dict[str, list[Part]]:
    """A split with one part would repeat the total, and is left out."""
    splits = {}
    for title, name_of in SPLITS.items():
        groups = _grouped(entries, [name_of(entry) or UNKNOWN for entry in entries])
        if len(groups) > 1:
            parts = (
                Part(name, scores_of(contenders(group)), profits_of(group))
                for name, group in groups.items()
            )
            splits[title] = [part for part in parts if part.scores]
    return splits


def _grouped(entries: Sequence[Entry], names: Sequence[str]) -> dict[str, list[Entry]]:
    """Days in their order, and anything else by size."""
    largest = [name for name, _ in Counter(names).most_common(MOST_PARTS)]
    groups = defaultdict(list)
    for entry, name in zip(entries, names, strict=True):
        groups[name if name in largest else THE_REST].append(entry)
    order = [*DAYS_LEFT, *(name for name in largest if name != UNKNOWN), UNKNOWN, THE_REST]
    return {name: groups[name] for name in order if name in groups}
