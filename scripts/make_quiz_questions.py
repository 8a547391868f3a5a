"""Turn RealTime QA's news quiz into Yes/No questions for `mechsight backtest`.

    python scripts/make_quiz_questions.py realtimeqa.jsonl.gz --count 140 > quiz.jsonl

Each quiz question is used once: half offer the right answer and half another of its choices.
Its search results become its source_content. The data is from Kasai et al., NeurIPS 2023.
"""

import json
import random
from pathlib import Path

import typer

from mechsight.jsonl import Row, read_lines

QUOTES = "\"'“”‘’ "


def yes_no_question(quiz: Row, choice: str) -> Row:
    asked, results = quiz["question"].strip(" :?"), quiz["results"]
    return {
        "question": f'Is "{choice.strip(QUOTES)}" the right answer to this: {asked}?',
        "as_of": quiz["as_of"],
        "outcome": choice == quiz["answer"],
        "source_content": {
            "pages": {page["url"]: page["text"] for page in results},
            "serper_results": [
                {"link": page["url"], "title": page["title"], "date": page["published"]}
                for page in results
            ],
        },
    }


def main(realtimeqa: Path, count: int = 140) -> None:
    quizzes = [
        line.row for line in read_lines(realtimeqa) if line.row and line.row["other_choices"]
    ]
    draw = random.Random(0)
    draw.shuffle(quizzes)
    for number, quiz in enumerate(quizzes[:count]):
        choice = draw.choice(quiz["other_choices"]) if number % 2 else quiz["answer"]
        print(json.dumps(yes_no_question(quiz, choice)))


if __name__ == "__main__":
    typer.run(main)
