"""Conversations with their right reading: an opening question, then follow-ups that change it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random
from typing import TypeVar

from mechsight.training.grammar import Expander, rules_for, weekday_near
from mechsight.training.names import load_companies, misspell, pick_company, spell_name
from stock_price_chat.action import Action, Decline, Metric, Reason

T = TypeVar("T")
Aliases = Mapping[str, str]  # rules to expand in place of others

FIELD = re.compile(r"\{(\w+):([^{}]*)\}")
FIELD_OR_WORD = re.compile(r"\{[^{}]*\}|[A-Za-z]{4,}")
YEAR = re.compile(r"\d{4}")
MONTH_NAME = re.compile(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")

METRICS: dict[Metric, float] = {
    "close": 30,
    "open": 6,
    "high": 7,
    "low": 7,
    "volume": 5,
    "dividend": 5,
    "split": 3,
    "market_cap": 4,
    "average": 4,
    "history": 4,
    "return": 13,
    "investment": 6,
}
SHARE_WITHOUT_DATE: dict[Metric, float] = {
    "close": 0.3,
    "open": 0.1,
    "high": 0.05,
    "low": 0.05,
    "volume": 0.15,
    "dividend": 0.45,
    "split": 0.6,
    "market_cap": 0.75,
    "history": 0.1,
}
DECLINES: dict[tuple[str, Reason], float] = {
    ("advice", "advice"): 3,
    ("forecast", "future"): 3,
    ("off_topic", "off_topic"): 4,
    ("unsupported", "unsupported"): 4,
    ("no_company", "no_company"): 1,
    ("no_date", "no_date"): 1.2,
    ("several", "unsure"): 0.6,
}
FOLLOW_UPS = {
    "company": 22,
    "add": 3,
    "when": 17,
    "both": 4,
    "leaning": 9,
    "year": 1,
    "now": 4,
    "metric": 16,
    "metric_when": 3,
    "metric_company": 2,
    "pronoun": 8,
    "pronoun_then": 5,
    "pronoun_latest": 7,
    "sum": 15,  # fits only after an investment
    "invest": 1,
    "fresh": 9,
    "decline": 5,
}
DAY_METRICS: tuple[Metric, ...] = ("close", "open", "high", "low", "volume", "market_cap")
NO_ALIASES: Aliases = {}
PRONOUNS = {"co": "it", "one": "it", "co's": "its"}
VAGUE = {"co": "vague", "one": "vague", "co's": "its"}


@dataclass(frozen=True, slots=True)
class Turn:
    text: str
    fields: list[tuple[str, str]]  # (field, phrase), in the order written
    day: date  # the day that a calendar date in the text names

    @property
    def companies(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for field, text in self.fields if field == "company"))

    def phrase(self, name: str) -> str:
        return next((text for field, text in self.fields if field == name), "")

    def action(self, metric: Metric) -> Action:
        when, until, amount = (self.phrase(name) for name in ("when", "until", "amount"))
        return Action(self.companies, metric, when, until, amount=amount)


class Writer:
    """Writes one conversation, drawing everything from `random`."""

    def __init__(self, random: Random, row: int, held_out: bool) -> None:
        self.random = random
        self.rules = rules_for(row, held_out)
        self.companies = load_companies(held_out)
        self.symbols: dict[str, str] = {}  # by the lower-cased phrase that names the company
        self.named = ""  # the symbol of the company last named

    def conversation(self) -> tuple[list[Turn], Action | Decline]:
        if self.random.random() < 0.15:
            turn, decline = self._decline()
            return [turn], decline
        if self.random.random() < 0.035:
            return self._recovery()
        follow_ups = self._pick({0: 75, 1: 19, 2: 4.5, 3: 1.2, 4: 0.3})
        turn, action = self._question(chatty=0.05 if follow_ups else 0.22)
        turns = [turn]
        for _ in range(follow_ups):
            if self.random.random() < 0.03:
                turns.append(self._turn("aside"))
            turn, reading = self._follow_up(action)
            turns.append(turn)
            if isinstance(reading, Decline):
                return turns, reading
            action = reading
        return turns, action

    def _pick(self, weights: Mapping[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _question(self, aliases: Aliases = NO_ALIASES, chatty: float = 0) -> tuple[Turn, Action]:
        metric = self._pick(METRICS)
        dateless = self.random.random() < SHARE_WITHOUT_DATE.get(metric, 0)
        rule = f"{metric}.{'latest' if dateless else 'dated'}"
        turn = self._turn(rule, metric, aliases, chatty)
        return turn, turn.action(metric)

    def _decline(self) -> tuple[Turn, Decline]:
        while self.random.random() < 0.09:
            turn, action = self._question(VAGUE)
            if not action.companies:
                return turn, Decline("no_company")
        rule, reason = self._pick(DECLINES)
        return self._turn(rule, chatty=0.15), Decline(reason)

    def _recovery(self) -> tuple[list[Turn], Action]:
        """A question that was declined, then the turn that puts it right."""
        kind = self._pick({"company": 3, "date": 2, "advice": 2, "fresh": 2})
        if kind == "company":
            first, action = self._question(VAGUE)
            second = self._turn("follow.name")
        elif kind == "date":
            metric = self.random.choice(DAY_METRICS)
            first = self._turn(f"{metric}.dated", metric, {"when": "unknown_day"})
            action, second = first.action(metric), self._turn("follow.day")
        elif kind == "advice":
            first = self._turn(self.random.choice(("advice", "forecast")))
            second, action = self._question(PRONOUNS)
            action = replace(action, companies=first.companies)
        else:
            first, _ = self._decline()
            second, action = self._question()
        action = replace(_updated(action, second), anchor="")
        return ([first, second], action) if action.companies else self._recovery()

    def _follow_up(self, last: Action) -> tuple[Turn, Action | Decline]:
        """Draw kinds of follow-up until one makes sense after `last`."""
        while True:
            kind = self._pick(FOLLOW_UPS)
            if kind == "fresh":
                turn, action = self._question()
                if action.when or len(turn.text.split()) > 4:  # a bare name would be a follow-up
                    return turn, action
            elif kind == "decline":
                return self._declined_follow_up()
            elif found := self._change(kind, last):
                return found

    def _declined_follow_up(self) -> tuple[Turn, Decline]:
        reasons: list[Reason] = ["advice", "future", "unsupported", "off_topic"]
        reason = self.random.choice(reasons)
        return self._turn(reason if reason == "off_topic" else f"follow.{reason}"), Decline(reason)

    def _change(self, kind: str, last: Action) -> tuple[Turn, Action | Decline] | None:
        if kind.startswith(("metric", "pronoun")):
            return self._change_metric(kind, last)
        dated = bool(last.when) and last.when.lower() != "today"
        fits = {
            "leaning": dated and not last.until,
            "year": bool(YEAR.search(last.when)) and not last.until and not last.anchor,
            "now": dated and last.metric in ("close", "market_cap"),
            "sum": last.metric == "investment",
            "invest": dated and last.metric == "close",
        }
        if not fits.get(kind, True):
            return None
        turn = self._turn(f"follow.{kind}", last.metric)
        if kind == "leaning" and last.anchor:  # an action holds one step from a date, not two
            return turn, Decline("no_date")
        action = _updated(last, turn)
        changed = {
            "add": replace(last, companies=tuple(dict.fromkeys(last.companies + turn.companies))),
            "leaning": replace(action, anchor=last.when),
            "year": replace(action, anchor=last.when),
            "now": replace(last, when=turn.phrase("when"), anchor=""),
            "invest": replace(action, metric="investment"),
        }
        return turn, changed.get(kind, action)

    def _change_metric(self, kind: str, last: Action) -> tuple[Turn, Action] | None:
        metric = self._pick({**METRICS, "close": 10})
        if kind == "pronoun":
            turn = self._turn(f"{metric}.dated", metric, PRONOUNS)
        elif kind == "pronoun_latest" and metric in ("close", "dividend", "split", "market_cap"):
            # After a dated question, only a word such as "now" makes it clear that the date goes.
            now = "now" if last.when and metric == "close" else "optional_now"
            turn = self._turn(f"{metric}.latest", metric, {**PRONOUNS, "optional_now": now})
            last = Action(last.companies)
        elif metric in ("investment", last.metric) or last.until:
            return None
        elif kind == "pronoun_then" and last.when:
            then = "then" if metric in DAY_METRICS else "that_period"
            turn = self._turn(f"{metric}.dated", metric, {**PRONOUNS, "when": then})
        elif kind.startswith("metric"):
            turn = self._turn(f"follow.{kind}", metric)
        else:
            return None
        if kind.startswith("pronoun") and turn.companies:
            return None
        return turn, _updated(replace(last, metric=metric, amount=""), turn)

    def _turn(
        self, rule: str, metric: Metric = "close", aliases: Aliases = NO_ALIASES, chatty: float = 0
    ) -> Turn:
        random = self.random
        years_back = random.choice((7, 7, 7, 30))
        day = weekday_near(date(2026, 12, 31) - timedelta(random.randrange(365 * years_back)))
        by_metric = {name: f"{metric}.{name}" for name in ("noun", "verb", "verbed", "when")}
        terminals = {"name": self._name, "symbol": self._symbol, "named_symbol": lambda: self.named}
        grammar = Expander(self.rules, random, day, terminals, {**by_metric, **aliases})
        text = grammar.expand(rule).strip()
        if random.random() < 0.6:
            text = _capitalised(text)
        text += random.choice(("?", "?", "?", "?", "?", "", "", "", ".", "??", " ?"))
        if random.random() < chatty:
            text = f"{_capitalised(grammar.expand('opener'))} {text}"
        if random.random() < chatty / 2:
            text += f"{'' if text[-1] in '?.' else ','} {grammar.expand('closer')}"
        text = self._roughened(" ".join(text.split()).replace(" ,", ",").replace("the the", "the"))
        fields = [(field, phrase.strip()) for field, phrase in FIELD.findall(text)]
        return Turn(FIELD.sub(r"\2", text), fields, day)

    def _roughened(self, text: str) -> str:
        """Typos outside the copied phrases, and careless case."""

        def slip(found: re.Match[str]) -> str:
            keep = found[0].startswith("{") or self.random.random() > 0.25
            return found[0] if keep else misspell(found[0], self.random)

        if self.random.random() < 0.1:
            text = FIELD_OR_WORD.sub(slip, text)
        if self.random.random() < 0.01:
            return re.sub(r"\{\w+:", lambda found: found[0].lower(), text.upper())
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


def _updated(last: Action, turn: Turn) -> Action:
    """What the turn names replaces what was asked before; the rest carries over."""
    action = replace(
        last,
        companies=turn.companies or last.companies,
        amount=turn.phrase("amount") or last.amount,
    )
    when = turn.phrase("when")
    if not when:
        return action
    # "And March 5?" after a day in 2021 means 2021.
    yearless = MONTH_NAME.search(when) and not re.search(r"(?i)\d{4}|'|last|year", when)
    anchor = last.anchor or last.when
    needs_year = yearless and len(re.findall(r"\d+", when)) < 2 and YEAR.search(anchor)
    return replace(
        action, when=when, until=turn.phrase("until"), anchor=anchor if needs_year else ""
    )
