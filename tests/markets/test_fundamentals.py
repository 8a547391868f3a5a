"""Company figures from a stand-in for Yahoo, each in its own unit and only where it was known."""

from contextlib import contextmanager
from datetime import date, datetime, timedelta

import pytest

from mechsight_core.deadline import Deadline
from mechsight_core.markets.fundamentals import Quote, Reported
from mechsight_core.markets.history import NoData
from mechsight_core.markets.source import freshest_price, next_earnings
from mechsight_core.markets.yahoo import Yahoo
from support.loopback import serve
from support.yahoo_server import FakeYahoo, Security, weekdays

pytestmark = pytest.mark.usefixtures("own_cookie_folder")

NOW = datetime.fromisoformat("2024-12-03T23:00+00:00")  # two hours after New York's close
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
QUARTERS = {date(2024, 3, 31): 90e9, date(2024, 6, 30): 85e9, date(2024, 9, 30): 94e9}


@contextmanager
def yahoo(**fields):
    closes = dict.fromkeys(weekdays(date(2024, 11, 1), NOW.date()), 300.0)
    fields["quote"] = {"regularMarketTime": (NOW - 2 * HOUR).timestamp(), **fields.get("quote", {})}
    with serve(FakeYahoo({"ACME": Security("Acme", closes, **fields)})) as server:
        yield Yahoo(server.url, Deadline(10), lambda: NOW)


def test_a_snapshot_has_the_ratios_and_their_day():
    quote = {"trailingPE": 40.9, "epsTrailingTwelveMonths": 7.33, "sharesOutstanding": 13.53e9}
    with yahoo(quote=quote) as source:
        got = source.fundamentals("ACME", NOW).snapshot()
    assert (got.pe, got.eps, got.shares, got.currency, got.day) == (
        40.9,
        7.33,
        13.53e9,
        "USD",
        NOW.date(),
    )


def test_earnings_are_in_pounds_where_prices_and_targets_are_in_pence():
    quote = {"epsTrailingTwelveMonths": -0.26, "epsForward": 0.2, "forwardPE": 1500}
    targets = {
        "targetMeanPrice": {"raw": 350.5},
        "targetLowPrice": {},
        "numberOfAnalystOpinions": 9,
    }
    with yahoo(currency="GBp", quote=quote, summary={"financialData": targets}) as source:
        company = source.fundamentals("ACME", NOW)
        got, aim = company.snapshot(), company.targets()
    assert (got.eps, got.currency, got.pe, got.forward_pe) == (-0.26, "GBP", None, 15)
    assert (aim.mean, aim.low, aim.analysts, aim.currency) == (350.5, None, 9, "GBp")


@pytest.mark.parametrize("figure", ["snapshot", "targets", "next_earnings"])
def test_todays_figures_are_not_given_for_a_past_day(figure):
    with yahoo() as source, pytest.raises(NoData, match="what was known on 2024-12-02"):
        getattr(source.fundamentals("ACME", NOW - DAY), figure)()


def test_accounts_are_in_their_own_currency_and_name_the_periods_there_are():
    series = {"quarterlyTotalRevenue": QUARTERS}
    with yahoo(series=series, quote={"financialCurrency": "CNY"}) as source:
        revenue = source.fundamentals("ACME", NOW).statement("revenue", "quarter")
        with pytest.raises(NoData, match="no net income by year"):
            source.fundamentals("ACME", NOW).statement("net_income", "year")
    assert revenue.latest() == Reported(date(2024, 9, 30), 3, 94e9, "CNY")
    with pytest.raises(NoData, match="ended 2024-03-31, 2024-06-30"):
        revenue.ending_within(date(2019, 1, 1), date(2019, 12, 31))


def test_accounts_are_not_known_on_the_day_that_their_period_ends():
    at = datetime.fromisoformat("2024-07-10T12:00+00:00")
    with yahoo(series={"quarterlyTotalRevenue": QUARTERS}) as source:
        revenue = source.fundamentals("ACME", at).statement("revenue", "quarter")
    assert [one.value for one in revenue.periods] == [90e9]
    with pytest.raises(NoData, match="may not have been known"):
        revenue.latest()


def test_the_next_earnings_are_never_the_last():
    last, coming = (NOW - 30 * DAY).timestamp(), (NOW + 58 * DAY).timestamp()
    calendar = {"earnings": {"earningsDate": [{"raw": coming}, {"raw": coming + 4 * 86_400}]}}
    with yahoo(quote={"earningsTimestamp": last}) as source:
        assert next_earnings(source, "ACME", NOW) is None
    with yahoo(quote={"earningsTimestamp": last}, summary={"calendarEvents": calendar}) as source:
        got = next_earnings(source, "ACME", NOW)
    assert (got.day, got.last_day, got.is_estimate) == (date(2025, 1, 30), date(2025, 2, 3), True)
    with yahoo(quote={"earningsTimestamp": coming}) as source:
        assert not next_earnings(source, "ACME", NOW).is_estimate
        assert next_earnings(source, "ACME", NOW - DAY) is None


def test_the_freshest_price_is_after_hours_but_never_later_than_the_question():
    quote = {"postMarketPrice": 280, "postMarketTime": (NOW - HOUR).timestamp()}
    quote |= {"preMarketPrice": 310, "preMarketTime": (NOW - 10 * HOUR).timestamp()}
    with yahoo(quote=quote) as source:
        history = source.history("ACME")
        assert freshest_price(source, history, NOW) == Quote(280, NOW - HOUR, "post")
        assert freshest_price(source, history, NOW - 1.5 * HOUR) is None
