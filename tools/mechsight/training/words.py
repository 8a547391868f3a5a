"""Words for the generator: the measure table's phrases, and words that it has never heard of."""

import zlib
from functools import cache
from random import Random
from string import ascii_uppercase

from mechsight_core.markets.names import english_words
from stock_price_chat.measures import MEASURES, lexicon


def table_phrase(random: Random) -> str:
    """Half the time a measure's name, so that one with few phrases is not drowned by the rest."""
    if random.random() < 0.5:
        return random.choice(sorted(MEASURES)).replace("_", " ")
    return random.choice(_table_phrases())


@cache
def _table_phrases() -> list[str]:
    """A lone everyday word such as "up" is no name for a figure, and has templates of its own."""
    return sorted(phrase for phrase in lexicon() if " " in phrase or phrase not in english_words())


@cache
def load_words(held_out: bool) -> list[str]:
    """Everyday words, of which evaluation has its own tenth."""
    words = sorted(word for word in english_words() if len(word) > 3 and word not in lexicon())
    return [word for word in words if is_held_out(word) == held_out]


def is_held_out(text: str) -> bool:
    return zlib.crc32(text.encode()) % 10 == 0


def coined_word(random: Random) -> str:
    syllables = (random.choice("bcdfghklmnprstvz") + random.choice("aeiou") for _ in range(2))
    word = "".join(syllables) + random.choice(("n", "r", "x", "nce", "lity", "ski", "tion", "ge"))
    return word.title() if random.random() < 0.5 else word


def acronym(random: Random) -> str:
    return "".join(random.choices(ascii_uppercase, k=random.choice((3, 3, 4))))
