"""Token counts for the prompt's budget."""

from concurrent.futures import Future, wait
from functools import cache
from typing import TYPE_CHECKING

from mechsight_core.deadline import Deadline, start

if TYPE_CHECKING:
    from tiktoken import Encoding

ENCODING = "o200k_base"  # OpenAI's newest, and a fair estimate for other models
PATIENCE_S = 1.0  # enough to read a cached encoding


def count_tokens(text: str) -> int:
    """Exact once tiktoken has its encoding; until then, or without it, an estimate."""
    loading, patience = load_encoding()
    if not loading.done() and (seconds := patience.remaining()):
        wait([loading], timeout=seconds)
    if loading.done() and not loading.exception():
        return len(loading.result().encode_ordinary(text))
    return estimate_tokens(text)


def estimate_tokens(text: str) -> int:
    """On the high side: prose takes over four bytes a token, but figures and symbols far fewer."""
    signs = len(text) - sum(map(str.isalpha, text)) - text.count(" ")
    return (len(text.encode(errors="replace")) + 2 * signs + 2) // 3


@cache
def load_encoding() -> tuple["Future[Encoding]", Deadline]:
    """tiktoken downloads on first use with no timeout, so it gets one try, in the background."""
    import tiktoken

    return start(tiktoken.get_encoding, ENCODING), Deadline(PATIENCE_S)
