"""The slowest pages to read, and the slowest sets of pages to select from, that a search can find.

    python benchmarks/page_fuzz.py [--pages 300] [--seed 0]

Each page repeats a few random scraps of markup, at a random depth, to a size up to the limit.
"""

import argparse
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from string import ascii_lowercase

from prediction_sentence_embedding import Page, read_page, select_evidence
from prediction_sentence_embedding.pages.page import MOST_PAGE_BYTES, MOST_TEXT_CHARS
from prediction_sentence_embedding.pages.read import read_text_page

MOST_PAGE_S, MOST_SELECTION_S, MOST_MB = 0.6, 1.2, 700
SENTENCE = "The harbour authority said that the bridge would open to traffic in the spring. "
TAGS = """div p span a ul ol li dl dt dd table tr td th h1 h2 article main aside footer time sup del
b pre svg button blockquote section br font x-y script style code q figure""".split()
ATTRIBUTES = """ href=/a href=#a class=post class=comment class=card class=date hidden rowspan=999
colspan=999 itemprop=dateModified datetime=2020-03-05 aria-hidden=true data-count=7 role=row
style=display:none type=application/ld+json""".split(" ")
WORDS = [
    *"20|1 |2,073|a. |A|Updated |5 March 2020 |17:40 |2 hours ago| |\n|\t|#|.|:|橋|۱۴ |&amp;".split(
        "|"
    ),
    *(
        "we use cookies ",
        "by using you ",
        "subscribe ",
        "at ",
        "- ",
        " | ",
        "{",
        '"datePublished":',
    ),
    SENTENCE,
    SENTENCE * 20,
]


def scrap(rng: random.Random) -> str:
    tag, word = rng.choice(TAGS), rng.choice(WORDS)
    opening = f"<{tag} {rng.choice(ATTRIBUTES) if rng.random() < 0.4 else ''}>"
    return rng.choice([word, opening, f"{opening}{word}</{tag}>", f"{opening}{word}</{tag}>"])


def markup(rng: random.Random) -> tuple[str, str]:
    """A page, and how it was made."""
    around = f"<{rng.choice(TAGS)}>" + scrap(rng)[:60]
    unit = "".join(scrap(rng) for _ in range(rng.randint(1, 4)))
    depth, size = rng.choice([0, 1, 10, 120]), rng.choice([30_000, 100_000, MOST_PAGE_BYTES])
    start = rng.choice(["", "<article>", "<table><tr>"])
    recipe = f"{start} {around!r} x {depth}, then {unit[:150]!r} to {size:,}"
    return f"<html><body>{start}{around * depth}{unit * (size // len(unit))}", recipe


def crowds(rng: random.Random) -> Iterator[tuple[str, list[Page]]]:
    """The most pages that a request may bring, each as long as may be."""

    def word() -> str:
        return "".join(rng.choices(ascii_lowercase, k=4))

    def signs(count: int) -> str:
        return "".join(chr(rng.randrange(0x4E00, 0x6000)) for _ in range(count))

    lines: dict[str, Callable[[], str]] = {
        "new words": lambda: " ".join(word().title() for _ in range(12)) + ".",
        "short rows": lambda: f"{word()} | {rng.randrange(9999)}",
        "headed labels": lambda: f"## {word()}\n{word()}\n{rng.randrange(9999)}",
        "Chinese": lambda: signs(40) + "。",
        "notices": lambda: f"By using {word()} sign in account register subscribe " * 8,
    }
    for name, line in lines.items():
        texts = ["\n".join(line() for _ in range(300)) for _ in range(200)]
        whole = ((text * 20)[:MOST_TEXT_CHARS] for text in texts)
        yield name, [Page(f"https://a.example/{n}", text=text) for n, text in enumerate(whole)]


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    select_evidence("Warm?", [read_page(f"<p>{SENTENCE}", "")], as_of=date.max, max_tokens=99)

    reads = []
    for _ in range(args.pages):
        html, recipe = markup(rng)
        text = "".join(rng.choices(WORDS[:-1], k=rng.randint(1, 4)))
        reads.append((cpu_seconds(partial(read_page, html, "")), recipe))
        plain = partial(read_text_page, text * (MOST_TEXT_CHARS // len(text)), "")
        reads.append((cpu_seconds(plain), f"plain text of {text!r}"))
    for seconds, recipe in sorted(reads, reverse=True)[:8]:
        print(f"{seconds:.2f} CPU s to read {recipe}")

    selections = []
    for name, pages in crowds(rng):
        asks = [page.text[:1_500] for page in pages[:12]]
        select = partial(select_evidence, asks[0], pages, as_of=date.max, max_tokens=100_000)
        selections.append(cpu_seconds(partial(select, queries=asks[2:], rules=asks[1])))
        print(f"{selections[-1]:.2f} CPU s to select from 200 pages of {name}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"Peak memory: {megabytes:.0f} MB")
    sys.exit(
        max(reads)[0] > MOST_PAGE_S or max(selections) > MOST_SELECTION_S or megabytes > MOST_MB
    )


if __name__ == "__main__":
    main()
