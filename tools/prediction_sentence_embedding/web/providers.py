"""The web search services. Each takes a search, and returns hits whose text is a snippet."""

from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from requests import Request

from mechsight_core.deadline import start
from prediction_sentence_embedding.pages.dates import now
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.web.hits import MOST_HITS, read_hits
from prediction_sentence_embedding.web.service import Service

SECOND_LIST_S = 2.0  # how long one of Serper's lists waits for the other
WEEK = timedelta(days=7)
LONG_AGO = date(1995, 1, 1)


@dataclass(frozen=True, slots=True)
class Search:
    query: str
    last_day: date | None = None  # None in the present
    is_recent: bool = False  # only the week that ends then

    def first_day(self, last_day: date) -> date:
        return last_day - WEEK if self.is_recent else min(LONG_AGO, last_day)


def search_serper(service: Service, search: Search) -> list[Page]:
    """News and web results take turns. Either list is enough."""
    body: dict[str, object] = {"q": search.query, "num": MOST_HITS}
    if last := search.last_day:
        ends = (f"{day.month}/{day.day}/{day.year}" for day in (search.first_day(last), last))
        body["tbs"] = "cdr:1,cd_min:{},cd_max:{}".format(*ends)
    elif search.is_recent:
        body["tbs"] = "qdr:w"

    def ask(path: str, field: str) -> list[Page]:
        url = f"{service.base_url()}/{path}"
        reply = service.ask(lambda key: Request("POST", url, {"X-API-KEY": key}, json=body))
        return read_hits(reply.get(field), now())

    if search.is_recent:
        return ask("news", "news")
    asked = [start(ask, "news", "news"), start(ask, "search", "organic")]
    first, *_ = wait(asked, return_when=FIRST_COMPLETED).done
    wait(asked, timeout=SECOND_LIST_S if not first.exception() and first.result() else None)
    lists = [each.result() for each in asked if each.done() and not each.exception()]
    if not any(lists):  # then a failure of either is a failure
        lists = [each.result() for each in asked]
    return [hit for pair in zip_longest(*lists) for hit in pair if hit]


def search_tavily(service: Service, search: Search) -> list[Page]:
    body = {"query": search.query, "topic": "news", "max_results": MOST_HITS}
    if last := search.last_day:  # an end with no start is ignored
        body |= {"start_date": search.first_day(last).isoformat(), "end_date": last.isoformat()}
    elif search.is_recent:
        body["time_range"] = "week"

    def call_with(key: str) -> Request:
        access = {"Authorization": f"Bearer {key}"} if key else {"X-Tavily-Access-Mode": "keyless"}
        return Request("POST", f"{service.base_url()}/search", access, json=body)

    return read_hits(service.ask(call_with).get("results"), now())


def search_searxng(service: Service, search: Search) -> list[Page]:
    """SearXNG has no end date to set, so only the pages' own dates keep later ones out."""
    params = {"q": search.query, "format": "json", "categories": "news,general"}
    if search.is_recent and not search.last_day:
        params["time_range"] = "month"  # it documents no week
    reply = service.ask(lambda _: Request("GET", f"{service.base_url()}/search", params=params))
    if not reply.get("results") and reply.get("unresponsive_engines"):
        raise service.error("could not reach its engines. Try again later.")
    return read_hits(reply.get("results"), now())


def search_google(service: Service, search: Search) -> list[Page]:
    """Google's client writes the request, and we send it: its own sending keeps no deadline."""
    engine = service.request.settings.get("google_engine_id")
    options = {"q": search.query, "cx": engine, "num": MOST_HITS}
    if last := search.last_day:
        options["sort"] = f"date:r:{search.first_day(last):%Y%m%d}:{last:%Y%m%d}"
    elif search.is_recent:
        options["dateRestrict"] = f"d{WEEK.days}"
    call = _google_client(service.base_url()).list(**options)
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
