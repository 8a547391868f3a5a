"""Which day answers, and what is said when it is not the day asked for."""

from datetime import datetime

import pytest

from mechsight_core.markets.history import Bar, Live
from support.asks import answer
from support.prices import day, flat, history, on, period

NOVEMBER = flat("2024-11-01", "2024-11-29", 100) | {"2024-11-27": 127, "2024-11-29": 129}
ACME = history(NOVEMBER)


@pytest.mark.parametrize(
    ("asked", "value", "reason"),
    [("2024-11-28", 127, "Thanksgiving"), ("2024-12-01", 129, "Sunday")],
)
def test_a_closed_day_gives_the_close_before_it_and_says_why(asked, value, reason):
    got = answer("close", on(asked), ACME)
    assert got.value == value
    assert "The market was closed" in got.text and reason in got.text


def test_a_gap_in_the_data_gives_no_figure():
    holed = history({key: close for key, close in NOVEMBER.items() if key != "2024-11-13"})
    got = answer("close", on("2024-11-13"), holed)
    assert not got.figures and "has a gap" in got.text
    assert "lacks 1 of" in answer("average", period("2024-11-01", "2024-11-29"), holed).text


def test_a_missing_day_is_not_called_a_gap_where_the_holidays_are_unknown():
    got = answer("close", on("2024-11-13"), history({"2024-11-12": 5, "2024-11-14": 6}, "X.ZZ"))
    assert got.value == 5 and "either a holiday or a gap" in got.text


@pytest.mark.parametrize("metric", ["close", "high", "return", "dividend", "split"])
@pytest.mark.parametrize("when", [period(), on("2024-12-02"), period("2024-11-04", "2024-12-06")])
def test_data_that_stops_early_does_not_pass_for_the_last_close(metric, when):
    got = answer(metric, when, ACME)
    assert not got.figures and "stops before then" in got.text


def test_a_day_before_listing_names_the_first_day():
    got = answer("close", on("2024-10-15"), history(NOVEMBER, listed_on=day("2024-11-01")))
    assert not got.figures
    assert "not yet listed" in got.text and "1 November 2024" in got.text


def test_a_listing_after_the_context_date_is_not_given_away():
    listed = history(NOVEMBER, listed_on=day("2024-11-01"))
    assert "November" not in answer("close", period(), listed, at="2024-10-15").text


@pytest.mark.parametrize(
    ("at", "value"),
    [
        ("2024-11-27T20:59:00Z", 100),
        ("2024-11-27T21:00:00Z", 127),
        ("2024-11-29T17:59:00Z", 127),
    ],
)
def test_a_day_counts_from_the_exchanges_own_close(at, value):
    assert answer("close", period(), ACME, at=at).value == value


def test_a_half_day_counts_from_its_early_close():
    assert answer("close", period(), ACME, at="2024-11-29T18:00:00Z").value == 129


def test_an_unfinished_day_is_named_as_such():
    assert (
        "has not finished" in answer("close", on("2024-11-27"), ACME, at="2024-11-27T16:00Z").text
    )


def test_tokyo_has_closed_while_it_is_still_morning_in_europe():
    toyota = history({"2024-11-26": 2600, "2024-11-27": 2550}, "7203.T")
    assert "¥2,550" in answer("close", period(), toyota, at="2024-11-27T07:00:00Z").text


def test_a_coin_trades_on_sundays_and_its_day_ends_with_the_context_day():
    coin = history({"2024-11-30": 96_000, "2024-12-01": 97_000}, "BTC-USD")
    assert answer("close", period(), coin, at="2024-12-01", kind="crypto").value == 97_000


def test_a_live_price_says_so_and_is_hidden_from_an_earlier_context():
    bar = Bar(day("2024-12-02"), 130, 132, 128, 131, 10)
    trading = history(NOVEMBER, live=Live(bar, datetime.fromisoformat("2024-12-02T16:00+00:00")))
    got = answer("close", period(), trading, at="2024-12-02T16:01Z")
    assert got.value == 131 and "live" in got.text and got.figures[0].summary()["live"]
    assert answer("close", period(), trading, at="2024-12-02T15:00Z").value == 129
    assert answer("average", period("2024-11-29"), trading, at="2024-12-02T16:01Z").value == 129


def test_a_range_that_starts_before_the_data_says_where_it_starts():
    got = answer("high", period("2024-01-01", "2024-11-29"), ACME)
    assert got.value == 130 and "start on 1 November 2024" in got.text


@pytest.mark.parametrize("metric", ["high", "average", "return"])
def test_a_range_without_trading_has_no_figure(metric):
    got = answer(metric, period("2024-11-23", "2024-11-24"), ACME)
    assert not got.figures and "no finished trading day" in got.text
