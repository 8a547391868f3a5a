"""The search services that the operator set up, each standing in for the one before it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ServiceError, SetupError
from mechsight_core.extras import require_extra
from mechsight_core.request import Request
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.web.providers import (
    Search,
    search_google,
    search_searxng,
    search_serper,
    search_tavily,
)
from prediction_sentence_embedding.web.service import Service
from prediction_sentence_embedding.web.transport import Lines

HAND_OVER_S = 6.0  # a silent service is given up on this soon, if there is another


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    search: Callable[[Service, Search], list[Page]]
    key_setting: str
    needs: tuple[str, ...]  # the settings it cannot do without


PROVIDERS = {
    "serper": Provider("Serper", search_serper, "serperapi", ("serperapi",)),
    "tavily": Provider("Tavily", search_tavily, "tavily", ()),
    "searxng": Provider("SearXNG", search_searxng, "searxng_base_url", ("searxng_base_url",)),
    "google": Provider(
        "Google", search_google, "google_api_key", ("google_api_key", "google_engine_id")
    ),
}
# Not Google: its API has ended, and a Mech's template holds a dummy key for it.
CHOSEN_BY_KEY = ("serper", "tavily", "searxng")


def provider_names(settings: Settings) -> list[str]:
    """The one named, then those whose key or address is set. With neither, Tavily's free use."""
    keyed = [name for name in CHOSEN_BY_KEY if settings.get(PROVIDERS[name].key_setting)]
    names = dict.fromkeys(filter(None, [settings.choice("search_provider"), *keyed]))
    return list(names) or ["tavily"]


class Searcher:
    """One request's searches. It remembers which failed, and asks those services last."""

    def __init__(self, request: Request) -> None:
        self.failures: list[dict[str, str]] = []
        self._request = request
        self._providers = [PROVIDERS[name] for name in provider_names(request.settings)]
        first = self._providers[0]
        if missing := [setting for setting in first.needs if not request.settings.get(setting)]:
            raise SetupError(
                f"To search with {first.name}, the operator must set {' and '.join(missing)}."
            )
        if first is PROVIDERS["google"]:
            require_extra("google", "Google search")

    def __call__(self, search: Search, lines: Lines, within: Deadline) -> list[Page]:
        failed = {failure["service"] for failure in self.failures}
        providers = sorted(self._providers, key=lambda provider: provider.name in failed)
        errors = []
        for provider in providers:
            service = Service(provider.name, provider.key_setting, self._request, lines)
            turn = within
            if provider is not providers[-1]:
                turn = within.within(min(HAND_OVER_S, within.remaining() / 2))
            try:
                asking = partial(provider.search, service, search)
                return turn.call(asking, f"the search service ({provider.name})")
            except ServiceError as error:
                if lines.closed.is_set():  # we hung up, and have counted it as late
                    raise
                errors.append(error)
                failure = {"query": search.query, "service": provider.name, "error": str(error)}
                self.failures.append(failure)
        raise errors[0] if len(errors) == 1 else ServiceError(" ".join(map(str, errors)))
