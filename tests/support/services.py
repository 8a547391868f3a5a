"""Every outside service at once, each healthy unless it is given a fault."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from support.forecast_replies import forecast_reply
from support.loopback import Call, Response, serve
from support.openai_server import KEY
from support.web_server import STORIES
from support.yahoo_server import FakeYahoo

SEARCH_KEY = "serper-loopback-secret"
FORECAST = {
    "tool": "prediction-sentence-embedding",
    "prompt": "Will the Port Avel bridge open by 30 June 2099?",
}
STOCK = {"tool": "stock-price-chat", "prompt": "What did Apple close at on 28 August 2020?"}


@dataclass
class Services:
    url: str = ""
    calls: list[Call] = field(default_factory=list)
    # By service: model, search, page or yahoo. A fault that returns None lets that call through.
    faults: dict[str, Callable[[Call], Response | None]] = field(default_factory=dict)
    yahoo: FakeYahoo = field(default_factory=FakeYahoo)

    @property
    def settings(self) -> dict[str, str]:
        return {
            "openai": KEY,
            "openai_base_url": f"{self.url}/model",
            "serperapi": SEARCH_KEY,
            "serper_base_url": f"{self.url}/search",
            "yahoo_base_url": f"{self.url}/yahoo",
            "allow_private_hosts": "true",
            "reuse_s": "0",
        }

    def calls_to(self, service: str) -> list[Call]:
        return [call for call in self.calls if call.path.startswith(f"/{service}/")]

    def __call__(self, call: Call) -> Response:
        service = call.path.split("/")[1]
        if service in self.faults and (response := self.faults[service](call)):
            return response
        healthy = {"model": forecast_reply, "search": self.hits, "page": page, "yahoo": self.yahoo}
        return healthy[service](call)

    def hits(self, call: Call) -> Response:
        hits = [
            {"title": story.title, "link": f"{self.url}/page/{n}", "snippet": story.text[:80]}
            for n, story in enumerate(STORIES)
        ]
        return Response({"news" if call.path.endswith("/news") else "organic": hits})


def page(call: Call) -> Response:
    return Response(STORIES[int(call.path.rpartition("/")[2])].html, content_type="text/html")


@contextmanager
def serve_everything() -> Iterator[Services]:
    services = Services()
    with serve(services) as server:
        services.url, services.calls = server.url, server.calls
        yield services
