"""Whether a file's dot or its comma is the decimal mark: is 63.800 thousands?"""

import re
from collections.abc import Mapping

from mechsight_core.markets.cells import SWAP_MARKS, BadCell, Figures
from mechsight_core.markets.sheet import Sheet

# A mark is surely the decimal one if it follows the other, or cannot be grouping thousands.
DECIMAL_MARK = re.compile(
    r"[.,](?:(?<=\d{4}.)|(?<=\b0.)|(?!\d{3}(?!\d)))\d+(?![\d.,])|,\d{3}\.|\.\d{3},"
)
TWO_GROUPS = re.compile(r"([.,])\d{2,3}\1\d{3}")
OFTEN_IN_THOUSANDS = re.compile(r"(BTC|ETH)-|GC=F|\^(?!TNX|TYX|FVX|IRX)")  # those four are yields
NO_DECIMALS = ("JPY", "KRW", "IDR", "VND")  # no price in these has three


def decimal_mark_of(
    sheet: Sheet, figures: Mapping[str, Figures], symbol: str, currency: str | None
) -> str:
    """The first cell that can be read only one way decides for the file."""
    for column in figures.values():
        if found := DECIMAL_MARK.search(column.text):
            return found[0][-1] if found[0][-1] in ".," else found[0][0]
        if found := TWO_GROUPS.search(column.text):
            return found[1].translate(SWAP_MARKS)
    # So every mark stands before three digits.
    marks = {name: found for name, one in figures.items() if (found := re.search("[.,]", one.text))}
    for name, found in marks.items():
        if _is_whole(name, figures[name].text, currency) and sheet.headings[name].scale == 1:
            return found[0].translate(SWAP_MARKS)
    for name, found in marks.items():
        if found[0] == "," or figures[name].unit == "€" or not _is_plain_csv(sheet, symbol):
            row = figures[name].text.count("\n", 0, found.start())
            problem = "could be thousands or decimals. Set decimal_mark in index.json."
            raise BadCell(row, figures[name].cells[row], problem)
    return "."


def _is_whole(name: str, text: str, currency: str | None) -> bool:
    """Shares come whole, as do yen; and 987 beside 1.012 is a price that has passed a thousand."""
    if name == "volume":
        return bool(re.search(r"(?m)[.,](?!000)\d{3}$", text))
    has_passed = re.search(r"(?m)^\d{3}$", text) and not re.search(r"(?m)^\d{3}[.,]", text)
    return name == "close" and (currency in NO_DECIMALS or bool(has_passed))


def _is_plain_csv(sheet: Sheet, symbol: str) -> bool:
    """With no sign of a country that groups thousands by a dot, nor of a price in thousands."""
    if OFTEN_IN_THOUSANDS.match(symbol):
        return False
    is_english = re.search("date|time|price", "".join(sheet.header).lower())
    return sheet.separator == "," and bool(is_english) and "." not in sheet.dates[0][:10]
