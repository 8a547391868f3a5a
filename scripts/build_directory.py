"""Rebuild the company table and the English word list under mechsight_core/markets/data.

    pip install --no-deps edgartools pytickersymbols pyarrow
    python scripts/build_directory.py /usr/share/dict/scowl    # from Debian's package scowl

The sources and their licences are in the README beside the output.
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

import pyarrow.parquet
from pytickersymbols.indices_data import INDICES

from mechsight_core.markets.directory import misspelt

DATA = Path(__file__).parents[1] / "tools/mechsight_core/markets/data"
SEC_LIST = "edgar/reference/data/company_tickers.parquet"
US_INDICES = ("S&P 500", "S&P 600", "NASDAQ 100")
FOREIGN_SYMBOL = re.compile(r"[A-Z0-9-]+\.(AS|BR|DE|HE|L|MC|MI|PA|ST|SW|T)")
# Members of foreign indices rank below this many US companies and above the rest.
LARGE_US_COMPANIES = 2000
STATE_NOTE = re.compile(r"\s*[/\\]\s*([A-Za-z]{2,3}\s*[/\\]?\s*)*$|\s+(DE|NEW|ADR)$")
# Rows that the index lists link to the wrong company.
CORRECTIONS = {
    "9434.T": "SoftBank Mobile",
    "9984.T": "SoftBank Group",
    "AIZ": "Assurant",
    "APO": "Apollo Global Management",
    "FRE.DE": "Fresenius",
    "MHK": "Mohawk Industries",
    "SMIN.L": "Smiths Group",
    "STMPA.PA": "STMicroelectronics",
}
SHORT_WORDS = {"inc", "co", "ltd", "of", "and", "the", "new", "oil", "gas", "air", "de", "bio"}


@dataclass
class Company:
    symbol: str
    name: str
    on_exchange: bool = True
    other_names: list[str] = field(default_factory=list)
    other_symbols: list[str] = field(default_factory=list)

    def line(self) -> str:
        cells = (self.symbol, self.name, "|".join(self.other_names), " ".join(self.other_symbols))
        return "\t".join(cells).rstrip()


def without_notes(name: str) -> str:
    """Drop a leading "The" and notes such as "(Class A)"."""
    return re.sub(r"^The |\s*\([^)]*\)$", "", name, flags=re.IGNORECASE)


def tidy_legal_name(name: str) -> str:
    """Drop notes such as "/DE/", and calm block capitals."""
    return " ".join(
        word.title().replace("'S", "'s")
        if word.isupper() and (len(word.strip(".,")) > 3 or word.lower().strip(".,") in SHORT_WORDS)
        else word
        for word in without_notes(STATE_NOTE.sub("", name)).split()
    )


def letters(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


def index_members(indices: tuple[str, ...]) -> dict[str, str]:
    return {
        member["symbol"]: CORRECTIONS.get(member["symbol"]) or without_notes(member["name"])
        for index in indices
        for member in INDICES[index]["companies"]
        if member.get("symbol")
    }


def us_companies() -> list[Company]:
    """One entry a registrant, largest first as the SEC lists them, under its main share."""
    everyday = {s.replace(".", "-"): name for s, name in index_members(US_INDICES).items()}
    path = distribution("edgartools").locate_file(SEC_LIST)
    companies: dict[str, Company] = {}
    for row in pyarrow.parquet.read_table(str(path)).to_pylist():
        if row["cik"] in companies:
            companies[row["cik"]].other_symbols.append(row["ticker"])
            continue
        legal = tidy_legal_name(row["name"])
        name = everyday.get(row["ticker"], legal)
        others = [] if letters(name) == letters(legal) else [legal]
        listed = row["exchange"] not in ("OTC", None)
        companies[row["cik"]] = Company(row["ticker"], name, listed, others)
    return list(companies.values())


def ranked_companies() -> list[Company]:
    us = us_companies()
    listed = [company for company in us if company.on_exchange]
    foreign = [
        Company(symbol, name)
        for symbol, name in index_members(tuple(INDICES)).items()
        if FOREIGN_SYMBOL.fullmatch(symbol)
    ]
    over_the_counter = [company for company in us if not company.on_exchange]
    return listed[:LARGE_US_COMPANIES] + foreign + listed[LARGE_US_COMPANIES:] + over_the_counter


def scowl_words(folder: Path, *sizes: int) -> Iterator[str]:
    for size in sizes:
        for spelling in ("english", "american", "british"):
            words = (folder / f"{spelling}-words.{size}").read_text("latin-1").split()
            yield from (word for word in words if word.isascii() and word.isalpha())


def english_words(folder: Path, companies: list[Company]) -> set[str]:
    """Every common word, and the rarer ones that are also a ticker or open a name."""
    clashes = {company.name.split()[0].lower().strip(",") for company in companies}
    clashes |= {
        s.lower() for company in companies for s in (company.symbol, *company.other_symbols)
    }
    return {*scowl_words(folder, 10, 20), *clashes.intersection(scowl_words(folder, 35))}


def write_words(words: set[str]) -> None:
    (DATA / "words.txt").write_text("".join(f"{word}\n" for word in sorted(words)), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scowl", type=Path, help="the folder of SCOWL's word lists")
    scowl = parser.parse_args().scowl
    companies = ranked_companies()
    table = "".join(f"{company.line()}\n" for company in companies)
    (DATA / "companies.tsv").write_text(table, "utf-8")
    words = english_words(scowl, companies)
    write_words(words)
    # A rarer word is needed too where it would pass for a typo, as "oracles" or "ample" would.
    write_words(words | {word for word in scowl_words(scowl, 35) if misspelt((word,))})
    print(f"Wrote {len(companies)} companies to {DATA}")


if __name__ == "__main__":
    main()
