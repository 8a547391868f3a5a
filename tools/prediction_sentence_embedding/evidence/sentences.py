"""Split paragraphs into sentences with spaCy."""

import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# The sentencizer needs only the marks that may end a sentence set apart from their words. A full
# stop after a lone capital ("U.S.", "J. Smith") is not one, and an opening quote stays on its word.
SUFFIX = re.compile(r"""(?:[!?"'”’)\]।؟]|(?<!\b[A-Z])\.)$""")
INFIX = re.compile("[。！？][」』”）]?")
INNER_STOP = re.compile(r"""[.!?।؟]["'”’)\]]{0,3} |[。！？].""")  # half of all paragraphs have none
MORE_ABBREVIATIONS = "Lt. Col. Sgt. Capt. Maj. Sr. No. Pres. Sec. Ave. Blvd. approx. est."
LONG_PUNCTUATION = re.compile(r"""[!?"'”’)\]।؟.]{12}""")  # the tokenizer is quadratic in these

_loading = threading.Lock()


def sentence_splitter() -> Callable[[str], list[str]]:
    """A splitter for one request: its spaCy vocabulary remembers every word it meets."""
    with _loading:
        new_tokenizer, sentencizer = _load_spacy()
    tokenizer = new_tokenizer()

    def split(paragraph: str) -> list[str]:
        if not INNER_STOP.search(paragraph) or LONG_PUNCTUATION.search(paragraph):
            return [paragraph]
        sentences = sentencizer(tokenizer(paragraph)).sents
        return [paragraph[sentence.start_char : sentence.end_char] for sentence in sentences]

    return split


@cache
def _load_spacy() -> tuple[Any, Any]:
    with _without_torch():
        from spacy.attrs import IS_PUNCT, ORTH
        from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
        from spacy.lang.lex_attrs import is_punct
        from spacy.pipeline import Sentencizer
        from spacy.tokenizer import Tokenizer
        from spacy.vocab import Vocab

    words = [*TOKENIZER_EXCEPTIONS, *MORE_ABBREVIATIONS.split()]
    abbreviations = {
        word: [{ORTH: word}] for word in words if re.fullmatch(r"[A-Za-z.]{2,}\.", word)
    }

    def new_tokenizer() -> Any:
        vocab = Vocab(lex_attr_getters={IS_PUNCT: is_punct})
        return Tokenizer(
            vocab, abbreviations, suffix_search=SUFFIX.search, infix_finditer=INFIX.finditer
        )

    return new_tokenizer, Sentencizer()


class _TorchRefuser:
    """An import hook that acts on its own thread alone."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch" and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(name)


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy imports torch wherever it is installed: a second and 170 MB, to no purpose here."""
    refuser: Any = _TorchRefuser()
    # New lists, since another thread may be half way through the old one.
    sys.meta_path = [refuser, *sys.meta_path]
    try:
        yield
    finally:
        sys.meta_path = [finder for finder in sys.meta_path if finder is not refuser]
