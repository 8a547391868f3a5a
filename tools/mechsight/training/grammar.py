"""A small random grammar, read from the text files in `data/`.

    = rule          starts a rule; each line below it is one template
    3* text         a template three times as likely as a plain one
    ~ text          held out: evaluation uses only these where a rule has any, training never
    a|b  (a|b|)     a choice; [ and ] are written out as round brackets
    <rule> <1..9>   another rule; a number; <Y>, <Month>, <Dth>... are parts of the current day
    {role:text}     text that the reading must quote in that role
    {measure=m:text}    the same, where the text is other words for the measure m

The quotes stay marked in the expansion, which is what makes labels right by construction.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from random import Random

from mechsight_core.package_data import read_data

FILES = ("dates", "subjects", "talk", "measures", "questions", "holdings", "prose", "declines")
TEMPLATE = re.compile(r"(?P<held_out>~ )?(?:(?P<weight>[\d.]+)\*(?: |$))?(?P<text>.*)")
INNERMOST_CHOICE = re.compile(r"\(([^()]*)\)")
REFERENCE = re.compile(r"<([^<>]+)>")
BRACKETS = str.maketrans("[]", "()")


@dataclass(frozen=True, slots=True)
class Template:
    text: str
    weight: float
    held_out: bool


Rules = Mapping[str, list[Template]]


@cache
def load_rules(held_out: bool) -> Rules:
    rules: dict[str, list[Template]] = {}
    for file in FILES:
        for line in read_data(__package__, f"data/{file}.txt").splitlines():
            if line.startswith("= "):
                templates = rules.setdefault(line[2:], [])
            elif line and line[0] != "#" and (parts := TEMPLATE.fullmatch(line)):
                weight = float(parts["weight"] or 1)
                templates.append(Template(parts["text"], weight, bool(parts["held_out"])))
    return {
        name: [template for template in templates if template.held_out == held_out] or templates
        for name, templates in rules.items()
    }


def weekday_near(day: date) -> date:
    return day - timedelta(days=max(0, day.weekday() - 4))


def day_parts(day: date) -> dict[str, str]:
    ending = "th" if 11 <= day.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    return {
        "Y": f"{day:%Y}",
        "yy": f"{day:%y}",
        "Month": f"{day:%B}",
        "Mon": f"{day:%b}",
        "M": str(day.month),
        "MM": f"{day:%m}",
        "D": str(day.day),
        "DD": f"{day:%d}",
        "Dth": f"{day.day}{ending}",
        "Weekday": f"{day:%A}",
        "Wd": f"{day:%a}",
    }


@dataclass
class Expander:
    """Expands rules for one turn."""

    rules: Rules
    random: Random
    day: date
    terminals: Mapping[str, Callable[[], str]]

    def expand(self, name: str) -> str:
        if name in self.rules:
            templates = self.rules[name]
            [template] = self.random.choices(templates, [each.weight for each in templates])
            text = self._choose(f"({template.text})").translate(BRACKETS)
            return REFERENCE.sub(lambda found: self.expand(found[1]), text)
        if name in self.terminals:
            return self.terminals[name]()
        if name == "later":  # a range's end follows its start
            self.day = weekday_near(self.day + timedelta(days=self.random.randint(370, 1200)))
            return ""
        if ".." in name:
            low, high = name.split("..")
            return str(self.random.randint(int(low), int(high)))
        return day_parts(self.day)[name]

    def _choose(self, text: str) -> str:
        while "(" in text:
            text = INNERMOST_CHOICE.sub(lambda found: self.random.choice(found[1].split("|")), text)
        return text
