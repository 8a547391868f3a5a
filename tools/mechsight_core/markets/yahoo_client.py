"""Yahoo's JSON, fetched through yfinance, which knows the cookies and crumbs that Yahoo wants.

`Ticker.history` is passed over: it remembers failed replies and shows an outage as an unknown
symbol, and the switch against that is shared with every other tool in a Mech's worker.
"""

import sys
import threading
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ServiceError, SetupError

WHAT = "Yahoo Finance"
MOST_WAIT_S = 15
ANSWERED = (200, 400, 404)  # the last two carry Yahoo's word on a symbol or on dates
STREAMING_CLIENT = "websockets.asyncio.client"

_importing = threading.Lock()


def unreadable() -> ServiceError:
    return ServiceError(f"{WHAT} sent a reply that could not be read. Try again later.")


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
    yfinance = load_yfinance()
    client = _redirected_client(base_url) if base_url else yfinance.data.YfData()
    timeout = min(MOST_WAIT_S, deadline.check(WHAT))
    try:
        response = client.get(url, params=dict(params), timeout=timeout)
    except yfinance.exceptions.YFRateLimitError:
        raise ServiceError(f"{WHAT} is limiting requests. Try again in a few minutes.") from None
    except OSError:
        raise ServiceError(f"{WHAT} could not be reached. Try again later.") from None
    if response.status_code not in ANSWERED:
        raise ServiceError(f"{WHAT} is failing (HTTP {response.status_code}). Try again later.")
    try:
        return response.json()
    except (ValueError, RecursionError):
        raise unreadable() from None


@lru_cache(maxsize=4)
def _redirected_client(base_url: str) -> Any:
    """Sends https://HOST/PATH to `base_url`/HOST/PATH."""
    from curl_cffi.requests import Session

    session: Any = Session(impersonate="chrome")
    send = session.request

    def redirect(method: str, url: str, **options: Any) -> Any:
        target = url.removeprefix(f"{urlsplit(url).scheme}://")
        return send(method, f"{base_url.rstrip('/')}/{target}", **options)

    session.request = redirect
    # Calling YfData itself would redirect the one client that the whole process shares.
    return type.__call__(load_yfinance().data.YfData, session)
