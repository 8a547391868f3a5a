"""Questions with their search results and answers, and the test of whether evidence has the answer.

A file of cases is JSON Lines, gzipped. Each has `question`, `as_of`, `answer`, and `results` in
search order, each with `url`, `title`, `published` and `text`.
"""

import gzip
import json
import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from prediction_sentence_embedding.pages.page import Page


@dataclass(frozen=True, slots=True)
class Case:
    question: str
    as_of: date
    answer: str
    pages: list[Page]

    def is_answered_by(self, text: str, most_words: int | None = None) -> bool:
        answer = re.sub(r"^(?:a|an|the) ", "", _plain(self.answer))
        return f" {answer} " in f" {_plain(' '.join(text.split()[:most_words]))} "


def read_rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_cases(path: Path) -> list[Case]:
    return [
        Case(
            row["question"],
            date.fromisoformat(row["as_of"]),
            row["answer"],
            [_page(result) for result in row["results"]],
        )
        for row in read_rows(path)
    ]


def _page(result: dict[str, Any]) -> Page:
    published = date.fromisoformat(result["published"]) if result["published"] else None
    return Page(result["url"], result["title"], result["text"], published)


def _plain(text: str) -> str:
    unaccented = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"[^\W_]+", unaccented.casefold()))
