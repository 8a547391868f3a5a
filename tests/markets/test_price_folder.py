import json
import os
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import BadRequest, SetupError
from mechsight_core.markets.cache import HistoryCache
from mechsight_core.markets.folder import PriceFolder
from mechsight_core.markets.history import NoData
from mechsight_core.markets.price_file import read_price_file
from support.prices import flat, history

SAVED_AS = {
    "yahoo": "Date,Open,High,Low,Close,Adj Close,Volume\n2024-03-14,1,2,1,1234.5,9,70000\n"
    "2024-03-15,null,null,null,null,null,null\n",
    "yahoo's page": 'Date\tClose*\tAdj Close**\tVolume\nMar 14, 2024\t1,234.50\t9\t70,000\n',
    "history": "Date,Close,Volume\n2024-03-14 00:00:00+09:00,1234.5,70000\n2024-03-15,NaN,5\n",
    "download": "Price,Close,Volume\nTicker,0700.HK,0700.HK\nDate,,\n2024-03-14,1234.5,70000\n",
    "download by ticker": "Ticker,X,X\nPrice,Close,Volume\nDate,,\n2024-03-14,1234.5,70000\n",
    "nasdaq": 'Date,Close/Last,Volume,Open\n03/14/2024,"$1,234.50",70000,$1\n',
    "german": "Kurse\n\nDate;Close;Volume\n14.03.2024;1.234,50;70.000\n;;\n",
    "day numbers": "date,close (USD),volume\n45365,1234.5,70K\nTotal,,70000\n",
    "short year": "Date,Price,Vol.\n14-Mar-24,1234.5,0.07M\n",
}  # fmt: skip


def load(folder, text, symbol="ACME", **entry):
    (folder / f"{symbol}.csv").write_text(text)
    if entry:
        (folder / "index.json").write_text(json.dumps({symbol: entry}))
    return PriceFolder(folder).history(symbol)


def closes(loaded):
    return [round(bar.close, 2) for bar in loaded.bars]


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_read_the_same_however_they_were_saved(form, tmp_path):
    (bar,) = load(tmp_path, SAVED_AS[form]).bars
    assert (bar.day, bar.close, round(bar.volume)) == (date(2024, 3, 14), 1234.5, 70_000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Close\n03/04/2024,1\n", "line 2: '03/04/2024' could be day-first"),
        ("Date;Close\n2024-03-04;1,085\n", "thousands or decimals"),
        ("Date,Close\n2024-03-04,1.5\n2024-03-05,soon\n", "line 3: 'soon' is not a number"),
        ("Date,Close\n2024-02-30,1\n", "is not a date"),
        ("Date,Close\nMarch 2024,1\n", "is not a date"),
        ("Date,Close\n2024-03-04,1\n2024-03-04,2\n", "two different closes"),
        ("Date,Close\n2024-03-04,1,234.5\n", "more cells than the header"),
        ("Date,Adj Close\n2024-03-04,1\n", "not a traded price"),
        ("Price,Close,Close\nTicker,A,B\n2024-03-04,1,2\n", "one symbol a file"),
        ("Date,Close\n" + "".join(f"2024-0{n}-01,1\n" for n in range(1, 9)), "daily prices"),
        ("Date,Close\n", "no row"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(text, cause, tmp_path):
    with pytest.raises(SetupError, match=cause) as refusal:
        load(tmp_path, text)
    assert str(tmp_path) not in str(refusal.value)


def test_the_index_can_settle_the_order_of_day_and_month(tmp_path):
    loaded = load(tmp_path, "Date,Close\n03/04/2024,1\n", date_order="day-first")
    assert loaded.bars[0].day == date(2024, 4, 3)


@pytest.mark.parametrize(
    "entry", [{"timezone": "Mars"}, {"splits": {"2024-01-02": 0}}, {"file": 3}]
)
def test_a_bad_index_is_named(entry, tmp_path):
    with pytest.raises(SetupError, match=r"index\.json"):
        load(tmp_path, "Date,Close\n2024-03-04,1\n", **entry)


def test_splits_are_undone_in_prices_volume_and_dividends(tmp_path):
    header = "Date,Close,Adj Close,Volume,Dividends,Stock Splits\n"
    loaded = load(tmp_path, header + "2020-08-28,124.8075,1,400,0.205,0\n2020-08-31,129,1,9,0,4\n")
    assert closes(loaded) == [499.23, 129]
    assert (loaded.bars[0].volume, loaded.dividends[0].amount, loaded.caveats) == (100, 0.82, ())


def test_a_file_that_is_already_as_traded_is_left_alone(tmp_path):
    text = "Date,Close\n2020-08-28,499.23\n2020-08-31,129\n"
    assert closes(load(tmp_path, text, splits={"2020-08-31": 4})) == [499.23, 129]


@pytest.mark.parametrize("recorded", [0.52, 0.392749])
def test_a_dividend_comes_out_as_paid_whether_or_not_a_spin_off_restated_it(recorded, tmp_path):
    text = f"Date,Close,Dividends,Splits\n2022-01-07,20,{recorded},0\n2022-04-11,20,0,1.324\n"
    assert load(tmp_path, text).dividends[0].amount == pytest.approx(0.52, abs=1e-5)


def test_a_series_that_slips_into_pounds_is_put_back_into_pence(tmp_path):
    text = "Date,High,Close\n2024-03-04,810,800\n2024-03-05,820,8.1\n2024-03-06,8.3,8.2\n"
    loaded = load(tmp_path, text, "VOD.L")
    assert closes(loaded) == [800, 810, 820]
    assert [round(bar.high) for bar in loaded.bars] == [810, 820, 830]


def test_a_file_that_may_not_be_as_traded_says_so(tmp_path):
    assert "no splits" in load(tmp_path, SAVED_AS["yahoo"]).caveats[0]
    adjusted = "Date,Close,Dividends,Stock Splits\n2024-03-04,1,0.2,0\n"
    assert "auto_adjust=False" in load(tmp_path, adjusted).caveats[0]


def test_a_row_saved_during_trading_is_no_close(tmp_path):
    assert closes(load(tmp_path, "Date,Close\n2024-03-04,1\n2024-03-05,2\n")) == [1, 2]
    noon = datetime.fromisoformat("2024-03-05T12:00-05:00").timestamp()
    os.utime(tmp_path / "ACME.csv", (noon, noon))
    assert closes(PriceFolder(tmp_path).history("ACME")) == [1]


def test_a_file_is_read_again_only_when_it_changes(tmp_path):
    first = load(tmp_path, "Date,Close\n2024-03-04,1\n")
    assert PriceFolder(tmp_path).history("ACME") is first
    assert closes(load(tmp_path, "Date,Close\n2024-03-04,22\n")) == [22]


def test_files_are_found_in_any_case_and_never_outside_the_folder(tmp_path):
    (tmp_path / "_gspc.CSV").write_text("Date,Close\n2024-03-04,5000\n")
    assert closes(PriceFolder(tmp_path).history("^GSPC")) == [5000]
    with pytest.raises(NoData, match=r"MSFT\.csv"):
        PriceFolder(tmp_path).history("MSFT")
    with pytest.raises(BadRequest):
        PriceFolder(tmp_path / "inner").history("../_GSPC")


def test_the_cache_drops_the_least_recently_used_when_full():
    cache, week = HistoryCache(most_bars=10), history(flat("2024-03-04", "2024-03-08", 1))
    cache.put("a", week, 0)
    cache.put("b", week, 0)
    cache.get("a")
    cache.put("c", week, 0)
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


CELLS = st.text('0123456789.,-/ "$eKMar:()\x00', max_size=14) | st.sampled_from(
    ["2024-03-14", "1.5"]
)


@given(st.lists(st.lists(CELLS, max_size=4).map(";".join), max_size=4))
def test_any_rows_give_bars_or_a_plain_error(rows):
    try:
        bars = read_price_file("\n".join(["Date;Close;Volume", *rows]), "X.csv").bars
    except SetupError as error:
        assert "X.csv" in str(error)
    else:
        json.dumps([bar[1:] for bar in bars], allow_nan=False)
