"""Splits that the data lost, applied twice or applied in part, caught by their jumps."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from mechsight_core.markets.columns import Columns
from mechsight_core.markets.history import DAY, Dividend, Jump, Split

LEAST_JUMP = 1.42  # a smaller split can hide among real moves, unless its day is known or quiet
LEAST_LIQUID_VOLUME = 10_000  # a share that hardly trades can move far on a quiet day
NEAR = 10  # bars on each side that show what is ordinary
LONGEST_STEP = 14 * DAY  # over a longer gap, any move may be real
TIMES_ORDINARY = 6
MOST_SPLITS = 200
# How far a jump may lie from a round ratio. Real falls of a third are common, so 3 for 2 is tight.
ROUND_RATIOS = {1.5: 0.022, 2: 0.07, 2.5: 0.03, 3: 0.09}
ALWAYS_ROUND = 3.6  # from here on, a day's own move spans the distance between whole numbers


@dataclass(frozen=True, slots=True)
class Restating:
    steps: dict[date, float]  # prices before each day, times its step, are as traded
    jumps: tuple[Jump, ...]  # those that could not be put right
    repaired: tuple[Split, ...]  # applied twice or in part


def restating(
    columns: Columns, splits: Sequence[Split], payouts: Sequence[Dividend], traded: bool | None
) -> Restating:
    """`traded` is whether the source leaves prices as traded; None where only they can tell."""
    rows = {split: bisect_left(columns.days, split.day) for split in splits}
    shown = {split: _times_shown(columns, split, row) for split, row in rows.items()}
    if traded is None:
        traded = set(shown.values()) - {None} == {1}
    powers = Counter[tuple[date, Split]]()
    for split, times in shown.items():
        powers[split.day, split] = 1 - (traded if times is None else times)
    repaired = {split for split, times in shown.items() if times not in (None, 0, 1)}

    explained = {rows[split] for split, times in shown.items() if times}
    for payout in payouts:  # a special dividend or a fund's gain lowers the price as a split does
        row = bisect_left(columns.days, payout.day)
        if 0 < row < len(columns.days) and not payout.currency:
            fall = columns.close[row - 1] - columns.close[row]
            explained |= {row} if 0 < fall < 2 * payout.amount else set()
    jumps = []
    for row in columns.large_moves:
        is_quiet = _is_quiet(columns, row)
        if row in explained or not (is_quiet or _may_be_a_split(columns, row)):
            continue
        day, ratio = columns.days[row], columns.close[row - 1] / columns.close[row]
        misapplied = next(
            (one for one in splits if _is_edge_of(one, rows[one], columns, row)), None
        )
        if misapplied and _is_sure(misapplied, rows[misapplied], shown[misapplied], columns, row):
            powers[day, misapplied] -= round(math.log(ratio) / math.log(misapplied.ratio))
            repaired.add(misapplied)
        elif misapplied or is_quiet or _is_round(ratio, has_volume=bool(columns.volume[row])):
            jumps.append(Jump(day, ratio))

    steps: dict[date, float] = {}
    for (day, split), power in powers.items():
        if power:
            steps[day] = steps.get(day, 1) * split.ratio**power
    return Restating(steps, tuple(jumps), tuple(one for one in splits if one in repaired))


def splits_in_adjusted(columns: Columns, adjusted: Callable[[date], float | None]) -> list[Split]:
    """Where Close jumps by a round ratio and Adj Close does not, the file shows its own split."""
    found = []
    rows = [row for row in columns.large_moves if abs(_drop(columns, row)) > math.log(LEAST_JUMP)]
    for row in rows[:MOST_SPLITS]:
        before, after = adjusted(columns.days[row - 1]), adjusted(columns.days[row])
        if before and after and 1 / LEAST_JUMP < before / after < LEAST_JUMP:
            ratio = columns.close[row - 1] / columns.close[row] * after / before
            terms = round(2 * max(ratio, 1 / ratio)) / 2
            if terms > 1 and math.isclose(terms, max(ratio, 1 / ratio), rel_tol=0.01):
                found.append(Split(columns.days[row], terms if ratio > 1 else 1 / terms))
    return found


def _drop(columns: Columns, row: int) -> float:
    return math.log(abs(columns.close[row - 1])) - math.log(abs(columns.close[row]))


def _ordinary_move(columns: Columns, row: int) -> float:
    near = range(max(1, row - NEAR), min(len(columns.close), row + NEAR + 1))
    moves = sorted(abs(_drop(columns, other)) for other in near if other != row)
    usual = moves[:-1]  # the largest may be the same fault's other edge
    return sum(usual) / max(len(usual), 1)


def _times_shown(columns: Columns, split: Split, row: int) -> int | None:
    """On its own day: 0 if restated, 1 if not, -1 if twice. None if the prices cannot tell."""
    size = math.log(split.ratio)
    if not 0 < row < len(columns.close):
        return None
    ordinary = TIMES_ORDINARY * max(_ordinary_move(columns, row), 0.02)
    if abs(size) < min(math.log(LEAST_JUMP), ordinary):
        return None
    times = _drop(columns, row) / size
    return round(times) if abs(times - round(times)) < 1 / 3 and -1 <= round(times) <= 2 else 0


def _is_abrupt(columns: Columns, row: int) -> bool:
    """A split comes overnight, in a calm market."""
    drop, opening = _drop(columns, row), columns.open[row]
    return (
        columns.days[row] - columns.days[row - 1] <= LONGEST_STEP
        and not (opening and math.log(abs(columns.close[row - 1] / opening)) / drop < 0.7)
        and abs(drop) >= TIMES_ORDINARY * _ordinary_move(columns, row)
    )


def _is_quiet(columns: Columns, row: int) -> bool:
    """News that moves a price this far brings a rush of trading and a wide range. This had not."""
    drop, high, low = _drop(columns, row), columns.high[row], columns.low[row]
    volume, before = columns.volume[row], _usual_volume(columns, row - 2 * NEAR, row)
    if not (high and low and volume) or before < LEAST_LIQUID_VOLUME:
        return False
    if volume == columns.volume[row - 1]:  # filled in, so no sign of calm
        return False
    if not 0 < low < columns.close[row] <= high:  # a daily limit can hold a close at the low
        return False
    width, is_large = math.log(high / low), abs(drop) > math.log(LEAST_JUMP)
    is_calm = 5 * width < abs(drop) and volume < 2 * before * max(1, math.exp(drop))
    is_still = is_large and 30 * width < drop  # as no crash is, whatever its volume
    return (is_still or (is_calm and (drop > 0 or is_large))) and _is_abrupt(columns, row)


def _may_be_a_split(columns: Columns, row: int) -> bool:
    """Large, abrupt, and with no rush of trading as far as the data shows."""
    if abs(_drop(columns, row)) < math.log(LEAST_JUMP) or not _is_abrupt(columns, row):
        return False
    volume, before = columns.volume[row], _usual_volume(columns, row - 2 * NEAR, row)
    if not volume or not before:
        return True
    after = _usual_volume(columns, row + 1, row + 2 * NEAR)
    rush = volume / (before * max(1, columns.close[row - 1] / columns.close[row]))
    return rush < (1.5 if 0 < 4 * after < volume else 3)  # less will do, if it soon dies down


def _usual_volume(columns: Columns, start: int, stop: int) -> float:
    volumes = sorted(filter(None, columns.volume[max(0, start) : stop]))
    return volumes[len(volumes) // 2] if volumes else 0


def _is_edge_of(split: Split, split_row: int, columns: Columns, row: int) -> bool:
    """Whether a split was applied only as far as this bar."""
    size = abs(math.log(split.ratio))
    is_alike = abs(abs(_drop(columns, row)) - size) < min(size / 8, 0.15)
    return is_alike and row <= split_row + NEAR // 2


def _is_sure(split: Split, split_row: int, shown: int | None, columns: Columns, row: int) -> bool:
    """A price can really halve years before a 2-for-1 split, so more than the ratio must agree."""
    is_other_edge = bool(shown) and _drop(columns, row) * _drop(columns, split_row) < 0
    is_large = max(split.ratio, 1 / split.ratio) > ALWAYS_ROUND
    return is_other_edge or is_large or abs(row - split_row) <= NEAR or bool(columns.volume[row])


def _is_round(ratio: float, *, has_volume: bool) -> bool:
    size = max(ratio, 1 / ratio)
    return size > ALWAYS_ROUND or any(
        abs(math.log(size / terms)) < room + 0.02 * has_volume
        for terms, room in ROUND_RATIOS.items()
        if ratio > 1 or terms >= 2  # nobody merges three shares into two
    )
