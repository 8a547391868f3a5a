"""Nothing from later: the one rule for live, saved and supplied pages."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from typing import Literal

from prediction_sentence_embedding.pages.dates import is_past, today
from prediction_sentence_embedding.pages.page import Page

Origin = Literal["live", "saved", "supplied"]


@dataclass(frozen=True, slots=True)
class Cutoff:
    day: date  # no page may bear a later one
    moment: datetime | None = None  # None unless the request is about the past

    @classmethod
    def at(cls, as_of: date) -> "Cutoff":
        if not isinstance(as_of, datetime):
            return cls(as_of)
        moment = as_of if as_of.tzinfo else as_of.replace(tzinfo=timezone.utc)
        if is_past(moment):
            return cls(moment.date(), moment)
        return cls(max(moment.date(), today()))

    @property
    def last_whole_day(self) -> date | None:
        """The last UTC day that had ended, or None in the present. Few pages give a time."""
        if self.moment is None:
            return None
        moment = self.moment.astimezone(timezone.utc)
        return moment.date() - timedelta(days=0 if moment.time() >= time(23, 59) else 1)

    def admits(self, page: Page, origin: Origin = "supplied") -> bool:
        """A supplied page of the unfinished day stays, since a capture records days only."""
        if origin == "live" and self.moment and not (page.published or page.modified):
            return False  # as it stands today, it may say anything
        last_day = self.day
        if origin != "supplied":
            last_day = min(last_day, self.last_whole_day or last_day)
        if self.moment and page.stamped and page.stamped > self.moment:
            return False
        return (page.last_day or last_day) <= last_day
