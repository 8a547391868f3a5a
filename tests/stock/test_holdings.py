"""Shares, sums, portfolios and other currencies."""

from dataclasses import replace

import pandas as pd
import pytest

from mechsight_core.errors import BadRequest
from mechsight_core.markets.history import Dividend
from stock_price_chat.asks import Condition
from support.asks import answered, ask_for, holding, listing
from support.prices import day, flat, history, on, period

# One share at 1,000 becomes ten at 150, with a dividend before and after.
ACME = history(
    flat("2023-12-01", "2024-06-07", 1000) | flat("2024-06-10", "2024-12-31", 150),
    splits={"2024-06-10": 10},
    dividends={"2024-03-05": 10, "2024-09-12": 3},
)
DOWN = history(flat("2023-12-01", "2024-06-28", 40) | flat("2024-07-01", "2024-12-31", 30), "DOWN")
LONDON = history(flat("2023-12-01", "2024-12-31", 800, "VOD.L"), "VOD.L")
POUND = history(
    flat("2023-12-01", "2024-06-28", 1.25, "GBPUSD=X")
    | flat("2024-07-01", "2024-12-31", 1.5, "GBPUSD=X"),
    "GBPUSD=X",
)
HELD, YEAR = period("2024-02-01", from_start_close=True), period("2024-01-01", "2024-12-31")
FIVE = {"shares": 5}


def ask(names, subject, when=HELD, **fields):
    return answered(ask_for(names, subject, when=when, **fields), ACME, DOWN, LONDON, POUND)


@pytest.mark.parametrize(
    ("names", "subject", "fields", "value"),
    [
        ("", holding(FIVE), {}, 7500),
        ("", holding(FIVE), {"when": period()}, 750),
        ("", holding(FIVE), {"when": on("2024-02-01")}, 5000),
        ("", holding(FIVE), {"dividends": "cash"}, 7500 + 50 + 150),
        ("", holding(FIVE), {"dividends": "reinvested"}, 7500 * 1.01 * 1.02),
        ("profit", holding(FIVE), {}, 2500),
        ("change", holding(FIVE), {"when": on("2024-12-31")}, 0),
        ("return", holding({"price": 120}), {"when": period()}, 25),
        ("profit", holding({"shares": 5, "price": 900}), {}, 3000),
        ("profit", holding({"shares": 20, "price": 150, "sold_at": 190}), {"when": period()}, 800),
        ("yield_on_cost", holding(FIVE), {}, 4),
        ("cost_basis", holding(FIVE), {}, 5000),
        ("shares_held", holding(FIVE), {}, 50),
        ("shares_held", holding(amount=1000), {"when": period()}, 6.6667),
        ("dividend", holding(FIVE), {"when": YEAR}, 200),
        ("dividend", holding(FIVE, is_held_now=True), {"when": YEAR}, 20),
        ("dividend", holding(FIVE), {"when": period()}, 20),
        ("dividend", holding(FIVE), {"when": period("2024-03-05", None, True)}, 150),
        ("", holding("ACME", "DOWN", amount=2000), {}, 1500 + 750),
        ("", holding({"amount": 5000}, {"symbol": "DOWN", "amount": 1000}), {}, 8250),
        ("return", holding({"weight": 60}, "DOWN"), {}, 20),
        (
            "profit",
            holding({**FIVE, "bought": day("2024-02-01")}, {**FIVE, "bought": day("2024-07-01")}),
            {"when": period()},
            2500,
        ),
        ("", holding("VOD.L", amount=1000), {}, 1000),
        ("", holding("VOD.L", amount=1000, currency="USD"), {}, 1200),
        ("", holding("VOD.L", amount=1000, currency="GBP"), {"currency": "USD"}, 1500),
        ("", holding(FIVE, {"symbol": "VOD.L", "shares": 10}), {"when": period()}, 750 + 120),
        ("close", listing("VOD.L"), {"when": period(), "currency": "USD"}, 12),
        ("return", listing(), {"currency": "GBP"}, 25),
        ("dividend", listing(), {"when": on("2024-09-12"), "currency": "GBP"}, 2),
    ],
)
def test_a_holding_is_followed_across_splits_dividends_and_currencies(
    names, subject, fields, value
):
    assert ask(names, subject, **fields).value == pytest.approx(value)


def test_a_holders_gain_is_stated_with_dividends_too():
    got = ask("", holding(FIVE))
    assert "50 shares after splits" in got.text and "reinvested it comes to $7,726.50" in got.text
    assert got.figures[0].summary()["value_with_dividends"] == 7726.5


def test_lots_of_one_company_have_one_average_cost_and_one_count():
    lots = holding(
        {**FIVE, "bought": day("2024-02-01")}, {"shares": 50, "bought": day("2024-07-01")}
    )
    assert "$125.00 for each of today's shares" in ask("cost_basis", lots, period()).text
    assert ask("shares_held", lots, period()).value == 100


def test_a_portfolio_lists_each_leg():
    got = ask("", holding({"amount": 5000}, {"symbol": "DOWN", "amount": 1000}))
    assert got.text.endswith("DOWN $1,000 from 1 February 2024: $750.00 (-25.00%)")


def test_shares_are_never_added_up_in_unlike_currencies():
    subject = holding(FIVE, {"symbol": "VOD.L", "shares": 10})
    got = answered(ask_for("", subject), ACME, LONDON)
    assert not got.figures and "no exchange rate" in got.text


def test_a_dividend_in_another_currency_is_stated_in_it_and_reinvested_at_its_rate():
    payer = replace(LONDON, dividends=(Dividend(day("2024-09-12"), 0.12, "USD"),))
    paid, total = (
        ask_for(names, listing("VOD.L"), when=YEAR, **fields)
        for names, fields in (("dividend", {}), ("return", {"dividends": "reinvested"}))
    )
    assert "$0.12 a share" in answered(paid, payer).text
    assert answered(total, payer, POUND).value == 1  # 8 pence on 800
    assert not answered(total, payer).figures


@pytest.mark.parametrize(
    ("names", "subject", "when", "cause"),
    [
        ("", holding({"weight": 60}, {"symbol": "DOWN", "weight": 60}), HELD, "add up to 120%"),
        ("", holding({"amount": 500}, "DOWN"), HELD, "How much of each"),
        ("", holding(amount=500), period(), "Since when"),
        ("drawdown", holding(amount=500, every="month"), HELD, "would pass for gains"),
        ("volume", holding(FIVE), HELD, "A holding has no volume"),
    ],
)
def test_a_holding_that_does_not_add_up_is_asked_about(names, subject, when, cause):
    with pytest.raises(BadRequest, match=cause):
        ask(names, subject, when)


def test_regular_investing_is_not_started_late_in_silence():
    got = ask("", holding(amount=100, every="month"), period("2022-01-01", None, True))
    assert not got.figures and "1 December 2023" in got.text


@pytest.mark.parametrize(
    ("level", "currency", "days"),
    [(7.99, "GBP", 42), (8.01, "GBP", 0), (8.01, None, 42), (11, "USD", 22)],
)
def test_a_level_is_in_the_currency_that_it_is_written_in(level, currency, days):
    # No London holiday falls in these weeks: a live Mech's `holidays` would not know it.
    when, where = period("2024-06-03", "2024-07-30"), Condition("above", level, currency)
    assert ask("count", listing("VOD.L"), when, where=where).value == days


def test_a_level_in_money_is_not_a_percentage():
    got = ask("return count", listing(), where=Condition("above", 5, "USD"))
    assert "is not in USD" in got.text and not got.figures


def test_the_same_sum_in_each_is_also_added_up():
    asks = [ask_for("", holding(one, amount=1000), when=HELD) for one in ("ACME", "DOWN")]
    assert "Together, $2,000 became $2,250 ($2,295.30 with" in answered(asks, ACME, DOWN).text


def test_a_portfolio_with_a_coin_has_every_day_and_no_jump_at_its_start():
    days = pd.date_range("2024-01-01", "2024-12-31")
    closes = pd.Series([100 + 10 * (n % 2) for n in range(len(days))], days.strftime("%Y-%m-%d"))
    coin, still = history(closes.to_dict(), "BTC-USD"), replace(LONDON, currency="USD")
    both, when = holding("VOD.L", "BTC-USD"), period("2024-03-03", None, True)  # a Sunday
    worth = pd.concat([pd.Series([1000]), 500 + 500 * closes["2024-03-03":] / closes["2024-03-03"]])
    got = answered(ask_for("volatility", both, when=when), coin, still)
    assert got.value == pytest.approx(worth.pct_change().std() * 365**0.5 * 100, abs=0.01)
