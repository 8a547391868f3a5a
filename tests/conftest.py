"""Every test is seeded, sees none of the developer's keys, and can reach only loopback."""

import ipaddress
import os
import socket

import pytest
from hypothesis import HealthCheck, settings

from mechsight_core.settings import USUAL_VARIABLES

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fuzz", settings.get_profile("quick"), max_examples=5000, derandomize=False
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure(config):
    config.addinivalue_line("markers", "downloads: may fetch a model from Hugging Face")


@pytest.fixture(autouse=True)
def no_operator_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("MECHSIGHT_") or name in USUAL_VARIABLES.values():
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def only_loopback(request, monkeypatch):
    if request.node.get_closest_marker("downloads"):
        return
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def check(host):
        try:
            allowed = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
        except ValueError:
            allowed = False
        if not allowed:
            raise socket.gaierror(socket.EAI_NONAME, f"Tests may not reach {host}")

    def guarded_look_up(host, *args, **kwargs):
        check(host)
        return look_up(host, *args, **kwargs)

    def guarded_connect(sock, address):
        if sock.family != socket.AF_UNIX:
            check(address[0])
        return connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", guarded_look_up)
    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
