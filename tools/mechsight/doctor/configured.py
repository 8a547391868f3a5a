"""The settings that an operator has set, shown without their secrets."""

import os
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from urllib.parse import urlsplit

from mechsight_core.setting_table import SETTINGS
from mechsight_core.settings import Settings

PREFIX = "MECHSIGHT_"


def configured(settings: Settings) -> Iterator[tuple[str, str]]:
    for name, setting in SETTINGS.items():
        if value := settings.given(name):
            if setting.is_secret:
                value = "set"
            elif name.endswith("_base_url"):
                value = urlsplit(value).netloc.rpartition("@")[2]  # the rest may hold a password
            yield name, value


def misspelt(names_in_file: Iterable[str]) -> Iterator[str]:
    """Names close to one of ours. Others may belong to another tool of the same Mech."""
    variables = (
        name.removeprefix(PREFIX).lower() for name in os.environ if name.startswith(PREFIX)
    )
    for name in (*names_in_file, *variables):
        if name not in SETTINGS and (meant := get_close_matches(name.lower(), SETTINGS, 1, 0.8)):
            yield f"{name} is not a setting. Rename it to {meant[0]}."
