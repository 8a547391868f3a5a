"""Read a page: its title, article text and dates."""

import logging
from dataclasses import replace
from pathlib import Path

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from prediction_sentence_embedding.pages.cleaning import clean_text, is_noise, one_line
from prediction_sentence_embedding.pages.page import MOST_PAGE_BYTES, MOST_TITLE_CHARS, Page

SAMPLE_CHARS = 4_000  # enough to tell binary data from text
AS_BROWSERS_READ = {"iso-8859-1": "cp1252", "gb2312": "gb18030"}
SLOW_CODECS = ["punycode", "idna"]  # quadratic, and no real page's

log = logging.getLogger("mechsight")


def read_page(html: str | bytes, url: str) -> Page:
    """Anything that is not a readable page gives a Page with no text."""
    # lxml and the extractors take a third of a second to import.
    from prediction_sentence_embedding.pages.read import article, dates, markup

    text = decode(html, "text/html") if isinstance(html, bytes) else html
    if is_noise(text[:SAMPLE_CHARS]) or (tree := markup.parse(text[:MOST_PAGE_BYTES])) is None:
        return Page(url)
    url = url or markup.own_address(tree)
    title = one_line(markup.title(tree)[:MOST_TITLE_CHARS])
    try:
        found = dates.find_dates(tree, url)
        return Page(url, title, clean_text(article.article_text(tree)), *found)
    except Exception as error:  # noqa: BLE001 - one odd page must not cost the forecast
        log.warning("A page could not be read (%s).", type(error).__name__)
        return Page(url)


def read_download(body: bytes, content_type: str, url: str) -> Page:
    text = decode(body, content_type)
    if content_type.startswith("text/plain"):
        return Page(url, text=clean_text(text))
    return read_page(text, url)


def read_saved_page(path: Path) -> Page:
    """A saved page goes by the address it names, or else by its file's name."""
    if path.suffix.lower() not in (".html", ".htm"):
        return Page(path.name, text=clean_text(read_text(path, MOST_PAGE_BYTES)))
    try:
        with path.open("rb") as file:
            page = read_page(file.read(MOST_PAGE_BYTES), "")
    except OSError as error:
        raise SetupError(f"Cannot read {path.name}: {error.strerror}. Check the file.") from None
    return replace(page, url=page.url or path.name)


def decode(body: bytes, content_type: str) -> str:
    """By the byte-order mark, the header or the meta tag, or else by the bytes themselves."""
    from bs4 import UnicodeDammit

    charset = content_type.partition("charset=")[2].partition(";")[0].strip("\"' ")
    if charset == "utf-8":  # one stray or cut-off byte must not send the page to be guessed at
        return body.decode("utf-8-sig", errors="replace")
    first = [name for name in (AS_BROWSERS_READ.get(charset, charset), "utf-8") if name]
    guess = UnicodeDammit(body, user_encodings=first, exclude_encodings=SLOW_CODECS, is_html=True)
    return guess.unicode_markup or ""
