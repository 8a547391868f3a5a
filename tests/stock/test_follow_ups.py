import pytest

from stock_price_chat.conversation import MOST_CHARACTERS
from support.questions import reading, table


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
        and Intel >> which was higher? => NKE,INTC close 2022-03-03 highest first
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
        $100 in Nike in 2020 >> what about $500 => [$500 NKE] investment 2020-01-01..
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
    ("conversation", "expected"),
    table("""
        Nike's return ytd >> include dividends => NKE return reinvested 2025-01-01..
        Nike's return ytd >> in dollars? => NKE change 2025-01-01..
        Nike's return ytd >> by month => NKE return per month 2025-01-01..
        Nike's return since 2020 >> and per year? => NKE annualised 2020-01-01..
        Nike's best day >> and its worst? => NKE return lowest of days ever
        Nike's 50-day average >> and the 200? => NKE moving_average 200
        when did Nike first close above $50 >> and $90? => NKE close first above 90 ever
        Nike's beta >> against the Dow => NKE beta against ^DJI -1 year
        Nike's ATH >> how far off is it now => NKE high from_high ever
        $9 in Nike since 2020 >> make it 75 => [$75 NKE] investment 2020-01-01..
        $9 a month in Nike ytd >> weekly? => [$9 NKE every week] investment 2025-01-01..
        Nike's return ytd >> ok do Intel => INTC return 2025-01-01..
        Nike on 3 May 2022 >> how much has it lost since => NKE return 2022-05-03..
        $9 in Nike in 2020 >> its price on Monday => NKE close 2025-09-15
        Nike's return in 2023 >> on $50? => [$50 NKE] investment 2023-01-01..2023-12-31
        $9 in Nike in 2020 >> how much is profit? => [$9 NKE] investment 2020-01-01..
        Nike on Monday >> high and low that day => NKE high 2025-09-15; NKE low 2025-09-15
        Nike's P/E >> and Intel? => INTC pe
        Nike's beta to the Dow >> Intel too => INTC beta against ^DJI -1 year
        $100 in Nike in 2020 >> and Intel? => [$100 INTC] investment 2020-01-01..
        $100 in Nike in 2020 >> if I'd bought in 2022? => [$100 NKE] investment 2022-01-01..
        $100 in Nike in 2020 >> its volatility => [$100 NKE] investment volatility 2020-01-01..
        I own 5 NKE >> my dividends in 2023 => [5x NKE] dividend_income 2023-01-01..2023-12-31
        when did Nike bottom >> its gain since then => NKE return since (close lowest ever)
        Nike on 3 May 2022 >> times 40 >> its gain since then => NKE return 2022-05-03..
    """),
)
def test_a_follow_up_may_amend_the_measure_or_the_stake(conversation, expected):
    assert reading(conversation) == expected


def test_a_long_chat_keeps_its_measure_and_day():
    turns = ["Nike's volume on 3 March 2022", *["and Intel?", "thanks", "and Ford?"] * 33]
    assert reading(" >> ".join(turns)) == "F volume 2022-03-03"


def test_a_long_chain_of_days_is_followed():
    assert reading("Nike on 1 March 2022" + " >> the day after" * 99) == "NKE close 2022-06-08"


def test_what_is_too_far_back_to_read_is_asked_for_and_not_guessed():
    chatter = ["thank you " * 100] * (MOST_CHARACTERS // 1000 + 1)
    assert (
        reading(" >> ".join(["Nike's volume on 3 March 2022", *chatter, "and Ford?"])) == "clarify"
    )
    assert reading(" >> ".join([*chatter, "Ford's price"])) == "F close"
