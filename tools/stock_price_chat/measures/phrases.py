"""The measures' phrases, and how several of them make one ask."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Any

from stock_price_chat.figures.measure import MEASURES, ROLES, Slots

# Phrases that qualify any measure.
QUALIFIERS: dict[str, Slots] = {
    "with|including|include|includes|incl|counting|count|plus|after|add|adding dividends|divs, "
    "with|including|include|incl|counting|count|plus|add the|its|all dividends|divs|payouts, "
    "dividends|divs|payouts|distributions reinvested|included|counted, reinvested, reinvesting, "
    "with dividends|divs|payouts|distributions reinvested|included, drip, with drip, reinvest, "
    "reinvested|reinvesting|reinvest dividends|divs|payouts|distributions, reinvestment, "
    "reinvested|reinvesting|reinvest the|all|my|every dividend|dividends|divs|payouts, "
    "reinvested|reinvesting|reinvest all the|my dividends|divs|payouts, dividend reinvestment, "
    "with dividend reinvestment, dividends were reinvested, with and without "
    "dividends|divs|drip|reinvestment, with or without dividends, with|and dividends too, "
    "dividends and all, factor|factoring|factored in dividends|divs, factor|factoring in the "
    "dividends, accounting|allowing|account for dividends, dividends "
    "factored|rolled|plowed|ploughed in, dividends put|plowed|ploughed|rolled back in, taking "
    "dividends into account, inclusive of dividends, inc dividends|divs, "
    "reinvested|reinvesting|reinvest all|its|those dividends|divs|payouts, dripped, price "
    "plus|and dividends, once you include|add|count dividends, reinvested them|everything, "
    "reinvest them, put|plowed|ploughed|rolled|paid back in, drip switched|turned on, drip "
    "on|enabled, including|counting them": {"dividends": "reinvested"},
    "not reinvested|reinvesting, without reinvesting|reinvestment|drip, no reinvestment|drip, "
    "dividends not reinvested, dividends as|in cash, dividends kept|taken as|in cash, without "
    "reinvesting dividends, without reinvesting the dividends, "
    "kept|took|taking|keeping|pocketed|pocketing the dividends|divs, "
    "kept|took|taking|keeping|pocketed|pocketing the dividends|divs as|in cash, "
    "with|including|plus cash dividends, didn t reinvest, dividends paid as|in cash": {
        "dividends": "cash"
    },
    "without|excluding|exclude|excl|ignoring|ignore|no|before dividends|divs, price only, "
    "without|excluding|exclude|ignoring|ignore the dividends|divs, dividends excluded|aside, not "
    "counting|including dividends|divs, price alone, ex dividends|divs, forget|skip|leave "
    "dividends, forget|skip the dividends, leave|leaving out dividends, don t count|include "
    "dividends, just price, just the price change, price basis, sans dividends": {
        "dividends": "excluded"
    },
    # A price is always given both ways where a split lies between.
    "split adjusted, adjusted for splits, adjusted for the split|splits, unadjusted, as traded, "
    "after|across|through|including|counting|given the|its|any|all splits, "
    "after|across|through|including|counting splits, accounting|adjusting|allowing|account for "
    "splits, accounting|adjusting|allowing|account for the|its split|splits, adjusted for stock "
    "splits, in today s shares, post split basis, not adjusted, non adjusted, split adj": {},
}


@cache
def lexicon() -> dict[str, Slots]:
    """The fields that each phrase sets. Phrases are in lower case, with a space for ' - . and /."""
    groups = list(QUALIFIERS.items())
    for one in MEASURES.values():
        named: Slots = {one.role: one.name}
        groups += [(one.phrases, named)]
        groups += [(phrases, {**named, **more}) for phrases, more in one.shorthands.items()]
    return {phrase: slots for phrases, slots in groups for phrase in _spellings(phrases)}


def combine(parts: Iterable[Slots]) -> dict[str, Any] | None:
    """The fields of one ask from those of its phrases, or None where two want the same field."""
    pairs = list(dict.fromkeys(pair for part in parts for pair in part.items()))
    named = [MEASURES[value] for slot, value in pairs if slot in ROLES]
    absorbed = {name for one in named for name in one.absorbs}
    slots: dict[str, Any] = {}
    for slot, value in pairs:
        if slot in ROLES and value in absorbed:
            continue
        if slot not in slots:
            slots[slot] = value
        elif slot == "direction":  # "moved up" is up, and "gain or loss" is either
            sides = {value for slot, value in pairs if slot == "direction"} - {"either"}
            slots[slot] = sides.pop() if len(sides) == 1 else "either"
        elif slot == "dividends" and {value, slots[slot]} == {"reinvested", "cash"}:
            slots[slot] = "cash"  # "with dividends, not reinvested"
        else:
            return None
    return slots


def _spellings(phrases: str) -> Iterator[str]:
    for phrase in phrases.split(", "):
        yield from map(" ".join, product(*(word.split("|") for word in phrase.split())))
