"""The shipped tables of companies and aliases, indexed by symbol and by the start of a name."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, cast

from mechsight_core.markets.listing import Kind, Listing
from mechsight_core.markets.names import fold, key_of, words_of
from mechsight_core.package_data import read_data

# Ranks are rows of companies.tsv. Large US companies and members of foreign indices lie above this.
WELL_KNOWN = 2700
# Where aliases.tsv places a US share that the SEC ranks lower, and a share that the SEC lacks.
ALIASED_US_RANK, ALIASED_OTHER_RANK = 1500, WELL_KNOWN - 1


class Entry(NamedTuple):
    """A tuple, since some ten thousand are made at every cold start."""

    rank: int
    symbol: str
    name: str
    kind: Kind = "stock"
    last_year: int | None = None
    found_by: str | None = None

    def listing(self) -> Listing:
        return Listing(self.symbol, self.name, self.kind, self.last_year, self.found_by)


@dataclass(slots=True)
class Catalog:
    tickers: dict[str, Entry] = field(default_factory=dict)
    # By `key_of` the alias. Several entries are a choice; none is a privately held company.
    aliases: dict[str, list[Entry]] = field(default_factory=dict)
    # Names such as HP, though written in capitals.
    not_tickers: set[str] = field(default_factory=set)
    # Companies whose ticker an alias has taken, as gold has GOLD. Their names still find them.
    displaced: dict[str, Entry] = field(default_factory=dict)
    names: list[tuple[str, str, str]] = field(default_factory=list)  # (key, name, symbol), sorted
    keys: list[str] = field(default_factory=list)  # of the names and the aliases, sorted

    def opens_a_name(self, start: str) -> bool:
        at = bisect_left(self.keys, start)
        return at < len(self.keys) and self.keys[at].startswith(start)

    def named(self, start: str) -> list[tuple[str, Entry]]:
        """Every name whose key begins with `start`, the largest company's first."""
        first, last = bisect_left(self.names, (start,)), bisect_left(self.names, (f"{start}~",))
        found = [
            (name, self.displaced.get(symbol) or self.tickers[symbol])
            for _, name, symbol in self.names[first:last]
        ]
        return sorted(found, key=lambda pair: pair[1].rank)


@cache
def catalog() -> Catalog:
    built = Catalog()
    named = add_companies(built) + add_aliases(built)
    # One pass over all the names is ten times quicker than `words_of` on each.
    keys = re.sub(r"[^a-z0-9\n]+", "", fold("\n".join(name for name, _ in named))).split("\n")
    built.names = sorted((key, *pair) for key, pair in zip(keys, named, strict=True))
    built.keys = sorted([key for key, _, _ in built.names] + list(built.aliases))
    return built


def add_companies(built: Catalog) -> list[tuple[str, str]]:
    """Returns each name with its symbol."""
    named = []
    for rank, line in enumerate(read_data(__package__, "data/companies.tsv").splitlines()):
        symbol, name, other_name, other_symbols, *_ = f"{line}\t\t".split("\t")
        for ticker in (symbol, *other_symbols.split()):
            built.tickers[ticker] = Entry(rank, ticker, name)
        named.append((name, symbol))
        if other_name:
            named.append((other_name, symbol))
    return named


def add_aliases(built: Catalog) -> list[tuple[str, str]]:
    """Returns each new name with its symbol."""
    named, heading = [], ""
    for line in read_data(__package__, "data/aliases.tsv").splitlines():
        if line.startswith(("#", "[")):
            heading = line.strip("[]")
            continue
        symbol, name, cell, *_ = f"{line}\t".split("\t")
        aliases = [alias for alias in cell.split("|") if alias]
        if heading == "private":
            built.aliases.update({key_of(words_of(alias)): [] for alias in (name, *aliases)})
            continue
        entry = built.tickers[symbol] = aliased_entry(symbol, name, heading, built)
        if name:
            named.append((name, symbol))
        for alias in aliases:
            if alias.startswith("$"):
                if (owner := built.tickers.get(alias[1:])) and entry.kind != "stock":
                    built.displaced[owner.symbol] = owner
                found_by = alias[1:] if entry.kind == "stock" else None
                built.tickers[alias[1:]] = entry._replace(found_by=found_by)
                continue
            if alias.isupper():
                built.not_tickers.add(alias)
            entries = built.aliases.setdefault(key_of(words_of(alias)), [])
            if entry not in entries:
                entries.append(entry)
    return named


def aliased_entry(symbol: str, name: str, heading: str, built: Catalog) -> Entry:
    kind, _, last_year = heading.partition(" until ")
    known = built.tickers.get(symbol)
    if kind != "stock":
        rank = 0
    elif known and "." not in symbol:
        rank = min(known.rank, ALIASED_US_RANK)
    else:
        rank = known.rank if known else ALIASED_OTHER_RANK
    name = name or (known.name if known else symbol)
    return Entry(rank, symbol, name, cast(Kind, kind), int(last_year) if last_year else None)
