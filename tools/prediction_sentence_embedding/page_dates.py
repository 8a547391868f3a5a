"""Dates as pages and search services write them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime

AGO = re.compile(r"(\d{1,3}|an?) (sec|min|hour|day|week|month|year)[a-z]* ago", re.IGNORECASE)
HOURS = {"sec": 0, "min": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 730, "year": 8766}


def read_date(text: str) -> date | None:
    """Read "15 hours ago", "Mar 3, 2026", an ISO time or an email's date; else None."""
    text = text[:40]
    if ago := AGO.fullmatch(text):
        count = int(ago[1]) if ago[1].isdigit() else 1
        return (datetime.now(timezone.utc) - timedelta(hours=count * HOURS[ago[2].lower()])).date()
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    # With a time added, the email parser also reads a day and month in either order.
    with suppress(ValueError, OverflowError, IndexError):
        return parsedate_to_datetime(text if ":" in text else f"{text} 00:00").date()
    return None


def today() -> date:
    return datetime.now(timezone.utc).date()


def believable(day: date | None) -> date | None:
    """No date lies in the future, though east of Greenwich it may be tomorrow already."""
    if day is None or day > today() + timedelta(days=1):
        return None
    return min(day, today())


def iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
