"""HTTP calls that can be hung up on, read no more than they are allowed, and stay warm."""

import os
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_environ_proxies
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError

from prediction_sentence_embedding.web.addresses import connect_to_public

CONNECT_S = 5
SILENCE_S = 30
CHUNK_BYTES = 16_384
ENCODINGS = ("identity", "gzip", "deflate")  # others, and stacks of these, can swell without bound
# What a call can raise. requests' errors are OSErrors, and a malformed address is a ValueError.
FAILURES = (OSError, HTTPError, ValueError)


class Lines:
    """The calls made for one request. `hang_up` cuts off those still going.

    A timeout covers one read only, so a server that trickles would keep a thread for ever.
    """

    def __init__(self) -> None:
        self._sockets: dict[int, socket.socket] = {}  # by thread
        self._lock = threading.Lock()
        self.closed = threading.Event()

    def hang_up(self) -> None:
        with self._lock:
            self.closed.set()
            for line in self._sockets.values():
                with suppress(OSError):
                    socket.socket.shutdown(line, socket.SHUT_RDWR)  # beneath any TLS layer

    def watch(self, line: socket.socket) -> None:
        with self._lock:
            if self.closed.is_set():
                raise ConnectionAbortedError
            self._sockets[threading.get_ident()] = line

    @contextmanager
    def call(self, request: requests.Request, *, public_only: bool) -> Iterator[requests.Response]:
        """Yield the response with its body unread. Redirects are the caller's to follow."""
        request.headers["Accept-Encoding"] = "gzip"
        prepared = request.prepare()
        # A proxy would look the host up itself, out of the address check's sight.
        proxies = {} if public_only else get_environ_proxies(str(prepared.url))
        _current_lines.set(self)
        try:
            with _adapter(public_only).send(
                prepared, stream=True, timeout=(CONNECT_S, SILENCE_S), proxies=proxies
            ) as response:
                yield response
        finally:
            with self._lock:
                self._sockets.pop(threading.get_ident(), None)


def read_body(response: requests.Response, most_bytes: int) -> bytes:
    """The first `most_bytes` of the body, counted after decompression."""
    if response.headers.get("Content-Encoding", "identity").lower() not in ENCODINGS:
        raise requests.exceptions.ContentDecodingError
    body = bytearray()
    for chunk in response.iter_content(CHUNK_BYTES):
        body += chunk
        if len(body) >= most_bytes:
            break
    return bytes(body[:most_bytes])


_current_lines: ContextVar[Lines] = ContextVar("lines")


class _Http(HTTPConnection):
    def getresponse(self) -> Any:
        _current_lines.get().watch(self.sock)
        return super().getresponse()


class _PublicHttp(_Http):
    def _new_conn(self) -> socket.socket:
        return connect_to_public(self.host, self.port, CONNECT_S)


class _Https(_Http, HTTPSConnection):
    pass


class _PublicHttps(_PublicHttp, HTTPSConnection):
    pass


class _Adapter(HTTPAdapter):
    """Gives urllib3's pools our connections, and one TLS context between them."""

    def __init__(self, connections: dict[str, type[HTTPConnection]]) -> None:
        super().__init__(pool_connections=8, pool_maxsize=12)
        self._connections = connections

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        pool.ConnectionCls = self._connections[pool.scheme]
        if pool.scheme == "https":
            pool.conn_kw["ssl_context"] = _tls_context()
        return pool

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context verifies. requests would load the authorities for each connection."""


@cache
def _adapter(public_only: bool) -> _Adapter:
    if public_only:
        return _Adapter({"http": _PublicHttp, "https": _PublicHttps})
    return _Adapter({"http": _Http, "https": _Https})


@cache
def _tls_context() -> ssl.SSLContext:
    authorities = os.environ.get("REQUESTS_CA_BUNDLE") or DEFAULT_CA_BUNDLE_PATH
    return ssl.create_default_context(cafile=authorities)
