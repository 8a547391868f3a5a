"""The real yfinance against a loopback stand-in."""

import itertools
import subprocess
import sys
import threading
from datetime import date, datetime, timedelta

import pytest

from mechsight_core.deadline import Deadline
from mechsight_core.errors import BadRequest, DeadlineExceeded, ServiceError
from mechsight_core.markets.history import NoData
from mechsight_core.markets.yahoo import Yahoo
from mechsight_core.markets.yahoo_client import load_yfinance
from support.loopback import Response, closed_url, serve, trickle
from support.prices import answer, history, on, period
from support.yahoo_server import FakeYahoo, Security, weekdays

NOW = datetime.fromisoformat("2024-12-03T16:00+00:00")  # New York is trading
DAYS = weekdays(date(2024, 1, 2), NOW.date())
MARCH = date(2024, 3, 1)


@pytest.fixture(autouse=True, scope="module")
def own_cookie_folder(tmp_path_factory):
    load_yfinance().set_tz_cache_location(str(tmp_path_factory.mktemp("yfinance")))


def acme(**fields):
    return FakeYahoo({"ACME": Security("Acme", dict.fromkeys(DAYS, 50.0), **fields)})


def yahoo(server, now=NOW, seconds=10):
    return Yahoo(server.url, Deadline(seconds), lambda: now)


def charts(server):
    return sum("/chart/" in call.path for call in server.calls)


def test_prices_come_back_as_traded_with_the_running_day_apart():
    fake = acme(splits={date(2024, 6, 10): (4, 1)}, dividends={MARCH: 0.25})
    fake.securities["ACME"].closes[date(2024, 3, 4)] = None
    with serve(fake) as server:
        got = yahoo(server).history("ACME", MARCH, date(2024, 3, 8))
    bar = got.last_by(date(2024, 3, 4))
    assert (bar.day, bar.close, bar.volume, got.dividends[0].amount) == (MARCH, 200, 250_000, 1)
    assert (got.bars[-1].day, got.live.bar.day) == (date(2024, 12, 2), NOW.date())
    assert got.listed_on == DAYS[0]


def test_days_are_the_exchanges_own():
    sydney = Security("Acme", {MARCH: 40.0}, currency="AUD", zone="Australia/Sydney")
    with serve(FakeYahoo({"ACME.AX": sydney})) as server:
        assert yahoo(server).history("ACME.AX").bars[0].day == MARCH


def test_finished_days_are_kept_and_the_latest_is_fetched_again():
    with serve(acme()) as server:
        yahoo(server).history("ACME", MARCH, MARCH)
        later = yahoo(server, NOW + timedelta(hours=1))
        later.history("ACME", date(2024, 5, 1), date(2024, 5, 1))
        assert charts(server) == 1
        later.history("ACME", MARCH)
        later.history("ACME", date(2024, 2, 1), MARCH)
        assert charts(server) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Response("Too Many Requests", 429, "text/plain"), "limiting requests"),
        (Response("<html>Down</html>", 503, "text/html"), "HTTP 503"),
        (Response("<html>Sign in</html>", 200, "text/html"), "could not be read"),
        (Response("<html>No such page</html>", 404, "text/html"), "could not be read"),
        (Response('{"chart": {"res'), "could not be read"),
        (Response({"chart": {"result": [{"meta": 3}]}}), "could not be read"),
    ],
)
def test_an_outage_is_reported_as_one_and_not_remembered(fault, cause):
    fake, faults = acme(), [fault]
    with serve(lambda call: faults[0] if faults else fake(call)) as server:
        with pytest.raises(ServiceError, match=cause):
            yahoo(server).history("ACME", MARCH, MARCH)
        with pytest.raises(ServiceError, match=cause):
            yahoo(server).search("acme")
        faults.clear()
        assert yahoo(server).history("ACME", MARCH, MARCH).bars


def test_a_refused_connection_does_not_give_the_address_away():
    with pytest.raises(ServiceError, match=r"^Yahoo Finance could not be reached\. Try again"):
        Yahoo(closed_url(), Deadline(10)).history("ACME")


def test_a_trickling_reply_ends_at_the_deadline():
    with (
        serve(lambda _: Response(trickle())) as server,
        pytest.raises(DeadlineExceeded, match="Yahoo"),
    ):
        yahoo(server, seconds=0.2).history("ACME")


def test_an_endless_reply_is_cut_off():
    endless = serve(lambda _: Response(itertools.repeat(b" " * 65_536)))
    with endless as server, pytest.raises(ServiceError, match="could not be read"):
        yahoo(server).history("ACME")


def test_an_unknown_symbol_is_no_outage_and_a_malformed_one_is_never_sent():
    with serve(acme()) as server:
        with pytest.raises(BadRequest):
            yahoo(server).history("A/../B?x=1")
        assert not server.calls
        with pytest.raises(NoData, match="delisted or renamed"):
            yahoo(server).history("^NONE")


def test_symbols_are_fetched_side_by_side():
    fake = FakeYahoo(dict.fromkeys("ABC", acme().securities["ACME"]))
    all_asked = threading.Barrier(3, timeout=5)

    def respond(call):
        if "/chart/" in call.path:
            all_asked.wait()
        return fake(call)

    with serve(respond) as server:
        three = (history({}, symbol) for symbol in "ABC")
        assert len(answer("close", on("2024-03-01"), *three, source=yahoo(server)).figures) == 3


def test_search_puts_the_home_exchange_first():
    found = {
        "BAMXF": Security("BMW AG", {}, exchange="PNK"),
        "BMW/X": Security("BMW AG", {}),
        "BMW.DE": Security("BMW\x1b AG", {}, exchange="GER"),
    }
    with serve(FakeYahoo(found)) as server:
        hits = yahoo(server).search("bmw")
    assert [(hit.symbol, hit.name) for hit in hits] == [("BMW.DE", "BMW AG"), ("BAMXF", "BMW AG")]


def market_cap(when, **fields):
    with serve(acme(**fields)) as server:
        at = NOW.isoformat()
        return answer("market_cap", when, history({}), source=yahoo(server), at=at)


def test_a_market_cap_is_the_whole_companys_and_in_pounds_not_pence():
    assert "$5.00 billion" in market_cap(period(), market_cap=5e9).text
    assert "£5.00 billion" in market_cap(period(), market_cap=5e9, currency="GBp").text


def test_a_past_market_cap_needs_counts_that_cover_every_class():
    counts = {date(2024, 2, 1): 120_000_000, date(2024, 11, 1): 100_000_000}
    assert market_cap(on("2024-03-01"), market_cap=5e9, share_counts=counts).value == 6e9
    assert (
        "no sure count" in market_cap(on("2024-03-01"), market_cap=1e10, share_counts=counts).text
    )


def test_a_cache_folder_that_cannot_be_written_is_survived(tmp_path):
    (tmp_path / "file").touch()  # nothing can be made under a file, even by root
    script = (
        "import sys\n"
        "from mechsight_core.markets.source import Deadline, Yahoo\n"
        "from mechsight_core.markets.yahoo_client import load_yfinance\n"
        "load_yfinance().set_tz_cache_location(sys.argv[2])\n"
        "print(Yahoo(sys.argv[1], Deadline(60)).history('ACME').bars[0].close)"
    )
    with serve(acme()) as server:
        command = [sys.executable, "-c", script, server.url, str(tmp_path / "file" / "cache")]
        assert subprocess.check_output(command, text=True) == "50.0\n"
