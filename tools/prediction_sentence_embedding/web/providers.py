"""The web search services. Each takes a query and the last day allowed, and returns hits."""

from concurrent.futures import FIRST_COMPLETED, wait
from datetime import date
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from requests import Request

from mechsight_core.deadline import start
from mechsight_core.errors import ServiceError
from prediction_sentence_embedding.pages.dates import now
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.web.hits import MOST_HITS, distinct, read_hits
from prediction_sentence_embedding.web.service import Service

SECOND_LIST_S = 2.0  # how long one of Serper's lists waits for the other


def search_serper(service: Service, query: str, last_day: date | None) -> list[Page]:
    """News and web results take turns. Either list is enough."""
    base_url = _base_url(service, "serper_base_url")
    body: dict[str, object] = {"q": query, "num": MOST_HITS}
    if last_day:
        body["tbs"] = (
            f"cdr:1,cd_min:1/1/1995,cd_max:{last_day.month}/{last_day.day}/{last_day.year}"
        )

    def ask(path: str, field: str) -> list[Page]:
        url = f"{base_url}/{path}"
        reply = service.ask(lambda key: Request("POST", url, {"X-API-KEY": key}, json=body))
        return read_hits(reply.get(field), now())

    asked = [start(ask, "news", "news"), start(ask, "search", "organic")]
    first, *_ = wait(asked, return_when=FIRST_COMPLETED).done
    wait(asked, timeout=SECOND_LIST_S if not first.exception() and first.result() else None)
    lists = [each.result() for each in asked if each.done() and not each.exception()]
    if not any(lists):  # then a failure of either is a failure
        lists = [each.result() for each in asked]
    return distinct(hit for pair in zip_longest(*lists) for hit in pair if hit)


def search_tavily(service: Service, query: str, last_day: date | None) -> list[Page]:
    url = f"{_base_url(service, 'tavily_base_url')}/search"
    body = {"query": query, "topic": "news", "max_results": MOST_HITS}
    if last_day:
        body["end_date"] = last_day.isoformat()

    def request_with(key: str) -> Request:
        access = {"Authorization": f"Bearer {key}"} if key else {"X-Tavily-Access-Mode": "keyless"}
        return Request("POST", url, access, json=body)

    return read_hits(service.ask(request_with).get("results"), now())


def search_searxng(service: Service, query: str, last_day: date | None) -> list[Page]:
    """SearXNG has no end date to set, so only the pages' own dates keep later ones out."""
    url = f"{_base_url(service, 'searxng_base_url')}/search"
    params = {"q": query, "format": "json", "categories": "news,general"}
    reply = service.ask(lambda _: Request("GET", url, params=params))
    if not reply.get("results") and reply.get("unresponsive_engines"):
        raise ServiceError("The search service (SearXNG) could not reach its engines. Try later.")
    return read_hits(reply.get("results"), now())


def search_google(service: Service, query: str, last_day: date | None) -> list[Page]:
    """Google's client writes the request, and we send it: its own sending keeps no deadline."""
    options = {"q": query, "cx": service.settings.get("google_engine_id"), "num": MOST_HITS}
    if last_day:
        options["sort"] = f"date:r::{last_day:%Y%m%d}"
    call = _google_client(_base_url(service, "google_base_url")).list(**options)
    # In a header, the key stays out of any log of addresses.
    reply = service.ask(
        lambda key: Request(
            call.method, call.uri, {**call.headers, "X-Goog-Api-Key": key}, data=call.body
        )
    )
    return read_hits(reply.get("items"), now())


@lru_cache(maxsize=1)
def _google_client(base_url: str) -> Any:
    from googleapiclient.discovery import build
    from googleapiclient.http import build_http

    return build(
        "customsearch",
        "v1",
        http=build_http(),  # given none, the client goes looking for cloud credentials
        static_discovery=True,
        client_options={"api_endpoint": base_url},
    ).cse()


def _base_url(service: Service, setting: str) -> str:
    return service.settings.get(setting).rstrip("/")
