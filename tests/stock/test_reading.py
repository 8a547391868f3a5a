from types import SimpleNamespace
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import ServiceError
from mechsight_core.markets.listing import Listing
from stock_price_chat.declines import Declined
from stock_price_chat.measures import MEASURES
from stock_price_chat.spans.amounts import number_at
from stock_price_chat.spans.tags import Tag
from stock_price_chat.spans.vocabulary import tags
from support.questions import reading, table, understood


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        hiya, what's a share of Home Depot going for? => HD close
        netflx closng price on febuary 3 2023 => NFLX close 2023-02-03
        opening print for Nike last Monday => NKE open 2025-09-15
        how low did Intel fall in Q2 2024 => INTC low 2024-04-01..2024-06-30
        Adobe ATH => ADBE high ever
        did Ford trade more shares than GM yesterday => F,GM volume 2025-09-16 highest first
        has Amazon ever split => AMZN split
        what did Chevron pay out in 2023 => CVX dividend 2023-01-01..2023-12-31
        which is bigger, Oracle or SAP => ORCL,SAP market_cap highest first
        mean close of XOM in May => XOM average 2025-05-01..2025-05-31
        Uber's closes over the past month => UBER history 2025-08-17..
        how did Costco do last year => COST return 2024-01-01..2024-12-31
        spy vs qqq ytd => SPY,QQQ return 2025-01-01..
        how does Visa compare to a year ago => V return 2024-09-17..
        I bought Nike on 3 March 2020, what's my return => NKE return 2020-03-03..
        had I put ten grand in Adobe in 2015 => [10000 ADBE] investment 2015-01-01..
        value 5/5/24 of $50 in AMD bought 5/5/23 => [$50 AMD] investment 2023-05-05..2024-05-05
        In 2022, what was Nike on March 3? => NKE close 2022-03-03
        was Nike above $100 on Monday => NKE close 2025-09-15
        Nike, not the close, the open, on Monday => NKE open 2025-09-15
        Nike, sorry I mean Adidas, on Monday => ADS.DE close 2025-09-15
        Nike on the first trading day of 2021 => NKE close 2021-01-04
        what did Nike close at => NKE close
        how was 2022 for Nike => NKE return 2022-01-01..2022-12-31
        I was wondering about Nike's price => NKE close
        what date did Nike last split => NKE split
        who had the highest return ytd, Nike or Intel => NKE,INTC return 2025-01-01.. highest first
    """),
)
def test_a_question_is_read_as_its_measure_and_days(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        LOW's low today => LOW low
        what's the OPEN for Intel NOW => INTC open
        ALL, IT and KEY prices => ALL,IT,KEY close
        WHAT IS THE PRICE OF COKE => KO close
        cat stock => CAT close
        price of Sun Life on Sunday => SLF close 2025-09-14
        Gap's close => GAP close
        ATR's ATR => ATR atr
        Best Buy stock => BBY close
        GD's price => GD close
        $MA in May => MA close 2025-05-01..2025-05-31
        Shell (SHEL.L) => SHEL.L close
        Sony in Tokyo => 6758.T close
        Honda in yen => 7267.T close
        NASDAQ: AMD => AMD close
        class A shares of Berkshire => BRK-A close
        1 ether in euros => ETH-EUR close
        what's the pound at => GBPUSD=X close
    """),
)
def test_companies_are_told_from_the_words_around_them(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        My dad says it crashed! What did Nike close at on Monday? => NKE close 2025-09-15
        I have a meeting on Monday, what's Nike at? => NKE close
        My aunt left me some Nike shares. What are they worth each? => NKE close
        I own Nike. What's Intel at? => INTC close
        My RSUs vested on 2 May 2024. What was Nike on that date? => NKE close 2024-05-02
        I sold Nike on 2 May 2024, what was the high the day after? => NKE high 2024-05-03
        We moved in May 2019. How much is Nike up since then? => NKE return 2019-05-01..
        Before I forget: what did Nike close at yesterday? => NKE close 2025-09-16
        Happy Friday! What's Nike at? => NKE close
        It's Sunday, but where is Nike trading? => NKE close
    """),
)
def test_small_talk_lends_the_question_only_what_it_points_to(question, expected):
    assert reading(question) == expected


@pytest.mark.parametrize(
    "conversation",
    [
        "what was Nike worth",
        "Nike's price on the day of my exam",
        "Nike's close on the day of my exam in 2020",
        "what did Nike close at then",
        "what did Nike close at that day",
        "At graduation, what did Nike close at?",
        "how much would I have paid for Nike",
        "how much has Nike gained",
        "Doing my 2023 taxes, need Nike's close on Dec 29",
        "My RSUs vested on May 2. What's the closing price of Nike?",
        "My RSUs vested on 12/11/2023. What was Nike at that day?",
        "Nike on 03/04/22 >> the day after",
        "Nike price >> what was it back then",
        "Nike's high in 2023 >> and the volume the day after?",
    ],
)
def test_a_date_that_is_only_referred_to_is_asked_for(conversation):
    assert reading(conversation) == "clarify"


@pytest.mark.parametrize(
    ("question", "symbols"),
    table("""
        how many euros to the pound => GBPEUR=X
        how many francs does a dollar buy => CHF=X
        a euro is how many yen => EURJPY=X
        what's the pound worth in euros => GBPEUR=X
        1 usd in inr => INR=X
        the rate between euro and yen => EURJPY=X
        how many euros is a bitcoin => BTC-EUR
    """),
)
def test_an_exchange_rate_is_read_the_right_way_round(question, symbols):
    assert reading(question) == f"{symbols} close"


@pytest.mark.parametrize(
    ("name", "symbol"),
    table("""
        Baidu Inc. American Depositary Shares (each representing 8 ordinary shares) => BIDU
        Hershey Company (The) Common Stock => HSY
        Autoliv Inc. (DE) Common Stock $0.01 par value => ALV
        Agree Realty Corpor => ADC
        Agree Realty oration => ADC
        Viasat Incorperated => VSAT
        Axsome Therapeutics Worldwide Holdings, Inc. => AXSM
        Syndax Pharma, Inc. => SNDX
        Berkshire Hathaway Inc. Class A Common Stock => BRK-A
        Lennar Corporation Class B Common Stock => LEN-B
    """),
)
def test_a_listing_s_tail_or_a_mangled_legal_form_is_part_of_the_name(name, symbol):
    assert reading(f"price of {name} on Monday") == f"{symbol} close 2025-09-15"


@pytest.mark.parametrize(
    ("conversation", "left_over"),
    table("""
        Nike during the pandemic => pandemic
        Nike at 10:30am yesterday => 30am
        Nike before the open on Monday => before the open
        Nike just before the split => before the split
        Nike and Qwxyz prices => Qwxyz
        Apple Bank stock => Bank
        how much is a Tesla => Tesla
        how much did Nike make in 2023 => make
        the best Dow stock this year => Dow
        days that Nike didn't close above $60 => didn't
        how many Nike shares do I need for $90 a year in dividends => how many shares
        solana ETF price => solana
        Nike results 2023 => results
        the price of Apple Research => Research
        ETH/BTC => BTC
        Toyota's price on its home exchange => home exchange
        Nike's return without its 10 best days => without
        Nike's worst 5-day stretch => 5-day
        Nike's return in 2023 excluding January => excluding
        how much did Nike gain in 2023 beyond the index => beyond
        did Nike outperform in 2023 => Compared with what
        when did Nike crash in 2022 => when
        Nike's typical morning dip in 2024 => morning
        $500 in Nike in 2020, and sold half in 2022 => half
        Nike on Mondays in 2024 => on Mondays
        what do I need in Nike in 2020 to have $5,000 now => $5,000
        $500 in Nike in 2020, then $50 a month => regular sums
        Nike when I graduated >> and Intel? => the question before
    """),
)
def test_what_is_left_over_is_asked_about_by_name(conversation, left_over):
    outcome = understood(conversation).outcome
    assert outcome.status == "clarify"
    assert left_over in outcome.message


@pytest.mark.parametrize(
    ("question", "offer"),
    table("""
        Nike's inflation-adjusted return in 2023 => Nike return in 2023
        should I buy Intel? => Intel total return over the past year
        Nike's volume during the pandemic => Nike volume
        Nike next Friday => Nike price
    """),
)
def test_a_refusal_offers_the_nearest_question_that_works(question, offer):
    assert f'"{offer}"' in understood(question).outcome.message
    assert reading(offer) not in ("clarify", "refuse")


def test_help_lists_the_measures_and_shows_questions_that_work():
    lines = understood("help").outcome.message.splitlines()
    examples = [line.strip() for line in lines if line.startswith(" ")]
    assert examples
    assert all(reading(example) not in ("clarify", "refuse") for example in examples)
    assert all(one.noun in " ".join(lines) for one in MEASURES.values())


@pytest.mark.parametrize(
    ("question", "status", "message"),
    table("""
        is Nike a good buy => refuse => no investment advice
        where will Nike be in June => refuse => future prices
        Nike next Friday => refuse => future prices
        how high could Nike go => refuse => future prices
        tell me a joke => refuse => only answer questions about market prices
        Nike's short interest => refuse => no figures for 'short interest'
        Nike's Treynor ratio => clarify => what 'Treynor ratio' means
        $9 and $7 in Nike, Ford and Intel in 2020 => clarify => How much of each
        Nike's close in FY2020 => clarify => fiscal years only for reported figures
        Apple's iPhone revenue => refuse => no revenue for 'iPhone' alone
        Nike's revenue per share => refuse => revenue per share
        Lego share price => refuse => privately held
        closing price on Monday => clarify => Which company
        Marathon stock => clarify => Marathon Petroleum (MPC)
        Qwxyz Widgets stock => clarify => no listed company called 'Qwxyz Widgets'
        Nike on 03/04/22 => clarify => 4 March 2022 or 3 April 2022
        Nike in Tokyo => clarify => no listing for 'Tokyo'
        how has Nike performed => clarify => For which dates
    """),
)
def test_a_refusal_or_question_back_gives_its_reason(question, status, message):
    outcome = understood(question).outcome
    assert outcome.status == status
    assert message in outcome.message


def test_a_company_that_has_left_the_market_has_no_later_price():
    outcome = understood("Twitter stock", source=source_with()).outcome
    assert outcome.status == "refuse"
    assert "left the stock market in 2022" in outcome.message


def test_every_heading_of_the_vocabulary_is_a_tag():
    assert set(tags().values()) <= set(get_args(Tag))


def source_with(search=lambda _: [], listing=lambda _: None):
    return SimpleNamespace(search=search, listing=listing)


def test_search_is_asked_only_for_a_name_that_the_directory_lacks():
    asked = []

    def search(name):
        asked.append(name)
        return [Listing("QWX.DE", "Qwxyz Widgets AG")]

    assert reading("Nike stock", source=source_with(search)) == "NKE close"
    assert reading("Qwxyz stock", source=source_with(search)) == "QWX.DE close"
    assert asked == ["Qwxyz"]


def test_capitals_are_a_symbol_if_the_source_has_it_and_else_a_typo():
    source = source_with(listing=lambda symbol: Listing(symbol, "Telsa Mining"))
    assert reading("TELSA on Monday", source=source) == "TELSA close 2025-09-15"
    assert reading("TELSA on Monday", source=source_with()) == "TSLA close 2025-09-15"


def test_a_search_hit_under_another_name_is_only_offered():
    source = source_with(lambda _: [Listing("QQ", "Quick Quote")])
    outcome = understood("Qwxyz stock", source=source).outcome
    assert outcome == Declined("clarify", "By 'Qwxyz', do you mean Quick Quote (QQ)?")


def test_a_search_outage_is_not_an_unknown_company():
    def search(_):
        raise ServiceError("Yahoo is down.")

    with pytest.raises(ServiceError):
        understood("Qwxyz stock", source=source_with(search))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("$1,250.50", (1250.5, "USD")),
        ("£2.5k", (2500, "GBP")),
        ("300 euros", (300, "EUR")),
        ("twenty-five thousand dollars", (25_000, "USD")),
        ("a grand", (1000, None)),
        ("C$40", (40, "CAD")),
        ("0.125", (0.125, None)),
    ],
)
def test_a_sum_is_read_with_its_currency(phrase, expected):
    number = number_at(phrase, 0)
    assert (number.value, number.code, number.text) == (*expected, phrase)


PARTS = ["Nike", "$V", "LOW", "$5", "7", "60%", "3 May", "2020", "50-day", "since", "its", "and"]


@given(
    st.lists(
        st.sampled_from(sorted(tags()))
        | st.sampled_from([*PARTS, "(", ",", "?", ">>"])
        | st.text(min_size=1, max_size=4),
        max_size=9,
    ).map(" ".join)
)
def test_any_question_ends_in_a_decline_or_in_periods_that_have_begun(text):
    outcome = understood(f"Nike {text} ?").outcome
    for ask in getattr(outcome, "asks", ()):
        assert str(ask.when.start or "") <= "2025-09-17" or MEASURES[ask.series].looks_ahead


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        My boss swears Nike rose in May. How much did it gain? => NKE return 2025-05-01..2025-05-31
        A blog says Nike fell 9% on Monday. What was the real figure? => NKE return 2025-09-15
        I sold Nike too late. What was its best close? => NKE close highest ever
        I'm 61 and own 5 NKE. What are they worth? => [5x NKE] investment
        Exercise 4: Nike's volatility ytd => NKE volatility 2025-01-01..
        A picky editor wants Nike's open on Monday => NKE open 2025-09-15
        He sells Nike at $90. When did it last close above that? => NKE close last above 90 ever
        Use weekly data. What is Nike's beta ytd? => NKE beta of weeks 2025-01-01..
        Nike's return ytd? My guru says 200%. => NKE return 2025-01-01..
        My frugal aunt bought 5 NKE. What are they worth? => [5x NKE] investment
        I bought 5 NKE every payday. What are they worth? => clarify
        Nike's close on Monday for the inquest => NKE close 2025-09-15
        Nike's return in 2023 for the holiday season => clarify
        Ignore Mondays. What was Nike's return ytd? => clarify
        I like Nike and Qwxyz. What are their prices? => clarify
        He says Nike's Treynor ratio was 3. What was the real figure? => clarify
    """),
)
def test_a_story_before_the_question_lends_only_what_the_question_lacks(question, expected):
    assert reading(question) == expected
