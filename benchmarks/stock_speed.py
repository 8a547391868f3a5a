"""Time stock chat against its targets, on invented files of thirty years for twenty symbols.

    python benchmarks/stock_speed.py [FOLDER]

The files go in a temporary folder, inside FOLDER if given. Exits 1 when a target is missed.
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from mechsight_core.markets.exchanges import NEW_YORK
from stock_price_chat import run

SYMBOLS = (
    "AAPL MSFT NVDA AMZN GOOGL META TSLA JPM KO NFLX INTC NKE PFE BAC ORCL WMT DIS XOM MCD IBM"
)
FIRST, LAST, SPLIT, GAP = date(1995, 1, 3), date(2024, 12, 31), date(2020, 8, 31), date(2023, 3, 8)
EVERYDAY = (
    "What did Apple close at on 28 August 2020?",
    "microsoft price",
    "Nvidia 52 week high",
    "Which did better in 2023, Meta or Tesla?",
    "What would $1,000 put into Amazon on 2 January 2020 be worth now?",
)
HEAVY = {
    "30-year history": "Apple price history from 1995 to 2024",
    "30-year average": "average close of Apple from 1995 to 2024",
    "20 symbols": f"returns of {', '.join(SYMBOLS.split())} in 2023",
}
COLD = {
    "a trading day": ("Apple close on 28 August 2020", "closed at"),
    "a holiday": ("Apple close on Thanksgiving 2023", "was closed"),
    "a gap": ("Apple close on 8 March 2023", "has a gap"),
    "30 years": (HEAVY["30-year history"], "trading days"),
}


def write_prices(folder: Path) -> None:
    rng = random.Random(0)
    days = [FIRST + timedelta(days=n) for n in range((LAST - FIRST).days + 1)]
    days = [day for day in days if day != GAP and not NEW_YORK.day_off(day)]
    for symbol in SYMBOLS.split():
        close, rows = 20.0, ["Date,Open,High,Low,Close,Adj Close,Volume,Dividends,Stock Splits"]
        for day in days:
            close *= rng.lognormvariate(0, 0.01)
            prices = ",".join(f"{close * factor:.6f}" for factor in (1, 1.01, 0.99, 1, 0.9))
            rows.append(f"{day},{prices},{rng.randrange(10**8)},0.0,{4 * (day == SPLIT)}")
        (folder / f"{symbol}.csv").write_text("\n".join(rows))


def answer(folder: Path, question: str) -> None:
    settings = {"prices_dir": str(folder), "stock_planner": "rules"}
    result, _, metadata = run(
        tool="stock-price-chat", prompt=question, context_date=str(LAST), api_keys=settings
    )
    if metadata["status"] != "ok":
        sys.exit(f"{question!r} was not answered: {result}")


def start_cold(folder: Path, question: str, expected: str) -> None:
    command = [sys.executable, "-m", "mechsight", "stock", question, "--planner", "rules"]
    command += ["--prices-dir", str(folder), "--date", str(LAST)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if expected not in done.stdout + done.stderr:
        sys.exit(f"{question!r} gave: {done.stdout}{done.stderr}")


def milliseconds(work: Callable[[], None]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def median_ms(work: Callable[[], None], repeats: int) -> float:
    return statistics.median(milliseconds(work) for _ in range(repeats))


def measure(folder: Path) -> list[tuple[str, float, float | None]]:
    """What was measured, its value, and its target."""
    write_prices(folder)
    rows: list[tuple[str, float, float | None]] = []
    for name, case in COLD.items():
        rows.append(
            (f"cold start, {name}, ms", median_ms(partial(start_cold, folder, *case), 3), 1000)
        )
    answer(folder, "IBM price")  # loads the directory of names
    for name, question in HEAVY.items():
        work = partial(answer, folder, question)
        rows.append((f"{name}, first time, ms", milliseconds(work), None))
        rows.append((f"{name}, ms", median_ms(work, 5), 200))
    warm = [milliseconds(partial(answer, folder, question)) for question in EVERYDAY * 40]
    rows.append(("warm answer, median ms", statistics.median(warm), 10))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # kB, but bytes on macOS
    return [*rows, ("peak memory, MB", peak / (1e6 if sys.platform == "darwin" else 1e3), 250)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    with tempfile.TemporaryDirectory(dir=parser.parse_args().folder) as folder:
        rows = measure(Path(folder))
    for name, value, target in rows:
        print(f"{name:<36}{value:>8.1f}" + (f"  (at most {target})" if target else ""))
    sys.exit(any(target and value > target for _, value, target in rows))


if __name__ == "__main__":
    main()
