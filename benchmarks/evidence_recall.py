"""How often the answer is in the first so many words of evidence: ours and two baselines.

    python benchmarks/evidence_recall.py realtimeqa.jsonl.gz --plot docs/images/recall.png

evidence_cases.py describes the file. The original tool's recipe needs spaCy's en_core_web_md.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from baselines import page_openings, spacy_ranking
from evidence_cases import Case, read_cases
from prediction_sentence_embedding import select_evidence

BUDGETS = (75, 150, 300, 600, 1200)
# A recipe gives the evidence for each budget, or one text that is cut to each.
Recipe = Callable[[Case], Sequence[str]]


def ours(case: Case) -> list[str]:
    return [
        str(select_evidence(case.question, case.pages, as_of=case.as_of, max_words=words))
        for words in BUDGETS
    ]


def measure(recipe: Recipe, cases: Sequence[Case]) -> tuple[list[float], float]:
    """Recall in percent at each budget, and CPU seconds a call with the models loaded."""
    calls = len(recipe(cases[0]))
    started = time.process_time()
    results = [recipe(case) for case in cases]
    cpu_s = (time.process_time() - started) / (len(cases) * calls)
    hits = [
        [case.is_answered_by(texts[at % calls], words) for at, words in enumerate(BUDGETS)]
        for case, texts in zip(cases, results, strict=True)
    ]
    return (100 * np.mean(hits, axis=0)).tolist(), cpu_s


def plot(recalls: dict[str, list[float]], case_count: int, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), dpi=120, layout="constrained")
    axes = figure.subplots()
    for name, recall in recalls.items():
        axes.plot(BUDGETS, recall, marker="o", label=name)
    axes.set(xscale="log", ylim=(0, 100), title=f"Recall on {case_count} news questions")
    axes.set(xlabel="Words of evidence, labels included", ylabel="Answer is in the evidence (%)")
    axes.set_xticks(BUDGETS, [str(words) for words in BUDGETS])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--sample", type=int, default=150, help="cases, drawn with a fixed seed")
    parser.add_argument("--spacy-model", default="en_core_web_md")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    cases = read_cases(args.cases)
    cases = random.Random(0).sample(cases, min(args.sample, len(cases)))
    recipes: dict[str, Recipe] = {
        "Mechsight": ours,
        "Page openings": lambda case: [page_openings(case.pages)],
        "spaCy ranking": lambda case: [spacy_ranking(case.question, case.pages, args.spacy_model)],
    }
    print("| Recipe |", *(f"{words} |" for words in BUDGETS), "CPU s |")
    recalls = {}
    for name, recipe in recipes.items():
        recalls[name], cpu_s = measure(recipe, cases)
        print(f"| {name} |", *(f"{x:.0f} |" for x in recalls[name]), f"{cpu_s:.3f} |", flush=True)
    if args.plot:
        plot(recalls, len(cases), args.plot)


if __name__ == "__main__":
    main()
