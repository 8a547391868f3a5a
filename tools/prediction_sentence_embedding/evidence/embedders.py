"""Text to vectors. The seam has the shape of LangChain's embeddings."""

import threading
import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from mechsight_core.errors import SetupError
from mechsight_core.extras import require_extra
from prediction_sentence_embedding.pages.keywords import Vector

CACHED_WORDS = 40_000
LONG_WORD = 24

_loading = threading.Lock()


class Embedder(Protocol):
    def embed_documents(self, texts: list[str]) -> Sequence[Sequence[float]] | Vector: ...

    def embed_query(self, text: str) -> Sequence[float] | Vector: ...


class WordLlama:
    """The sum of WordLlama's token vectors: only its direction counts.

    We read the two files in its wheel ourselves: importing the package reconfigures logging, and
    its loader goes to the network for the tokenizer.
    """

    def __init__(self) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        folder = distribution("wordllama").locate_file("wordllama")
        weights = load_file(f"{folder}/weights/l2_supercat_256.safetensors")
        self._vectors = weights["embedding.weight"].astype(np.float32)
        loaded: Any = Tokenizer.from_file(f"{folder}/tokenizers/l2_supercat_tokenizer_config.json")
        # From tokenizers 1.0 only a compiled one encodes; transformers still needs the older kind.
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded
        # No token spans two words, and most words have been met before.
        self._known_tokens = lru_cache(maxsize=CACHED_WORDS)(self._tokens)

    def embed_documents(self, texts: list[str]) -> Vector:
        vectors = np.empty((len(texts), self._vectors.shape[1]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            tokens: list[int] = []
            for word in text.split():
                tokens += self._known_tokens(word) if len(word) <= LONG_WORD else self._tokens(word)
            self._vectors.take(tokens, axis=0).sum(axis=0, out=vector)
        return vectors

    def embed_query(self, text: str) -> Vector:
        return np.asarray(self.embed_documents([text])[0])

    def _tokens(self, word: str) -> list[int]:
        return list(map(int, self._tokenizer.encode(word, add_special_tokens=False).ids))


def wordllama() -> Embedder:
    with _loading:
        return _wordllama()


_wordllama = cache(WordLlama)


class SpacyVectors:
    """LangChain's SpacyEmbeddings, kept from remembering every word it meets."""

    def __init__(self, model: str) -> None:
        require_extra("langchain", "The spacy embedder")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the package announces its own retirement
            from langchain_community.embeddings.spacy_embeddings import SpacyEmbeddings
            from spacy.language import Language
        try:
            self._embeddings: Any = SpacyEmbeddings(model_name=model, nlp=None)
        except (OSError, ValueError):
            raise SetupError(
                "The spacy embedder's model is missing. The operator must check spacy_model, "
                "or run: python -m spacy download en_core_web_md"
            ) from None
        self._nlp: Language = self._embeddings.nlp
        if self._nlp.vocab.vectors.size:  # word vectors need no tagging or parsing, the slow part
            self._nlp.select_pipes(enable=[])
        self._in_use = threading.Lock()

    def embed_documents(self, texts: list[str]) -> Vector:
        with self._in_use, self._nlp.memory_zone():
            return np.array(self._embeddings.embed_documents(texts), np.float32)

    def embed_query(self, text: str) -> Vector:
        return np.asarray(self.embed_documents([text])[0])


def spacy_vectors(model: str) -> Embedder:
    with _loading:
        return _spacy_vectors(model)


_spacy_vectors = lru_cache(maxsize=1)(SpacyVectors)


def unit_rows(vectors: ArrayLike) -> Vector:
    """Text of unknown words embeds as zeros, and stays so."""
    rows = np.asarray(vectors, np.float32)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9))
