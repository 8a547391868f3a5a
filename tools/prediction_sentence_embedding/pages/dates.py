"""The present, times counted back from it, and dates as search services write them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime

AGO = re.compile(
    r"\b(?:(?P<count>\d{1,3}|an?|one|a few) ?(?P<unit>mo(?=nth|s?\b)|[smhdwy])[a-z]{0,6}\.?"
    r"(?:,? \d\d? ?[a-z]{1,7})? ago|just now|moments ago|today|(?P<yesterday>yesterday))\b",
    re.IGNORECASE,
)
UNIT_HOURS = {"s": 0, "m": 1 / 60, "h": 1, "d": 24, "w": 168, "mo": 730, "y": 8766}
JUST_NOW = timedelta(minutes=10)  # a time this recent is the present


def read_date(text: str, written_at: datetime | None = None) -> date | None:
    """Read "Mar 3, 2026", an ISO time, an email's date or, given `written_at`, "15 hours ago"."""
    text = text[:40]
    if written_at and (ago := AGO.fullmatch(text)):
        return moment_ago(ago, written_at).date()
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    # With a time added, the email parser also reads a day and month in either order.
    with suppress(ValueError, OverflowError, IndexError):
        return parsedate_to_datetime(text if ":" in text else f"{text} 00:00").date()
    return None


def moment_ago(ago: re.Match[str], written_at: datetime) -> datetime:
    count = int(ago["count"]) if (ago["count"] or "").isdigit() else 1
    hours = count * UNIT_HOURS[ago["unit"].lower()] if ago["unit"] else 0
    return written_at - timedelta(hours=24 if ago["yesterday"] else hours)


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
