"""The settings that an operator has set, shown without their secrets."""

import os
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from urllib.parse import urlsplit

from mechsight_core.settings import Settings

KEYS = ("openai", "serperapi", "tavily", "google_api_key", "google_engine_id")
ADDRESSES = tuple(
    f"{service}_base_url"
    for service in ("openai", "serper", "tavily", "searxng", "google", "yahoo")
)
OTHERS = (
    *("deadline_s", "allowed_models", "allow_private_hosts", "search_provider", "pages_dir"),
    *("forecaster", "forecast_model", "query_model", "strong_model", "local_model"),
    *("samples", "strong_samples", "context_tokens", "evidence_tokens", "calibration"),
    *("embedder", "spacy_model", "return_source_content"),
    *("prices_dir", "stock_planner", "stock_model", "stock_adapter", "stock_sentence"),
)
NAMES = KEYS + ADDRESSES + OTHERS
PREFIX = "MECHSIGHT_"


def configured(settings: Settings) -> Iterator[tuple[str, str]]:
    for name in NAMES:
        if value := settings.get(name):
            if name in KEYS:
                value = "set"
            elif name in ADDRESSES:
                value = urlsplit(value).netloc.rpartition("@")[2]  # the rest may hold a password
            yield name, value


def misspelt(names_in_file: Iterable[str]) -> Iterator[str]:
    """Names close to one of ours. Others may belong to another tool of the same Mech."""
    variables = (
        name.removeprefix(PREFIX).lower() for name in os.environ if name.startswith(PREFIX)
    )
    for name in (*names_in_file, *variables):
        if name not in NAMES and (meant := get_close_matches(name.lower(), NAMES, 1, 0.8)):
            yield f"{name} is not a setting. Rename it to {meant[0]}."
