"""The days that a question is about."""

from dataclasses import dataclass
from datetime import date

ALL_TIME = date(1900, 1, 1)  # as a start: from the first day that there is data for


@dataclass(frozen=True, slots=True)
class Period:
    """Inclusive, as the user means it. One day has both ends equal; the latest has neither."""

    start: date | None = None
    end: date | None = None  # None runs to the present: "since", year to date
    # A return starts from `start`'s own close ("between", "since", "bought on", "past year"),
    # or else from the last close before it (a calendar period or a single day).
    from_start_close: bool = False
