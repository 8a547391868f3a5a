"""What a turn asks, with its names and dates not yet resolved. It is what follow-ups amend."""

import re
from dataclasses import dataclass, field
from typing import Literal

from mechsight_core.dates import DatePhrase
from mechsight_core.markets.directory import Match
from stock_price_chat.asks import Step
from stock_price_chat.measures import Slots
from stock_price_chat.spans.tags import Tag

Hint = Literal["price", "prices", "doing", "show", "compare"]
Rank = Literal["highest", "lowest"]
Part = Literal["subject", "measure", "date"]


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    match: Match | None = None  # None for one that the directory lacks
    venue: str = ""  # as written
    is_venue_carried: bool = False  # from the turn before, so it holds only if it can
    share_class: str = ""  # its letter
    brand: str = ""  # a product or division that it was called by: "iPhone"

    @property
    def key(self) -> object:
        return self.match.listings if self.match and self.match.listings else self.text.lower()


@dataclass(frozen=True, slots=True)
class Interval:
    """A day, week, month, quarter or year, in the form that it was said in."""

    step: Step
    form: Tag  # one of STEP_TAGS
    leads: bool = False  # it stands before the measure's words: "monthly average"


@dataclass(frozen=True, slots=True)
class Want:
    """One measure."""

    slots: Slots = field(default_factory=dict)
    intervals: tuple[Interval, ...] = ()
    hint: Hint | None = None  # weak words, whose meaning depends on the date
    cues: frozenset[str] = frozenset()  # see `wants.cues_in`
    whens: tuple["When", ...] = ()  # its own, where the measures of a turn differ in theirs
    subjects: tuple[Name, ...] = ()  # likewise

    def sets(self, slot: str, *values: object) -> bool:
        return self.slots.get(slot) in values

    @property
    def named(self) -> list[str]:
        return [self.slots[role] for role in ("series", "derive", "stat") if role in self.slots]

    @property
    def is_a_change(self) -> bool:
        """Whether it runs from one day to another."""
        if "stat" in self.slots:
            return self.sets("stat", "annualised")
        return self.sets("derive", "return", "change") or (
            self.hint == "compare" and not self.slots
        )

    @property
    def names_its_day(self) -> bool:
        """Whether the answer tells a day that the question did not."""
        is_an_event = self.sets("series", "split", "dividend", "high", "low", "earnings_date")
        return is_an_event or not self.slots.keys().isdisjoint({"stat", "where"})


@dataclass(frozen=True, slots=True)
class Moment:
    """A date phrase, or the day within it that a measure finds."""

    phrase: DatePhrase | None
    anchor: "Moment | None" = None  # what the phrase may lean on, or take its year from
    found: Want | None = None
    keeps_day: bool = False  # a bare year means the anchor's days in that year

    @property
    def shape(self) -> str:
        return "day" if self.found else self.phrase.shape if self.phrase else "latest"

    @property
    def is_a_year(self) -> bool:
        """As "in 2021" is, unlike "last year"."""
        is_whole = self.phrase and (self.phrase.shape, self.phrase.length) == (
            "calendar",
            (1, "year"),
        )
        return bool(is_whole and self.phrase and self.phrase.text[-4:].isdigit())

    @property
    def has_written_year(self) -> bool:
        if self.phrase and re.search(r"\d{4}", self.phrase.text):
            return True
        return bool(self.anchor and self.anchor.has_written_year)

    @property
    def leans(self) -> bool:
        """Whether it needs an earlier turn's date."""
        return bool(self.phrase and self.phrase.leans and not self.anchor)


@dataclass(frozen=True, slots=True)
class When:
    start: Moment
    end: Moment | None = None  # where it stands apart: "bought in 2020 and sold last May"
    as_of: Moment | None = None  # the today of "its 52-week high as of 3 May"
    runs_on: bool = False  # from a day to the present
    subjects: tuple[Name, ...] = ()  # its own, where the companies of a turn differ in their dates

    @property
    def shape(self) -> str:
        return "between" if self.end else "since" if self.runs_on else self.start.shape


UNDATED = When(Moment(None))


@dataclass(frozen=True, slots=True)
class Size:
    kind: Literal["amount", "shares", "weight"]
    value: float
    code: str | None = None


@dataclass(frozen=True, slots=True)
class Stake:
    """What is held. Sizes and prices go with the subjects, or with the purchases, in order."""

    sizes: tuple[Size, ...] = ()
    paid: tuple[Size, ...] = ()
    sold_at: tuple[Size, ...] = ()
    every: Step | None = None
    bought: tuple[Moment, ...] = ()  # where that is not simply the start of the period
    is_bought: bool = False  # it is held from its date on, not only valued then
    is_shared: bool = False  # one sum is parted among the subjects
    is_joint: bool = False  # one holding of all the subjects, or one of each


@dataclass(frozen=True, slots=True)
class Frame:
    subjects: tuple[Name, ...] = ()
    wants: tuple[Want, ...] = ()
    whens: tuple[When, ...] = ()
    stake: Stake | None = None
    against: Name | None = None
    currency: str | None = None
    rank: Rank | None = None
    tags: frozenset[Tag] = frozenset()  # of the turn's spans
    cues: frozenset[str] = frozenset()  # see `hints.CUES`
    place: Name | None = None  # an exchange or a class of share, named with no company
    ruled_out: tuple[Name, ...] = ()
    mentioned: tuple[Name, ...] = ()  # in any turn so far, for "which did better?"
    lost: frozenset[Part] = frozenset()  # given by a turn that could not be read

    def subjects_for(self, want: Want, when: When) -> tuple[Name, ...]:
        parts: tuple[Want | When, ...] = (*self.wants, *self.whens)
        named = want.subjects or when.subjects
        others = {name for one in parts for name in one.subjects} - set(named)
        own = tuple(name for name in self.subjects if name not in others)
        return own if own and named else self.subjects
