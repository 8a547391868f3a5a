"""The real yfinance against a loopback stand-in."""

import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta

import pytest

from mechsight_core.deadline import Deadline
from mechsight_core.errors import BadRequest, DeadlineExceeded, ServiceError
from mechsight_core.markets.history import Dividend, NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.yahoo import Yahoo
from mechsight_core.markets.yahoo_client import load_yfinance
from support.loopback import Response, closed_url, serve, trickle
from support.yahoo_server import FakeYahoo, Security, weekdays

NOW = datetime.fromisoformat("2024-12-03T16:00+00:00")  # New York is trading
DAYS = weekdays(date(2024, 1, 2), NOW.date())
MARCH = date(2024, 3, 1)

pytestmark = pytest.mark.usefixtures("own_cookie_folder")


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

    with serve(respond) as server, ThreadPoolExecutor(3) as pool:
        assert all(one.bars for one in pool.map(yahoo(server).history, "ABC"))


def test_search_puts_the_home_exchange_first():
    found = {
        "BAMXF": Security("BMW AG", {}, exchange="PNK"),
        "BMW/X": Security("BMW AG", {}),
        "BMW.DE": Security("BMW\x1b AG", {}, exchange="GER"),
    }
    with serve(FakeYahoo(found)) as server:
        hits = yahoo(server).search("bmw")
    assert [(hit.symbol, hit.name) for hit in hits] == [("BMW.DE", "BMW AG"), ("BAMXF", "BMW AG")]


def share_count(day, **fields):
    with serve(acme(**fields)) as server:
        return yahoo(server).share_count(yahoo(server).history("ACME"), day)


def test_a_share_count_is_the_whole_companys_and_allows_for_pence():
    assert share_count(NOW.date(), market_cap=5e9) == 1e8
    assert share_count(NOW.date(), market_cap=5e9, currency="GBp") == 1e10


def test_a_past_share_count_needs_reports_that_cover_every_class():
    counts = {date(2024, 2, 1): 120_000_000, date(2024, 11, 1): 100_000_000}
    assert share_count(MARCH, market_cap=5e9, share_counts=counts) == 120_000_000
    with pytest.raises(NoData, match="no sure count"):
        share_count(MARCH, market_cap=1e10, share_counts=counts)


def test_a_funds_size_is_its_net_assets():
    assert share_count(NOW.date(), kind="ETF", market_cap=2e9, quote={"netAssets": 3e9}) == 6e7


def test_a_symbol_and_a_search_find_a_mutual_fund():
    with serve(acme(kind="MUTUALFUND")) as server:
        found = [yahoo(server).listing("ACME"), *yahoo(server).search("acme")]
        assert yahoo(server).listing("NONE") is None
    assert found == [Listing("ACME", "Acme", "fund")] * 2


def test_payouts_keep_their_kind_and_currency():
    june, july = date(2024, 6, 12), date(2024, 7, 12)
    paid = {MARCH: {"amount": 7.857}, june: {"amount": 0.47, "currency": "USD"}}
    paid[july] = {"amount": 0.5, "currency": "GBP"}
    events = {"dividends": paid, "capitalGains": {MARCH: {"amount": 6.42}}}
    with serve(acme(currency="GBp", events=events)) as server:
        got = yahoo(server).history("ACME")
    assert got.dividends == (
        Dividend(MARCH, 1.437),
        Dividend(june, 0.47, "USD"),
        Dividend(july, 50),
    )
    assert got.capital_gains == (Dividend(MARCH, 6.42),)
    assert "capitalGains" in server.calls[-1].query["events"]


def test_all_time_keeps_within_a_hundred_years():
    with serve(acme()) as server:
        yahoo(server).history("ACME")
    asked = server.calls[-1].query
    assert int(asked["period2"]) - int(asked["period1"]) < 100 * 365 * 86_400


@pytest.mark.parametrize("splits", [{}, {NOW.date(): (10, 1)}])
def test_a_split_this_morning_is_no_crash(splits):
    fake = acme(splits=splits)
    fake.securities["ACME"].closes[NOW.date()] = 5.04
    with serve(fake) as server:
        got = yahoo(server).history("ACME")
    assert (got.bars[-1].close, bool(got.jumps)) == (50, not splits)


def test_a_null_last_close_is_taken_from_the_quote_beside_it():
    evening = NOW + timedelta(hours=8)
    fake = acme(meta={"regularMarketPrice": 51.5, "regularMarketTime": NOW.timestamp() + 5 * 3600})
    fake.securities["ACME"].closes[NOW.date()] = None
    with serve(fake) as server:
        last = yahoo(server, evening).history("ACME").bars[-1]
    assert (last.day, last.close) == (NOW.date(), 51.5)


def test_a_delayed_quote_is_not_kept_as_the_close():
    end = datetime.fromisoformat("2024-12-03T16:30+00:00")
    hours = {"regular": {"start": end.timestamp() - 8.5 * 3600, "end": end.timestamp()}}
    fake = acme(zone="Europe/London", meta={"currentTradingPeriod": hours})
    with serve(fake) as server:
        early = yahoo(server, end + timedelta(minutes=16)).history("ACME", MARCH, end.date())
        fake.securities["ACME"].closes[end.date()] = 51
        late = yahoo(server, end + timedelta(hours=1)).history("ACME", MARCH, end.date())
    assert (early.live.bar.close, late.live, late.bars[-1].close) == (50, None, 51)


@pytest.mark.parametrize(("delay", "is_close"), [(0, True), (15, False)])
def test_in_new_york_only_a_quote_from_the_bell_on_is_soon_the_close(delay, is_close):
    now = datetime.fromisoformat("2024-12-03T16:10-05:00")
    with serve(acme(meta={"regularMarketTime": now.timestamp() - 60 * delay})) as server:
        assert (yahoo(server, now).history("ACME").live is None) == is_close


def test_a_close_fetched_on_its_own_day_is_fetched_again():
    fake, evening, today = acme(), NOW + timedelta(hours=6), NOW.date()
    with serve(fake) as server:
        assert yahoo(server, evening).history("ACME", MARCH, today).bars[-1].day == today
        fake.securities["ACME"].closes[today] = 51
        later = yahoo(server, evening + timedelta(minutes=5)).history("ACME", MARCH, today)
    assert later.bars[-1].close == 51


def test_a_currency_pairs_close_is_the_next_days_open():
    opens, days = [1.1221, 1.1171, 1.1163], DAYS[:3]
    quote = {"open": opens, "close": opens, "high": [1.13] * 3, "low": [1.11] * 3}
    stamps = [(day - date(1970, 1, 1)).total_seconds() for day in days]
    chart = {"meta": {"exchangeTimezoneName": "Europe/London"}, "timestamp": stamps}
    chart["indicators"] = {"quote": [quote]}
    with serve(lambda _: Response({"chart": {"result": [chart]}})) as server:
        assert [bar.close for bar in yahoo(server).history("EURUSD=X").bars] == opens[1:]
        chart["meta"] |= {"regularMarketPrice": 1.1164, "regularMarketTime": stamps[-1] + 80_000}
        assert yahoo(server).history("GBPUSD=X").bars[-1].close == 1.1164


def test_prices_need_no_cookie_unless_yahoo_asks_for_one():
    fake, refusing = acme(), []

    def respond(call):
        is_refused = refusing and "/chart/" in call.path and "crumb" not in call.query
        return Response("Unauthorized", 401, "text/plain") if is_refused else fake(call)

    with serve(respond) as server:
        assert yahoo(server).history("ACME", MARCH).bars
        assert len(server.calls) == 1
        refusing.append(True)
        assert yahoo(server).history("ACME").bars


def test_a_private_name_that_yfinance_drops_fails_no_call(monkeypatch):
    monkeypatch.delattr(load_yfinance().cache._CookieDBManager, "close_db")
    assert share_count(NOW.date(), market_cap=5e9) == 1e8


def test_a_cache_folder_that_cannot_be_written_is_survived(tmp_path):
    (tmp_path / "file").touch()  # nothing can be made under a file, even by root
    script = (
        "import sys\n"
        "from mechsight_core.markets.yahoo import Deadline, Yahoo\n"
        "from mechsight_core.markets.yahoo_client import load_yfinance\n"
        "load_yfinance().set_tz_cache_location(sys.argv[2])\n"
        "yahoo = Yahoo(sys.argv[1], Deadline(60))\n"
        "print(yahoo.fundamentals('ACME', yahoo.clock()).snapshot().currency)"
    )
    with serve(acme()) as server:
        command = [sys.executable, "-c", script, server.url, str(tmp_path / "file" / "cache")]
        assert subprocess.check_output(command, text=True) == "USD\n"
