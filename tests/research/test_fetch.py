import gzip
import itertools
import shutil
import socket
import ssl
import subprocess
import threading
from concurrent.futures import wait
from contextlib import suppress

import pytest

from mechsight_core.deadline import start
from mechsight_core.errors import ServiceError
from prediction_sentence_embedding.pages.page import MOST_PAGE_BYTES
from prediction_sentence_embedding.web import addresses, transport
from prediction_sentence_embedding.web.addresses import is_public
from prediction_sentence_embedding.web.fetch import MOST_REDIRECTS, fetch_page
from prediction_sentence_embedding.web.transport import Lines
from support.loopback import Response, closed_url, serve, trickle

PAGE = Response("<p>Hello</p>", content_type="text/html")


def fetch(url, public_only=False):
    with suppress(ServiceError):
        return fetch_page(url, Lines(), lambda _: not public_only)


def redirect(to):
    return Response(status=302, headers={"Location": to})


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.8 "
    "224.0.0.1 255.255.255.255 168.63.129.16 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 "
    "::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2001::1".split(),
)
def test_special_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_ordinary_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_host_is_never_connected_to(host):
    with serve(lambda _: PAGE) as server:
        url = server.url.replace("127.0.0.1", host)
        assert fetch(url, public_only=True) is None
        assert not server.calls
        assert fetch(url).body == b"<p>Hello</p>"


def test_the_address_is_checked_again_after_a_redirect(monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(addresses, "is_public", lambda _: next(verdicts))
    with serve(lambda _: PAGE) as private, serve(lambda _: redirect(private.url)) as public:
        assert fetch(public.url, public_only=True) is None
    assert (len(public.calls), len(private.calls)) == (1, 0)


def test_proxy_variables_do_not_get_round_the_address_check(monkeypatch):
    with serve(lambda _: PAGE) as proxy, serve(lambda _: PAGE) as site:
        monkeypatch.setattr(addresses, "is_public", lambda _: True)
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert fetch(site.url, public_only=True)
    assert not proxy.calls


def test_redirects_are_followed_under_our_own_name():
    with serve(lambda call: PAGE if call.path == "/new" else redirect("/new")) as server:
        assert fetch(server.url).body == b"<p>Hello</p>"
    assert "Mechsight" in server.calls[1].headers["User-Agent"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
@pytest.mark.parametrize(
    ("trusted", "host", "is_read"),
    [(True, "localhost", True), (True, "127.0.0.1", False), (False, "localhost", False)],
)
def test_certificates_and_their_names_are_checked(tmp_path, monkeypatch, trusted, host, is_read):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key "
    make += "-out cert -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cert") if trusted else "")
    monkeypatch.setattr(transport, "_tls_context", transport._tls_context.__wrapped__)
    monkeypatch.setattr(addresses, "is_public", lambda _: True)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(10)
        fetching = start(fetch, f"https://{host}:{listener.getsockname()[1]}", public_only=True)
        with suppress(OSError), tls.wrap_socket(listener.accept()[0], server_side=True) as peer:
            peer.recv(10_000)
            peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nHi")
        assert bool(fetching.result(timeout=10)) == is_read


def test_a_redirect_loop_ends():
    with serve(lambda _: redirect("/again")) as server:
        assert fetch(server.url) is None
    assert len(server.calls) == MOST_REDIRECTS + 1


@pytest.mark.parametrize("url", ["", "no scheme", "http://", "http://[", "gopher://127.0.0.1:{}/"])
def test_an_address_that_is_not_a_web_page_gives_nothing(url):
    with serve(lambda _: PAGE) as server:
        assert fetch(url.format(server.url.rpartition(":")[2])) is None
    assert not server.calls


def test_a_refused_connection_gives_nothing():
    assert fetch(closed_url()) is None


@pytest.mark.parametrize(
    "unwanted",
    [
        {"content_type": "application/pdf"},
        {"content_type": "text/html", "status": 403},
        {"content_type": "text/html", "headers": {"Content-Encoding": "gzip, gzip"}},
    ],
)
def test_an_unwanted_body_is_not_waited_for(unwanted):
    with serve(lambda _: Response(trickle(), **unwanted)) as server:
        assert start(fetch, server.url).result(timeout=5) is None


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (itertools.repeat(b"<p>more</p>" * 10_000), {}),
        (gzip.compress(b" " * 10 * MOST_PAGE_BYTES, 1), {"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "compression bomb"],
)
def test_no_more_than_the_cap_is_read(body, headers):
    with serve(lambda _: Response(body, content_type="text/html", headers=headers)) as server:
        assert len(fetch(server.url).body) == MOST_PAGE_BYTES


@pytest.mark.parametrize(
    "opening", [b"", b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n<p>"]
)
def test_hanging_up_frees_the_thread_and_the_socket(opening):
    lines = Lines()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        fetching = start(fetch_page, url, lines, lambda _: True)
        with listener.accept()[0] as peer:
            peer.settimeout(5)
            peer.recv(10_000)
            peer.sendall(opening)
            threading.Timer(0.05, lines.hang_up).start()
            assert wait([fetching], timeout=5).done
            assert peer.recv(1) == b""
