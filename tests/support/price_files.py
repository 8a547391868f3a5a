"""Invented bars, written as price files."""

import json
import random
from datetime import date

from mechsight_core.markets.bars import Bar
from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.folder import PriceFolder


def walk(symbol="ACME", year=2024, start=170.0, digits=2):
    """A year of calm trading days, in whole cents."""
    chance, close, bars = random.Random(1), start, []
    for day in sorted(exchange_of(symbol).sessions(year)):
        opening, close = close * chance.gauss(1, 0.002), close * chance.gauss(1, 0.012)
        prices = opening, max(opening, close) * 1.004, min(opening, close) * 0.996, close
        bars.append(
            Bar(day, *(round(one, digits) for one in prices), chance.randint(900, 1500) * 1000)
        )
    return bars


def table(header, line, bars):
    """`line` is a format string over a bar's fields."""
    return "".join([f"{header}\n", *(f"{line.format(**bar._asdict())}\n" for bar in bars)])


def load(folder, text, symbol="ACME", **entry):
    (folder / f"{symbol}.csv").write_text(text, encoding="utf-8")
    if entry:
        (folder / "index.json").write_text(json.dumps({symbol: entry}))
    return PriceFolder(folder).history(symbol)


def closes(history):
    return [round(bar.close, 2) for bar in history.bars]


def scaled(bars, factor, first=date.min, before=date.max):
    return [bar.scaled(factor, 1 / factor) if first <= bar.day < before else bar for bar in bars]
