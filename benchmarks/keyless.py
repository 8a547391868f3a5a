"""How often the keyless forecaster tells a deed from a setback and from an open matter.

    python benchmarks/keyless.py [CASES.jsonl] [--limit N]

Each case is a question with three sentences. The bundled ones are invented, model-written and
model-labelled, and the reader's rules were developed on them, so score a change on new cases too.
"""

import json
import time
from pathlib import Path

import typer

from prediction_sentence_embedding import run

CASES = Path(__file__).with_name("keyless_cases.jsonl")
LINK = "https://news.example/story"


def verdict(question: str, sentence: str) -> str:
    result, _, metadata = run(
        tool="prediction-sentence-embedding",
        prompt=question,
        context_date="2027-06-05",
        source_content={
            "pages": {LINK: sentence},
            "serper_results": [{"link": LINK, "title": "News", "date": "Jun 4, 2027"}],
        },
        api_keys={"forecaster": "local", "deadline_s": "900", "reuse_s": "0"},
    )
    if metadata["status"] != "ok":
        raise SystemExit(result)
    if metadata["basis"] == "base_rate":
        return "open"
    return "happened" if json.loads(result)["p_yes"] > 0.5 else "ruled_out"


def main(file: Path = typer.Argument(CASES), limit: int | None = None) -> None:  # noqa: B008
    cases = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()][:limit]
    verdict(cases[0]["question"], cases[0]["happened"])  # loads the model
    started = time.process_time()
    for truth in ("happened", "ruled_out", "open"):
        got = [verdict(case["question"], case[truth]) for case in cases]
        print(f"{truth}: {got.count(truth)} of {len(cases)} right, {got.count('open')} left open")
    print(f"{(time.process_time() - started) / len(cases) / 3:.2f} CPU s a question")


if __name__ == "__main__":
    typer.run(main)
