"""Time stock chat against its targets, on invented files of thirty years for twenty symbols.

    python benchmarks/stock_speed.py [FOLDER]

The files go in a temporary folder, inside FOLDER if given. Times are of the CPU, so a busy machine
moves them little. Exits 1 when a target is missed.
"""

import argparse
import compileall
import os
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
from importlib.resources import files
from pathlib import Path
from typing import Any

from mechsight_core.markets.exchanges import NEW_YORK
from stock_price_chat import run
from stock_price_chat.measures import MEASURES, Measure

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
    "a drawdown": ("Apple's maximum drawdown from 1995 to 2024", "maximum drawdown of"),
}
# What one would write instead, with the download swapped for the same file.
PEER = """
import sys, yfinance, pandas
closes = pandas.read_csv(sys.argv[1], index_col="Date", parse_dates=True)["Close"]
print("maximum drawdown of", (closes / closes.cummax() - 1).min())
"""
THIRTY_YEARS = {"start": str(FIRST), "end": str(LAST), "from_start_close": True}
PORTFOLIO = {"legs": [{"listing": "AAPL"}, {"listing": "KO"}], "amount": 500}
COMPOUND: dict[str, dict[str, Any]] = {
    "total return by year": {"derive": "return", "dividends": "reinvested", "per": "year"},
    "return by month": {"derive": "return", "per": "month"},
    "highest close by month": {"series": "close", "stat": "highest", "per": "month"},
    "volatility by quarter": {"stat": "volatility", "per": "quarter"},
    "worst week": {"stat": "lowest", "step": "week"},
    "highest RSI": {"derive": "rsi", "stat": "highest"},
    "weekly investing's rate": {"subject": {**PORTFOLIO, "every": "week"}, "stat": "annualised"},
    "a portfolio's drawdown": {"subject": PORTFOLIO, "stat": "drawdown", "dividends": "reinvested"},
    "drawdown in euros": {"stat": "drawdown", "currency": "EUR"},
}


def write_prices(folder: Path) -> None:
    rng = random.Random(0)
    days = [FIRST + timedelta(days=n) for n in range((LAST - FIRST).days + 1)]
    days = [day for day in days if day != GAP and not NEW_YORK.day_off(day)]
    for symbol in (*SYMBOLS.split(), "EURUSD_X"):
        close, rows = 20.0, ["Date,Open,High,Low,Close,Adj Close,Volume,Dividends,Stock Splits"]
        for number, day in enumerate(days, 1):
            close *= rng.lognormvariate(0, 0.01)
            prices = ",".join(f"{close * factor:.6f}" for factor in (1, 1.01, 0.99, 1, 0.9))
            is_share = symbol in SYMBOLS
            paid = round(close / 200, 4) if is_share and not number % 63 else 0
            split = 4 * (is_share and day == SPLIT)
            rows.append(f"{day},{prices},{rng.randrange(10**8)},{paid},{split}")
        (folder / f"{symbol}.csv").write_text("\n".join(rows))


def answer(folder: Path, question: str, ask: dict[str, Any] | None = None) -> None:
    result, _, metadata = run(
        tool="stock-price-chat",
        prompt=question,
        query=ask and {"asks": [{"subject": "AAPL", "when": THIRTY_YEARS, **ask}]},
        context_date=str(LAST),
        api_keys={"prices_dir": str(folder), "stock_planner": "rules"},
    )
    if metadata["status"] != "ok":
        sys.exit(f"{question!r} was not answered: {result}")


def ask_of(measure: Measure) -> dict[str, Any]:
    ask: dict[str, Any] = {measure.role: measure.name}
    if "against" in measure.takes:
        ask["against"] = "KO"
    if "lengths" in measure.takes and measure.role == "derive":
        ask["lengths"] = [20]
    if measure.name in ("first", "last", "count"):
        ask["where"] = {"side": "above", "level": 20}
    return ask


def cold(arguments: list[str], expected: str) -> tuple[float, float]:
    """A new process's milliseconds and megabytes: the medians of three."""
    times, sizes = [], []
    for _ in range(3):
        with tempfile.TemporaryFile("w+") as output:
            child = subprocess.Popen([sys.executable, *arguments], stdout=output, stderr=output)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            output.seek(0)
            if expected not in (said := output.read()):
                sys.exit(f"{arguments} gave: {said}")
        times.append((usage.ru_utime + usage.ru_stime) * 1000)
        sizes.append(megabytes(usage))
    return statistics.median(times), statistics.median(sizes)


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)  # kB, but bytes on macOS


def milliseconds(work: Callable[[], None]) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def median_ms(work: Callable[[], None]) -> float:
    return statistics.median(milliseconds(work) for _ in range(7))


Result = tuple[str, float, float | None]  # what was measured, its value, and its target


def cold_results(folder: Path) -> list[Result]:
    for package in ("mechsight", "mechsight_core", "stock_price_chat"):
        compileall.compile_dir(str(files(package)), quiet=1)  # as installing does, and did the peer
    peer_ms, peer_mb = cold(["-c", PEER, str(folder / "AAPL.csv")], "maximum drawdown of")
    options = ["--planner", "rules", "--prices-dir", str(folder), "--date", str(LAST)]
    ours = {
        name: cold(["-m", "mechsight", "stock", question, *options], expected)
        for name, (question, expected) in COLD.items()
    }
    return [
        ("yfinance and pandas, ms", peer_ms, None),
        ("yfinance and pandas, MB", peer_mb, None),
        *((f"cold, {name}, ms", ms, min(1000, peer_ms)) for name, (ms, _) in ours.items()),
        ("cold, most MB", max(size for _, size in ours.values()), 250),
    ]


def warm_results(folder: Path) -> list[Result]:
    answer(folder, "IBM price")  # loads the directory of names
    rows: list[Result] = []
    for name, question in HEAVY.items():
        work = partial(answer, folder, question)
        rows.append((f"{name}, first time, ms", milliseconds(work), None))
        rows.append((f"{name}, ms", median_ms(work), 200 if name == "20 symbols" else 20))
    warm = [milliseconds(partial(answer, folder, question)) for question in EVERYDAY * 40]
    rows.append(("everyday question, median ms", statistics.median(warm), 10))
    of_prices = [one for one in MEASURES.values() if not one.needs_yahoo]
    each = {
        one.name: median_ms(partial(answer, folder, one.name, ask_of(one))) for one in of_prices
    }
    slowest = max(each, key=each.__getitem__)
    rows.append(
        (f"{len(each)} measures over 30 years, median ms", statistics.median(each.values()), 20)
    )
    rows.append((f"the slowest ({slowest}), ms", each[slowest], 20))
    for name, ask in COMPOUND.items():
        rows.append((f"{name}, ms", median_ms(partial(answer, folder, name, ask)), 20))
    return [*rows, ("peak memory, MB", megabytes(resource.getrusage(resource.RUSAGE_SELF)), 250)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    with tempfile.TemporaryDirectory(dir=parser.parse_args().folder) as folder:
        write_prices(Path(folder))
        rows = cold_results(Path(folder)) + warm_results(Path(folder))
    for name, value, target in rows:
        print(f"{name:<42}{value:>8.1f}" + (f"  (at most {target:.0f})" if target else ""))
    sys.exit(any(target and value > target for _, value, target in rows))


if __name__ == "__main__":
    main()
