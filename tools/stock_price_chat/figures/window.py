"""Which trading days answer a question, and what to say when they are not the days asked for.

A closed day gives the close before it. A day on which the exchange was open but the data is
silent gives no figure: an older close would pass for the right one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timezone

from mechsight_core.markets.history import DAY, Bar, History, NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.period import ALL_TIME, Period
from stock_price_chat.wording import Quoting, day_text, named, span_text, weekday_text

# Where the holidays are unknown, silence this long may be one: less if the data never resumes.
LONGEST_HOLIDAY, LONGEST_DOUBT = 12 * DAY, 4 * DAY


@dataclass(frozen=True, slots=True)
class Window:
    """One listing over the period asked for. Its methods add to `notes` as they choose days."""

    listing: Listing
    history: History  # as known at `now`; a live bar, if there is one, is its last
    period: Period
    now: datetime
    notes: list[str]
    is_row: bool = False  # of a table, which has noted the gaps of all its rows

    @property
    def quoting(self) -> Quoting:
        return Quoting(self.listing, self.history.currency)

    @property
    def today(self) -> date:
        return self.history.exchange.day_at(self.now)

    @property
    def end(self) -> date:
        return self.period.end or self.today

    @property
    def is_range(self) -> bool:
        return self.period.start is not None and self.period.start != self.period.end

    def is_live(self, day: date) -> bool:
        return self.history.live is not None and self.history.live.bar.day == day

    def last(self) -> Bar:
        """The bar of the period's last trading day."""
        bar = self.bar_for(self.end)
        if self.history.live and self.is_live(bar.day):
            at = self.history.live.at.astimezone(timezone.utc)
            self.notes.append(f"This is live, as of {at:%H:%M} UTC: trading has not finished.")
        elif bar.day != self.end and not (self.is_range or self._is_ahead_of_utc(bar)):
            self._explain(self.end, bar)
        return bar

    def bars(self) -> Sequence[Bar]:
        """Every bar of a range; for one day, the bar that stands for it."""
        last, start = self.last(), self.period.start
        if start is None or not self.is_range:
            return (last,)
        if not (bars := self.history.between(start, last.day)):
            raise self._no_trading(start, last)
        if start <= ALL_TIME or bars[0] == self.history.bars[0]:
            self._note_late_start(start, bars[0].day)
        if not self.is_row:
            self._note_gaps(bars)
        return bars

    def base(self, last: Bar) -> Bar:
        """The close that a return starts from."""
        start = self.period.start
        if start is None or not self.is_range:
            return self.bar_for(last.day - DAY)
        if start <= ALL_TIME:
            self._note_late_start(start, self.history.bars[0].day)
            return self.history.bars[0]
        base = self.bar_for(start if self.period.from_start_close else start - DAY)
        if base.day >= last.day:
            raise self._no_trading(start, last)
        if self.period.from_start_close and base.day != start:
            self._explain(start, base)
        return base

    def bar_for(self, day: date) -> Bar:
        if (bar := self.history.last_by(day)) is None:
            raise self._before_the_data(day)
        # Asked in this order, a day that has its bar never waits for the holidays to load.
        if bar.day == day or bar.day >= (due := self._last_session(day)):
            return bar
        name, missing = named(self.listing), weekday_text(due)
        resumes = self.history.bars[-1].day > due
        longest = LONGEST_HOLIDAY if resumes else LONGEST_DOUBT
        if self.history.exchange.knows_holidays(due.year) or due - bar.day > longest:
            cause = "has a gap there" if resumes else "stops before then"
            raise NoData(
                f"There is no price for {name} on {missing}: the data {cause}. The last close it "
                f"has before that is {self._close_text(bar)}. Ask about that day or another."
            )
        self.notes.append(
            f"{self.listing.symbol} has no price for {missing}, which is either a holiday or a gap "
            "in the data, so the close before it is used."
        )
        return bar

    def _is_ahead_of_utc(self, bar: Bar) -> bool:
        """At the end of a day in UTC the next has begun in the east, but nobody asked about it."""
        return self.period.end is None and bar.day >= self.now.astimezone(timezone.utc).date()

    def _last_session(self, day: date) -> date:
        exchange, day = self.history.exchange, min(day, self.today)
        while day > ALL_TIME and (exchange.day_off(day) or not exchange.has_closed(day, self.now)):
            day -= DAY
        return day

    def _explain(self, asked: date, bar: Bar) -> None:
        exchange = self.history.exchange
        if reason := exchange.day_off(asked):
            cause = f"The market was closed on {day_text(asked)} ({reason})"
        elif not exchange.has_closed(asked, self.now):
            cause = f"Trading on {day_text(asked)} has not finished"
        else:
            return  # a possible gap, which is already noted
        self.notes.append(f"{cause}, so {day_text(bar.day)} is the last trading day to go by.")

    def _note_late_start(self, start: date, first: date) -> None:
        if start <= ALL_TIME or self._last_session(first - DAY) >= start:
            self.notes.append(
                f"Prices for {self.listing.symbol} start on {day_text(first)}, "
                "so nothing earlier is counted."
            )

    def _note_gaps(self, bars: Sequence[Bar]) -> None:
        missing = self.history.gaps(self.period.start or bars[0].day, bars[-1].day)
        if missing:
            self.notes.append(
                f"The data for {self.listing.symbol} has a gap: it lacks {len(missing):,} of the "
                f"trading days, first {day_text(missing[0])}."
            )

    def _before_the_data(self, day: date) -> NoData:
        bars, listed_on = self.history.bars, self.history.listed_on
        lead = f"There is no price for {named(self.listing)} on {day_text(day)}"
        if listed_on and listed_on <= day:
            return NoData(f"{lead}: the data has a gap there. Ask about another day.")
        first = listed_on or (bars[0].day if bars else date.max)
        if first > self.today:
            return NoData(f"{lead}: its prices had not begun. Ask about another company.")
        cause = (
            "it was not yet listed, or records begin later" if listed_on else "that is too early"
        )
        return NoData(
            f"{lead}: {cause}. Its prices start on {day_text(first)}; ask about that day or later."
        )

    def _no_trading(self, start: date, last: Bar) -> NoData:
        return NoData(
            f"{named(self.listing)} has no finished trading day to measure "
            f"{span_text(start, max(start, self.end))}. Its last close is "
            f"{self._close_text(last)}. Ask about a longer period."
        )

    def _close_text(self, bar: Bar) -> str:
        return f"{self.quoting.text(bar.close)}, on {day_text(bar.day)}"


def open_window(
    listing: Listing, history: History, period: Period, now: datetime, *, live: bool
) -> Window:
    """`live` admits a day that is still trading."""
    history = history.known_at(now)
    if live and history.live and history.live.bar.day >= history.exchange.day_at(now):
        history = history.with_live_bar()
    else:
        history = replace(history, live=None)
    return Window(listing, history, period, now, [])
