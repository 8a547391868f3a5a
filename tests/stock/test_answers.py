"""Whole questions that once got the figure for another question, and what only Yahoo knows."""

from datetime import date, datetime, timedelta, timezone

import pytest

from stock_price_chat import run
from support.loopback import serve
from support.prices import day, flat
from support.yahoo_server import FakeYahoo, Security, weekdays

# Apple is at 100 until it steps to 125, and has three odd days. Nike goes from 50 to 40.
APPLE = flat("2021-12-01", "2023-12-29", 100) | flat("2024-01-02", "2024-12-31", 125)
APPLE |= {"2024-04-09": 110, "2024-04-10": 95, "2024-11-05": 140}
NIKE = flat("2021-12-01", "2023-12-29", 50) | flat("2024-01-02", "2024-12-31", 40)
EX_DATE = "2024-08-12"
NOW = datetime.now(timezone.utc)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prices")
    for symbol, closes in (("AAPL", APPLE), ("NKE", NIKE)):
        rows = [
            f"{on},{close},{close * (0.98 if on < EX_DATE else 1)},"
            f"{close * 4},{2.5 * (on == EX_DATE)},0"
            for on, close in sorted(closes.items())
        ]
        header = "Date,Close,Adj Close,Volume,Dividends,Stock Splits"
        (folder / f"{symbol}.csv").write_text("\n".join([header, *rows]))
    return {"prices_dir": str(folder)}


def ask(settings, *turns, at=None):
    result, _, metadata = run(
        tool="stock-price-chat",
        prompt=turns[-1],
        chat_history=[{"input": turn} for turn in turns[:-1]],
        context_date=at,
        api_keys={**settings, "stock_planner": "rules"},
    )
    return result, metadata


@pytest.mark.parametrize(
    ("turns", "value", "on"),
    [
        (["How did Apple do in the 5 trading days after 2 April 2024?"], -12, "2024-04-09"),
        (["$5,000 in Apple and $1,000 in Nike on 3 Jan 2023, worth now?"], 7050, "2024-12-31"),
        (["When did Apple last close below $100?"], 95, "2024-04-10"),
        (["Which day had Apple's highest volume in 2024?"], 560, "2024-11-05"),
        (["Apple's maximum loss in 2024"], -24, "2024-04-10"),
        (["Apple's 200-day average price"], 124.85, "2024-12-31"),
        (["Apple 2y return p.a."], 11.78, "2024-12-31"),
        (["Apple's return in 2024", "include dividends"], 27.5, "2024-12-31"),
        (["Apple on 3 May 2023", "times 40", "how much has it gone up since then"], 25, None),
        (["Apple volume on 5 November 2024", *["and AAPL?", "and NKE?"] * 11], 160, "2024-11-05"),
        (["AAPL from 1 to 5 November 2024?"], 12, "2024-11-05"),
    ],
)
def test_a_question_gets_its_own_figure(files, turns, value, on):
    result, metadata = ask(files, *turns, at="2024-12-31")
    assert metadata["status"] == "ok", result
    (answer,) = metadata["answers"]
    assert (answer["value"], answer["trading_day"]) == (value, on or "2024-12-31"), result


@pytest.fixture(scope="module")
def yahoo():
    def company(name, price, **fields):
        closes = dict.fromkeys(weekdays(date(2023, 1, 2), NOW.date()), price)
        fields["quote"] = {"regularMarketTime": NOW.timestamp(), **fields["quote"]}
        return Security(name, closes, **fields)

    ends = map(day, ("2023-12-31", "2024-03-31", "2024-06-30", "2024-09-30", "2024-12-31"))
    quarters = dict(zip(ends, (100e9, 90e9, 80e9, 95e9, 125e9), strict=True))
    years = {day("2022-09-30"): 300e9, day("2023-09-30"): 380e9, day("2024-09-30"): 390e9}
    apple = company(
        "Apple",
        300.0,
        quote={
            "trailingPE": 40.0,
            "forwardPE": 30.0,
            "epsTrailingTwelveMonths": 7.5,
            "epsForward": 10.0,
            "sharesOutstanding": 15e9,
            "earningsTimestamp": (NOW + timedelta(days=30)).timestamp(),
        },
        summary={"financialData": {"targetMeanPrice": 330.0, "numberOfAnalystOpinions": 40}},
        series={
            "quarterlyTotalRevenue": quarters,
            "annualTotalRevenue": years,
            "quarterlyGrossProfit": dict.fromkeys(quarters, 50e9),
            "annualNetIncome": {day("2024-09-30"): -2e9},
        },
    )
    london = {"currency": "GBp", "zone": "Europe/London"}
    ocado = company("Ocado", 250.0, quote={"epsTrailingTwelveMonths": -0.26}, **london)
    euro = company("Euro", 1.25, quote={}, kind="CURRENCY", zone="Europe/London")
    with serve(FakeYahoo({"AAPL": apple, "OCDO.L": ocado, "EURUSD=X": euro})) as server:
        yield {"yahoo_base_url": server.url}


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What is Apple's P/E?", "a P/E of 40.00"),
        ("Apple forward PE", "a forward P/E of 30.00"),
        ("OCDO.L EPS", "EPS of -£0.26 over the last twelve months"),
        ("OCDO.L P/E", "it makes a loss"),
        ("Apple's shares outstanding", "15.00 billion shares"),
        ("Apple's revenue", "$125.00 billion for the quarter ended 31 December 2024"),
        ("Apple's revenue in the quarter ended March 2024", "$90.00 billion"),
        ("Apple's revenue in 2024", "$390.00 billion for the fiscal year ended 30 September 2024"),
        ("Apple's revenue by quarter", "AAPL quarter ended 31 March 2024 $90.00 billion"),
        ("Apple's revenue growth", "its revenue rose 25.00%"),
        ("Apple's net income in 2024", "-$2.00 billion"),
        ("Apple's net income", "-$2.00 billion for the fiscal year ended 30 September 2024"),
        ("Apple TTM revenue", "$390.00 billion for the 12 months ended 31 December 2024"),
        ("Apple's gross margin", "a gross margin of 40.00% for the quarter ended 31 December"),
        ("Apple's gross margin over the past year", "51.28% for the 12 months"),
        ("Apple's forward EPS", "a forward EPS of $10.00"),
        ("Apple's revenue since 2015", "Yahoo Finance has no earlier ones"),
        ("Apple's revenue growth since 2022", "rose 30.00%"),
        ("Apple's revenue growth each year", "$390.00 billion (+2.63% on the one before)"),
        ("Apple's revenue in euros", "€100.00 billion for the quarter ended 31 December 2024"),
        ("Apple's net loss", "net income of -$2.00 billion"),
        ("When will Apple report earnings?", "next due to report earnings on"),
        ("Apple's price target", "$330.00"),
    ],
)
def test_a_companys_figure_has_its_period_and_currency(yahoo, question, words):
    result, metadata = ask(yahoo, question)
    assert metadata["status"] == "ok" and words in result


@pytest.mark.parametrize(("is_fiscal", "value"), [(True, 90e9), (False, 80e9)])
def test_a_fiscal_quarter_counts_from_the_companys_own_year(yahoo, is_fiscal, value):
    when = {"start": "2024-04-01", "end": "2024-06-30"}
    asks = [{"subject": "AAPL", "series": "revenue", "when": when, "is_fiscal": is_fiscal}]
    result, _, metadata = run(tool="stock-price-chat", query={"asks": asks}, api_keys=yahoo)
    assert [one["value"] for one in metadata["answers"]] == [value], result


def test_growth_is_never_taken_from_a_later_year_than_was_asked(yahoo):
    result, metadata = ask(yahoo, "Apple's revenue growth since 2015")
    assert "no accounts of AAPL for that period" in result and not metadata["answers"]


def test_todays_figures_never_pass_for_those_of_a_past_day_or_come_from_files(yahoo, files):
    refusals = {
        "only as it stands now": ask(yahoo, "Apple's P/E in 2023"),
        "what was known on 2024-12-31": ask(yahoo, "Apple's P/E", at="2024-12-31"),
        "Price files hold no": ask(files, "Apple's revenue", at="2024-12-31"),
    }
    for cause, (result, metadata) in refusals.items():
        assert cause in result and not metadata["answers"]
