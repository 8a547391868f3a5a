from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.markets.directory import find_listing, look_up
from mechsight_core.markets.exchanges import SYMBOL
from mechsight_core.markets.folder import PriceFolder
from mechsight_core.markets.history import NoData
from mechsight_core.markets.source import holder_on
from mechsight_core.markets.symbols import SYMBOL_TOKEN, spelt_symbol
from support.price_files import load

SPELLINGS = {
    "TEVA.TA": "TEVA.TA", "atr.wa": "ATR.WA", "ABC.XY": "ABC.XY", "M&M.NS": "M&M.NS",
    "BAJAJ-AUTO.NS": "BAJAJ-AUTO.NS", "BT.A.L": "BT-A.L", "09992.HK": "9992.HK",
    "700.hk": "0700.HK", "HK00700": "0700.HK", "600519.SH": "600519.SS", "SH600519": "600519.SS",
    "SZSE:1": "000001.SZ", "NASDAQ:AAPL": "AAPL", "LON: VOD": "VOD.L", "AAPL.US": "AAPL",
    "^TA125.TA": "^TA125.TA", "CLZ25.NYM": "CLZ25.NYM", "DODGX": "DODGX", "T.TO": "T.TO",
    "PEPE24478-USD": "PEPE24478-USD", "dodgx": "DODGX", "Ptt.BK": "PTT.BK",
}  # fmt: skip


@pytest.mark.parametrize("text", SPELLINGS)
def test_anything_spelt_as_a_symbol_is_that_symbol(text):
    assert SYMBOL_TOKEN.search(f"({text}'s).")[0] == text
    match = look_up(text)
    assert (match.how, [one.symbol for one in match.listings]) == ("ticker", [SPELLINGS[text]])


@pytest.mark.parametrize(
    "text",
    [
        "U.S",
        "J.P",
        "BRK.B",
        "Amazon.com",
        "AMAZON.COM",
        "C3.AI",
        "fell.To",
        "e.g",
        "1.5",
        "index",
        "INDEX",
        "FOREX",
        "XEROX",
        "FEDEX",
    ],
)
def test_words_and_names_are_not_spelt_as_symbols(text):
    assert spelt_symbol(text) is None


@given(st.text("AHKSXZ019.-:=^& ", max_size=24))
def test_a_respelt_symbol_is_fit_to_send(text):
    symbol = spelt_symbol(text)
    assert symbol is None or SYMBOL.fullmatch(symbol)


def test_a_mutual_fund_is_no_typo_of_a_name():
    assert find_listing("DODGX").kind == "fund"
    assert find_listing("CSX").kind == "stock"


def test_a_reused_ticker_is_its_holders_on_the_day_asked_for(tmp_path):
    load(tmp_path, "Date,Close\n2025-06-17,60.2\n", "SHLD", name="Global X Defense Tech ETF")
    sears, folder, today = find_listing("SHLD"), PriceFolder(tmp_path), date(2025, 6, 17)
    assert "Global X" in holder_on(sears, today, folder, by_ticker=True).name
    with pytest.raises(NoData, match="then meant Sears"):
        holder_on(sears, date(2015, 6, 17), folder, by_ticker=True)
    with pytest.raises(NoData, match="left the stock market in 2018"):
        holder_on(sears, today, folder, by_ticker=False)
    load(tmp_path, "Date,Close\n2018-06-18,2.75\n", "SHLD")
    assert holder_on(sears, date(2018, 6, 18), folder, by_ticker=True) == sears
    with pytest.raises(NoData, match="left the stock market in 2018"):
        holder_on(sears, today, folder, by_ticker=True)


def test_a_former_ticker_means_the_renamed_company_only_while_nobody_else_has_it(tmp_path):
    def holder(phrase, day):
        return holder_on(find_listing(phrase), day, PriceFolder(tmp_path), by_ticker=True).symbol

    today = date(2025, 7, 17)
    assert holder("FB", today) == "META"
    load(tmp_path, "Date,Close\n2025-07-16,41.5\n", "FB", name="A Buffer ETF")
    assert (holder("FB", today), holder("$fb", today)) == ("FB", "FB")
    assert (holder("FB", date(2020, 6, 17)), holder("Facebook", today)) == ("META", "META")
