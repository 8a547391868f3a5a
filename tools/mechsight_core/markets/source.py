"""Where prices come from: the operator's folder of files, or else Yahoo."""

from datetime import date
from typing import Protocol

from mechsight_core.deadline import Deadline
from mechsight_core.markets.folder import PriceFolder
from mechsight_core.markets.history import History
from mechsight_core.markets.yahoo import Yahoo
from mechsight_core.settings import Settings


class PriceSource(Protocol):
    """Both methods raise NoData for what the source lacks, and another ToolError if it fails."""

    def history(self, symbol: str, first: date | None = None, last: date | None = None) -> History:
        """At least the days from `first` to `last`; None is as far as the data goes.

        It may hold later days too, so call `known_at` on it.
        """

    def share_count(self, history: History, day: date) -> float:
        """The whole company on `day`, all classes counted, in shares of this symbol."""


def price_source(settings: Settings, deadline: Deadline) -> PriceSource:
    if folder := settings.folder("prices_dir"):
        return PriceFolder(folder)
    return Yahoo(settings.get("yahoo_base_url"), deadline)
