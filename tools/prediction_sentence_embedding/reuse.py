"""Findings kept for a while, since traders ask about one market again and again."""

import hashlib
import pickle
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from mechsight_core.setting_table import SETTINGS
from prediction_sentence_embedding.pages.dates import is_past
from prediction_sentence_embedding.study import Findings, Study
from prediction_sentence_embedding.variants import VARIANTS

NEWS = 0.05  # a price, or a computed probability, that has moved further than this
MOST_BYTES = 32_000_000
WAITING_SHARE = 0.5  # of a request's time, for a twin that is already at work


@dataclass(frozen=True, slots=True)
class Entry:
    findings: bytes  # pickled: the size is then known, and no caller can change what is kept
    prices: dict[str, float]
    made_at: float  # by the wall clock, which also runs while the machine sleeps

    def has_missed_news(self, prices: dict[str, float]) -> bool:
        return any(
            name not in self.prices or round(abs(price - self.prices[name]), 6) > NEWS
            for name, price in prices.items()
        )


class Store:
    """Past `most_bytes`, the oldest entries go."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._entries: dict[bytes, Entry] = {}
        self._turns: WeakValueDictionary[bytes, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: bytes) -> Entry | None:
        return self._entries.get(key)

    def put(self, key: bytes, entry: Entry) -> None:
        with self._lock:
            self._drop(key)
            self._entries[key] = entry
            self._room -= len(entry.findings)
            while self._room < 0:
                self._drop(next(iter(self._entries)))

    @contextmanager
    def turn(self, key: bytes, most_wait_s: float) -> Iterator[None]:
        """One at a time for each key, though nobody waits for ever."""
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        is_ours = turn.acquire(timeout=most_wait_s)
        try:
            yield
        finally:
            if is_ours:
                turn.release()

    def _drop(self, key: bytes) -> None:
        if entry := self._entries.pop(key, None):
            self._room += len(entry.findings)


STORE = Store(MOST_BYTES)


def findings_for(study: Study, market_prob: float | None) -> tuple[Findings, float]:
    """Earlier findings while they still hold, or else new ones; and their age in seconds."""
    most_age_s = study.request.settings.number("reuse_s")
    # Pages from a request or a folder are not in the key, and a question of the past is a backtest.
    if not most_age_s or study.research.origin != "live" or is_past(study.request.as_of):
        return study.carry_out(), 0.0

    def prices() -> dict[str, float]:
        computed = {each.source: each.p_yes for each in study.consultation.advice.estimates}
        return computed if market_prob is None else {**computed, "market": market_prob}

    key = _key(study)
    with STORE.turn(key, study.request.deadline.remaining() * WAITING_SHARE):
        entry, now = STORE.get(key), time.time()
        if entry and 0 <= now - entry.made_at <= most_age_s and not entry.has_missed_news(prices()):
            return pickle.loads(entry.findings), round(now - entry.made_at, 3)
        findings = study.carry_out()
        if findings.found.pages:  # an outage is not worth remembering
            STORE.put(key, Entry(pickle.dumps(findings), prices(), now))
        return findings, 0.0


def _key(study: Study) -> bytes:
    """All that shapes the findings, so that no requester can plant an entry for another."""
    request = study.request
    parts = (
        replace(study.question, market_prob=None, liquidity_usd=None, spread=None),
        request.as_of if request.is_dated else None,
        study.model.model,
        VARIANTS[request.tool].strong,
        # Keys take turns, so only whether there is one counts.
        [
            bool(request.settings.given(name)) if each.is_secret else request.settings.given(name)
            for name, each in SETTINGS.items()
        ],
    )
    return hashlib.sha256(ascii(parts).encode()).digest()
