from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import ServiceError
from mechsight_core.markets.listing import Listing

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
        Adobe ATH => ADBE high 1900-01-01..
        did Ford trade more shares than GM yesterday => F,GM volume 2025-09-16
        has Amazon ever split => AMZN split
        what did Chevron pay out in 2023 => CVX dividend 2023-01-01..2023-12-31
        which is bigger, Oracle or SAP => ORCL,SAP market_cap
        mean close of XOM in May => XOM average 2025-05-01..2025-05-31
        Uber's closes over the past month => UBER history 2025-08-17..
        how did Costco do last year => COST return 2024-01-01..2024-12-31
        spy vs qqq ytd => SPY,QQQ return 2025-01-01..
        how does Visa compare to a year ago => V return 2024-09-17..
        I bought Nike on 3 March 2020, what's my return => NKE return 2020-03-03..
        had I put ten grand in Adobe in 2015 => ADBE investment 2015-01-01.. 10000
        value 5/5/24 of $50 in AMD bought 5/5/23 => AMD investment 2023-05-05..2024-05-05 50
        In 2022, what was Nike on March 3? => NKE close 2022-03-03
        was Nike above $100 on Monday => NKE close 2025-09-15
        Nike, not the close, the open, on Monday => NKE open 2025-09-15
        Nike, sorry I mean Adidas, on Monday => ADS.DE close 2025-09-15
        Nike on the first trading day of 2021 => NKE close 2021-01-04
        what did Nike close at => NKE close
        how was 2022 for Nike => NKE return 2022-01-01..2022-12-31
        I was wondering about Nike's price => NKE close
        what date did Nike last split => NKE split
        who had the highest return ytd, Nike or Intel => NKE,INTC return 2025-01-01..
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
        "Nike's high in 2023 >> and the volume that day?",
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
    ("follow_up", "expected"),
    table("""
        and the volume? => NKE volume 2022-03-03
        same for Intel and AMD => INTC,AMD close 2022-03-03
        how does that compare to Intel => NKE,INTC close 2022-03-03
        thanks! >> and March 10? => NKE close 2022-03-10
        the day before >> and the day before that => NKE close 2022-03-01
        no, I meant 2023 => NKE close 2023-03-03
        not Nike, Intel => INTC close 2022-03-03
        how much is it down since then => NKE return 2022-03-03..
        and now? => NKE close
        and year to date? => NKE return 2025-01-01..
        what's its market cap => NKE market_cap
        What is Intel trading at? => INTC close
        and Intel >> which was higher? => NKE,INTC close 2022-03-03
    """),
)
def test_a_follow_up_keeps_what_it_does_not_replace(follow_up, expected):
    assert reading(f"Nike on 3 March 2022 >> {follow_up}") == expected


@pytest.mark.parametrize(
    ("conversation", "expected"),
    table("""
        Nike on 03/04/22 >> 4 March => NKE close 2022-03-04
        Marathon's high yesterday >> MARA => MARA high 2025-09-16
        Nike's average price >> in May => NKE average 2025-05-01..2025-05-31
        should I buy Nike >> just the price then => NKE close
        $100 in Nike in 2020 >> what about $500 => NKE investment 2020-01-01.. 500
        what was Nike worth >> on 3 March 2020 => NKE close 2020-03-03
        Nike's return in 2023 >> what's it at now => NKE close
        BP in London >> and Barclays? => BARC.L close
        Nike volume on Monday >> Intel ytd => INTC return 2025-01-01..
        Nike's return in 2023 >> how did Intel do? => INTC return 2023-01-01..2023-12-31
        Nike's return in 2023 >> how is Intel doing? => INTC close
    """),
)
def test_a_reply_completes_the_question_before_it(conversation, expected):
    assert reading(conversation) == expected


@pytest.mark.parametrize(
    "conversation",
    [
        "Nike during the pandemic",
        "Nike on March 3 and March 4",
        "Nike's open and close yesterday",
        "Nike at 10:30am yesterday",
        "Nike before the open on Monday",
        "Nike just before the split",
        "Nike and Qwxyz prices",
        "Apple Bank stock",
        "how much is a Tesla",
        "how much did Nike make in 2023",
        "did Nike hit $400 in 2024",
        "$100 a month in Nike since 2020",
        "I bought Nike at $150 in 2021, how much am I up",
        "what are 10 shares of Nike worth",
        "solana ETF price",
        "Nike results 2023",
        "Nike's daily highs last week",
        "Nike's annual return since 2020",
        "which is cheapest, Nike or Intel",
        "the price of Apple Research",
        "ETH/BTC",
        "Toyota's price on its home exchange",
        "did Nike beat the market in 2023",
        "what did Nike give per share in 2023",
        "Nike's P/E >> and Intel?",
        "what was the tariff, for Nike stock on Monday",
        "Nike when I graduated >> and Intel?",
    ],
)
def test_the_rules_pass_on_what_they_cannot_account_for(conversation):
    *earlier, question = conversation.split(" >> ")
    assert plan_by_rules(question, tuple(earlier)) is None
    assert reading(conversation) == "clarify"


@pytest.mark.parametrize(
    ("question", "status", "message"),
    table("""
        is Nike a good buy => refuse => no investment advice
        where will Nike be in June => refuse => future prices
        Nike next Friday => refuse => future prices
        how high could Nike go => refuse => future prices
        how far is Nike from its all-time high => refuse => do not have that figure
        tell me a joke => refuse => only answer questions about market prices
        Nike's P/E => refuse => do not have that figure
        Nike's highest close in 2023 => refuse => do not have that figure
        Nike in euros => refuse => do not convert
        Lego share price => refuse => privately held
        Twitter stock => refuse => left the stock market in 2022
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


def test_every_heading_of_the_vocabulary_is_a_tag():
    assert set(tags().values()) <= set(get_args(Tag))


def test_search_is_asked_only_for_a_name_that_the_directory_lacks():
    asked = []

    def search(name):
        asked.append(name)
        return [Listing("QWX.DE", "Qwxyz Widgets AG")]

    assert reading("Nike stock", search=search) == "NKE close"
    assert reading("Qwxyz stock", search=search) == "QWX.DE close"
    assert asked == ["Qwxyz"]


def test_a_search_hit_under_another_name_is_only_offered():
    outcome = understood("Qwxyz stock", search=lambda _: [Listing("QQ", "Quick Quote")]).outcome
    assert (outcome.status, outcome.message) == (
        "clarify",
        "By 'Qwxyz', do you mean Quick Quote (QQ)?",
    )


def test_a_search_outage_is_not_an_unknown_company():
    def search(_):
        raise ServiceError("Yahoo is down.")

    with pytest.raises(ServiceError):
        understood("Qwxyz stock", search=search)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("$1,250.50", (1250.5, "USD")),
        ("£2.5k", (2500, "GBP")),
        ("300 euros", (300, "EUR")),
        ("twenty-five thousand dollars", (25_000, "USD")),
        ("a grand", (1000, None)),
        ("$0", None),
    ],
)
def test_a_sum_is_read_with_its_currency(phrase, expected):
    assert read_amount(phrase) == expected


@given(
    st.lists(
        st.sampled_from(sorted(tags()))
        | st.sampled_from(["Nike", "$V", "LOW", "$5", "3 May", "2020", "(", ",", "?", ">>"])
        | st.text(min_size=1, max_size=4),
        max_size=9,
    ).map(" ".join)
)
def test_any_question_ends_in_a_decline_or_a_period_that_has_begun(text):
    outcome = understood(f"Nike {text} ?").outcome
    start = getattr(outcome, "period", None) and outcome.period.start
    assert start is None or str(start) <= "2025-09-17"
