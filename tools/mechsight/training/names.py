"""Companies for the generator, spelled as people spell them."""

import re
from dataclasses import dataclass
from functools import cache
from random import Random

from mechsight.training.words import is_held_out
from mechsight_core.package_data import read_data

LEGAL_ENDING = re.compile(
    r"(?:[ ,&]+(?:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|l\.?p|n\.?v"
    r"|s\.?a|ag|se|holdings?|group)\.?)+$",
    re.IGNORECASE,
)
ENDINGS = (" Inc.", ", Inc.", " Inc", " Corporation", " Corp.", " Ltd.", " plc", " Holdings, Inc.")
RARE_ENDINGS = (" Company (The)", " Group, Inc. (The)", " & Co.", " Limited", ", L.P.", " N.V.")
SHARE_KINDS = (" Common Stock", " Class A", " Class A Common Stock", " Ordinary Shares", " ADR")
LARGEST = 250  # the file opens with the largest companies, which people ask about most


@dataclass(frozen=True, slots=True)
class Company:
    symbol: str
    name: str


@cache
def load_companies(held_out: bool) -> list[Company]:
    lines = read_data(__package__, "data/companies.tsv").splitlines()
    companies = [Company(*line.split("\t")) for line in lines if not line.startswith("#")]
    return [each for each in companies if is_held_out(each.symbol) == held_out]


def pick_company(companies: list[Company], random: Random) -> Company:
    return random.choice(companies[:LARGEST] if random.random() < 0.3 else companies)


def spell_name(company: Company, random: Random) -> str:
    legal = company.name
    if legal.isupper() and " " in legal and random.random() < 0.9:
        legal = legal.title()
    everyday = LEGAL_ENDING.sub("", legal)
    first_word = everyday.split()[0].rstrip(",")
    spellings = {
        everyday: 40,
        first_word if len(first_word) > 4 else everyday: 10,
        everyday.lower(): 8,
        misspell(everyday, random): 6,
        everyday + random.choice(ENDINGS): 6,
        everyday + random.choice(RARE_ENDINGS): 2,
        legal + random.choice(SHARE_KINDS): 1.5,
    }
    return random.choices([legal, *spellings], [26, *spellings.values()])[0]


def misspell(text: str, random: Random) -> str:
    """Drop, double, swap or replace one letter inside the text."""
    places = [at for at in range(1, len(text) - 1) if text[at : at + 2].isalpha()]
    if not places:
        return text
    at = random.choice(places)
    this, following = text[at], text[at + 1]
    slips = (following, this + this + following, following + this, this + random.choice("aeiosn"))
    return text[:at] + random.choice(slips) + text[at + 2 :]
