"""A small parser for phrases, driven by a table of rules.

A rule's pattern is a row of elements: `from|since` is a choice of words, `<year>` is another
symbol, and a trailing `?` makes either optional. The rule's builder gets the context and then each
symbol's value (None where an optional one is absent), and may return None to reject the reading.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mechsight_core.errors import BadRequest

# Sums, percentages and times of day are single tokens, so that "$2,025" and "11 pm" hold no year.
TOKEN = re.compile(
    r"[$€£¥₹] ?\d[\d,.]{0,20}|\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,9} ?%"
    r"|(?<=\d)t\d\d:\d\d[\d:.]{0,10}(?:z|[+-]\d\d:?\d\d)?"
    r"|\d\d?(?::\d\d| ?[ap]\.?m\b)"
    r"|[0-9]+|[^\W\d]+|(?<=\d)\.(?=\d)|[^\s,.]",
    re.IGNORECASE,
)
MOST_DEPTH = 16  # of rules within rules: ends "the day before the day before ..."
PLAIN = str.maketrans("’‘`–—‑", "'''---")


class UnclearDate(BadRequest):
    """A date that is impossible, or could be either of two days."""

    def __init__(self, message: str, year: int | None = None) -> None:
        super().__init__(message)
        self.year = year  # a reply that picks one of the choices need not repeat it


class Rule(NamedTuple):
    symbol: str
    pattern: str
    build: Callable[..., Any]


class Parse(NamedTuple):
    """How some words were read. It can be valued again, in another context, without the words."""

    value: Any
    build: Callable[..., Any] | None = None
    parts: tuple[Any, ...] = ()  # each a Parse

    def value_in(self, context: Any) -> Any:
        if self.build is None:
            return self.value
        values = [part.value_in(context) for part in self.parts]
        if any(new is None and old.build for new, old in zip(values, self.parts, strict=True)):
            return None
        return built(self.build, context, values)


ABSENT = Parse(None)
Readings = dict[int, Parse]  # by the index of the token after each


def built(build: Callable[..., Any], context: Any, values: Sequence[Any]) -> Any:
    """An UnclearDate that a builder raises becomes the value of whatever holds it."""
    for value in values:
        if isinstance(value, UnclearDate):
            return value
    try:
        return build(context, *values)
    except UnclearDate as problem:
        return problem.with_traceback(None)
    except (ValueError, OverflowError):
        return UnclearDate("That date is not on the calendar. Which day do you mean?")


class Element(NamedTuple):
    words: frozenset[str]
    symbol: str
    optional: bool


def elements_of(pattern: str) -> list[Element]:
    elements = []
    for part in pattern.split():
        body = part.removesuffix("?")
        symbol = body[1:-1] if body.startswith("<") else ""
        elements.append(Element(frozenset(() if symbol else body.split("|")), symbol, body != part))
    return elements


class Grammar:
    """`terminals` read one token each. Of two readings of the same words, the earlier rule wins."""

    def __init__(self, rules: Iterable[Rule], terminals: Mapping[str, Callable[[str], Any]]):
        self.terminals = terminals
        self.rules: dict[str, list[tuple[list[Element], Callable[..., Any]]]] = defaultdict(list)
        self.words: set[str] = set()
        for symbol, pattern, build in rules:
            elements = elements_of(pattern)
            self.rules[symbol].append((elements, build))
            self.words.update(*(element.words for element in elements))
        self._opened_by: dict[tuple[str, str], list[Any]] = {}

    def rules_at(self, symbol: str, word: str) -> Sequence[tuple[list[Element], Any]]:
        """The rules that `word` can open. Trying only these is what makes parsing quick."""
        kinds = " ".join(name for name, read in self.terminals.items() if read(word) is not None)
        key = (symbol, f"{word if word in self.words else ''} {kinds}")
        if key not in self._opened_by:
            rules = self.rules[symbol]
            self._opened_by[key] = [rule for rule in rules if self._opens(rule[0], word)]
        return self._opened_by[key]

    def _opens(self, elements: list[Element], word: str) -> bool:
        for words, symbol, optional in elements:
            if symbol in self.terminals:
                opens = self.terminals[symbol](word) is not None
            else:
                opens = bool(self.rules_at(symbol, word)) if symbol else word in words
            if opens or not optional:
                return opens
        return False


class Parser:
    """Reads one text."""

    def __init__(self, grammar: Grammar, text: str, context: Any) -> None:
        self.tokens = list(TOKEN.finditer(text.translate(PLAIN)))
        self.words = [token[0].lower() for token in self.tokens]
        self._grammar, self._context = grammar, context
        self._known: dict[tuple[str, int], Readings] = {}
        self._depth = 0

    def readings(self, symbol: str, at: int) -> Readings:
        if at >= len(self.words):
            return {}
        if read := self._grammar.terminals.get(symbol):
            value = read(self.words[at])
            return {} if value is None else {at + 1: Parse(value)}
        if (symbol, at) not in self._known:
            if self._depth == MOST_DEPTH:
                return {}
            self._depth += 1
            found: Readings = {}
            for elements, build in self._grammar.rules_at(symbol, self.words[at]):
                for end, parts in self._match(elements, at):
                    if end not in found:
                        value = built(build, self._context, [part.value for part in parts])
                        if value is not None:
                            found[end] = Parse(value, build, parts)
            self._known[symbol, at] = found
            self._depth -= 1
        return self._known[symbol, at]

    def _match(self, elements: list[Element], start: int) -> list[tuple[int, tuple[Parse, ...]]]:
        paths: list[tuple[int, tuple[Parse, ...]]] = [(start, ())]
        for words, symbol, optional in elements:
            longer = []
            for at, parts in paths:
                if symbol:
                    for end, part in self.readings(symbol, at).items():
                        longer.append((end, (*parts, part)))
                elif at < len(self.words) and self.words[at] in words:
                    longer.append((at + 1, parts))
                if optional:
                    longer.append((at, (*parts, ABSENT) if symbol else parts))
            if not (paths := longer):
                break
        return paths
