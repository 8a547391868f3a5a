import pytest

from mechsight_core.markets.yahoo_client import load_yfinance


@pytest.fixture(scope="session")
def own_cookie_folder(tmp_path_factory):
    load_yfinance().set_tz_cache_location(str(tmp_path_factory.mktemp("yfinance")))
