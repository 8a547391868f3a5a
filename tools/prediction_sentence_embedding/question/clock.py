"""Hours of the day and their time zones, as markets write them."""

import re
from dataclasses import dataclass
from datetime import time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

END_OF_DAY = time(23, 59, 59)
# A day of unknown zone is not over until it is over everywhere.
ANYWHERE = timezone(timedelta(hours=-12), "AoE")
# People write EST all year, so each name stands for its place and follows its summer time.
PLACES = {
    "America/New_York": "et|est|edt|eastern|new york",
    "America/Chicago": "ct|cst|cdt|central(?! europe)|chicago",
    "America/Denver": "mt|mst|mdt|mountain|denver",
    "America/Los_Angeles": "pt|pst|pdt|pacific|los angeles",
    "America/Anchorage": "akst|akdt|alaska",
    "Pacific/Honolulu": "hst|hawaii",
    "America/Sao_Paulo": "brt",
    "Europe/London": "bst|uk|london",
    "Europe/Paris": "cest|cet|central european|paris|berlin",
    "Europe/Athens": "eest|eet|kyiv",
    "Europe/Moscow": "msk|moscow",
    "Asia/Kolkata": "ist|india",
    "Asia/Shanghai": "hkt|sgt|beijing|hong kong|singapore",
    "Asia/Tokyo": "jst|kst|tokyo|japan|seoul",
    "Australia/Sydney": "aest|aedt|sydney",
    "Pacific/Auckland": "nzst|nzdt",
}
ZONE = (
    rf"(?:(?:utc|gmt)(?: ?[-+−]\d\d?(?::?[0-5]\d)?)?|{'|'.join(PLACES.values())})"
    r"(?: (?:standard|daylight))?(?: time(?: ?zone)?)?\b"
)
HOUR = (
    r"(?<![\d:$.])\b(?:\d\d?(?:[:.]\d\d){0,2} ?[ap]\.?m\b\.?"
    r"|\d\d?(?::\d\d){1,2}\b|noon\b|midnight\b)"
)
CLOCK = re.compile(
    rf"(?i)(?:{HOUR} ?[-–] ?)?(?P<hour>{HOUR})(?:,? ?(?:in the |(\())?(?P<zone>{ZONE})(?(2)\)?))?"
)
LONE_ZONE = re.compile(rf"(?i),? ?\(?(?P<zone>{ZONE})")
ISO_TIME = re.compile(r"(?<=\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(Z|[-+]\d\d:\d\d)?")
MARK = "\x00"  # stands for a clock, so that the 11 of "June 30, 11 pm" is not read as a year


@dataclass(frozen=True, slots=True)
class Clock:
    hour: time | None = None
    zone: tzinfo | None = None


def without_clocks(text: str) -> tuple[str, list[Clock]]:
    """The text with a `MARK` in place of each clock, and those clocks in order."""
    text = ISO_TIME.sub(_iso_in_words, text.replace(MARK, " "))
    clocks = [
        Clock(_hour(found["hour"].lower()), read_zone(found["zone"] or ""))
        for found in CLOCK.finditer(text)
    ]
    return CLOCK.sub(MARK, text), clocks


def read_zone(words: str) -> tzinfo | None:
    if offset := re.match(r"(?i)(?:utc|gmt)(?: ?([-+−])(\d\d?):?(\d\d)?)?", words):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        is_real = ahead <= timedelta(hours=14)
        return timezone(ahead if offset[1] == "+" else -ahead) if is_real else None
    named = (place for place, names in PLACES.items() if re.match(rf"(?i)(?:{names})\b", words))
    return ZoneInfo(place) if (place := next(named, None)) else None


def _hour(words: str) -> time | None:
    if words in ("noon", "midnight"):
        return time(12) if words == "noon" else END_OF_DAY
    hour, minute, *_ = (*map(int, re.findall(r"\d+", words)), 0)
    if "m" in words and hour <= 12:
        hour = hour % 12 + 12 * ("p" in words)
    if (hour, minute) in ((23, 59), (24, 0)):
        return END_OF_DAY
    return time(hour, minute) if hour < 24 and minute < 60 else None


def _iso_in_words(found: re.Match[str]) -> str:
    return f" {found[1]} UTC{found[2].strip('Z')}" if found[2] else f" {found[1]}"
