"""Each statistic against pandas or empyrical, on a random walk with a split and dividends."""

import random

import numpy as np
import pandas as pd
import pytest

from stock_price_chat.asks import Condition, Offset
from support.asks import answered, ask_for, holding, listing
from support.prices import flat, history, on, period

SPLIT, RATIO = "2022-06-06", 4
DAYS = list(flat("2019-12-02", "2024-12-31", 0))


def walk(seed, beside=None):
    rng = random.Random(seed)
    moves = pd.Series([rng.gauss(0.0006, 0.015) for _ in DAYS], pd.to_datetime(DAYS))
    return 50 * (1 + moves + (0 if beside is None else beside.pct_change().fillna(0))).cumprod()


def as_traded(series):
    return {
        str(day.date()): value * (RATIO if str(day) < SPLIT else 1) for day, value in series.items()
    }


INDEX = walk(1)
CLOSE = walk(2, beside=INDEX)  # in today's shares
PAID = (CLOSE / 150).iloc[20::63]
RETURNS = CLOSE.pct_change()
TOTAL = ((CLOSE + PAID.reindex(CLOSE.index, fill_value=0)) / CLOSE.shift()).fillna(1).cumprod()
ACME = history(as_traded(CLOSE), splits={SPLIT: RATIO}, dividends=as_traded(PAID))
MARKET = history({str(day.date()): value for day, value in INDEX.items()}, "^GSPC")
SHARES = pd.Series(np.where(CLOSE.index < SPLIT, RATIO, 1), CLOSE.index)
REACH = pd.concat([CLOSE + 1 / SHARES, CLOSE - 1 / SHARES, CLOSE.shift()], axis=1)[1:]
TRUE_RANGE = REACH.max(axis=1) - REACH.min(axis=1)
YEARS = period("2021-01-01", "2023-12-31")
IN_YEARS, FROM_BASE = slice("2021", "2023"), slice("2020-12-31", "2023")


def figure(names, when=YEARS, subject=None, **fields):
    got = answered(ask_for(names, subject, when=when, **fields), ACME, MARKET)
    assert got.figures, got.text
    return got.figures[0]


def close_to(expected):
    return pytest.approx(expected, abs=0.0051)


def growth(series):
    return series.iloc[-1] / series.iloc[0]


def at_ends(series, unit):
    return series.groupby(series.index.to_period(unit)).last()


def wilder(moves):
    seeded = pd.concat([pd.Series([moves.iloc[:14].mean()]), moves.iloc[14:]], ignore_index=True)
    return seeded.ewm(alpha=1 / 14, adjust=False).mean().iloc[-1]


def ema(series, length):
    return series.ewm(span=length, adjust=False).mean()


@pytest.mark.parametrize(
    ("names", "fields", "expected"),
    [
        ("return", {}, growth(CLOSE[FROM_BASE]) * 100 - 100),
        ("return", {"dividends": "reinvested"}, growth(TOTAL[FROM_BASE]) * 100 - 100),
        (
            "return",
            {"dividends": "cash"},
            (CLOSE["2023-12-29"] + PAID[IN_YEARS].sum()) / CLOSE["2020-12-31"] * 100 - 100,
        ),
        ("change", {}, CLOSE["2023-12-29"] - CLOSE["2020-12-31"]),
        ("annualised", {}, growth(CLOSE[FROM_BASE]) ** (365.25 / 1093) * 100 - 100),
        ("average", {}, CLOSE[IN_YEARS].mean()),
        ("median", {}, CLOSE[IN_YEARS].median()),
        ("return average", {}, RETURNS[IN_YEARS].mean() * 100),
        ("return highest", {}, RETURNS[IN_YEARS].max() * 100),
        ("return highest", {"direction": "down"}, RETURNS[IN_YEARS].min() * 100),
        ("lowest", {"step": "month"}, at_ends(CLOSE[FROM_BASE], "M").pct_change().min() * 100),
        ("highest", {"step": "week"}, at_ends(CLOSE[FROM_BASE], "W").pct_change().max() * 100),
        ("highest", {"step": "quarter"}, at_ends(CLOSE[FROM_BASE], "Q").pct_change().max() * 100),
        ("close from_high", {}, CLOSE["2023-12-29"] / CLOSE[IN_YEARS].max() * 100 - 100),
        ("close from_low", {}, CLOSE["2023-12-29"] / CLOSE[IN_YEARS].min() * 100 - 100),
        ("drawdown", {}, (CLOSE[IN_YEARS] / CLOSE[IN_YEARS].cummax()).min() * 100 - 100),
        ("volatility", {}, RETURNS[IN_YEARS].std() * 252**0.5 * 100),
        (
            "sortino",
            {},
            (r := RETURNS[IN_YEARS]).mean() * (252 / r.clip(upper=0).pow(2).mean()) ** 0.5,
        ),
        ("correlation", {}, RETURNS[IN_YEARS].corr(INDEX.pct_change())),
        ("return count", {"direction": "up"}, (RETURNS[IN_YEARS] > 0).sum()),
        (
            "return count",
            {"direction": "either", "where": Condition("above", 3)},
            (RETURNS[IN_YEARS].abs() > 0.03).sum(),
        ),
        ("count", {"where": Condition("below", 70)}, (CLOSE[IN_YEARS] < 70).sum()),
        ("records", {}, (CLOSE.cummax().shift() < CLOSE)[IN_YEARS].sum()),
        ("streak", {}, (up := RETURNS[IN_YEARS] > 0).groupby((~up).cumsum()).sum().max()),
        ("dividend", {}, PAID[IN_YEARS].sum()),
        ("dividend return", {}, PAID["2023"].sum() / PAID["2021"].sum() * 100 - 100),
        ("yield", {}, PAID["2022-12-30":"2023-12-29"].sum() / CLOSE["2023-12-29"] * 100),
        ("moving_average", {"lengths": (450,)}, CLOSE[:"2023"].rolling(450).mean().iloc[-1]),
        ("bollinger", {}, CLOSE[:"2023"][-20:].mean()),
        ("vwap", {}, np.average(CLOSE[IN_YEARS], weights=SHARES[IN_YEARS])),
        ("daily_range", {}, (2 / SHARES[IN_YEARS]).mean()),
        ("atr", {}, wilder(TRUE_RANGE[:"2023"])),
        (
            "moving_average",
            {"lengths": (40,), "step": "week"},
            at_ends(CLOSE[:"2023"], "W")[-40:].mean(),
        ),
        ("ema", {}, ema(CLOSE[:"2023"], 20).iloc[-1]),
        ("macd", {}, (ema(CLOSE, 12) - ema(CLOSE, 26))["2023-12-29"]),
        (
            "rsi",
            {},
            100
            * wilder((moves := CLOSE[:"2023"].diff().dropna()).clip(lower=0))
            / wilder(moves.abs()),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_statistic_agrees_with_pandas(names, fields, expected):
    assert figure(names, **fields).value == close_to(expected)


def test_risk_agrees_with_empyrical():
    empyrical = pytest.importorskip("empyrical")
    ours, market = RETURNS[IN_YEARS], INDEX.pct_change()[IN_YEARS]
    total, monthly = TOTAL.pct_change()[IN_YEARS], at_ends(CLOSE[FROM_BASE], "M").pct_change()[1:]
    expected = [
        (figure("volatility"), empyrical.annual_volatility(ours) * 100),
        (figure("volatility", step="month"), empyrical.annual_volatility(monthly, "monthly") * 100),
        (figure("sharpe", rate=4), empyrical.sharpe_ratio(ours, 0.04 / 252)),
        (figure("sharpe", dividends="reinvested"), empyrical.sharpe_ratio(total)),
        (figure("alpha", rate=4), empyrical.alpha(ours, market, 0.04 / 252) * 100),
        (figure("value_at_risk"), -empyrical.value_at_risk(ours) * 100),
        (figure("beta"), empyrical.beta(ours, market)),
        (figure("drawdown"), empyrical.max_drawdown(ours[1:]) * 100),
        (figure("drawdown", dividends="reinvested"), empyrical.max_drawdown(total[1:]) * 100),
        (figure("return", dividends="reinvested"), empyrical.cum_returns_final(total) * 100),
    ]
    assert [got.value for got, _ in expected] == close_to([value for _, value in expected])


def test_an_extreme_comes_with_its_day_and_is_given_as_traded():
    early = CLOSE["2021":"2022"]
    for name, day in (("highest", early.idxmax()), ("lowest", early.idxmin())):
        got = figure(f"close {name}", period("2021-01-01", "2022-12-31"))
        assert got.trading_day == day.date()
        assert got.value == close_to(as_traded(CLOSE)[str(day.date())])


def test_the_adjusted_close_follows_yahoos_rule():
    factor = (1 - PAID / CLOSE.shift()[PAID.index])["2021-03-02":].prod()
    assert figure("adjusted_close", on("2021-03-01")).value == close_to(
        CLOSE["2021-03-01"] * factor
    )


def test_a_crossing_is_the_last_day_that_the_averages_changed_places():
    is_over = (CLOSE.rolling(20).mean() > CLOSE.rolling(60).mean())[59:]
    golden = is_over[is_over.astype(int).diff() == 1][IN_YEARS]
    got = figure("crossing", lengths=(20, 60), direction="up")
    assert (got.trading_day, got.details["count"]) == (golden.index[-1].date(), len(golden))


def test_bollinger_bands_lie_two_deviations_from_the_mean():
    closes = CLOSE[-20:]
    upper = figure("bollinger", period()).details["upper"]
    assert upper == close_to(closes.mean() + 2 * closes.std(ddof=0))


def test_the_last_n_trading_days_are_n_returns():
    got = figure("volatility", period(), offset=Offset(-30))
    assert got.value == close_to(RETURNS[-30:].std() * 252**0.5 * 100)


def test_a_table_has_every_calendar_period():
    expected = at_ends(CLOSE[FROM_BASE], "Q").pct_change()[1:] * 100
    rows = figure("return", per="quarter").rows
    assert [row.value for row in rows] == close_to(expected.tolist())
    assert (rows[0].label, rows[-1].label) == ("Q1 2021", "Q4 2023")


@pytest.mark.parametrize(("dividends", "prices"), [(None, CLOSE), ("reinvested", TOTAL)])
def test_monthly_investing_buys_at_each_months_first_close(dividends, prices):
    held = prices[IN_YEARS]
    paid = held.groupby(held.index.to_period("M")).first()
    got = figure("", subject=holding(amount=100, every="month"), dividends=dividends)
    assert got.value == close_to((100 / paid).sum() * held.iloc[-1])
    assert got.details["cost"] == 3600


def test_the_rate_of_regular_investing_grows_each_purchase_into_the_final_worth():
    got = figure("annualised", subject=holding(amount=100, every="year"))
    bought = pd.to_datetime(["2021-01-04", "2022-01-03", "2023-01-03"])
    years = (pd.Timestamp("2023-12-29") - bought).days / 365.25
    grown = np.sum(100 * (1 + got.value / 100) ** years.to_numpy())
    assert grown == pytest.approx((100 / CLOSE[bought]).sum() * CLOSE["2023-12-29"], rel=2e-4)


def test_a_portfolios_drawdown_is_that_of_its_summed_legs():
    legs = holding({"weight": 60}, {"symbol": "^GSPC", "weight": 40})
    value = (0.6 * CLOSE / CLOSE["2020-12-31"] + 0.4 * INDEX / INDEX["2020-12-31"])[IN_YEARS]
    assert figure("drawdown", subject=legs).value == close_to(
        (value / value.cummax()).min() * 100 - 100
    )


def test_returns_are_paired_on_the_days_that_both_traded():
    days = pd.date_range("2020-12-01", "2024-12-31")
    coin = INDEX.reindex(days).ffill() * np.linspace(1, 2, len(days))
    prices = history({str(day.date()): value for day, value in coin.items()}, "BTC-USD")
    ask = ask_for("beta", when=YEARS, against=listing("BTC-USD", "crypto"))
    theirs = coin[CLOSE[FROM_BASE].index].pct_change()
    assert answered(ask, ACME, prices).value == close_to(
        RETURNS[IN_YEARS].cov(theirs) / theirs.var()
    )
