"""Time the local model against its targets, on questions from the evaluation split.

    python benchmarks/stock_model.py

Set MECHSIGHT_STOCK_ADAPTER to time an adapter of your own. Exits 1 when a target is missed.
"""

import resource
import statistics
import sys
import time

from mechsight.training.rows import make_row
from mechsight_core.deadline import Deadline
from mechsight_core.settings import Settings
from stock_price_chat.local import local_planner

QUESTIONS = 60
MOST_MEDIAN_SECONDS = 0.5
MOST_MEGABYTES = 1500


def main() -> None:
    plan = local_planner(Settings(), Deadline(3600))
    seconds = []
    for number in range(1 + QUESTIONS):
        row = make_row(seed=2, number=number, held_out=True)
        started = time.perf_counter()
        plan(row.prompt)
        seconds.append(time.perf_counter() - started)
    first, *warm = seconds
    median, slow = statistics.median(warm), statistics.quantiles(warm, n=20)[-1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"first plan, with loading: {first:.1f} s")
    print(f"warm plan: median {median:.2f} s (at most {MOST_MEDIAN_SECONDS}), p95 {slow:.2f} s")
    print(f"peak memory: {megabytes:.0f} MB (at most {MOST_MEGABYTES})")
    sys.exit(median > MOST_MEDIAN_SECONDS or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
