"""Pages that come with the request, and the capture that lets a search be replayed.

The shapes are those of Olas's benchmark: `pages` and `pdfs` map addresses to content, and
`serper_response` or `serper_results` lists the hits. Our captures add `mechsight`, which keeps
the order, titles, dates and queries.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from mechsight_core.errors import BadRequest, quoted
from mechsight_core.request import Request
from prediction_sentence_embedding.pages.cleaning import clean_text, one_line
from prediction_sentence_embedding.pages.dates import is_past, iso, now
from prediction_sentence_embedding.pages.page import MOST_QUERY_CHARS, Gathered, Page, is_address
from prediction_sentence_embedding.pages.read import read_page
from prediction_sentence_embedding.web.hits import fill_from_hit, read_hits

OUR_KEY = "mechsight"
MOST_PAGES = 200
MOST_CHARS = {"cleaned": 2_000_000, "raw": 20_000_000}
MOST_QUERIES = 10
KINDS: dict[type, str] = {dict: "a JSON object", list: "a list", str: "text"}
# A Mech's off-chain delivery holds 262,144 bytes, and the prompt and sources need some of them.
CAPTURED_TEXT_BYTES = 150_000


def supplied_pages(request: Request) -> Gathered | None:
    """None when the request brings no pages, and so wants a search."""
    content = request.extras.get("source_content")
    if content is None:
        return None
    content = _checked(content, dict, "source_content")
    mode = content.get("mode") or "cleaned"
    if not isinstance(mode, str) or mode not in MOST_CHARS:
        raise BadRequest(f"source_content's mode is {quoted(mode)}. Set it to cleaned or raw.")
    ours = _part(content, OUR_KEY, dict)
    rows = _part(ours, "pages", list) or _serper_rows(content)
    searched_at = min(request.as_of, now()) if request.is_dated else None
    hits = {hit.url: hit for hit in read_hits(rows, searched_at)}
    html, texts = _texts(content, "pages"), _texts(content, "pdfs")
    urls = list(dict.fromkeys([*hits, *html, *texts]))
    _check_count(urls)
    if sum(map(len, [*html.values(), *texts.values()])) > MOST_CHARS[mode]:
        raise BadRequest(f"source_content is over {MOST_CHARS[mode]:,} characters. Send less.")
    pages = []
    for url in urls:
        request.deadline.check("the supplied pages")
        if mode == "raw" and url in html:
            page = read_page(html[url], url)
        else:
            page = Page(url, text=clean_text(html.get(url) or texts.get(url, "")))
        pages.append(fill_from_hit(page, hits.get(url, Page(url))))
    queries = [query for query in _part(ours, "queries", list)[:MOST_QUERIES] if type(query) is str]
    return gathered(pages, [one_line(query[:MOST_QUERY_CHARS]) for query in queries], request)


def gathered(pages: Sequence[Page], queries: list[str], request: Request) -> Gathered:
    """Leave out empty and later pages, and make the capture if the operator wants one."""
    kept = [p for p in pages if (p.text or p.title) and not _is_later(p, request.as_of)]
    if not request.settings.flag("return_source_content"):
        return Gathered(kept, queries)
    # The forecast reads the shortened pages too, so that a replay sees exactly what it saw.
    kept = _shortened(kept)
    listed = [
        {"url": p.url, "title": p.title, "date": iso(p.published), "modified": iso(p.modified)}
        for p in kept
    ]
    capture = {
        "mode": "cleaned",
        "pages": {page.url: page.text for page in kept},
        OUR_KEY: {"queries": queries, "pages": listed},
    }
    return Gathered(kept, queries, capture)


def _is_later(page: Page, as_of: datetime) -> bool:
    later_that_day = is_past(as_of) and page.stamped is not None and page.stamped > as_of
    return later_that_day or page.changed_after(as_of.date())


def _shortened(pages: Sequence[Page]) -> list[Page]:
    """Share the bytes evenly. Short pages leave what they do not need to the long ones."""
    fitted = list(pages)
    left = CAPTURED_TEXT_BYTES
    for done, at in enumerate(sorted(range(len(pages)), key=lambda at: _size(pages[at].text))):
        text, share = pages[at].text, left // (len(pages) - done)
        while (size := _size(text)) > share:
            text = text[: len(text) * share // size]
            text = clean_text(text.rpartition("\n")[0] or text)
        fitted[at] = replace(pages[at], text=text)
        left -= size
    return fitted


def _size(text: str) -> int:
    return len(json.dumps(text)) - len('""')


def _serper_rows(content: Mapping[str, Any]) -> list[Any]:
    response = _part(content, "serper_response", dict)
    lists = [_part(response, "news", list), _part(response, "organic", list)]
    return [row for rows in [*lists, _part(content, "serper_results", list)] for row in rows]


def _texts(content: Mapping[str, Any], name: str) -> dict[str, str]:
    texts = _part(content, name, dict)
    if not all(isinstance(url, str) and is_address(url) for url in texts):
        raise BadRequest(f"source_content's {name} must map each page's address to its content.")
    what = f"An entry of source_content's {name}"
    return {url: _checked("" if text is None else text, str, what) for url, text in texts.items()}


def _part(content: Mapping[str, Any], name: str, kind: type) -> Any:
    value = content.get(name)
    part = kind() if value is None else _checked(value, kind, f"source_content's {name}")
    _check_count(part)
    return part


def _checked(value: Any, kind: type, what: str) -> Any:
    if not isinstance(value, kind):
        raise BadRequest(f"{what} is {quoted(value)}. Send {KINDS[kind]}.")
    return value


def _check_count(entries: Sequence[object]) -> None:
    if len(entries) > MOST_PAGES:
        raise BadRequest(f"source_content lists over {MOST_PAGES} pages. Send fewer.")
