"""Questions beyond a price, as the rules read them. `support.questions` gives the notation."""

import pytest

from support.questions import reading, table


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        Nike's lowest close ever => NKE close lowest ever
        Nike's worst week in 2020 => NKE return lowest of weeks 2020-01-01..2020-12-31
        top 3 days for Intel => INTC return highest of days limit 3 ever
        in which month did Nike peak => NKE high ever
        biggest point drop for the Dow => ^DJI change lowest of days ever
        how many dollars is Nike up ytd => NKE change 2025-01-01..
        Nike's return from dividends in 2023 => NKE return reinvested 2023-01-01..2023-12-31
        Nike's annual return since 2020 => NKE annualised 2020-01-01..
        Nike's annual returns since 2020 => NKE return per year 2020-01-01..
        Nike's monthly average price ytd => NKE average per month 2025-01-01..
        Nike's average monthly return ytd => NKE return average of months 2025-01-01..
        Nike's daily highs last week => NKE high history 2025-09-08..2025-09-14
        what does Nike pay out a year => NKE annual_dividend
        Nike's last four dividends => NKE dividend history limit 4 ever
        Nike's EPS last quarter => NKE eps of quarters
        Nike ytd, counting its dividends => NKE return reinvested 2025-01-01..
        when did Nike last cut its dividend => NKE dividend return last down ever
        Nike's down days ytd => NKE return count down of days 2025-01-01..
        has Nike gained in two years => NKE return 2023-09-17..
        was Nike higher in 2023 than in 2021 => NKE return 2021-01-01..2023-12-31
        Nike's worst day of 2022 => NKE return lowest of days 2022-01-01..2022-12-31
        Nike's second best week => NKE return highest of weeks limit 2 ever
        Nike's gain since the election on 5 Nov 2024 => NKE return 2024-11-05..
        at its worst ytd, how far down was Nike => NKE drawdown 2025-01-01..
        Nike's turnover in dollars => NKE dollar_volume
        show every Nike dividend ytd => NKE dividend history 2025-01-01..
        today's highest price for Nike => NKE high
        how cheap did Nike fall in May => NKE low 2025-05-01..2025-05-31
        can I get Nike's open => NKE open
        what did it cost to buy 1 Nike share on Monday => NKE close 2025-09-15
        Nike's drop on 3 May 2022 => NKE return 2022-05-03
        how often did Nike hit a record high ytd => NKE records 2025-01-01..
        Alibaba's revenue in dollars => BABA revenue USD
        Nike in euros => NKE close EUR
        when will Nike report earnings => NKE earnings_date
    """),
)
def test_words_for_several_measures_compose_into_one(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        Nike's 20 and 50 day averages => NKE moving_average 20; NKE moving_average 50
        Nike's 200-week moving average => NKE moving_average 200 of weeks
        Nike sma200 => NKE moving_average 200
        Nike RSI(9) => NKE rsi 9
        is Nike under its 100-day => NKE moving_average 100
        Nike's 10-day average volume => NKE volume moving_average 10
        Nike's 60-day volatility => NKE volatility -60 trading_day
        when did Nike's 20-day cross above its 50-day => NKE crossing 20/50 up ever
        when did Nike last drop below $60 => NKE close last below 60 ever
        when did the Dow first close over 2000 => ^DJI close first above 2000 ever
        when did Nike hit 100 => NKE high first above 100 ever; NKE close first above 100 ever
        Nike's most recent close under $60 => NKE close last below 60 ever
        the first day in 2025 that Nike closed under $60 => NKE close first below 60 2025-01-01..
        is Nike up more than 50% ytd => NKE return 2025-01-01..
        how often did Nike fall 2% or more => NKE return count down above 2 ever
        Nike's last 5% up day => NKE return last up above 5 of days ever
        Nike's Sharpe ratio at a 4% risk-free rate => NKE sharpe rate 4 -1 year
    """),
)
def test_a_number_goes_with_the_measure_that_it_qualifies(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        how far is Nike off its highs => NKE high from_high ever
        Nike vs its 52-week low => NKE low from_low 2024-09-17..
        is Nike within 5% of its high => NKE high from_high ever
        Nike's gain since its low => NKE return since (close lowest ever)
        Nike from its 2021 peak => NKE return since (close highest 2021-01-01..2021-12-31)
        Nike from its peak to its low in 2020 => NKE drawdown 2020-01-01..2020-12-31
        Nike in the month after its split => NKE return +1 month since (split)
        volume on Nike's best day => NKE volume on (return highest of days ever)
        what was Nike at its peak => NKE high ever
        Nike's 1-year high as of 3 March 2020 => NKE high 2019-03-03..2020-03-03
    """),
)
def test_a_day_may_be_one_that_the_prices_tell(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        5 NKE and 0.5 BTC => [5x NKE + 0.5x BTC-USD] investment
        NKE 5, INTC 8 => [5x NKE + 8x INTC] investment
        $30 in Nike and $70 in Intel since 2020 => [$30 NKE + $70 INTC] investment 2020-01-01..
        $90 split between Nike and Intel in 2020 => [$90: NKE + INTC] investment 2020-01-01..
        $90 each in Nike and Intel in 2020 => [$90 NKE],[$90 INTC] investment 2020-01-01..
        $90 in Nike and Intel in 2020 => [$90 NKE],[$90 INTC] investment 2020-01-01..
        70/30 Nike and gold, ytd return => [70% NKE + 30% GC=F] investment return 2025-01-01..
        $25/week into Nike since 2022 => [$25 NKE every week] investment 2022-01-01..
        5 NKE at $90 and 3 more at $60 => [5x NKE@90 + 3x NKE@60] investment
        bought 5 NKE at $90 and sold at $99 => [5x NKE@90 sold@99] investment
        my 5 Nike shares on 3 May 2022 => [5x NKE] investment 2022-05-03
        my 5 Nike shares from 3 May 2022, value now? => [5x NKE] investment 2022-05-03..
        got 5 NKE on 3 May 2022, my profit? => [5x NKE] investment 2022-05-03..
        I own 5 NKE; dividends in 2023? => [5x NKE] dividend_income 2023-01-01..2023-12-31
        £50 in Nike in 2020, held for 2 years => [GBP50 NKE] investment 2020-01-01..2022-01-01
        how much bitcoin does $500 buy => [$500 BTC-USD] shares_held
        my cost basis on Nike is $48, am I underwater? => [NKE@48] profit
        started $9 a week in Nike in 2023 => [$9 NKE every week] investment 2023-01-01..
        I bought 5 NKE. My dividends in 2023? => [5x NKE] dividend_income 2023-01-01..2023-12-31
        had I sold 5 NKE on 3 May 2022, what would I have received => [5x NKE] investment 2022-05-03
        I opened a position in Nike on 3 May 2022. Am I down? => NKE return 2022-05-03..
        how many Nike shares does $500 buy => [$500 NKE] shares_held
    """),
)
def test_each_sum_count_and_price_stays_with_its_company(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        Nike's open and close on Monday => NKE open 2025-09-15; NKE close 2025-09-15
        Nike's price and 52-week high => NKE close; NKE high 2024-09-17..
        Nike's highest and lowest close => NKE close highest ever; NKE close lowest ever
        Nike's closing high and low => NKE close highest ever; NKE close lowest ever
        Nike on March 3 and March 4 2020 => NKE close 2020-03-03; NKE close 2020-03-04
        Nike 1 and 3 year returns => NKE return 2024-09-17..; NKE return 2022-09-17..
        Nike now vs on 3 May 2022 => NKE return 2022-05-03..
        did Nike beat the market ytd => NKE,^GSPC return 2025-01-01.. highest first
        who fell most ytd, Nike or Intel => NKE,INTC return 2025-01-01.. lowest first
        which has the lowest beta, Nike or Intel => NKE,INTC beta -1 year lowest first
        Nike's beta against the Nasdaq => NKE beta against ^IXIC -1 year
        do Nike and Intel move together => NKE correlation against INTC -1 year
        FAANG except Meta and not Apple, ytd => AMZN,NFLX,GOOGL return 2025-01-01..
        best of FAANG ytd => META,AAPL,AMZN,NFLX,GOOGL return 2025-01-01.. highest first
        highest close of Nike and Intel ytd => NKE,INTC close highest 2025-01-01..
    """),
)
def test_lists_of_measures_dates_and_companies_are_more_asks(question, expected):
    assert reading(question) == expected


def test_each_purchase_keeps_its_own_day():
    holding = "[$10 NKE 2020-01-01 + $20 NKE 2021-01-01]"
    assert reading("$10 in Nike in 2020 and $20 in 2021") == f"{holding} investment 2020-01-01.."
