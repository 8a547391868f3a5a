"""Time a first read of price files beside `pandas.read_csv`, and weigh a very wide row.

    python benchmarks/price_files.py [PRICES_DIR]

It writes files of one year and of thirty in several sources' forms, and adds those of PRICES_DIR.
Times are CPU milliseconds, the best of several runs. It exits 1 if a target is missed. The target
is against `read_csv` alone, which leaves dates as it finds them; "with days" has pandas read those.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pandas

from mechsight_core.markets.exchanges import NEW_YORK
from mechsight_core.markets.folder import PriceFolder

MOST_TIMES_PANDAS = 4
MOST_WIDE_ROW_MB = 20
RUNS = 7
GERMAN = str.maketrans(",.", ".,")
# A header, a row, and what pandas must be told in order to cut it up.
FORMS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "Yahoo": (
        "Date,Open,High,Low,Close,Adj Close,Volume",
        "{day},{open:.6f},{high:.6f},{low:.6f},{close:.6f},{close:.6f},{volume}",
        {},
    ),
    "yfinance": (
        "Date,Open,High,Low,Close,Adj Close,Volume,Dividends,Stock Splits",
        "{midnight},{open},{high},{low},{close},{close},{volume},0.0,0.0",
        {},
    ),
    "Nasdaq": (
        "Date,Close/Last,Volume,Open,High,Low",
        "{day:%m/%d/%Y},${close:.2f},{volume},${open:.2f},${high:.2f},${low:.2f}",
        {},
    ),
    "TradingView": (
        "time,open,high,low,close,Volume",
        "{seconds},{open:.2f},{high:.2f},{low:.2f},{close:.2f},{volume}",
        {},
    ),
    "German": (
        "Datum;Erster;Hoch;Tief;Schlusskurs;Stuecke",
        "{day:%d,%m,%Y};{open:,.2f};{high:,.2f};{low:,.2f};{close:,.2f};{volume:,}",
        {"sep": ";", "decimal": ",", "thousands": ".", "dtype": {"Datum": str}},
    ),
}
DAYS: dict[str, dict[str, Any]] = {
    "yfinance": {"utc": True, "format": "ISO8601"},
    "TradingView": {"utc": True, "unit": "s"},
    "German": {"format": "%d.%m.%Y"},
}
COLD = {
    "ours": "from pathlib import Path; from mechsight_core.markets.folder import PriceFolder;"
    "PriceFolder(Path({folder!r})).history('ACME')",
    "pandas": "import pandas; pandas.read_csv({folder!r} + '/ACME.csv')",
}


def rows(years: int) -> Iterator[dict[str, Any]]:
    chance, close = random.Random(0), 100.0
    for year in range(2025 - years, 2025):
        for day in sorted(NEW_YORK.sessions(year)):
            opening, close = close, close * chance.gauss(1.0003, 0.012)
            midnight = datetime.combine(day, datetime.min.time(), ZoneInfo(NEW_YORK.zone))
            yield {
                "day": day,
                "midnight": midnight,
                "seconds": int(midnight.timestamp()) + 34_200,
                "open": opening,
                "high": max(opening, close) * 1.01,
                "low": min(opening, close) * 0.99,
                "close": close,
                "volume": chance.randint(10**6, 10**7),
            }


def write(path: Path, form: str, years: int) -> None:
    header, line, _ = FORMS[form]
    text = "".join(f"{line.format(**row)}\n" for row in rows(years))
    path.write_text(f"{header}\n{text.translate(GERMAN) if form == 'German' else text}")


def best_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1000 * min(times)


def first_read(path: Path, symbol: str) -> None:
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 1000))  # so that it is not found in the cache
    PriceFolder(path.parent).history(symbol)


def read_with_days(path: Path, form: str) -> None:
    table = pandas.read_csv(path, **FORMS[form][2])
    times = pandas.to_datetime(table.iloc[:, 0], **DAYS.get(form, {}))
    if times.dt.tz:
        times.dt.tz_convert(NEW_YORK.zone).dt.normalize()


def cold_ms(program: str) -> float:
    before = os.times()
    for _ in range(3):
        subprocess.run([sys.executable, "-c", program], check=True)
    after = os.times()
    return (sum(after[2:4]) - sum(before[2:4])) * 1000 / 3


def compared(name: str, ours: float, *theirs: float) -> float:
    print(f"{name:28}{ours:9.1f}", *(f"{one:9.1f}{ours / one:7.1f}" for one in theirs))
    return ours / theirs[0]


def wide_row_mb(path: Path) -> float:
    write(path, "Yahoo", 4)
    path.write_text(f"{path.read_text()}{date(2025, 1, 2)},1,1,1,1,1,1{',' * 100_000}\n")
    tracemalloc.start()
    first_read(path, "ACME")
    return tracemalloc.get_traced_memory()[1] / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prices_dir", nargs="?", type=Path)
    given, ratios = parser.parse_args().prices_dir, []
    print(f"{'':28}{'ours':>9}{'pandas':>10}{'times':>7}{'with days':>10}{'times':>7}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ACME.csv")
        for form, (_, _, options) in FORMS.items():
            for years in (1, 30):
                write(path, form, years)
                ours = best_ms(partial(first_read, path, "ACME"))
                theirs = best_ms(partial(pandas.read_csv, path, **options))
                with_days = best_ms(partial(read_with_days, path, form))
                ratios.append(compared(f"{form}, {years} y", ours, theirs, with_days))
        if given:
            copy = shutil.copytree(given, Path(folder, "given"), copy_function=shutil.copyfile)
            copy.chmod(0o700)
            paths = [one for one in sorted(copy.glob("*.csv")) if "_" not in one.name]
            ours = sum(best_ms(partial(first_read, one, one.stem)) for one in paths)
            theirs = sum(best_ms(partial(pandas.read_csv, one)) for one in paths)
            ratios.append(compared(f"{len(paths)} files of {given.name}", ours, theirs))
        write(path, "Yahoo", 30)
        compared("cold start, 30 y", *(cold_ms(one.format(folder=folder)) for one in COLD.values()))
        peak = wide_row_mb(path)
    print(f"A row of 100,000 cells: a peak of {peak:.1f} MB")
    return int(max(ratios) > MOST_TIMES_PANDAS or peak > MOST_WIDE_ROW_MB)


if __name__ == "__main__":
    sys.exit(main())
