"""The chance that a price ends beyond a level, or touches it.

The log price is a Brownian motion whose volatility is itself uncertain. Averaging over that gives
the narrow middle and fat tails of real returns, which one lognormal lacks. Distances are log
ratios of the level to the present price, and time is counted in trading days.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

from prediction_sentence_embedding.specialists.prices.volatility import Volatility

YEAR = 250
# Five-point Gauss-Hermite rule: standard normal values and their weights.
SCENARIOS = ((-2.857, 0.0113), (-1.356, 0.2221), (0.0, 0.5332), (1.356, 0.2221), (2.857, 0.0113))
# Watching only closes is like a level this many daily deviations further off.
# Broadie, Glasserman and Kou (1997), "A continuity correction for discrete barrier options".
CLOSES_ONLY_SHIFT = 0.5826
DEVIATIONS_PER_T4_UNIT = math.sqrt(2)
NORMAL = NormalDist()
EVEN_STEPS = [NORMAL.inv_cdf((step + 0.5) / 201) for step in range(201)]


@dataclass(frozen=True, slots=True)
class Coefficients:
    scale: float  # the median coming volatility, over the estimate from the past
    recent_weight: float  # of recent against usual volatility, for tomorrow
    uncertainty: float  # the deviation of the coming volatility's logarithm
    drift: float  # a year's growth in the log price, in a year's deviations
    skew: float  # how much less the drift is when volatility is one deviation higher
    gap: float  # as CLOSES_ONLY_SHIFT, for highs and lows, which miss the hours of closure


# From benchmarks/price_prior.py --fit.
FITTED = Coefficients(
    scale=1.07, recent_weight=0.69, uncertainty=0.24, drift=0.4, skew=0.42, gap=0.18
)
FITTED_TO_COINS = Coefficients(
    scale=0.92, recent_weight=0.87, uncertainty=0.54, drift=0.1, skew=0, gap=0.03
)
RECENT_FADES_DAYS = 100  # at this horizon, recent volatility has half its weight


@dataclass(frozen=True, slots=True)
class Walk:
    volatility: Volatility
    days: float
    coefficients: Coefficients = FITTED

    @property
    def daily_deviation(self) -> float:
        weight = self.coefficients.recent_weight / (1 + self.days / RECENT_FADES_DAYS)
        blend: float = self.volatility.recent**weight * self.volatility.usual ** (1 - weight)
        return self.coefficients.scale * blend

    def ends_above(self, distance: float) -> float:
        return sum(
            weight * _cdf((drift * self.days - distance / deviation) / math.sqrt(self.days))
            for weight, deviation, drift in self._scenarios()
        )

    def touches(
        self,
        distance: float,
        *,
        upward: bool,
        closes_only: bool = False,
        wait: float = 0,
        leap: float = 0,
    ) -> float:
        """Touches in the first `wait` days do not count. `leap` of the others pass in one jump."""
        sign, watched = 1 if upward else -1, max(self.days - wait, 0)
        shift = CLOSES_ONLY_SHIFT if closes_only else self.coefficients.gap
        shift *= min(1, math.sqrt(watched))
        if leap:  # a jump is like one long unwatched step, for its share of the window
            shift += CLOSES_ONLY_SHIFT * math.sqrt(leap) * leap / watched
        total = 0.0
        for weight, deviation, drift in self._scenarios():
            away, towards = sign * distance / deviation, sign * drift
            moved = [towards * wait + z * math.sqrt(wait) for z in EVEN_STEPS] if wait else [0.0]
            chances = [
                1.0 if move >= away else _first_passage(away - move + shift, towards, watched)
                for move in moved
            ]
            total += weight * sum(chances) / len(chances)
        # The shift is an approximation, which far out would fall short of the last close's chance.
        above = self.ends_above(distance)
        return max(total, above if upward else 1 - above)

    def has_a_day_beyond(self, distance: float) -> float:
        """That one day alone moves so far. Such days are too common for a normal tail."""
        away = abs(distance) * DEVIATIONS_PER_T4_UNIT
        return sum(
            weight * (1 - _t4(away / deviation) ** self.days)
            for weight, deviation, _ in self._scenarios()
        )

    def _scenarios(self) -> Iterator[tuple[float, float, float]]:
        """A weight, a daily deviation, and a daily drift in units of that deviation."""
        fit, median = self.coefficients, self.daily_deviation
        for z, weight in SCENARIOS:
            drift = (fit.drift - fit.skew * z) / math.sqrt(YEAR)
            yield weight, median * math.exp(fit.uncertainty * z), drift


def _first_passage(away: float, drift: float, days: float) -> float:
    """The chance that a Brownian motion of unit variance climbs `away`, by reflection."""
    if days <= 0:
        return 0.0
    root = math.sqrt(days)
    mirrored = _cdf((-drift * days - away) / root)
    # Where the exponential would overflow, its partner has long been zero.
    returned = mirrored and math.exp(2 * drift * away) * mirrored
    return _cdf((drift * days - away) / root) + returned


def _cdf(z: float) -> float:
    """By erfc, which keeps its precision far into the lower tail."""
    return math.erfc(-z / math.sqrt(2)) / 2


def _t4(t: float) -> float:
    """Student's distribution with four degrees of freedom."""
    x = t / math.sqrt(4 + t * t)
    return 0.5 + x * (3 - x * x) / 4
