"""Send mixed requests, a tenth of them faulty, through one worker that runs the built packages.

    python benchmarks/soak.py [--requests 10000]

One in a hundred is as heavy as the limits allow, or meets pages that are slow to read. Exits 1
unless all are delivered within a Mech's size, the healthy ones answered, the peak is under 700 MB,
and memory, threads and open files stay flat after the first quarter.
"""

import argparse
import json
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import psutil

from mechsight.jsonl import Line, Row
from mechsight.packager.inline import build_component
from mechsight.registry import read_components, source_registry, write_locked
from mechsight.runner.inbox import Incoming
from mechsight.runner.mech import FAILED, LocalMech
from mechsight_core.keychain import KeyChain

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.faults import BAD_PAGES, BROKEN, HTML
from support.loopback import Response
from support.services import FORECAST, STOCK, serve_everything
from support.web_server import Story

DEADLINE_S = 4  # short, so that the requests that hang do not take all day
MOST_GROWTH = {"MB": 25, "threads": 3, "open files": 5}
MOST_PEAK_MB, MOST_DELIVERY_BYTES = 700, 262_144
SLOW_MARKUP = (
    "<svg/>20",
    "<div>",
    "<table><tr><td colspan=999>1",
    "<p>Updated 1 2 3 ",
    "<a><b>x</a>",
)
COMPANIES = ("Apple", "Microsoft", "Nvidia", "Tesla")


def new_words(rng: random.Random, count: int) -> str:
    """Never seen before, so that anything which remembers words or pages will grow."""
    return " ".join("".join(rng.choices(ascii_lowercase, k=7)) for _ in range(count))


def new_page(rng: random.Random) -> Any:
    text = "\n".join(f"The bridge and the {new_words(rng, 12)} will open." for _ in range(40))
    return Response(Story(new_words(rng, 5), text).html, content_type=HTML)


def new_forecast(rng: random.Random) -> Row:
    return {**FORECAST, "prompt": f"Will the {new_words(rng, 2)} bridge open by June 2099?"}


def healthy_request(rng: random.Random) -> Row:
    company = rng.choice(COMPANIES)
    day = date(2021, 1, 4) + timedelta(days=rng.randrange(1500))
    level = f"Will {company} close above ${rng.randrange(150, 300)} on {day + timedelta(days=30)}?"
    return rng.choice(
        [
            {**STOCK, "prompt": f"What did {company} close at on {day}?"},
            {**STOCK, "prompt": f"{company} return since {day}"},
            new_forecast(rng) if rng.random() < 0.6 else FORECAST,
            {**FORECAST, "prompt": level, "context_date": str(day)},
        ]
    )


def faulty_request(rng: random.Random, faults: dict[str, Any]) -> Row:
    service = rng.choice(["model", "search", "page", "yahoo", "requester"])
    if service == "requester":
        field = rng.choice(["context_date", "source_content", "chat_history", "request_context"])
        return {**healthy_request(rng), field: rng.choice([7, [[None]], new_words(rng, 10_000)])}
    faults[service] = rng.choice(list((BAD_PAGES if service == "page" else BROKEN).values()))
    # No earlier request has put this company's prices in the cache.
    if service == "yahoo":
        return {**STOCK, "prompt": "IBM close on 3 March 2022"}
    return new_forecast(rng)


def heavy_request(rng: random.Random, faults: dict[str, Any]) -> Row:
    """Each is within a Mech's megabyte."""
    if rng.random() < 0.5:
        markup = rng.choice(SLOW_MARKUP)
        page = Response(f"<html><body>{markup * (2_400_000 // len(markup))}", content_type=HTML)
        faults["page"] = lambda _: page
        return new_forecast(rng)
    count, line_words = rng.choice([(200, 2), (15, 2), (15, 14), (200, 14)])
    lines = 110_000 // count // line_words
    pages = {
        f"https://site{n}.example/": ".\n".join(new_words(rng, line_words) for _ in range(lines))
        for n in range(count)
    }
    queries = [new_words(rng, 50) for _ in range(10)]
    return {
        **FORECAST,
        "prompt": f"Will {new_words(rng, 490)}?",
        "request_context": {"description": new_words(rng, 1250)},
        "source_content": {"pages": pages, "mechsight": {"queries": queries}},
    }


def peak_megabytes(worker: psutil.Process) -> float:
    """Linux's own high-water mark: a sample between requests would miss it."""
    status = Path(f"/proc/{worker.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def footprint(worker: psutil.Process) -> dict[str, float]:
    megabytes = worker.memory_info().rss / 1e6
    return {"MB": megabytes, "threads": worker.num_threads(), "open files": worker.num_fds()}


def soak(registry: Path, count: int) -> tuple[Counter[str], list[dict[str, float]], float]:
    rng, tally, footprints = random.Random(0), Counter[str](), []
    with serve_everything() as services:
        keychain = KeyChain({**services.settings, "deadline_s": DEADLINE_S, "reuse_s": ""})
        with closing(LocalMech(registry, keychain, deadline_s=240)) as mech:
            for number in range(count):
                services.faults = {"page": lambda _: new_page(rng)}
                services.calls.clear()
                kind = (
                    "heavy" if number % 100 == 50 else "faulty" if number % 10 == 9 else "healthy"
                )
                make = {"heavy": heavy_request, "faulty": faulty_request}.get(kind)
                row = make(rng, services.faults) if make else healthy_request(rng)
                outcome = mech.deliver(Incoming(number, Line(number, json.dumps(row), row)))
                is_too_big = len(json.dumps(outcome.delivery)) > MOST_DELIVERY_BYTES
                tally["undelivered"] += outcome.delivery["result"] == FAILED or is_too_big
                tally[f"{kind} but failed" if outcome.problem else kind] += 1
                if number == 0:
                    worker = psutil.Process(multiprocessing.active_children()[0].pid)
                footprints.append(footprint(worker))  # raises if the worker was replaced
            return tally, footprints, peak_megabytes(worker)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    count, started = parser.parse_args().requests, time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        sources = read_components(source_registry())
        write_locked([build_component(each, each.tools()) for each in sources], Path(folder))
        tally, footprints, peak_mb = soak(Path(folder), count)
    print(f"{count} requests in {time.perf_counter() - started:.0f} s: {dict(tally)}")
    holds = not tally["undelivered"] and not tally["healthy but failed"] and peak_mb < MOST_PEAK_MB
    for name, most in MOST_GROWTH.items():
        quarters = [
            statistics.median(each[name] for each in footprints[n * count // 4 :][: count // 4])
            for n in range(4)
        ]
        peak = peak_mb if name == "MB" else max(each[name] for each in footprints)
        print(
            f"{name}, median by quarter: {' '.join(f'{x:.0f}' for x in quarters)}; peak {peak:.0f}"
        )
        holds &= quarters[3] - quarters[1] <= most
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    main()
