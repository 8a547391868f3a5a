"""Load from Hugging Face, asking the hub only for what is not yet on disk."""

import logging
from typing import Any

from mechsight_core.models import public_name

log = logging.getLogger("mechsight")


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader` is a transformers class. Its errors pass through, and their text may hold paths."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        return loader.from_pretrained(name, local_files_only=True, **options)
    except (OSError, ValueError):
        log.info("Downloading %s, once...", public_name(name))
        return loader.from_pretrained(name, **options)
