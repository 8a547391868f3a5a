"""The phrases that stock questions are made of, each with a tag for what it signals."""

import re
from functools import cache
from itertools import product
from typing import cast

from mechsight_core.dates.words import MONTH_NAMES, WEEKDAY_NAMES
from mechsight_core.markets.currencies import CODES
from mechsight_core.markets.names import is_english
from mechsight_core.markets.venues import SUFFIXES
from mechsight_core.package_data import read_data
from stock_price_chat.measures import lexicon
from stock_price_chat.spans.groups import GROUPS
from stock_price_chat.spans.tags import Tag

WORD = re.compile(r"[$^€£¥₹]?[^\W_]+|[%&+@<]|(?<![->])>(?!>)")
OFTEN_MISSPELT = (
    *MONTH_NAMES,
    *WEEKDAY_NAMES,
    *"yesterday today tomorrow christmas thanksgiving between since last right quarter month "
    "months weeks years price prices stock stocks share shares close closed closing open opened "
    "opening highest lowest volume dividend dividends split market capitalization average history "
    "return percent percentage performance change invested bought worth value trading current "
    "volatility annualized annualised correlation drawdown reinvested portfolio earnings revenue "
    "currently what whats much many please compare about should".split(),
)


@cache
def tags() -> dict[str, Tag]:
    """By phrase, in lower case with single spaces."""
    found: dict[str, Tag] = dict.fromkeys(SUFFIXES, "venue")
    found.update(dict.fromkeys(CODES, "currency"))
    found.update(dict.fromkeys(lexicon(), "measure"))
    found.update(dict.fromkeys(GROUPS, "group"))
    tag: Tag = "unknown"
    for line in read_data(__package__, "data/vocabulary.txt").splitlines():
        if line.startswith("["):
            tag = cast(Tag, line.strip("[]"))
        elif line and not line.startswith("#"):
            for phrase in line.split(", "):
                choices = (word.split("|") for word in phrase.split())
                for words in map(" ".join, product(*choices)):
                    if tag != "unsupported" or words not in lexicon():  # it has since been added
                        found[words] = tag
    return found


@cache
def openings() -> frozenset[str]:
    """Every phrase less its last words, so that a search can stop early."""
    return frozenset(
        phrase[:at] for phrase in tags() for at, letter in enumerate(phrase) if letter == " "
    )


def respelled(word: str) -> str | None:
    """The word for a date or a measure that `word` is a slip for."""
    if len(word) < 4 or not word.isalpha() or is_english(word):
        return None
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extractOne

    most = 1 if len(word) < 8 else 2
    best = extractOne(word.lower(), OFTEN_MISSPELT, scorer=OSA.distance, score_cutoff=most)
    is_near = best and (best[1] < 2 or best[0][0] == word[0].lower())  # "leverage" is no "average"
    return best[0] if best and is_near else None


def respelled_filler(word: str) -> str | None:
    """Any word of the vocabulary that `word` is one slip from, if all such mean the same."""
    if len(word) < 4 or not word.isalpha() or not word.islower() or is_english(word):
        return None
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    near = [hit[0] for hit in extract(word, single_words(), scorer=OSA.distance, score_cutoff=1)]
    return near[0] if len({(tags()[one], str(lexicon().get(one))) for one in near}) == 1 else None


@cache
def single_words() -> list[str]:
    return [phrase for phrase in tags() if " " not in phrase and len(phrase) > 3]
