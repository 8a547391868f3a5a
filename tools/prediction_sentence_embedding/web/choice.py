"""The search service that the operator chose, behind one function."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from mechsight_core.errors import SetupError
from mechsight_core.extras import require_extra
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.web.providers import (
    search_google,
    search_searxng,
    search_serper,
    search_tavily,
)
from prediction_sentence_embedding.web.service import Service
from prediction_sentence_embedding.web.transport import Lines

# Takes a query and the last day allowed, if any. Returns hits, best first, whose text is a snippet.
Search = Callable[[str, date | None], list[Page]]


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    search: Callable[[Service, str, date | None], list[Page]]
    key_setting: str
    needs: tuple[str, ...]  # the settings it cannot do without


# Unless the operator names one, the first whose key or address is set.
PROVIDERS = {
    "serper": Provider("Serper", search_serper, "serperapi", ("serperapi",)),
    "tavily": Provider("Tavily", search_tavily, "tavily", ()),
    "searxng": Provider("SearXNG", search_searxng, "searxng_base_url", ("searxng_base_url",)),
    "google": Provider(
        "Google", search_google, "google_api_key", ("google_api_key", "google_engine_id")
    ),
}


def provider_name(settings: Settings) -> str:
    keyed = (name for name, provider in PROVIDERS.items() if settings.get(provider.key_setting))
    return settings.choice("search_provider") or next(keyed, "tavily")


def web_search(settings: Settings, lines: Lines) -> Search:
    name = provider_name(settings)
    provider = PROVIDERS[name]
    if missing := [setting for setting in provider.needs if not settings.get(setting)]:
        raise SetupError(
            f"To search with {provider.name}, the operator must set {' and '.join(missing)}."
        )
    if name == "google":
        require_extra("google", "Google search")
    return partial(provider.search, Service(provider.name, provider.key_setting, settings, lines))
