"""All that a measure is given: the ask, its days, and its lines."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from math import isfinite
from typing import Any, TypeVar

from mechsight_core.markets.bars import Arrays
from mechsight_core.markets.history import DAY, NoData
from mechsight_core.period import Period
from stock_price_chat.asks import Ask, Step
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.holdings import Position
from stock_price_chat.figures.line import LONGEST_BREAK, Line, Values, calendar_span
from stock_price_chat.figures.market import Market
from stock_price_chat.figures.measure import MEASURES, main_measure, series_of
from stock_price_chat.figures.payouts import paid_each_day, reinvesting
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import (
    Form,
    a_or_an,
    day_text,
    kinds_text,
    named,
    span_text,
    step_text,
    weekday_text,
)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Move:
    """From one value to a later one, on the same scale."""

    noun: str
    form: Form
    base_day: date
    base: float
    last_day: date
    last: float
    text: str  # "from ... to ..."


@dataclass(frozen=True)
class Scope:
    ask: Ask
    window: Window
    market: Market
    positions: tuple[Position, ...] = ()  # of a holding
    whole: "Scope | None" = None  # the table's, where this is one row of it
    _kept: dict[str, Any] = field(default_factory=dict)  # shared by a table's rows

    def row(self, period: Period) -> "Scope":
        window = Window(self.window.listing, self.window.history, period, self.window.now, [], True)
        return Scope(self.ask, window, self.market, self.positions, self, self._kept)

    def figure(self) -> Figure:
        main = main_measure(self.ask)
        figure = main.figure(self)
        if not all(map(isfinite, (figure.value or 0, *figure.details.values()))):
            raise NoData(
                f"The {main.noun} of {named(self.window.listing)} has no value for those days. "
                "Ask about another period."
            )
        return figure

    def kept(self, key: str, make: Callable[["Scope"], T]) -> T:
        if key not in self._kept:
            self._kept[key] = make(self.whole or self)
        found: T = self._kept[key]
        return found

    @property
    def windows(self) -> list[Window]:
        """The listing's, or each leg's."""
        return [one.window for one in self.positions] or [self.window]

    @property
    def arrays(self) -> Arrays:
        return self.kept("arrays", lambda scope: scope.window.history.arrays())

    def price_line(self, noun: str, values: Values) -> Line:
        """A price for each bar, in today's shares."""
        history = self.window.history
        noun = f"dividend-adjusted {noun}" if history.dividend_adjusted else noun
        splits = history.splits or ()
        return Line(noun, self.window.quoting, self.arrays.days, values, splits).known()

    def line_of(self, name: str) -> Line:
        """A measure on every day that is loaded, before and after the period too."""
        make = MEASURES[name].line
        assert make  # `settled` has seen to it
        return self.kept(name, make)

    @property
    def series(self) -> Line:
        return self.line_of(self.ask.series or "close")

    @property
    def line(self) -> Line:
        return self.line_of(self.ask.derive or self.ask.series or "close")

    @property
    def paid(self) -> Values:
        """Each bar's dividend."""
        return self.kept("paid", lambda one: paid_each_day(one.window, one.market, one.arrays.days))

    @property
    def shares_grown(self) -> Values:
        return self.kept("grown", lambda one: reinvesting(one.paid, one.arrays.close))

    def earning(self) -> Line:
        """The series, with dividends reinvested if they are asked for."""
        if self.ask.dividends != "reinvested" or self.positions:
            return self.series
        self.window.notes.append("Dividends are reinvested at each ex-dividend date's close.")
        grown = self.shares_grown[self.arrays.days.searchsorted(self.series.days)]
        return replace(self.series, noun="total return", values=self.series.values * grown)

    @cached_property
    def span(self) -> tuple[date, date]:
        """The period's first and last trading day."""
        bars = self.window.bars()
        first, last = bars[0].day, bars[-1].day
        if self.positions and self.window.period.from_start_close and not self.whole:
            first = min(first, *(one.first for one in self.positions))  # bought before a day off
        self.window.history.require_comparable(first, last)
        return first, last

    @property
    def span_text(self) -> str:
        return span_text(*self.span)

    def within(self, line: Line) -> Line:
        """The period's part of `line`, by the step asked for."""
        (first, last), period = self.span, self.window.period
        if line.is_move and period.from_start_close and period.start == first < last:
            first += DAY  # that day's move came before the close that the period starts from
        elif line.is_move:
            self.window.history.require_comparable(first - DAY, first)
        if line.is_move and line.step != "day" and period.start:
            begins, ends = calendar_span(line.step, first)
            if period.start - begins > LONGEST_BREAK:
                first = ends + DAY  # much of that month's or year's move came before the period
        return line.between(first, last).by(self.ask.step)

    def points(self) -> Line:
        """The values that a stat is taken of. Never empty."""
        points, (first, last) = self.within(self.line), self.span
        if not len(points):
            raise self.lacking(self.line)
        if self.ask.series in ("open", "high", "low", "volume") and not self.ask.derive:
            days = len(self.window.history.between(first, last))
            if unknown := days - len(self.line.between(first, last)):
                self.window.notes.append(
                    f"The data for {self.window.listing.symbol} lacks the {self.line.noun} on "
                    f"{unknown:,} of the days."
                )
        return points

    def lacking(self, line: Line) -> NoData:
        return NoData(
            f"The data holds no {line.noun} for {named(self.window.listing)} then. "
            "Ask for the close, or about other days."
        )

    def value_on(self, line: Line, day: date) -> float:
        if (value := line.on(day)) is None:
            raise self.lacking(line)
        return value

    def move(self) -> Move:
        if custom := series_of(self.ask).move:
            return custom(self)
        window, line = self.window, self.series
        last = window.last()
        first, end = window.base(last).day, last.day
        window.history.require_comparable(first, end)
        earlier, value = self.value_on(line, first), line.as_traded(self.value_on(line, end), end)
        base, traded = line.as_traded(earlier, end), line.as_traded(earlier, first)
        if self.whole:  # a row needs no words
            return Move(line.noun, line.form, first, base, end, value, "")
        start = line.form.text(traded)
        if traded != base:
            start += f" ({line.form.text(base)} adjusted)"
        text = f"from {start} on {day_text(first)} to {line.form.text(value)} on {day_text(end)}"
        return Move(line.noun, line.form, first, base, end, value, text)

    def quote(self, line: Line, value: float, day: date) -> Figure:
        """As it was on `day`, beside its split-adjusted value. The statement is just that text."""
        form, traded = line.form, line.as_traded(value, day)
        text, adjusted = form.text(traded), None
        if later := [one for one in line.splits if one.day > day]:
            adjusted = form.rounded(float(value))
            text += f" ({form.text(value)} adjusted for later {kinds_text(*later)})"
        return Figure(self, form.rounded(traded), form, day, text, split_adjusted=adjusted)

    def point(self, line: Line, index: int) -> Figure:
        return self.quote(line, float(line.values[index]), line.day(index))

    def latest(self) -> Figure:
        """The line's value on the period's last day."""
        line, day = self.line, self.window.last().day
        figure = self.quote(line, self.value_on(line, day), day)
        statement = f"had {a_or_an(line.noun)} of {figure.statement} on {weekday_text(day)}"
        if self.window.is_range and not self.whole:
            self.window.notes.append("That is its value at the end of the period.")
        return replace(figure, statement=statement)

    def when_text(self, line: Line, day: date) -> str:
        """When a point of `line` was: "on Monday 3 March 2025", "in March 2025"."""
        if line.step == "day":
            return f"on {weekday_text(day)}"
        so_far = " so far" if self.is_unfinished(line.step, day) else ""
        return f"in {step_text(line.step, day)}{so_far}"

    def is_unfinished(self, step: Step, day: date) -> bool:
        """Whether the week, month, quarter or year of `day` has trading days after it."""
        if day != self.span[1] or step == "day":
            return False
        rest = (calendar_span(step, day)[1] - day).days
        day_off = self.window.history.exchange.day_off
        return not all(day_off(day + ahead * DAY) for ahead in range(1, rest + 1))

    def note_splits(self, line: Line, *, picks_day: bool = False) -> None:
        """For a figure that is made of several days, or picked from them."""
        first, last = self.span
        if splits := [one for one in line.splits if first < one.day <= last]:
            kinds = kinds_text(*splits)
            self.window.notes.append(
                f"Days were compared after allowing for {kinds}."
                if picks_day
                else f"For {self.window.listing.symbol} this allows for {kinds}: it counts in the "
                f"shares of {day_text(last)}."
            )
