"""Read a page: its title, article text and dates."""

import logging
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from prediction_sentence_embedding.pages.cleaning import clean_text, is_noise
from prediction_sentence_embedding.pages.dates import now
from prediction_sentence_embedding.pages.page import MOST_PAGE_BYTES, Page
from prediction_sentence_embedding.pages.signs import address_dates, dated_by_text

SAMPLE_CHARS = 4_000  # enough to tell binary data from text
AS_BROWSERS_READ = {"iso-8859-1": "cp1252", "gb2312": "gb18030"}
SLOW_CODECS = ["punycode", "idna"]  # quadratic, and no real page's

log = logging.getLogger("mechsight")


def read_page(html: str | bytes, url: str, *, saved_at: datetime | None = None) -> Page:
    """Anything that is not a readable page gives a Page with no text.

    "Updated 2 hours ago" counts from `saved_at`, and means nothing without it.
    """
    # lxml and trafilatura are slow to import.
    from prediction_sentence_embedding.pages.read.document import read_document

    text = decode(html[:MOST_PAGE_BYTES], "text/html") if isinstance(html, bytes) else html
    if is_noise(text[:SAMPLE_CHARS]):
        return Page(url)
    try:
        return read_document(text[:MOST_PAGE_BYTES], url, saved_at)
    except Exception as error:  # noqa: BLE001 - one odd page must not cost the forecast
        log.warning("A page could not be read (%s).", type(error).__name__)
        return Page(url)


def read_text_page(text: str, url: str, saved_at: datetime | None = None) -> Page:
    """Plain text, dated by its address and its words. Text that was read before stays as it is."""
    return dated_by_text(Page(url, text=clean_text(text)), saved_at)


def read_download(body: bytes, content_type: str, url: str) -> Page:
    """A page that was fetched just now."""
    text = decode(body, content_type)
    if content_type.startswith("text/plain"):
        return read_text_page(text, url, now())
    return read_page(text, url, saved_at=now())


def read_saved_page(path: Path) -> Page:
    """A saved page goes by the address it names, or else by its file's name."""
    if path.suffix.lower() not in (".html", ".htm"):
        return read_text_page(read_text(path, MOST_PAGE_BYTES), path.name)
    try:
        with path.open("rb") as file:
            page = read_page(file.read(MOST_PAGE_BYTES), "")
    except OSError as error:
        raise SetupError(f"Cannot read {path.name}: {error.strerror}. Check the file.") from None
    named, days = address_dates(path.name)
    hinted = max(filter(None, [page.hinted, *days]), default=None)
    return replace(
        page, url=page.url or path.name, published=page.published or named, hinted=hinted
    )


def decode(body: bytes, content_type: str) -> str:
    """By the byte-order mark, the header or the meta tag, or else by the bytes themselves."""
    charset = content_type.partition("charset=")[2].partition(";")[0].strip("\"' ")
    if charset == "utf-8":  # one stray or cut-off byte must not send the page to be guessed at
        return body.decode("utf-8-sig", errors="replace")

    from bs4.dammit import EncodingDetector, UnicodeDammit

    # Given the whole page, the search for a meta tag is quadratic.
    declared = EncodingDetector.find_declared_encoding(body[:SAMPLE_CHARS], True, True)
    first = [AS_BROWSERS_READ.get(name, name) for name in (charset, "utf-8", declared) if name]
    guess = UnicodeDammit(body, user_encodings=first, exclude_encodings=SLOW_CODECS)
    return guess.unicode_markup or ""
