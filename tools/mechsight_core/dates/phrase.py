"""A date phrase as a value: parsed once, and turned into days when today is known."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from mechsight_core.dates.grammar import Parse, UnclearDate
from mechsight_core.dates.spans import Length, Span, Viewpoint
from mechsight_core.errors import quoted
from mechsight_core.period import Period

Shape = Literal[
    "latest",  # now
    "day",
    "calendar",  # a whole week, month, quarter or year
    "to_date",  # one of those that is still running
    "since",
    "until",
    "between",
    "window",  # so long before or after a day
    "trailing",  # so long, up to today
    "all_time",
    "fiscal",  # a company's own year or quarter
]


class Reach(NamedTuple):
    period: Period
    shape: Shape
    length: Length | None = None


def seen_from(anchor: date) -> Viewpoint:
    """So late that every year which can be written is over."""
    return Viewpoint(date(2250, 6, 19), Period(anchor, anchor))


ANY_TIME, ANOTHER_TIME = seen_from(date(2240, 6, 17)), seen_from(date(2232, 6, 13))


@dataclass(frozen=True, slots=True)
class WatchedViewpoint(Viewpoint):
    looks: list[bool] = field(default_factory=list)

    def anchor_span(self) -> Span:
        self.looks.append(True)
        return Viewpoint.anchor_span(self)


@dataclass(frozen=True)
class DatePhrase:
    text: str
    parse: Parse = field(compare=False, repr=False)

    @property
    def shape(self) -> Shape:
        """An unclear date passes for a day, until `period` asks which."""
        return self.parse.value.shape if isinstance(self.parse.value, Reach) else "day"

    @property
    def length(self) -> Length | None:
        """As it was said: 200 days in "200-day", 1 year in "2024". Negative before a day."""
        return self.parse.value.length if isinstance(self.parse.value, Reach) else None

    @cached_property
    def leans(self) -> bool:
        """Whether it counts from another date, as "that day" and "a week later" do."""
        now = WatchedViewpoint(ANY_TIME.today, ANY_TIME.anchor)
        self.parse.value_in(now)
        return bool(now.looks)

    @cached_property
    def has_year(self) -> bool:
        """Whether it is the same days whatever was spoken of before: "yesterday", not "3 May"."""
        one, other = self.parse.value, self.parse.value_in(ANOTHER_TIME)
        return one.year is not None if isinstance(one, UnclearDate) else bool(one == other)

    @property
    def is_the_anchor(self) -> bool:
        """As "that day" is, unlike "the day after"."""
        return isinstance(self.parse.value, Reach) and self.parse.value.period == ANY_TIME.anchor

    @property
    def runs_from_the_anchor(self) -> bool:
        """As "since then" and "from that day to now" do."""
        reach, anchor = self.parse.value, ANY_TIME.anchor or Period()
        return isinstance(reach, Reach) and reach.period == Period(anchor.start, None, True)

    def period(self, now: Viewpoint) -> Period:
        """Raises UnclearDate."""
        reach: Reach | UnclearDate | None = self.parse.value_in(now)
        if isinstance(reach, Reach):
            return reach.period
        raise reach or UnclearDate(
            f"I cannot tell which day {quoted(self.text)} is. Give the date, like 3 March 2025."
        )
