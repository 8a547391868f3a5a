"""A web page as the forecaster sees it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from urllib.parse import urlsplit

MOST_PAGE_BYTES = 3_000_000
MOST_TEXT_CHARS = 60_000  # about 10,000 words; the rest of a longer page is not read
MOST_LINES = 2_500
MOST_TITLE_CHARS = 300
MOST_URL_CHARS = 2_000


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str = ""
    text: str = ""  # one paragraph a line, in the forms of `shapes`
    published: date | None = None  # None when the page gives no date we trust
    modified: date | None = None
    # The latest exact time that it gives, in UTC. Never shown: it only keeps later pages out.
    stamped: datetime | None = field(default=None, compare=False)
    # The latest day that any sign allows, even one too doubtful to show, such as "6/7/2026".
    hinted: date | None = field(default=None, compare=False)

    @property
    def last_day(self) -> date | None:
        """The latest of every sign of when the page was written or changed."""
        days = (self.published, self.modified, self.hinted, self.stamped and self.stamped.date())
        return max(filter(None, days), default=None)

    @property
    def site(self) -> str:
        """The host without "www.", or "" when the address names none."""
        try:
            return (urlsplit(self.url).hostname or "").removeprefix("www.")
        except ValueError:
            return ""


def is_address(url: str) -> bool:
    return 0 < len(url) <= MOST_URL_CHARS and url.isprintable()
