"""A Yes/No question in, a probability out, from web evidence. `forecast.py` has the recipe."""

from typing import Any

from mechsight_core.serve import Reply
from prediction_sentence_embedding.answering import answer
from prediction_sentence_embedding.evidence import select_evidence
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.pages.read import read_page
from prediction_sentence_embedding.pooling import pool_forecasts
from prediction_sentence_embedding.variants import VARIANTS

__all__ = ["ALLOWED_TOOLS", "Page", "pool_forecasts", "read_page", "run", "select_evidence"]

ALLOWED_TOOLS = list(VARIANTS)


def run(**kwargs: Any) -> Reply:
    """Return the forecast as JSON text, the model's prompt and the metadata. Never raises.

    On failure the result is a plain sentence, and the metadata's status is "error".
    """
    given = answer(**kwargs)
    return given.result, given.prompt, given.metadata
