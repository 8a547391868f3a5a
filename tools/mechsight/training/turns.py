"""One turn of a chat, with its right reading."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import cast

from mechsight.training.grammar import Expander, load_rules, weekday_near
from mechsight.training.names import load_companies, misspell, pick_company, spell_name
from mechsight.training.words import acronym, coined_word, load_words, table_phrase
from stock_price_chat.planners.reading import Decline, Quote, Reading, Reason, Role

FIELD = re.compile(r"\{(\w+)(?:=(\w+))?:([^{}]*)\}")
FIELD_OR_WORD = re.compile(r"\{[^{}]*\}|[A-Za-z]{4,}")
FIELD_OR_GAP = re.compile(r"\{[^{}]*\}| ")
FIELD_START = re.compile(r"\{[\w=]+:")

# Each kind of turn is a rule of the grammar.
KINDS: Mapping[str, float] = {
    "plain": 11,
    "measured": 21,
    "moved": 11,
    "idiom": 11,
    "counted": 7,
    "compared": 8,
    "invested": 13,
    "fragment": 8,
    "advice": 2.2,
    "forecast": 2.2,
    "off_topic": 2.6,
    "unsupported": 2,
}
DECLINED: Mapping[str, Reason] = {
    "advice": "advice",
    "forecast": "future",
    "off_topic": "off_topic",
    "unsupported": "unsupported",
}
ENDINGS = ("?", "?", "?", "?", "?", "", "", "", ".", "??", " ?")


@dataclass(frozen=True, slots=True)
class Turn:
    kind: str
    text: str
    reading: Reading | Decline


class Writer:
    """Writes one turn, drawing everything from `random`."""

    def __init__(self, random: Random, held_out: bool) -> None:
        self.random = random
        self.companies = load_companies(held_out)
        self.symbols: dict[str, str] = {}  # by the lower-cased phrase that names the company
        self.named = ""  # the symbol of the company last named
        years_back = random.choice((7, 7, 7, 30))
        self.day = weekday_near(date(2026, 12, 31) - timedelta(random.randrange(365 * years_back)))
        terminals = {
            "name": self._name,
            "symbol": self._symbol,
            "named_symbol": lambda: self.named,
            "table_phrase": lambda: table_phrase(random),
            "word": lambda: random.choice(load_words(held_out)),
            "coined": lambda: coined_word(random),
            "acronym": lambda: acronym(random),
        }
        self.grammar = Expander(load_rules(held_out), random, self.day, terminals)

    def turn(self, kind: str = "") -> Turn:
        kind = kind or self.random.choices(list(KINDS), list(KINDS.values()))[0]
        marked = self._roughened(self._with_talk(self.grammar.expand(kind), kind))
        quotes = tuple(
            Quote(cast(Role, role), text.strip(), means)
            for role, means, text in FIELD.findall(marked)
        )
        reading = Decline(DECLINED[kind]) if kind in DECLINED else Reading(quotes)
        return Turn(kind, FIELD.sub(r"\3", marked), reading)

    def _with_talk(self, text: str, kind: str) -> str:
        random, expand = self.random, self.grammar.expand
        text = _tidied(text)
        gaps = [found.start() for found in FIELD_OR_GAP.finditer(text) if found[0] == " "]
        if gaps and random.random() < 0.08:
            at = random.choice(gaps)
            text = f"{text[:at]} {expand('adverb')}{text[at:]}"
        if random.random() < 0.7:
            text = _capitalised(text)
        text += random.choice(ENDINGS)
        chatty = 0.1 if kind == "fragment" else 0.2
        if random.random() < chatty:
            text = f"{_capitalised(expand('opener'))} {text}"
        if random.random() < chatty * 0.7:
            closer = expand("closer")
            text += f" {_capitalised(closer)}." if text[-1] in "?." else f", {closer}"
        return _tidied(text)

    def _roughened(self, text: str) -> str:
        """Typos outside the quotes, and careless case."""

        def slip(found: re.Match[str]) -> str:
            keep = found[0].startswith("{") or self.random.random() > 0.25
            return found[0] if keep else misspell(found[0], self.random)

        if self.random.random() < 0.08:
            text = FIELD_OR_WORD.sub(slip, text)
        if self.random.random() < 0.01:
            return FIELD_START.sub(lambda found: found[0].lower(), text.upper())
        return text.lower() if self.random.random() < 0.15 else text

    def _name(self) -> str:
        company = pick_company(self.companies, self.random)
        name = spell_name(company, self.random)
        self.symbols[name.lower()] = self.named = company.symbol
        return name

    def _symbol(self) -> str:
        symbol = pick_company(self.companies, self.random).symbol
        self.symbols[symbol.lower()] = symbol
        return symbol


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _tidied(text: str) -> str:
    text = re.sub(r" ([,.])(?= |$)", r"\1", " ".join(text.split()))
    return text.replace("the the ", "the ").lstrip(", ")
