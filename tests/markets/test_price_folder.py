import os
from datetime import date, datetime, timezone

import pytest

from mechsight_core.errors import BadRequest, SetupError
from mechsight_core.markets.cache import HistoryCache
from mechsight_core.markets.folder import PriceFolder
from mechsight_core.markets.history import NoData
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.source import freshest_price, next_earnings
from support.price_files import closes, load, table, walk

ONE_ROW = "Date,Close\n2024-03-04,1\n"


def test_the_index_can_settle_the_order_of_day_and_month(tmp_path):
    loaded = load(tmp_path, "Date,Close\n03/04/2024,1\n", date_order="day-first")
    assert loaded.bars[0].day == date(2024, 4, 3)


def test_the_index_is_read_in_any_letter_case(tmp_path):
    (tmp_path / "index.json").write_text(
        '{"vod.l": {"Currency": "gbx", "Date Order": "Day-First"}}'
    )
    loaded = load(tmp_path, "Date,Close\n03/04/2024,1\n", "VOD.L")
    assert (loaded.currency, loaded.bars[0].day) == ("GBp", date(2024, 4, 3))


@pytest.mark.parametrize(
    "entry",
    [
        {"timezone": "Mars"},
        {"splits": {"2024-01-02": 0}},
        {"file": 3},
        {"currency": "US dollars"},
        {"prices": "yes"},
        {"currency": "EUR"},
    ],
)
def test_a_bad_index_is_named(entry, tmp_path):
    with pytest.raises(SetupError, match=r"index\.json"):
        load(tmp_path, "Date,Close\n2024-03-04,$1\n", **entry)


def test_a_series_that_slips_into_pounds_is_put_back_into_pence(tmp_path):
    text = "Date,High,Close\n2024-03-04,810,800\n2024-03-05,820,8.1\n2024-03-06,8.3,8.2\n"
    loaded = load(tmp_path, text, "VOD.L")
    assert closes(loaded) == [800, 810, 820]
    assert [round(bar.high) for bar in loaded.bars] == [810, 820, 830]


def test_a_row_saved_during_trading_is_no_close(tmp_path):
    assert closes(load(tmp_path, "Date,Close\n2024-03-04,1\n2024-03-05,2\n")) == [1, 2]
    noon = datetime.fromisoformat("2024-03-05T12:00-05:00").timestamp()
    os.utime(tmp_path / "ACME.csv", (noon, noon))
    assert closes(PriceFolder(tmp_path).history("ACME")) == [1]


def test_a_file_is_read_again_only_when_it_changes(tmp_path):
    first = load(tmp_path, ONE_ROW)
    assert PriceFolder(tmp_path).history("ACME") is first
    assert closes(load(tmp_path, "Date,Close\n2024-03-04,22\n")) == [22]


@pytest.mark.parametrize(
    ("name", "symbol"), [("_gspc.CSV", "^GSPC"), ("BRK.B.csv", "BRK-B"), ("700.hk.csv", "0700.HK")]
)
def test_files_are_found_in_any_usual_spelling(name, symbol, tmp_path):
    (tmp_path / name).write_text(ONE_ROW)
    assert closes(PriceFolder(tmp_path).history(symbol)) == [1]


def test_a_missing_file_is_named_and_none_is_sought_outside_the_folder(tmp_path):
    load(tmp_path, ONE_ROW, name="Acme Inc.")
    folder = PriceFolder(tmp_path)
    assert (folder.listing("ACME"), folder.listing("MSFT")) == (Listing("ACME", "Acme Inc."), None)
    with pytest.raises(NoData, match=r"MSFT\.csv"):
        folder.history("MSFT")
    with pytest.raises(BadRequest):
        PriceFolder(tmp_path / "inner").history("../ACME")


def test_a_folder_says_that_it_has_no_company_figures(tmp_path):
    history, folder, now = (
        load(tmp_path, ONE_ROW),
        PriceFolder(tmp_path),
        datetime.now(timezone.utc),
    )
    with pytest.raises(NoData, match="Price files hold no earnings"):
        folder.fundamentals("ACME", now)
    assert (next_earnings(folder, "ACME", now), freshest_price(folder, history, now)) == (
        None,
        None,
    )


def test_the_cache_drops_the_least_recently_used_when_full(tmp_path):
    week = load(tmp_path, table("Date,Close", "{day},{close}", walk()[:5]))
    cache = HistoryCache(most_bars=10)
    cache.put("a", week, 0)
    cache.put("b", week, 0)
    cache.get("a")
    cache.put("c", week, 0)
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]
