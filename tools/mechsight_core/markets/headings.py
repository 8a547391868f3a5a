"""What the headings of a price file say: which column is which, and in what unit."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from mechsight_core.markets.units import CODES, UNIT
from mechsight_core.package_data import read_data

MOST_HEADING_CHARS = 200
SCALES = {
    1e3: r"(?<!\d)(?:1[,.]?)?000'?s?|thousands?|tsd|tausend|k|miles|milliers"
    r"|migliaia|tys|тыс|千[股株]?|천주|張",
    1e6: r"(?:1[,.]?)?000[,.]?000s?|millions?|millones|mio|mn|mln|млн|mm?|百万[股株]?|万手",
    1e9: r"billions?|bn|mrd",
    1e2: r"00s|hundreds|手",
    1e4: r"万[股株]?",
    1e5: r"lakhs?",
    1e7: r"crores?",
}
SCALE = re.compile(
    "|".join(rf"(?<![a-z\d,.])(?:x ?)?({words})(?![\w,]|\.\d)" for words in SCALES.values())
)
# Yahoo's page explains a heading in the heading itself.
EXPLANATION = re.compile(r"(?<=close)\W*(adjusted )?close price adjusted for.*|^\d[ab]?\. ")
NOT_FOR_DIVIDENDS = re.compile(
    r"split\W?adj\w*|adj\w* for splits\W*$|(?:un|not |non\W?)adj\w*|unbereinigt|不复权|\braw\b"
)
ADJUSTED = re.compile(
    r"\badj(?:usted)?|bereinigt\w*|a[jg]+i?ust\w+|rettificat\w|.复权|[调調]整.?|수정"
    r"|total return|rebased|indexed|(?:incl\w*\W+|with )dividends|reinvested"
)
IN_SHARES = re.compile(r"\W*(?:(?:per )?shares?|units?|qty|stück|stk|pcs|szt|шт|adet|[股株주])?\W*")
ADJUSTED_TITLE = re.compile(
    r"(?<!not )\b(?:adjusted for(?: (?!not)\w+){0,4} dividends|dividend\W?adjusted)"
    r"|dividendenbereinigt|[前后後][复復][权權]",
    re.IGNORECASE,
)
GERMAN_VENUE = re.compile(r"\b(?:xetra|tradegate|frankfurt|stuttgart|gettex)\b", re.IGNORECASE)
ANOTHER_FIGURE = re.compile(r"%|prev|prior|vortag|change|\bavg|average")
FIGURES = ("close", "open", "high", "low", "volume")
LAST_RANK = 1000
SHORT_HEADINGS = 3  # "c" is a close only among "t", "o", "h", "l" and "v"
UNNAMED_DATES = ("", "price", "index", "unnamed0")  # as pandas and R head them


@dataclass(frozen=True, slots=True)
class Heading:
    column: str
    rank: float  # the lowest is used, of several for one column
    text: str = ""
    scale: float = 1  # 1,000 for "Volume (000s)"
    unit: str | None = None  # a currency's sign or code


def read_header(cells: Sequence[str], symbol: str) -> dict[str, list[tuple[int, Heading]]]:
    """For each column, the places of its best heading: several mean several symbols."""
    headings = [
        (place, heading)
        for place, cell in enumerate(cells)
        if 0 < len(cell) <= MOST_HEADING_CHARS and (heading := _heading(cell, symbol))
    ]
    if sum(len(cells[place]) == 1 for place, _ in headings) < SHORT_HEADINGS:
        headings = [pair for pair in headings if len(cells[pair[0]]) > 1 or cells[pair[0]] > "z"]
    is_dated = any(heading.column in ("date", "snapped") for _, heading in headings)
    if headings and not is_dated and _key(cells[0]) in UNNAMED_DATES:
        headings = [(0, Heading("date", 0)), *(pair for pair in headings if pair[0])]
    if closes := [place for place, heading in headings if heading.column == "close"]:
        # Beyond an empty column stands another table. Its close is kept, to be refused.
        gap = next((at for at in range(closes[0], len(cells)) if not cells[at]), len(cells))
        headings = [pair for pair in headings if pair[0] < gap or pair[0] in closes]
    best: dict[str, list[tuple[int, Heading]]] = {}
    for place, heading in sorted(headings, key=lambda pair: pair[1].rank):
        found = best.setdefault(heading.column, [])
        if not found or found[0][1].rank == heading.rank:
            found.append((place, heading))
    return best


def says_adjusted(title: str) -> bool:
    """For dividends, by the lines above a header."""
    return bool(ADJUSTED_TITLE.search(title))


def currency_in_title(title: str) -> str | None:
    """As in "Currency,USD" or "Prices in EUR". German venues trade all shares in euros."""
    found = title and re.search(
        rf"\b(?i:currency|währung|devise|moneda|valuta|in|en)\W+({'|'.join(CODES)}|GBX)\b", title
    )
    return found[1] if found else "EUR" if GERMAN_VENUE.search(title) else None


def is_named(cell: str, symbol: str) -> bool:
    """As BRK-B is by "brk.b" and "BRK-B.US", and TCS.NS by "TCS"."""
    root = re.sub(r"\.\w+$|=[FX]$", "", symbol)
    return _key(re.sub(r"(?i)\.us\W*$", "", cell)) in (_key(symbol), _key(root))


@lru_cache(maxsize=1024)
def _heading(cell: str, symbol: str) -> Heading | None:
    if (known := _known().get(_key(cell))) and not re.search("[%$€£¥₹₩]", cell):
        return Heading(*known, cell.strip())
    text = EXPLANATION.sub("", unicodedata.normalize("NFKC", cell).lower().replace("_", " "))
    if ANOTHER_FIGURE.search(text):
        return None
    if is_named(cell, symbol):  # a table with a column for each symbol
        return Heading("close", LAST_RANK)
    root = re.split(r"[.=]", symbol.lower().lstrip("^"))[0]
    names = "|".join(re.escape(name).replace(r"\-", r"\W?") for name in (symbol.lower(), root))
    text = re.sub(rf"^(?:\w+/|x(?=\d))?(?:{names})(?=\W)|(?<=\W)(?:{names})\W*$", "", text)
    text, adjusted = ADJUSTED.subn("", NOT_FOR_DIVIDENDS.sub("", text))
    scale = SCALE.search(text)
    unit = re.search(
        rf"(?<![^\W\d])(?:{UNIT})(?![^\W\d])|[$€£]", text := SCALE.sub("", text), re.IGNORECASE
    )
    text = re.sub(r"\b(?:in|en)\b", "", text.replace(unit[0], "") if unit else text)
    aside = re.search(r"[(\[](.*)[)\]]", text)
    exact = _known().get(_key(text))
    loose = _known().get(_key(text.replace(aside[0], ""))) if aside else None
    column, rank = exact or loose or ("", 0)
    if adjusted:
        return Heading("adjusted", rank) if column == "close" or not _key(text) else None
    if column == "volume" and unit:
        column = "money_volume"
    elif aside and not exact and column in FIGURES and not _adds_nothing(aside[1], column):
        return None  # in lots, say, or in a scale or currency that we do not know
    factor = list(SCALES)[(scale.lastindex or 1) - 1] if scale else 1
    # Yahoo writes pence as GBp, so that code is taken as it was written.
    written = unit and ("GBp" if "GBp" in cell else unit[0].upper())
    return (
        Heading(column, rank + (not exact) / 2, cell.strip(), factor, written) if column else None
    )


def _adds_nothing(aside: str, column: str) -> bool:
    """As in "Volume (shares)" and "終値 (Close)"."""
    return bool(IN_SHARES.fullmatch(aside)) or _known().get(_key(aside), ("",))[0] == column


def _key(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.casefold().replace("ß", "ss").replace("ı", "i"))
    return "".join(filter(str.isalnum, plain))


@cache
def _known() -> dict[str, tuple[str, int]]:
    lines = read_data(__package__, "data/headings.tsv").splitlines()[1:]
    return {
        _key(heading): (column, rank)
        for column, _, headings in (line.partition("\t") for line in lines)
        for rank, heading in reversed(list(enumerate(headings.split("|"))))
    }
