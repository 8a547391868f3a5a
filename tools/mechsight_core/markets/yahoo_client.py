"""Yahoo's JSON, fetched through yfinance wherever Yahoo wants the cookie and crumb that it knows.

Prices are first asked for without them, so that they do not depend on the cookie's host.
`Ticker.history` is passed over: it remembers failed replies and shows an outage as an unknown
symbol, and the switch against that is shared with every other tool in a Mech's worker.
"""

import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ServiceError, SetupError

WHAT = "Yahoo Finance"
MOST_WAIT_S = 15
MOST_REPLY_BYTES = 10_000_000  # a century of daily bars is about 3 MB
ANSWERED = (200, 400, 404)  # the last two carry Yahoo's word on a symbol or on dates
NEED_NO_COOKIE = ("/finance/chart/", "/finance/search")
WANTS_COOKIE = (401, 403, 429)
STREAMING_CLIENT = "websockets.asyncio.client"

_importing = threading.Lock()


def unreadable() -> ServiceError:
    return ServiceError(f"{WHAT} sent a reply that could not be read. Try again later.")


@contextmanager
def reading() -> Iterator[None]:
    """JSON of another shape than Yahoo's is the service's failure."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise unreadable() from None


def load_yfinance() -> Any:
    """A live Mech pairs yfinance 0.2.59 with websockets 11, which lacks a module that it imports.

    Only price streaming uses that module, so the older one stands in for it during the import.
    """
    with _importing:
        stand_in = "yfinance" not in sys.modules and not find_spec("websockets.asyncio")
        if stand_in:
            sys.modules[STREAMING_CLIENT] = import_module("websockets.client")
        try:
            return import_module("yfinance")
        finally:
            if stand_in:
                del sys.modules[STREAMING_CLIENT]


def get_json(url: str, params: Mapping[str, object], base_url: str, deadline: Deadline) -> Any:
    if base_url and not base_url.startswith(("http://", "https://")):
        raise SetupError("The operator must set yahoo_base_url to an http or https address.")
    return deadline.call(lambda: _get_json(url, params, base_url, deadline), WHAT)


def _get_json(url: str, params: Mapping[str, object], base_url: str, deadline: Deadline) -> Any:
    try:
        response = None
        if any(path in url for path in NEED_NO_COOKIE):
            response = _session(base_url).get(url, params=dict(params), timeout=_wait_s(deadline))
        if response is None or response.status_code in WANTS_COOKIE:
            response = _get_with_cookie(url, params, base_url, deadline)
    except OSError:
        raise ServiceError(f"{WHAT} could not be reached. Try again later.") from None
    if response.status_code not in ANSWERED:
        raise ServiceError(f"{WHAT} is failing (HTTP {response.status_code}). Try again later.")
    try:
        return response.json()
    except (ValueError, RecursionError):
        raise unreadable() from None


def _wait_s(deadline: Deadline) -> float:
    """A little past the deadline, so that it is the deadline that is reported."""
    return deadline.check(WHAT) + 0.5


def _get_with_cookie(
    url: str, params: Mapping[str, object], base_url: str, deadline: Deadline
) -> Any:
    yfinance = load_yfinance()
    try:
        return _client(base_url).get(url, params=dict(params), timeout=_wait_s(deadline))
    except yfinance.exceptions.YFRateLimitError:
        raise ServiceError(f"{WHAT} is limiting requests. Try again in a few minutes.") from None
    finally:
        # Each thread opens the cookie file, which would stay open until the next collection.
        with suppress(AttributeError, TypeError):
            yfinance.cache._CookieDBManager.close_db()


@lru_cache(maxsize=4)
def _client(base_url: str) -> Any:
    try:
        # Calling YfData itself would change the one client that the whole process shares.
        return type.__call__(load_yfinance().data.YfData, _session(base_url))
    except (AttributeError, TypeError):
        raise SetupError(
            "This release of yfinance cannot be used to reach Yahoo's company figures. The "
            "operator can install yfinance 1.9."
        ) from None


@lru_cache(maxsize=4)
def _session(base_url: str) -> Any:
    """With `base_url`, it sends https://HOST/PATH to `base_url`/HOST/PATH."""
    from curl_cffi.curl import CURL_WRITEFUNC_ERROR
    from curl_cffi.requests import Session

    session: Any = Session(impersonate="chrome")
    send = session.request

    def bounded(method: str, url: str, **options: Any) -> Any:
        body = bytearray()

        def keep(chunk: bytes) -> int:
            body.extend(chunk)
            return len(chunk) if len(body) <= MOST_REPLY_BYTES else CURL_WRITEFUNC_ERROR

        if base_url:
            url = f"{base_url.rstrip('/')}/{url.partition('://')[2]}"
        options["timeout"] = min(options.get("timeout", MOST_WAIT_S), MOST_WAIT_S)
        try:
            response = send(method, url, content_callback=keep, **options)
            response.content = bytes(body)
        except OSError:
            if len(body) > MOST_REPLY_BYTES:
                raise unreadable() from None
            raise
        finally:
            body.clear()  # an error's traceback would hold it until the next collection
        return response

    session.request = bounded
    return session
