"""Reduce a name to the words that identify it, however it is cased, accented or punctuated."""

import re
import unicodedata
from functools import cache, lru_cache

from mechsight_core.package_data import read_data

Words = tuple[str, ...]

CORPORATE_FORMS = frozenset(
    "inc incorporated corp corporation co company companies ltd limited plc llc lp sa nv ag se spa "
    "asa ab as oyj aktiengesellschaft and".split()
)
LEGAL_FORMS = CORPORATE_FORMS | {"holding", "holdings", "hldgs", "group", "groep"}
# Words that a name gains and loses without becoming another's.
GENERIC_WORDS = frozenset(
    "technologies technology international worldwide global brands industries enterprises systems "
    "services solutions pharmaceuticals pharma therapeutics".split()
)
KIND_WORDS = frozenset({"etf", "fund", "index", "futures"})


def fold(text: str) -> str:
    """Lower case ASCII, with "&" spelled out and no apostrophes or full stops."""
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return text.lower().replace("&", " and ").replace("'", "").replace(".", "")


@lru_cache(maxsize=20_000)
def words_of(name: str) -> Words:
    words = tuple(word for word in re.findall(r"[a-z0-9]+", fold(name)) if word != "class")
    return words[1:] if words[:1] == ("the",) else words


def core_of(words: Words) -> Words:
    """Without the trailing "Inc", "Holdings" or "ETF" that people leave out."""
    while len(words) > 1 and (words[-1] in LEGAL_FORMS or words[-1] in KIND_WORDS):
        words = words[:-1]
    return words


def stem_of(words: Words) -> str:
    """Without "Inc" or "Ltd", but with "Holdings" or "Group", which may tell two firms apart."""
    while len(words) > 1 and words[-1] in CORPORATE_FORMS:
        words = words[:-1]
    return key_of(words).replace("groep", "group")


def key_of(words: Words) -> str:
    """Spacing is ignored, so that "JP Morgan" meets "JPMorgan"."""
    return "".join(words)


def is_english(word: str) -> bool:
    return word.lower() in english_words()


@cache
def english_words() -> frozenset[str]:
    return frozenset(read_data(__package__, "data/words.txt").split())
