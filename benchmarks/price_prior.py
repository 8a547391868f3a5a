"""Score the price prior on made-up levels and real prices, fit its coefficients, and time it.

    python benchmarks/price_prior.py PRICES_DIR [--fit]

PRICES_DIR is a `prices_dir` with an index.json. With --fit, each case is also scored by
coefficients that were fitted without its symbol, and without its period. It exits 1 if a forecast
that needs no model is too slow, or loads a heavy library.
"""

import argparse
import json
import math
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from statistics import fmean, median, median_low

from mechsight_core.markets.directory import find_listing
from mechsight_core.markets.exchanges import COIN
from mechsight_core.markets.folder import PriceFolder
from mechsight_core.markets.history import History
from prediction_sentence_embedding import run
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.specialists.prices.chance import extreme
from prediction_sentence_embedding.specialists.prices.outlook import Known
from prediction_sentence_embedding.specialists.prices.prior import compute_prior
from prediction_sentence_embedding.specialists.prices.sessions import Sessions
from prediction_sentence_embedding.specialists.prices.volatility import USUAL_DAYS, Volatility
from prediction_sentence_embedding.specialists.prices.walk import (
    FITTED,
    FITTED_TO_COINS,
    Coefficients,
    Walk,
)
from prediction_sentence_embedding.specialists.prices.wording import read_market

LOGNORMAL = Coefficients(scale=1, recent_weight=0.5, uncertainty=0, drift=0, skew=0, gap=0)
PAST_DAYS, MOST_DAYS = 260, 60
LEVEL_SPREAD = 0.02  # of a level's distance from the price, for each root of a day
BINS = 10
# Symbols that are famous today are those that rose, so a free fit would overstate the drift.
MOST_DRIFT, MOST_COIN_DRIFT = 0.4, 0.1
MOST_WARM_MS = 50
HEAVY = {
    "openai",
    "torch",
    "spacy",
    "tiktoken",
    "pandas",
    "yfinance",
    "trafilatura",
    "langchain_core",
}


@dataclass(frozen=True, slots=True)
class Case:
    symbol: str
    asked: date
    volatility: Volatility
    days: float
    distance: float
    is_touch: bool
    outcome: bool

    def forecast(self, coefficients: Coefficients) -> float:
        walk = Walk(self.volatility, self.days, coefficients)
        if self.is_touch:
            return walk.touches(self.distance, upward=self.distance > 0)
        return walk.ends_above(self.distance)


def make_cases(history: History, rng: random.Random) -> Iterator[Case]:
    """One for every third day, so that a long history counts for more. Half end in 8 days."""
    symbol, bars = history.symbol, [bar for bar in history.adjusted() if bar.close > 0]
    sessions = Sessions(history.exchange, "crypto" if COIN.fullmatch(symbol) else "stock")
    closes = [bar.close for bar in bars]
    for now in range(PAST_DAYS, len(bars) - MOST_DAYS, 3):
        days, is_touch = round(MOST_DAYS ** rng.random()), rng.random() < 0.5
        distance = rng.gauss(0, LEVEL_SPREAD * math.sqrt(days))
        level, ahead = closes[now] * math.exp(distance), bars[now + 1 : now + days + 1]
        if not is_touch:
            outcome = ahead[-1].close > level
        elif distance > 0:
            outcome = any(extreme(bar, upward=True) >= level for bar in ahead)
        else:
            outcome = any(extreme(bar, upward=False) <= level for bar in ahead)
        volatility = Volatility.of(bars[max(0, now - USUAL_DAYS) : now + 1])
        length = sessions.variance(sessions.close(bars[now].day), sessions.close(ahead[-1].day))
        yield Case(symbol, bars[now].day, volatility, length, distance, is_touch, outcome)


def fit(cases: Sequence[Case]) -> Coefficients:
    """The least Brier score is a least-squares fit."""
    from scipy.optimize import least_squares

    def errors(values: Sequence[float]) -> list[float]:
        coefficients = Coefficients(*map(float, values))
        return [case.forecast(coefficients) - case.outcome for case in cases]

    most_drift = MOST_COIN_DRIFT if COIN.fullmatch(cases[0].symbol) else MOST_DRIFT
    guess, most = [1, 0.5, 0.3, 0.05, 0.1, 0.1], [2, 1, 1, most_drift, 2, 1]
    found = least_squares(errors, guess, bounds=(0, most), ftol=1e-4, max_nfev=10)
    return Coefficients(*(round(float(value), 2) for value in found.x))


def held_out(cases: Sequence[Case], half: Callable[[Case], bool]) -> list[float]:
    """Each half is forecast with the other's coefficients."""
    fits = {side: fit([case for case in cases if half(case) != side]) for side in (False, True)}
    return [case.forecast(fits[half(case)]) for case in cases]


def report(name: str, cases: Sequence[Case], forecasts: Sequence[float]) -> None:
    errors = [p - case.outcome for p, case in zip(forecasts, cases, strict=True)]
    by_bin: defaultdict[int, float] = defaultdict(float)
    for p, error in zip(forecasts, errors, strict=True):
        by_bin[min(int(p * BINS), BINS - 1)] += error
    brier, rate = fmean(error**2 for error in errors), fmean(case.outcome for case in cases)
    print(
        f"{name:<26} Brier {brier:.4f}, {1 - brier / (rate * (1 - rate)):.1%} below the base "
        f"rate's; calibration error {sum(map(abs, by_bin.values())) / len(cases):.3f}"
    )


def score(cases: Sequence[Case], shipped: Coefficients, *, refit: bool) -> None:
    symbols = sorted({case.symbol for case in cases})
    print(f"{len(cases):,} cases from {len(symbols)} symbols, {symbols[0]} to {symbols[-1]}")
    report("one lognormal", cases, [case.forecast(LOGNORMAL) for case in cases])
    report("shipped", cases, [case.forecast(shipped) for case in cases])
    if refit:
        middle = median_low(case.asked for case in cases)
        if len(symbols) > 1:
            report(
                "other symbols", cases, held_out(cases, lambda case: case.symbol in symbols[::2])
            )
        report(f"other side of {middle}", cases, held_out(cases, lambda case: case.asked > middle))
        print(fit(cases))


def is_quick(histories: Sequence[History], folder: Path) -> bool:
    """Time `run` on markets that are priced at their prior, with no key."""
    times = []
    for history in filter(lambda one: find_listing(f"${one.symbol}"), histories):
        last = history.bars[-1]
        now = Sessions(history.exchange, "stock").close(last.day)
        for claim in ("close above {} on", "hit (HIGH) {} by"):
            words = claim.format(f"{last.close * 1.03:.2f}")
            text = f"Will ${history.symbol} {words} {last.day + timedelta(days=30)}?"
            if not (market := read_market(Question(text), now)):
                sys.exit(f"Not read: {text}")
            price = compute_prior(market, Known(history, now)).p_yes
            for _ in ("cold", "warm"):
                started = time.process_time()
                metadata = run(
                    tool="prediction-sentence-embedding",
                    prompt=text,
                    context_date=now.isoformat(),
                    request_context={"market_prob": price},
                    api_keys={"prices_dir": str(folder)},
                    source_content={"pages": {}},
                )[2]
                if metadata["status"] != "ok" or metadata["model"]:
                    sys.exit(f"A model was needed for: {text}")
            times.append(1000 * (time.process_time() - started))
    heavy = sorted(HEAVY & sys.modules.keys())
    print(
        f"{len(times)} forecasts with no model: median {median(times):.1f} ms of CPU, slowest "
        f"{max(times):.1f} (at most {MOST_WARM_MS}); heavy libraries: {', '.join(heavy) or 'none'}"
    )
    return max(times) <= MOST_WARM_MS and not heavy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prices_dir", type=Path)
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    symbols = sorted(json.loads((options.prices_dir / "index.json").read_text()))
    histories = list(map(PriceFolder(options.prices_dir).history, symbols))
    in_time, rng = is_quick(histories, options.prices_dir), random.Random(0)
    cases = [case for history in histories for case in make_cases(history, rng)]
    for are_coins, shipped in ((False, FITTED), (True, FITTED_TO_COINS)):
        if group := [case for case in cases if bool(COIN.fullmatch(case.symbol)) == are_coins]:
            score(group, shipped, refit=options.fit)
    sys.exit(not in_time)


if __name__ == "__main__":
    main()
