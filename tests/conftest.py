"""Every test is seeded, sees none of the developer's keys, and can reach only loopback."""

import ipaddress
import os
import re
import socket

import pytest
from hypothesis import HealthCheck, settings

from mechsight_core.setting_table import SETTINGS
from support.loopback import closed_url
from support.services import serve_everything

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


isolation = pytest.MonkeyPatch()
look_up, connect = socket.getaddrinfo, socket.socket.connect


def pytest_configure(config):
    config.addinivalue_line("markers", "downloads: may fetch a model from Hugging Face")
    usual = {setting.variable for setting in SETTINGS.values()}
    for name in list(os.environ):
        if name.startswith("MECHSIGHT_") or name in usual:
            del os.environ[name]
    isolate()


@pytest.fixture(autouse=True)
def network_for_downloads(request):
    if request.node.get_closest_marker("downloads"):
        isolation.undo()
        request.addfinalizer(isolate)


@pytest.fixture
def services():
    with serve_everything() as services:
        yield services


def isolate():
    isolation.setattr(socket, "getaddrinfo", guarded_look_up)
    isolation.setattr(socket.socket, "connect", guarded_connect)
    # Child processes and yfinance's curl are out of the guard's sight, so they get a dead proxy.
    for name in ("http_proxy", "https_proxy"):
        isolation.setenv(name, closed_url())
    isolation.setenv("no_proxy", "localhost,127.0.0.1,127.0.0.2")


def guarded_look_up(host, *args, **kwargs):
    require_loopback(host)
    return look_up(host, *args, **kwargs)


def guarded_connect(sock, address):
    if sock.family != socket.AF_UNIX:
        require_loopback(address[0])
    return connect(sock, address)


def require_loopback(host):
    try:
        allowed = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        allowed = False
    if not allowed:
        raise socket.gaierror(socket.EAI_NONAME, f"Tests may not reach {host}")


def pytest_sessionfinish(session):
    """Where MAY_LACK lists the libraries left out on purpose, any other skip fails the run."""
    if (may_lack := os.environ.get("MAY_LACK")) is None:
        return
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    for report in reporter.stats.get("skipped", []):
        missing = re.search(r"could not import '(\w+)", report.longrepr[2])
        if not missing or missing[1] not in re.findall(r"\w+", may_lack):
            reporter.write_line(f"\nUnexpected skip of {report.nodeid}: {report.longrepr[2]}")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
