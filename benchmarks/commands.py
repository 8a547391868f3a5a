"""CPU time of every command in a new process, on small and large input, and of a warm `run`.

    python benchmarks/commands.py articles.jsonl.gz

The services are on loopback and answer at once, with ten real pages. Exits 1 unless a cold
`predict` takes at most 1.4 CPU s, and a repeated forecast 20 ms.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from delayed_services import QUESTION, Delays, delayed_services, forecast
from evidence_cases import read_rows
from support.loopback import serve  # after delayed_services, which puts the tests on the path
from support.polymarket_server import FakePolymarket, market

EXAMPLES = Path(__file__).parents[1] / "examples"
MOST_COLD_PREDICT_S, MOST_REPEAT_S = 1.4, 0.020
STOCK = "Apple's close on 25 February 2005"
Command = tuple[str, list[object], str]  # a name, the arguments and the standard input


def cpu_seconds(arguments: list[object], typed: str, folder: Path) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, line = used(), [sys.executable, "-m", "mechsight", *map(str, arguments)]
    done = subprocess.run(line, input=typed, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{arguments[0]} failed: {done.stderr or done.stdout}")
    return used() - before


def write_rows(path: Path, rows: list[dict[str, object]]) -> Path:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def commands(folder: Path, polymarket: FakePolymarket) -> Iterator[Command]:
    rng, keys = random.Random(0), ["--keys", "keys.json"]
    prices = ["--prices-dir", EXAMPLES / "prices", "--date", "2013-03-01", "--planner", "rules"]
    yield "--help", ["--help"], ""
    yield "stock", ["stock", STOCK, *prices], ""
    yield "stock, a chart", ["stock", "Apple history since 2005", *prices, "--chart", "a.html"], ""
    yield "chat, 200 turns", ["chat", *prices], "\n".join([STOCK, "and the volume?"] * 100)
    yield "doctor", ["doctor", *keys], ""
    yield "package", ["package"], ""
    yield "mcp, start and stop", ["mcp", *keys], ""
    for count in (1, 500):
        asked: list[dict[str, object]] = [{"tool": "stock-price-chat", "prompt": STOCK}] * count
        requests = write_rows(folder / "requests.jsonl", asked)
        yield f"dispatch, {count}", ["dispatch", requests, "--packages", "dist/packages", *keys], ""
    for count in (6, 500):
        rows = [
            {
                "question": f"Will bridge {number} open?",
                "as_of": "2026-03-10",
                "outcome": rng.random() < 0.3,
                "market_prob": round(rng.uniform(0.1, 0.6), 2),
                "event_id": number,
                "source_content": {"pages": {"https://a.example": "The bridge may open soon."}},
            }
            for number in range(count)
        ]
        backtest = ["backtest", write_rows(folder / f"rows{count}.jsonl", [*rows]), *keys]
        yield f"backtest, {count}", backtest, ""
        yield f"backtest, {count}, again", backtest, ""
    yield "calibrate, 500", ["calibrate", "runs/rows500"], ""
    event = polymarket.add(*(market(number, 0.05) for number in range(20)), negRisk=True)
    yield "predict, an event of 20", ["predict", event, *keys], ""
    yield "track, 20", ["track", *keys], ""
    yield "track, 20, again", ["track", *keys], ""


def warm_seconds(settings: dict[str, str]) -> float:
    def once() -> float:
        started = time.perf_counter()
        forecast(settings)
        return time.perf_counter() - started

    return median([once() for _ in range(6)][1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON Lines, gzipped, each row with `html`")
    pages = [row["html"] for row in read_rows(parser.parse_args().articles)[:10]]
    polymarket = FakePolymarket()
    with (
        tempfile.TemporaryDirectory() as scratch,
        delayed_services(pages, Delays()) as settings,
        serve(polymarket) as gamma,
    ):
        folder = Path(scratch)
        more = {"prices_dir": str(EXAMPLES / "prices"), "stock_planner": "rules"}
        keys = {**settings, **more, "polymarket_base_url": gamma.url}
        (folder / "keys.json").write_text(json.dumps(keys))
        predict: list[object] = ["predict", QUESTION, "--keys", "keys.json"]
        cold_s = median(cpu_seconds(predict, "", folder) for _ in range(5))
        print(f"predict: {cold_s:.2f} CPU s")
        for name, arguments, typed in commands(folder, polymarket):
            print(f"{name}: {cpu_seconds(arguments, typed, folder):.2f} CPU s", flush=True)
        print(f"A warm forecast: {warm_seconds(settings) * 1000:.0f} ms")
        repeat_s = warm_seconds({**settings, "reuse_s": ""})
        print(f"A repeat: {repeat_s * 1000:.1f} ms")
    sys.exit(cold_s > MOST_COLD_PREDICT_S or repeat_s > MOST_REPEAT_S)


if __name__ == "__main__":
    main()
