"""The words of a question about which way a price moves: "Up or Down", "lose 5% on any day"."""

import re
from dataclasses import dataclass

UP = "up|higher|rise|gain|increase|climb|in the green|green"
DOWN = "down|lower|fall|drop|lose|decrease|decline|in the red|red"
BY_SO_MUCH = r"(?=.{1,20}%)"  # without a figure, a crash is more than any fall at all
OF_A_SERVICE = re.compile(r"(?i)(?: be| go| goes)? down")
MOVE = re.compile(
    rf"""
    (?:\ (?:again|ever))?
    (?:\ (?:(?P<opens>opens?)|closes?|ends?|finish(?:es)?|settles?|go(?:es)?|be|move)
        (?:\ the\ day)?)?
    \ (?:(?P<either>up\ or\ down|up/down|higher\ or\ lower)
        |(?P<up>{UP}|jump{BY_SO_MUCH})|{DOWN}|crash{BY_SO_MUCH})\b
    (?:(?:\ by)?(?:\ (?:at\ least|over|more\ than))?\ (?P<percent>\d\d?(?:\.\d+)?)%(?:\ or\ more)?)?
    (?P<one_day>\ (?:on|in)\ (?:any|one|a)(?:\ single)?(?:\ trading)?\ (?:day|session))?
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Move:
    start: int  # offsets in the question
    end: int
    upward: bool | None  # None for "up or down", where the market's outcomes say which is Yes
    at_open: bool
    share: float | None  # 0.05 for 5%
    on_one_day: bool
    may_be_outage: bool


def find_move(text: str) -> Move | None:
    if not (words := MOVE.search(text)):
        return None
    return Move(
        start=words.start(),
        end=words.end(),
        upward=None if words["either"] else bool(words["up"]),
        at_open=bool(words["opens"]),
        share=float(words["percent"]) / 100 if words["percent"] else None,
        on_one_day=bool(words["one_day"]),
        may_be_outage=bool(OF_A_SERVICE.fullmatch(words[0])),
    )
