"""Keep a reply within what a Mech can deliver. What goes first is what matters least."""

import json
from collections.abc import Iterator

from mechsight_core.serve import Metadata

MOST_BYTES = 262_144 - 8_000  # less the Mech's own fields
KEPT_PROMPT_CHARS = 6_000  # at most 72,000 bytes once escaped


def fitted(prompt: str, metadata: Metadata) -> tuple[str, Metadata]:
    """`metadata["cut"]` names what was left out."""
    cut: list[str] = []
    for what, shorter_prompt, changes in _cuts(prompt, metadata):
        if _size(prompt, metadata) <= MOST_BYTES:
            break
        shorter = {**metadata, **changes}
        if (shorter_prompt, shorter) != (prompt, metadata):
            cut.append(what)
            prompt, metadata = shorter_prompt, {**shorter, "cut": cut}
    return prompt, metadata


def _cuts(prompt: str, metadata: Metadata) -> Iterator[tuple[str, str, Metadata]]:
    quoted = [source for source in metadata.get("sources", ()) if source["quoted"]]
    yield "sources that were not quoted", prompt, {"sources": quoted}
    bare = [{**source, "title": "", "quoted": []} for source in quoted]
    yield "titles and passages", prompt, {"sources": bare}
    yield "addresses", prompt, {"sources": [], "failed_pages": [], "rationale_sources": []}
    prompt = prompt[:KEPT_PROMPT_CHARS]
    yield "the end of the prompt", prompt, {}
    yield "the capture", prompt, {"source_content": None, "failed_searches": []}


def _size(prompt: str, metadata: Metadata) -> int:
    return len(json.dumps([prompt, metadata]))
