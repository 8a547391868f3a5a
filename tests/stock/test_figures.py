import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import BadRequest
from stock_price_chat.knowledge import MOST_BARS, knowledge_csv
from support.asks import answer, answered, ask_for, holding
from support.prices import flat, history, on, period

# One share becomes ten in June, and then gains half.
CLOSES = flat("2023-12-01", "2024-06-07", 1000) | flat("2024-06-10", "2024-12-31", 150)
ACME = history(
    CLOSES | {"2024-11-21": 160},
    splits={"2024-06-10": 10},
    dividends={"2024-03-05": 0.4, "2024-09-12": 0.05},
)
YEAR = period("2024-01-01", "2024-12-31")


def test_a_price_is_as_traded_with_the_adjusted_one_beside_it():
    got = answer("close", on("2024-06-07"), ACME)
    assert got.text == (
        "ACME closed at $1,000.00 ($100.00 adjusted for later splits) on Friday 7 June 2024."
    )
    assert knowledge_csv(got.figures).splitlines() == [
        "symbol,date,metric,value,currency",
        "ACME,2024-06-07,close,1000.0,USD",
        "ACME,2024-06-07,close_split_adjusted,100.0,USD",
    ]


def test_a_split_after_the_context_date_is_unknown():
    assert "adjusted" not in answer("close", on("2024-06-06"), ACME, at="2024-06-07").text
    assert answer("split", period(), ACME, at="2024-06-07").value is None


@pytest.mark.parametrize(
    ("metric", "when", "value"),
    [
        ("open", on("2024-11-21"), 159.5),
        ("open", YEAR, 999.5),
        ("close", YEAR, 150),
        ("high", YEAR, 161),  # not the 1,001 of before the split
        ("low", YEAR, 999),  # 99.9 in the new shares
        ("volume", on("2024-06-07"), 1000),
        ("volume", period("2024-06-07", "2024-06-10"), 11_000),
        ("average", period("2024-06-07", "2024-06-10"), 125),
        ("return", YEAR, 50),
        ("return", on("2024-06-10"), 50),
        ("return", period("2024-11-21", "2024-11-22"), 0),
        ("return", period("2024-11-21", "2024-11-22", from_start_close=True), -6.25),
        ("return", on("2024-11-23"), -6.25),  # a Saturday: Friday's move
        ("return", period("1900-01-01", from_start_close=True), 50),
        ("dividend", period(), 0.05),
        ("dividend", YEAR, 0.09),
        ("dividend", on("2024-03-05"), 0.4),
        ("dividend", period("2024-10-01", "2024-10-31"), 0),
        ("split", period(), 10),
        ("split", period("2024-07-01"), None),
    ],
)
def test_figures_are_right_across_a_split(metric, when, value):
    assert answer(metric, when, ACME).value == value


def test_a_return_names_its_days_the_split_and_the_figure_with_dividends():
    got = answer("return", YEAR, ACME)
    assert got.figures[0].summary()["base_day"] == "2023-12-29"
    assert "10-for-1 split" in got.text and "reinvested it rose 50.11%" in got.text


def test_a_return_from_before_the_first_price_is_not_shortened_in_silence():
    got = answer("return", period("2023-01-01", "2023-12-31"), ACME)
    assert not got.figures and "1 December 2023" in got.text


def test_a_spin_off_is_not_called_a_split():
    got = answer("split", period(), history(CLOSES, splits={"2024-06-10": 1.324}))
    assert got.value is None and "spin-off" in got.text


def test_dividends_add_up_as_paid_across_a_spin_off():
    paid = {"2024-03-05": 0.5, "2024-09-12": 0.25}
    parent = history(CLOSES, splits={"2024-06-10": 1.324}, dividends=paid)
    assert answer("dividend", YEAR, parent).value == 0.75


def test_a_reverse_split_reads_the_usual_way():
    merged = history(CLOSES, splits={"2024-06-10": 0.0667})
    assert "1-for-15 reverse split" in answer("split", period(), merged).text


def test_a_price_below_zero_is_shown_but_starts_no_return():
    oil = history({"2020-04-17": 18.27, "2020-04-20": -37.63, "2020-04-21": 10.01}, "CL=F")
    assert "-$37.63" in answer("close", on("2020-04-20"), oil, kind="commodity").text
    assert answer("return", on("2020-04-20"), oil).value == -305.97
    assert "below zero" in answer("return", on("2020-04-21"), oil).text


@pytest.mark.parametrize(
    ("symbol", "kind", "close", "text"),
    [
        ("VOD.L", "stock", 845.2, "845.20 pence (£8.452)"),
        ("^GSPC", "index", 5842.9102, "5,842.91 points"),
        ("JPY=X", "currency", 151.2345, "151.2345 JPY"),
        ("SHIB-USD", "crypto", 0.00002314, "$0.00002314 "),
        ("SHOP.TO", "stock", 150.1, "150.10 CAD"),
    ],
)
def test_each_price_is_written_in_its_own_unit(symbol, kind, close, text):
    assert (
        text
        in answer(
            "close",
            period(),
            history({"2024-12-03": close}, symbol),
            at="2024-12-04T01:00Z",
            kind=kind,
        ).text
    )


def test_an_investment_in_a_currency_with_no_rate_says_that_the_rate_is_left_out():
    london = history({"2024-12-02": 800, "2024-12-03": 880}, "VOD.L")
    held = period("2024-12-02", "2024-12-03", from_start_close=True)
    in_pounds = answered(ask_for("", holding("VOD.L", amount=500), when=held), london)
    assert "£550" in in_pounds.text and "exchange rate" not in in_pounds.text
    in_dollars = answered(
        ask_for("", holding("VOD.L", amount=500, currency="USD"), when=held), london
    )
    assert "$550" in in_dollars.text and "between USD and GBP are left out" in in_dollars.text


def test_an_endless_sum_is_refused():
    with pytest.raises(BadRequest, match="Name a sum"):
        answered(ask_for("", holding(amount=float("inf")), when=YEAR), ACME)


def test_what_the_data_lacks_is_not_zero():
    bare = replace(ACME, dividends=None, bars=tuple(bar._replace(high=None) for bar in ACME.bars))
    assert "does not record the dividends" in answer("dividend", YEAR, bare).text
    assert "holds no high" in answer("high", YEAR, bare).text


def test_a_comparison_is_stated_unless_the_units_differ():
    steady = history(flat("2023-12-01", "2024-12-31", 20), "STILL")
    assert (
        "ACME did better, by 50.00 percentage points" in answer("return", YEAR, steady, ACME).text
    )
    assert "ACME had the higher price" in answer("close", period(), steady, ACME).text
    london = history({"2024-12-31": 800}, "VOD.L")
    assert "not ranked" in answer("close", period(), london, ACME).text


def test_a_long_history_is_thinned_and_keeps_both_ends():
    long = history(flat("1995-01-03", "2024-12-31", 50))
    rows = knowledge_csv(answer("history", period("1995-01-01"), long).figures).splitlines()
    assert len(rows) == 1 + MOST_BARS
    assert rows[1].startswith("ACME,1995-01-03") and rows[-1].startswith("ACME,2024-12-31")


@given(
    st.floats(1e-8, 1e7),
    st.floats(1e-8, 1e7),
    st.sampled_from([0.05, 1.5, 2, 20]),
    st.sampled_from(["return", "high", "low", "average"]),
)
def test_a_split_changes_no_comparison_and_every_figure_is_json(first, last, ratio, metric):
    when = period("2024-06-07", "2024-06-10", from_start_close=True)
    before = history({"2024-06-07": first}).bars[0]
    plain = history({"2024-06-07": first, "2024-06-10": last})
    split = history({"2024-06-10": last}, splits={"2024-06-10": ratio})
    split = replace(split, bars=(before.scaled(ratio, 1 / ratio), *split.bars))
    one, other = (answer(metric, when, each).figures[0] for each in (plain, split))
    json.dumps(other.summary(), allow_nan=False)
    comparable = other.value if other.split_adjusted is None else other.split_adjusted
    assert comparable == pytest.approx(one.value, rel=1e-9, abs=0.011)
