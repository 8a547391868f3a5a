"""A loopback HTTP server whose behaviour is one function."""

import json
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass(frozen=True)
class Response:
    """A dict or list is sent as JSON, and an iterator chunk by chunk until the client leaves."""

    body: Any = b""
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)
    delay_s: float = 0  # cut short when the server stops


@dataclass(frozen=True)
class Server:
    url: str
    calls: list[Call]


def trickle(pause_s: float = 0.05, chunks: int = 400) -> Iterable[bytes]:
    for _ in range(chunks):
        yield b" "
        time.sleep(pause_s)


def closed_url() -> str:
    """An address where connections are refused."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def serve(respond: Callable[[Call], Response], host: str = "127.0.0.1") -> Iterator[Server]:
    calls: list[Call] = []
    stopped = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            url = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            call = Call(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
            calls.append(call)
            response = respond(call)
            stopped.wait(response.delay_s)
            with suppress(ConnectionError):
                _write(self, response, stopped)

        do_GET = do_POST = answer

        def log_message(self, *_: Any) -> None:
            pass

    class Listener(ThreadingHTTPServer):
        request_queue_size = 128

    with Listener((host, 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Server(f"http://{host}:{listener.server_port}", calls)
        finally:
            stopped.set()
            listener.shutdown()


def _write(handler: BaseHTTPRequestHandler, response: Response, stopped: threading.Event) -> None:
    body = json.dumps(response.body) if isinstance(response.body, dict | list) else response.body
    body = body.encode() if isinstance(body, str) else body
    headers = {"Content-Type": response.content_type}
    if isinstance(body, bytes):
        headers["Content-Length"] = str(len(body))
    handler.send_response(response.status)
    for name, value in {**headers, **response.headers}.items():
        handler.send_header(name, value)
    handler.end_headers()
    for chunk in [body] if isinstance(body, bytes) else body:
        if stopped.is_set():
            return
        handler.wfile.write(chunk)
