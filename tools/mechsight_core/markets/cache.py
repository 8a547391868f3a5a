"""Histories kept between requests, bounded by the bars they hold."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from mechsight_core.markets.history import History

Stamp = TypeVar("Stamp")
MOST_BARS = 200_000  # about 55 MB: twenty symbols of forty years each
MOST_HISTORIES = 256


class HistoryCache(Generic[Stamp]):
    """The least recently used go first. A stamp tells its owner if an entry still holds."""

    def __init__(self, most_bars: int = MOST_BARS) -> None:
        self._entries: OrderedDict[Hashable, tuple[History, Stamp]] = OrderedDict()
        self._most_bars = most_bars
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> tuple[History, Stamp] | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: Hashable, history: History, stamp: Stamp) -> None:
        with self._lock:
            self._entries[key] = history, stamp
            self._entries.move_to_end(key)
            while len(self._entries) > MOST_HISTORIES or self._bars() > self._most_bars:
                self._entries.popitem(last=False)

    def _bars(self) -> int:
        return sum(len(history.bars) for history, _ in self._entries.values())
