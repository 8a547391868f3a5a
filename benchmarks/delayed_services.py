"""A loopback model, search service and web of real pages, each with a set delay."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from prediction_sentence_embedding import run

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.forecast_replies import forecast_reply
from support.loopback import Call, Response, serve
from support.openai_server import completion, openai_settings, schema_name
from support.web_server import Story, web_server

QUESTION = "Will the company announce a new product by 31 December 2030?"
QUERIES = ["company product launch", "company earnings call", "company rumours"]


@dataclass(frozen=True, slots=True)
class Delays:
    queries: float = 0
    search: float = 0
    slowest_page: float = 0  # the others are spread evenly up to it
    stuck_page: float = 0  # the last result's
    forecast: float = 0

    @property
    def floor(self) -> float:
        return self.queries + self.search + self.slowest_page + self.forecast


@contextmanager
def delayed_services(pages: Sequence[str], delays: Delays) -> Iterator[dict[str, str]]:
    """Yield the settings that point the forecaster at servers which find and serve `pages`."""

    def model(call: Call) -> Response:
        if schema_name(call) == "Queries":
            return replace(completion({"queries": QUERIES}), delay_s=delays.queries)
        return replace(forecast_reply(call), delay_s=delays.forecast)

    waits = [delays.slowest_page * n / (len(pages) - 1) for n in range(1, len(pages))]
    stories = [
        Story("", "", response=Response(html, content_type="text/html", delay_s=wait))
        for html, wait in zip(pages, [*waits, delays.stuck_page], strict=True)
    ]
    with web_server(stories) as web, serve(model) as model_server:
        hits = [{"link": f"{web.url}/page/{number}"} for number in range(len(pages))]
        found = Response({"news": hits, "organic": hits}, delay_s=delays.search)
        with serve(lambda _: found) as search:
            yield {**web.settings, "serper_base_url": search.url, **openai_settings(model_server)}


def forecast(settings: dict[str, str], **kwargs: Any) -> int:
    """Return how many pages were read."""
    result, _, metadata = run(
        tool="prediction-sentence-embedding", prompt=QUESTION, api_keys=settings, **kwargs
    )
    if metadata["status"] != "ok":
        raise SystemExit(result)
    return len(metadata["sources"])
