"""The report's profit curves, as coordinates for its SVG."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np

from mechsight.backtest.contest import BETTORS, FORECASTER, Forecasts
from mechsight.backtest.profit import is_tradable, place_bets

WIDTH, HEIGHT = 480, 300
LEFT, RIGHT, TOP, BOTTOM = 66, 472, 12, 268
MOST_LEVELS = 6


@dataclass(frozen=True, slots=True)
class Chart:
    lines: dict[str, str]  # each bettor's points
    levels: list[tuple[str, float]]  # a sum, and its height
    first_day: date
    last_day: date
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT


def draw_profits(field: dict[str, Forecasts]) -> Chart | None:
    """One step a question, since a day's questions are often asked within minutes."""
    cases = [case for case, _ in field.get(FORECASTER, []) if is_tradable(case)]
    cases.sort(key=lambda case: case.as_of)
    curves = {}
    for name in BETTORS:
        if won := {bet.case.key: bet.profit for bet in place_bets(field.get(name, []))}:
            curves[name] = np.cumsum([0.0, *(won.get(case.key, 0.0) for case in cases)])
    if not curves:
        return None

    least, most = min(map(np.min, curves.values())), max(map(np.max, curves.values()))
    step = _round_step((most - least) / (MOST_LEVELS - 1))
    lowest = math.floor(least / step)
    highest = max(math.ceil(most / step), lowest + 1)

    def height(amount: float) -> float:
        return round(BOTTOM - (amount / step - lowest) / (highest - lowest) * (BOTTOM - TOP), 1)

    shown = np.linspace(0, len(cases), min(len(cases), RIGHT - LEFT) + 1).round().astype(int)
    across = LEFT + shown / len(cases) * (RIGHT - LEFT)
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
        first_day=cases[0].as_of.date(),
        last_day=cases[-1].as_of.date(),
    )


def _round_step(least: float) -> int:
    """The next of 1, 2, 5, 10, 20 and so on."""
    power: int = 10 ** math.floor(math.log10(max(least, 1)))
    return next(times * power for times in (1, 2, 5, 10) if times * power >= least)
