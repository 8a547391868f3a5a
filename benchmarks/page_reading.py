"""How well real pages are read: article text, and the day of publication.

    python benchmarks/page_reading.py articles.jsonl.gz dates.jsonl.gz

Rows have `url` and `html`, with `article_body` in the first file and `published` in the second.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import harmonic_mean, mean
from typing import Any

from baselines import visible_text
from evidence_cases import read_rows
from prediction_sentence_embedding import read_page

RUN_WORDS = 4


def word_runs(text: str) -> Counter[str]:
    words = re.findall(r"\w+", text)
    last_start = max(len(words) - RUN_WORDS, 0) if words else -1
    return Counter(" ".join(words[at : at + RUN_WORDS]) for at in range(last_start + 1))


def report_text(name: str, read: Callable[[str, str], str], rows: list[dict[str, Any]]) -> None:
    """F1 over runs of four words, as Scrapinghub's article-extraction-benchmark defines it."""
    read(rows[0]["html"], rows[0]["url"])
    started = time.process_time()
    texts = [read(row["html"], row["url"]) for row in rows]
    cpu_ms = 1000 * (time.process_time() - started) / len(rows)
    pairs = [
        (word_runs(text), word_runs(row["article_body"]))
        for text, row in zip(texts, rows, strict=True)
    ]
    precision = mean((got & true).total() / got.total() for got, true in pairs if got)
    recall = mean((got & true).total() / true.total() for got, true in pairs if true)
    f1 = harmonic_mean([precision, recall])
    print(f"{name}: text F1 {f1:.3f} on {len(rows)} pages, {cpu_ms:.0f} CPU ms a page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("dates", type=Path)
    args = parser.parse_args()
    articles, dated = read_rows(args.articles), read_rows(args.dates)
    report_text("Mechsight", lambda html, url: read_page(html, url).text, articles)
    report_text("All visible text", lambda html, _: visible_text(html), articles)
    right = [str(read_page(r["html"], r["url"]).published) == r["published"] for r in dated]
    print(f"Mechsight: the right day for {mean(right):.3f} of {len(dated)} pages")


if __name__ == "__main__":
    main()
