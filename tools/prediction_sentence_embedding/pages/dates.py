"""The present, and dates as search services write them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime

AGO = re.compile(r"(\d{1,3}|an?) (sec|min|hour|day|week|month|year)[a-z]* ago", re.IGNORECASE)
HOURS = {"sec": 0, "min": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 730, "year": 8766}
JUST_NOW = timedelta(minutes=10)  # a time this recent is the present


def read_date(text: str, written_at: datetime | None = None) -> date | None:
    """Read "Mar 3, 2026", an ISO time, an email's date or, given `written_at`, "15 hours ago"."""
    text = text[:40]
    if written_at and (ago := AGO.fullmatch(text)):
        count = int(ago[1]) if ago[1].isdigit() else 1
        return (written_at - timedelta(hours=count * HOURS[ago[2].lower()])).date()
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    # With a time added, the email parser also reads a day and month in either order.
    with suppress(ValueError, OverflowError, IndexError):
        return parsedate_to_datetime(text if ":" in text else f"{text} 00:00").date()
    return None


def now() -> datetime:
    return datetime.now(timezone.utc)


def today() -> date:
    return now().date()


def is_past(moment: datetime) -> bool:
    return moment < now() - JUST_NOW


def believable(day: date | None) -> date | None:
    """No date lies in the future, though east of Greenwich it may be tomorrow already."""
    if day is None or day > today() + timedelta(days=1):
        return None
    return min(day, today())


def iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
