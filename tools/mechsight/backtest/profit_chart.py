"""The report's profit curves, as coordinates for its SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mechsight.backtest.contest import BETTORS, Entry

WIDTH, HEIGHT = 480, 300
LEFT, RIGHT, TOP, BOTTOM = 66, 472, 12, 268
MOST_LEVELS = 6


@dataclass(frozen=True, slots=True)
class Chart:
    lines: dict[str, str]  # each bettor's points
    levels: list[tuple[str, float]]  # a sum, and its height
    first: str  # when the first question was asked
    last: str
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT


def draw_profits(entries: Sequence[Entry]) -> Chart | None:
    """One step a question, since a day's questions are often asked within minutes."""
    steps = sorted((entry for entry in entries if entry.wagers), key=lambda entry: entry.case.as_of)
    curves = {}
    for name in BETTORS:
        if any(bets := [name in step.wagers and step.wagers[name][0] for step in steps]):
            curves[name] = np.cumsum([0.0, *(bet.profit if bet else 0.0 for bet in bets)])
    if not curves:
        return None

    least, most = min(map(np.min, curves.values())), max(map(np.max, curves.values()))
    step = _round_step((most - least) / (MOST_LEVELS - 1))
    lowest: int = math.floor(least / step)
    highest: int = max(math.ceil(most / step), lowest + 1)

    def height(amount: float) -> float:
        return round(BOTTOM - (amount / step - lowest) / (highest - lowest) * (BOTTOM - TOP), 1)

    shown = np.linspace(0, len(steps), min(len(steps), RIGHT - LEFT) + 1).round().astype(int)
    across = LEFT + shown / len(steps) * (RIGHT - LEFT)
    return Chart(
        lines={
            name: " ".join(
                f"{x:.1f},{height(y)}" for x, y in zip(across, curve[shown], strict=True)
            )
            for name, curve in curves.items()
        },
        levels=[
            (f"{'-' if level < 0 else ''}${abs(level) * step:,}", height(level * step))
            for level in range(lowest, highest + 1)
        ],
        first=f"{steps[0].case.as_of:%Y-%m-%d %H:%M}",
        last=f"{steps[-1].case.as_of:%Y-%m-%d %H:%M}",
    )


def _round_step(least: float) -> int:
    """The next of 1, 2, 5, 10, 20 and so on."""
    power: int = 10 ** math.floor(math.log10(max(least, 1)))
    return next(times * power for times in (1, 2, 5, 10) if times * power >= least)
