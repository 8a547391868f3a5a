"""The addresses of Polymarket's pages."""

import re
from dataclasses import dataclass

from mechsight_core.errors import BadRequest, quoted

SLUG = r"[a-z0-9][a-z0-9_.-]{0,300}"
PAGE = re.compile(
    r"(?:https?://)?(?:www\.)?polymarket\.com(?:/[a-z]{2}(?:-[a-z]+)?)?"
    rf"/(?:event/(?P<event>{SLUG})(?:/(?P<within>{SLUG}))?|market/(?P<market>{SLUG}))/?(?:[?#]\S*)?"
)
ANY_ADDRESS = re.compile(r"(?i)\s*(?:https?://|(?:www\.)?polymarket\.com/)\S*\s*")


@dataclass(frozen=True, slots=True)
class Address:
    """Slugs, of which there is at least one."""

    event: str | None
    market: str | None


def is_address(text: str) -> bool:
    return bool(ANY_ADDRESS.fullmatch(text))


def read_address(text: str) -> Address:
    if not (found := PAGE.fullmatch(text.strip().lower())):
        raise BadRequest(
            f"{quoted(text)} is no address of a Polymarket event or market. Copy one like "
            "https://polymarket.com/event/NAME or https://polymarket.com/market/NAME."
        )
    return Address(found["event"], found["within"] or found["market"])
