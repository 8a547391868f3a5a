"""Wall-clock time of a forecast against delayed services: ours, cold and warm, and two baselines.

    python benchmarks/forecast_latency.py articles.jsonl.gz

The floor is one wait each for queries, search, the slowest page and the forecast. The baselines
take those steps in turn, run each step's calls side by side, and give a page ten seconds.
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import requests

from delayed_services import QUERIES, QUESTION, Delays, delayed_services, forecast
from evidence_cases import read_rows
from prediction_sentence_embedding import Page, read_page

STUCK = Delays(queries=1.0, search=0.6, slowest_page=1.5, stuck_page=30, forecast=2.0)
PAGE_TIMEOUT_S = 10
Pipeline = Callable[[dict[str, str]], object]


def in_turn(choose: Callable[[list[str]], str], settings: dict[str, str]) -> None:
    """`choose` turns the pages' HTML into evidence."""

    def ask(schema: str, text: str) -> None:
        body = {"messages": [text], "response_format": {"json_schema": {"name": schema}}}
        requests.post(f"{settings['openai_base_url']}/chat/completions", json=body)

    def search(query: str) -> list[str]:
        reply = requests.post(f"{settings['serper_base_url']}/search", json={"q": query})
        return [hit["link"] for hit in reply.json()["organic"]]

    def fetch(url: str) -> str:
        try:
            return requests.get(url, timeout=PAGE_TIMEOUT_S).content.decode()
        except requests.Timeout:
            return ""

    ask("Queries", QUESTION)
    with ThreadPoolExecutor(10) as pool:
        urls = dict.fromkeys(url for found in pool.map(search, QUERIES) for url in found)
        ask("Sample", choose(list(pool.map(fetch, urls))))


def seconds(pipeline: Pipeline, pages: list[str], delays: Delays) -> float:
    with delayed_services(pages, delays) as settings:
        started = time.perf_counter()
        pipeline(settings)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON Lines, gzipped, each row with `html`")
    parser.add_argument("--spacy-model", default="en_core_web_md")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    pages = [row["html"] for row in read_rows(args.articles)[:10]]
    print(f"Floor {STUCK.floor:.2f} s; Mechsight, cold: {seconds(forecast, pages, STUCK):.2f} s")

    from baselines import page_openings, spacy_ranking, visible_text  # after the cold start

    def openings(htmls: list[str]) -> str:
        return page_openings([read_page(html, "") for html in htmls[:5]])

    def ranking(htmls: list[str]) -> str:
        read = [Page("", text=visible_text(html)) for html in htmls]
        return spacy_ranking(QUESTION, read, args.spacy_model)

    ranking(pages[:1])
    pipelines: dict[str, Pipeline] = {
        "Mechsight": forecast,
        "Page openings": partial(in_turn, openings),
        "spaCy ranking": partial(in_turn, ranking),
    }
    print("| Warm | Every page answers | One never does |")
    for name, pipeline in pipelines.items():
        times = [
            median(seconds(pipeline, pages, delays) for _ in range(args.repeats))
            for delays in (replace(STUCK, stuck_page=STUCK.slowest_page), STUCK)
        ]
        print(f"| {name} |", *(f"{time_s:.2f} s |" for time_s in times), flush=True)


if __name__ == "__main__":
    main()
