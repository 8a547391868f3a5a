"""CPU time and memory of whole forecasts on real pages, and how they grow with the pages.

    python benchmarks/forecast_cost.py articles.jsonl.gz

The loopback servers run in this process, so their work and the pages they hold are counted too.
"""

import argparse
import resource
import sys
import time
from pathlib import Path
from statistics import mean
from typing import Any

from delayed_services import Delays, delayed_services, forecast
from evidence_cases import read_rows


def cpu_seconds(pages: list[str], *, supplied: bool) -> float:
    kwargs: dict[str, Any] = {}
    if supplied:
        named = {f"https://news.example/{number}": html for number, html in enumerate(pages)}
        kwargs["source_content"] = {"mode": "raw", "pages": named}
    with delayed_services(pages, Delays()) as settings:
        started = time.process_time()
        forecast(settings, **kwargs)
        return time.process_time() - started


def mean_over_batches(pages: list[str], size: int, *, supplied: bool) -> float:
    batches = [pages[at : at + size] for at in range(0, len(pages) - size + 1, size)]
    return mean(cpu_seconds(batch, supplied=supplied) for batch in batches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON Lines, gzipped: 100 rows with `html`")
    pages = [row["html"] for row in read_rows(parser.parse_args().articles)[:100]]
    print(f"Cold, 10 pages searched for: {cpu_seconds(pages[:10], supplied=False):.2f} CPU s")
    print(f"15 pages supplied as HTML: {mean_over_batches(pages, 15, supplied=True):.2f} CPU s")
    print(f"10 pages searched for: {mean_over_batches(pages, 10, supplied=False):.2f} CPU s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory: {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB")
    ten, hundred = (mean_over_batches(pages, size, supplied=True) for size in (10, 100))
    print(f"100 pages cost {hundred / ten:.1f} times as much as 10")


if __name__ == "__main__":
    main()
