import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.markets.catalog import catalog
from mechsight_core.markets.directory import find_listing, listed_on, look_up
from mechsight_core.markets.exchanges import SYMBOL
from support.questions import table


@pytest.mark.parametrize(
    ("phrase", "symbol"),
    table("""
        $pypl => PYPL
        nflx => NFLX
        BF.B => BF-B
        FB => META
        Advanced Micro Devices, Inc. => AMD
        The Procter and Gamble Company => PG
        Snapchat => SNAP
        Priceline => BKNG
        Datadog => DDOG
        Marvell => MRVL
        L'Oreal => OR.PA
        Alphabet class C => GOOG
        Prudential => PRU
        Prudential plc => PUK
        DOW => DOW
        the Dow => ^DJI
        Nasdaq => ^IXIC
        Nasdaq, Inc. => NDAQ
        HP => HPQ
        $HP => HP
        ETH => ETH-USD
        ETH/EUR => ETH-EUR
        Brent crude => BZ=F
        iShares' Russell 2000 fund => IWM
        pound to dollar => GBPUSD=X
        USD/JPY => JPY=X
        yen per euro => EURJPY=X
        dollars to the pound => GBPUSD=X
        pound to the dollar => GBPUSD=X
        rupee against the dollar => INR=X
        Graham Corporation => GHM
        Lloyds Banking Group => LYG
        Coffee Holding => JVA
        Gold.com, Inc. => GOLD
        1234.HK => 1234.HK
    """),
)
def test_a_name_or_ticker_finds_its_listing(phrase, symbol):
    assert find_listing(phrase).symbol == symbol


@pytest.mark.parametrize(
    ("typo", "symbol"), [("Microsfot", "MSFT"), ("walmrat", "WMT"), ("bank of amercia", "BAC")]
)
def test_a_typo_is_matched_only_when_allowed(typo, symbol):
    assert [listing.symbol for listing in look_up(typo).listings] == [symbol]
    assert find_listing(typo) is None


def test_an_english_word_is_neither_a_typo_nor_a_ticker_without_a_cue():
    assert look_up("apply") is None
    assert look_up("fast") is None
    assert find_listing("FAST").symbol == find_listing("$fast").symbol == "FAST"


def test_a_shared_name_gives_choices():
    match = look_up("Marathon")
    assert not match.is_sure
    assert {"MPC", "MARA"} <= {listing.symbol for listing in match.listings}


def test_a_private_company_is_known_but_has_no_listing():
    assert look_up("Lego").listings == ()
    assert look_up("Qwxyz Widgets") is None


def test_a_fund_is_not_what_it_tracks():
    assert find_listing("gold ETF").symbol == "GLD"
    assert find_listing("solana ETF") is None


def test_a_company_is_found_on_another_exchange():
    assert listed_on(find_listing("Sony"), ["T"]).symbol == "6758.T"
    assert listed_on(find_listing("Netflix"), ["T"]) is None


def test_every_shipped_entry_has_a_name_and_a_symbol_that_can_be_fetched():
    aliased = [entry for entries in catalog().aliases.values() for entry in entries]
    assert [entry for entry in aliased if entry.name == entry.symbol and entry.rank > 2000] == []
    assert [e for e in catalog().tickers.values() if not SYMBOL.fullmatch(e.symbol)] == []


@given(st.text(max_size=30) | st.text("ABC.-/=^$ 1", max_size=8))
def test_whatever_is_matched_has_a_symbol_that_can_be_fetched(phrase):
    match = look_up(phrase)
    assert match is None or all(SYMBOL.fullmatch(listing.symbol) for listing in match.listings)
