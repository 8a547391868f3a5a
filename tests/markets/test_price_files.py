"""A price file gives the right figures however it was saved, or a message with the cause."""

import json
import tracemalloc
from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import SetupError
from mechsight_core.markets.bars import Bars
from mechsight_core.markets.exchanges import NEW_YORK, exchange_of
from mechsight_core.markets.history import Dividend, Split
from mechsight_core.markets.price_file import read_price_file
from mechsight_core.markets.price_index import Entry
from support.price_files import closes, load, table, walk

DAY = timedelta(days=1)
PI_DAY = date(2024, 3, 14)
SAVED_AS = {
    "yahoo": "Date,Open,High,Low,Close,Adj Close,Volume\n2024-03-14,1,2,1,1234.5,9,70000\n"
    "2024-03-15,null,null,null,null,null,null\n",
    "yahoo's page": "Date\tClose*\tAdj Close**\tVolume\nMar 14, 2024\t1,234.50\t9\t70,000\n",
    "yahoo, explained": "Date,Close Close price adjusted for splits.,Adj Close Adjusted close "
    'price adjusted for splits and dividend distributions.,Volume\n"Mar 14, 2024",1234.5,9,70000\n',
    "history": "Date,Close,Volume\n2024-03-14 00:00:00+09:00,1234.5,70000\n2024-03-15,NaN,5\n",
    "download": "Price,Close,Volume\nTicker,ACME,ACME\nDate,,\n2024-03-14,1234.5,70000\n",
    "download by ticker": "Ticker,ACME,ACME\nPrice,Close,Volume\nDate,,\n2024-03-14,1234.5,70000\n",
    "download, flattened": "Date,\"('Close', 'ACME')\",Volume_ACME\n2024-03-14,1234.5,70000\n",
    "quantmod": '"Index","ACME.Close","ACME.Volume","ACME.Adjusted"\n2024-03-14,1234.5,70000,9\n',
    "two symbols, wide": "Date,OTHER.Close,ACME.Close,ACME.Volume\n2024-03-14,9,1234.5,70000\n",
    "two symbols, long": "date,ticker,close,volume\n2024-03-14,X,9,9\n2024-03-14,ACME,1234.5,70000",
    "alpha vantage": "date,4. close,5. adjusted close,6. volume\n2024-03-14,1234.5,9,70000\n",
    "tiingo": "date,close,volume,adjClose,adjVolume\n2024-03-14T00:00:00.000Z,1234.5,70000,9,9\n",
    "polygon": "v,vw,o,c,h,l,t\n70000,9,1,1234.5,2,1,1710388800000\n",
    "nasdaq": 'Date,Close/Last,Volume,Open\n03/14/2024,"$1,234.50",70000,$1\n',
    "wsj": "Date, Open, High, Low, Close, Volume\n03/14/24, 1, 2, 1, 1234.50, 70000\n",
    "stooq": "<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>,<VOL>\nACME.US,D,20240314,000000,1234.5,70000\n",
    "stooq, polish": "Data,Otwarcie,Najwyzszy,Zamkniecie,Wolumen\n2024-03-14,1,2,1234.5,70000\n",
    "tradingview": "time,open,close,Volume,Volume MA\n1710423000,1,1234.5,70000,9\n",
    "metatrader": "<DATE>\t<CLOSE>\t<TICKVOL>\t<VOL>\n2024.03.14\t1234.5\t9\t70000\n",
    "google sheets": "Date,Close,Volume\n3/14/2024 16:00:00,1234.5,70000\n",
    "nse": 'Date ,PREV. CLOSE ,ltp ,close ,VOLUME \n14-Mar-2024,9,9,"1,234.50","70,000"\n',
    "investing.com": "Date,Price,Vol.,Change %\n14-Mar-24,1234.5,0.07M,1.2%\n",
    "investing, german": '"Datum","Zuletzt","Vol.","+/- %"\n"14.03.2024","1.234,5","70,00K","1%"',
    "investing, korean": '"날짜","종가","거래량"\n"2024- 03- 14","1,234.5","70.00K"\n',
    "german": "Kurse\n\nDate;Close;Volume\n14.03.2024;1.234,50;70.000\n;;\n",
    "german, with turnover": "Datum;Schlusskurs;Stuecke;Volumen\n14. März 2024;1.234,5;70.000;9\n",
    "french": "sep=;\nDate;Clôture;Volume\njeu. 14 mars 2024;1\u202f234,50;70\u202f000\n",
    "spanish": "Fecha;Cierre;Cierre ajustado;Volumen\n14 de marzo de 2024;1.234,5;9;70.000\n",
    "swiss": "Datum;Schluss;Volumen\n14.03.24;1'234.50;70'000\n",
    "russian": "Дата;Цена;Объём\n14 марта 2024;1234,5;70000\n",
    "japanese": "日付,終値,出来高(千株),調整後終値\n2024年3月14日,1234.5,70,9\n",
    "chinese, in lots": "日期,收盘,成交量(手)\n2024/3/14,1234.5,700\n",
    "chinese, in myriads": "日期,收盘价,交易量\n2024-3-14,1234.5,7万\n",
    "taiwanese": '日期,成交股數,收盤價\n113/03/14,"70,000","1,234.50"\n',
    "thai": "วันที่,ราคาปิด,ปริมาณ\n14/03/2567,1234.5,70000\n",
    "korean sheets": "Date,Close,Volume\n2024. 3. 14 오후 3:30:00,1234.5,70000\n",
    "chinese, in myriads of lots": "日期,收盘,成交量(万手)\n2024/3/14,1234.5,0.07\n",
    "german, in millions": "Datum;Schluss;Volumen\n14.03.2024;1.234,5;0,07 Mio.\n",
    "download of two": "Price,Close,Close,Volume,Volume\nTicker,A,ACME,A,ACME\nDate,,,,\n"
    "2024-03-14,9,1234.5,9,70000\n",
    "download of two, by ticker": "Ticker,A,A,ACME,ACME\nPrice,Close,Volume,Close,Volume\n"
    "2024-03-14,9,9,1234.5,70000\n",
    "a column a symbol": "Date,OTHER,ACME,Volume\n2024-03-14,9,1234.5,70000\n",
    "epoch, as a float": "time,close,volume\n1710423000000.0,1234.5,70000\n",
    "russian, in thousands": "Дата;Закрытие;Объём (тыс. шт.)\n14.03.2024;1234,5;70\n",
    "korean, in myriads": "날짜,종가,거래량\n2024-03-14,1234.5,7만\n",
    "named": "Security,Acme Class A\nDate,Close,Volume\n2024-03-14,1234.5,70000\n",
    "brazilian": "Data;Fechamento;Volume;Quantidade\n14/03/2024;1.234,5;9;70.000\n",
    "titled": "Not adjusted for dividends\nDate,Close,Volume (shares)\n2024-03-14,1234.5,70000\n",
    "day numbers": "date,close (USD),volume\n45365,1234.5,70K\nTotal,,70000\n",
    "thousands": "Date,Close (split-adjusted),Volume (000s)\n2024-03-14,1234.5,70\n",
    "thousands, by a mark": "Date,Close,Volume ('000)\n2024-03-14,1234.5,70\n",
    "millions": "Date,Close (%),Close,Volume in millions\n2024-03-14,9,1234.5,0.07\n",
    "turnover": "Date,Close,Volume (USD),Volume\n2024-03-14,1234.5,9,70000\n",
}  # fmt: skip


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_read_the_same_however_they_were_saved(form, tmp_path):
    (bar,) = load(tmp_path, SAVED_AS[form]).bars
    assert (bar.day, bar.close, round(bar.volume)) == (PI_DAY, 1234.5, 70_000)


COIN_SAVED_AS = {
    "binance": "open_time,close,volume,close_time,quote_volume\n"
    "1710374400000000,71396.5,9,1,6e10\n",
    "in two units": "Unix,Date,Close,Volume BTC,Volume USDT\n1,2024-03-14,71396.5,9,6e10\n",
    "coingecko": "snapped_at,price,total_volume\n2024-03-15 00:00:00 UTC,71396.5,6e10\n",
    "coinmarketcap": "timeOpen;timeClose;timeHigh;close;volume;timestamp\n"
    "2024-03-14T00:00:00.000Z;2024-03-14T23:59:59.999Z;1;71396.5;6e10;2024-03-14T23:59:59.999Z\n",
}  # fmt: skip


@pytest.mark.parametrize("form", COIN_SAVED_AS)
def test_a_coins_day_ends_at_midnight_and_its_volume_is_money(form, tmp_path):
    (bar,) = load(tmp_path, COIN_SAVED_AS[form], "BTC-USD").bars
    assert (bar.day, bar.close, bar.volume) == (PI_DAY, 71396.5, 6e10)


@pytest.mark.parametrize(("volume", "turnover"), [(700, 86e6), (700, 86e3), (70_000, 86e6)])
def test_chinese_lots_are_told_from_shares_by_the_turnover(volume, turnover, tmp_path):
    text = f"日期,收盘,成交量,成交额\n2024-03-14,1234.5,{volume},{turnover}\n"
    assert load(tmp_path, text, "600519.SS").bars[0].volume == 70_000


@pytest.mark.parametrize("symbol", ["BTC-USD", "^GDAXI"])
def test_a_price_that_is_usually_in_thousands_is_not_read_as_a_fraction(symbol, tmp_path):
    with pytest.raises(SetupError, match="thousands or decimals"):
        load(tmp_path, "Date,Close\n2024-03-14,63.800\n", symbol)


def test_epoch_seconds_reach_back_before_1970(tmp_path):
    loaded = load(tmp_path, "time,close\n-34200,1\n52200,1\n1710423000,1\n")
    assert [bar.day for bar in loaded.bars] == [date(1969, 12, 31), date(1970, 1, 1), PI_DAY]


def test_a_volume_in_coins_is_not_given_as_money(tmp_path):
    (bar,) = load(tmp_path, "time,close,Volume\n1710374400,71396.5,51234.2\n", "BTC-USD").bars
    assert bar.volume is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Close\n03/04/2024,1\n", "line 2: '03/04/2024' could be day-first"),
        ("Date;Close\n2024-03-04;1,085\n", "thousands or decimals"),
        ("Date;Close\n2024-03-04;63.800\n", "thousands or decimals"),
        ("Date,Close\n14.03.2024,63.800\n", "thousands or decimals"),
        ("Datum,Schluss\n2024-03-04,63.800\n", "thousands or decimals"),
        ("Date,Close\n2024-03-04,1.5\n2024-03-05,soon\n", "line 3: 'soon' is not a number"),
        ("Date;Close\n2024-03-04;1,5\n2024-03-05;1.6\n", "line 3: '1.6' is not a number"),
        ("Date,Close\n2024-03-04,$1.5\n2024-03-05,€1.4\n", "line 3.*one currency"),
        ("Date,Close\n2024-02-30,1\n", "is not a date"),
        ("Date,Close\nMarch 2024,1\n", "is not a date"),
        ("Date,Close\n2024-03-14,1\n0224-03-15,1\n2024-03-18,1\n", "line 3.*is not a date"),
        ("time,close\n1710423000,1\n17soon,1\n", "line 3.*is not a date"),
        ("time,close\n1710423000,1\n1710423000000000,1\n1710509400,1\n", "line 3.*is not a date"),
        ("Date,Ticker,Close\n2024-03-04,MSFT,1\n", "prices of MSFT"),
        (
            table("Date,Close", "{day},1", [walk(year=2020 + n)[0] for n in range(5)]),
            "a row a year",
        ),
        ("Date,Close\n2024-03-04,1\n2024-03-04,2\n", "two different closes"),
        ("Date,Close\n2024-03-04,1,234.5\n", "more cells than the header"),
        ("Date,Adj Close\n2024-03-04,1\n", "not a traded price"),
        ("Date,Close (adjusted)\n2024-03-04,1\n", "not a traded price"),
        ("Date,Close (adjusted for splits and dividends)\n2024-03-04,1\n", "not a traded price"),
        ("Datum;Schlusskurs bereinigt\n2024-03-04;1\n", "not a traded price"),
        ("Date,Close (total return)\n2024-03-04,1\n", "not a traded price"),
        ("Date,Price (rebased to 100)\n2024-03-04,1\n", "not a traded price"),
        ("600519 日线 前复权\n日期,收盘\n2024-03-04,1\n", "not a traded price"),
        ("Adjusted for splits and dividends\nDate,Close\n2024-03-04,1\n", "not a traded price"),
        (table("Date,Close,High,Low", "{day},{close},{low},{high}", walk()[:9]), "outside their"),
        ("Date,Close\n" + "".join(f"{PI_DAY + 3 * n * DAY},1\n" for n in range(9)), "every 3 days"),
        ("Date,Close,Splits\n2024-03-04,1,yes\n", "is not a split"),
        (table("Date,Close,Split Factor", "{day},{close},4", walk()[:9]), "too many splits"),
        ("Price,Close,Close\nTicker,A,B\n2024-03-04,1,2\n", "one symbol a file"),
        ("Date,Ticker,Close\n2024-03-04,A,1\n2024-03-05,B,2\n", "one symbol a file"),
        ("1710374400000,1,2,1,1.5,9\n", "no header"),
        ("Date,Close\n", "no row"),
        ("Price,Close\nTicker,MSFT\n2024-03-04,1\n", "prices of MSFT"),
        ("NASDAQ:MSFT\nDate,Close\n2024-03-04,1\n", "prices of MSFT"),
        ("Date,High,Close\n2024-04-01,2,1\n2024-05-01,2,1\n2024-06-03,2,1\n", "a row a month"),
        ("Date,SP500\n2024-03-04,1\n", "surely means the close, in 'Date,SP500'"),
        ("Date,Close (log)\n2024-03-04,1\n", "surely means the close"),
        ("Date;Close\n14.03.2024;173.229.996\n", "decimal marks were lost"),
        ("Date;Close;Volume\n14.03.2024;612.300;9.000.000\n", "more trading than any share"),
        ("Date,Close\n2024-03-14,-0.012\n", "below zero"),
        (
            table(
                "Date,Close",
                "{day},{close}",
                [bar._replace(close=str(bar.close).replace(".", "")) for bar in walk()],
            ),
            "leap tenfold",
        ),
        (table("Date,Open,Close", "{day},{close},{open}", walk()), "opens that behave as closes"),
        (table("Date,High,Low,Close", "{day},{high},{low},99.5", walk()), "outside their"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(text, cause, tmp_path):
    with pytest.raises(SetupError, match=cause) as refusal:
        load(tmp_path, text)
    assert str(tmp_path) not in str(refusal.value)


@pytest.mark.parametrize(
    ("symbol", "text", "entry", "close"),
    [
        ("7203.T", "Date;Close\n14.03.2024;3.729\n", {}, 3729),
        ("ACME", "Date;Close\n14.03.2024;1.012\n15.03.2024;987\n", {}, 1012),
        ("ACME", "Date;Close;Volume\n14.03.2024;63.800;4.512\n", {}, 63_800),
        ("BTC-USD", "Date;Close\n14.03.2024;63.800\n", {"decimal_mark": ","}, 63_800),
        ("ACME", "Date,Close\n2024-03-14,1.085\n", {}, 1.085),
    ],
)
def test_a_mark_before_three_digits_is_read_where_something_settles_it(
    symbol, text, entry, close, tmp_path
):
    assert load(tmp_path, text, symbol, **entry).bars[0].close == close


@pytest.mark.parametrize(
    ("symbol", "heading", "cell", "currency"),
    [
        ("HSBA.L", "Close", "£6.10", "GBP"),
        ("HSBA.L", "Close (£)", "6.10", "GBP"),
        ("HSBA.L", "Close (GBP)", "6.10", "GBP"),
        ("HSBA.L", "Close (GBp)", "6.10", "GBp"),
        ("HSBA.L", "Close", "6.10p", "GBp"),
        ("AAPL", "Kurs in EUR", "6.10", "EUR"),
        ("AAPL", "Close", "6.10 €", "EUR"),
        ("SHOP.TO", "Close", "$6.10", "CAD"),
        ("SHOP.TO", "Close", "US$6.10", "USD"),
        ("HSBA.L", "Close,Currency", "6.10,USD", "USD"),
        ("7203.T", "終値 (Close)", "6.10", "JPY"),
    ],
)
def test_the_currency_is_the_one_that_the_file_names(symbol, heading, cell, currency, tmp_path):
    loaded = load(tmp_path, f"Date,{heading}\n2024-03-14,{cell}\n", symbol)
    assert (closes(loaded), loaded.currency) == ([6.1], currency)


@pytest.mark.parametrize(
    ("title", "currency"),
    [
        ("Currency,USD", "USD"),
        ("Kurse in EUR", "EUR"),
        ("Currency in GBp", "GBp"),
        ("HSBC", "GBp"),
        ("HSBC (Börse: Xetra)", "EUR"),
    ],
)
def test_a_title_can_name_the_currency(title, currency, tmp_path):
    assert load(tmp_path, f"{title}\nDate,Close\n2024-03-14,6.1\n", "HSBA.L").currency == currency


@pytest.mark.parametrize(
    ("symbol", "text", "cause"),
    [
        ("BTC-USD", "Date,Close\n2024-03-13 20:00:00,71396.5\n", "names no zone"),
        ("BTC-USD", "timestamp,price\n1710374400000,71396.5\n", "open that day or close it"),
        ("VNM.VN", "time,close\n2024-03-14,70.5\n", "thousands of dong"),
    ],
)
def test_what_is_in_doubt_in_one_market_is_refused(symbol, text, cause, tmp_path):
    with pytest.raises(SetupError, match=cause):
        load(tmp_path, text, symbol)


@pytest.mark.parametrize(
    ("symbol", "header", "volume"),
    [
        ("2330.TW", "日期,收盤價,成交量,漲跌", None),
        ("2330.TW", "日期,收盤價,成交量,成交金額", 7e9),
        ("2330.TW", "日期,收盤價,成交股數,漲跌", 7e6),
        ("600036.SS", "trade_date,close,vol,change", None),
        ("600036.SS", "Date,Close,Volume,Change", 7e6),
        ("XRP-USD", "Date,Price,Vol.,Change", None),
        ("ACME", "Date,Close,,Volume", None),
        ("DOGE-USD", "time,close,volume,count", None),
    ],
)
def test_a_volume_is_given_only_where_its_meaning_is_sure(symbol, header, volume, tmp_path):
    (bar,) = load(tmp_path, f"{header}\n2024-03-14,2.5,7000000,17500000000\n", symbol).bars
    assert bar.volume == volume


def test_a_splits_row_is_known_by_its_ratio_in_any_language(tmp_path):
    text = "Date;Ouverture;Clôture\n26/02/2024;3:1 Fractionnement\n26/02/2024;59,1;59,6\n"
    loaded = load(tmp_path, text)
    assert (loaded.splits, loaded.dividends) == ((Split(date(2024, 2, 26), 3),), None)


@pytest.mark.parametrize("volume", [0, 1.2345])
def test_a_volume_that_counts_no_shares_is_left_out(volume, tmp_path):
    assert load(tmp_path, f"Date,Close,Volume\n2024-03-14,1.5,{volume}\n").bars[0].volume is None


def utc(day, hour, zone):
    return datetime.combine(day, time(hour), ZoneInfo(zone)).astimezone(timezone.utc)


@pytest.mark.parametrize(
    ("symbol", "stamp"),
    [
        ("7203.T", lambda day: f"{utc(day, 0, 'Asia/Tokyo'):%FT%TZ}"),
        ("7203.T", lambda day: f"{utc(day, 0, 'Asia/Tokyo'):%F %T}"),
        ("7203.T", lambda day: int(utc(day, 0, "Asia/Tokyo").timestamp())),
        ("BHP.AX", lambda day: int(utc(day, 10, "Australia/Sydney").timestamp()) * 1000),
        ("ENI.MI", lambda day: f"{utc(day, 0, 'Europe/Rome'):%F %T}"),
        ("VOD.L", lambda day: utc(day, 0, "Europe/London").isoformat()),
        ("VOD.L", lambda day: f"{utc(day, 0, 'Europe/London'):%F %T}"),
        ("ACME", lambda day: int(utc(day, 0, "UTC").timestamp())),
        ("ACME", lambda day: utc(day, 0, "Europe/Berlin").isoformat()),
        ("ACME", lambda day: utc(day, 16, "America/New_York").astimezone(ZoneInfo("Asia/Tokyo"))),
        ("GC=F", lambda day: int(utc(day - DAY, 18, "America/New_York").timestamp())),
        ("ACME", lambda day: f"{day:%y/%m/%d}"),
        ("ACME", lambda day: f"{day:%d/%m/%y}"),
        ("ACME", lambda day: f'"{day:%A, %B %d, %Y} 4:00 PM"'),
    ],
)
def test_dates_and_times_give_the_exchanges_own_day(symbol, stamp, tmp_path):
    bars = walk(symbol)
    text = table("Date,Close", "{day},{close}", [bar._replace(day=stamp(bar.day)) for bar in bars])
    assert [bar.day for bar in load(tmp_path, text, symbol).bars] == [bar.day for bar in bars]


def test_days_and_months_that_a_spreadsheet_swapped_are_refused(tmp_path):
    bars = [
        bar._replace(day=f"{bar.day:%d/%m/%Y}" if bar.day.day > 12 else f"{bar.day:%m/%d/%Y}")
        for bar in walk()
    ]
    with pytest.raises(SetupError, match="swapped"):
        load(tmp_path, table("Date,Close", "{day},{close}", bars))


@pytest.mark.parametrize("heading", ["Volume (lots)", "Volume (mil)", "Hacim(TL)"])
def test_a_volume_in_some_other_unit_is_not_given_as_shares(heading, tmp_path):
    assert load(tmp_path, f"Date,Close,{heading}\n2024-03-14,1.5,70\n").bars[0].volume is None


@pytest.mark.parametrize("days", [1, 25_569])  # R counts its days from 1970, not from 1900
def test_dates_that_are_days_out_are_refused(days, tmp_path):
    bars = [bar._replace(day=bar.day - days * DAY) for bar in walk()]
    with pytest.raises(SetupError, match="a day out"):
        load(tmp_path, table("Date,Close", "{day},{close}", bars))


@pytest.mark.parametrize(
    ("period", "key"),
    [("week", lambda day: day.isocalendar()[:2]), ("month", lambda day: day.month)],
)
@pytest.mark.parametrize("order", [1, -1])
def test_weekly_and_monthly_rows_are_not_days(period, key, order, tmp_path):
    bars = {key(bar.day): bar for bar in walk()[::order]}.values()
    with pytest.raises(SetupError, match=f"a row a {period}"):
        load(tmp_path, table("Date,Close", "{day},{close}", bars))


def test_only_the_daily_part_of_a_file_is_read(tmp_path):
    bars = walk()
    text = table("Date,Close", "{day},{close}", bars[:100:5] + bars[100:])
    assert load(tmp_path, text).bars[0].day == bars[100].day


@pytest.mark.parametrize(("weekdays", "drift"), [(7, 0), (5, 0), (7, 0.01)])
def test_days_off_that_were_filled_in_are_not_trading_days(weekdays, drift, tmp_path):
    bars = walk()
    days = [day for n in range(60) if (day := bars[0].day + n * DAY).weekday() < weekdays]
    known = [(day, max(bar for bar in bars if bar.day <= day).close) for day in days]
    filled = [bars[0]._replace(day=day, close=close + drift * day.day) for day, close in known]
    loaded = load(tmp_path, table("Date,Close", "{day},{close}", filled))
    assert [bar.day for bar in loaded.bars] == [bar.day for bar in bars if bar.day <= days[-1]]


@pytest.mark.parametrize(
    "form",
    [("Date,Close,Volume", "{day},{close:.2f},{volume}"), ("Date,Close", '{day},"{close:.2f}"'),
     ("Date,Close", "{day},{close:.2f}")],
)  # fmt: skip
def test_a_download_that_stopped_anywhere_gives_no_wrong_figure(form, tmp_path):
    bars = walk()[:30]
    text = table(*form, bars)
    for size in range(len(text) - len(text.splitlines()[-1]), len(text) + 1):
        last = load(tmp_path, text[:size]).bars[-1]
        true = next(bar for bar in bars if bar.day == last.day)
        assert (last.close, last.volume or true.volume) == (true.close, true.volume)
    assert load(tmp_path, text.rstrip()).bars[-1].day == bars[-1].day


def test_the_event_rows_of_yahoos_page_are_read_as_events(tmp_path):
    text = (
        'Date,Open,Close,Adj Close\n"Jun 11, 2024",0.01 Dividend,,\n"Jun 11, 2024",1,120.91,120\n'
        '"Jun 10, 2024",10:1 Stock Splits\n"Jun 10, 2024",1,121.79,121\n'
        '"Jun 7, 2024",1,120.89,120\n'
    )
    loaded = load(tmp_path, text)
    assert closes(loaded) == [1208.9, 121.79, 120.91]
    assert loaded.dividends == (Dividend(date(2024, 6, 11), 0.01),)
    assert loaded.splits == (Split(date(2024, 6, 10), 10),)


def test_a_capital_gain_is_not_a_dividend(tmp_path):
    text = "Date,Close,Adj Close,Dividends,Capital Gains\n2025-12-17,110,110,7.857,6.42\n"
    loaded = load(tmp_path, text, "VWILX")
    assert (loaded.dividends[0].amount, loaded.capital_gains[0].amount) == (1.437, 6.42)


def test_a_dividend_keeps_its_own_currency(tmp_path):
    text = "Date,Close,Dividends\n2025-06-11,2600,0.0\n2025-06-12,2600,0.47 USD\n"
    assert load(tmp_path, text, "SHEL.L").dividends == (Dividend(date(2025, 6, 12), 0.47, "USD"),)


@pytest.mark.parametrize(
    "odd", ["", ",,", "Total,1,2", "# 2024,1,2", "Date,Close,Volume", "2024-07-04,0.25 Dividend,"]
)
@pytest.mark.parametrize("quote", ["", '"'])
def test_an_odd_row_deep_in_a_file_changes_no_bar(odd, quote, tmp_path):
    line, bars = f"{{day}},{quote}{{close}}{quote},{{volume}}", walk()
    text = table("Date,Close,Volume", line, bars[:99]) + table(odd, line, bars[99:])
    assert closes(load(tmp_path, text.replace("\n", "\r\n"))) == [bar.close for bar in bars]


def test_a_bad_cell_deep_in_a_file_is_named_by_its_line(tmp_path):
    bars = walk()
    bars[99] = bars[99]._replace(close="1.2.3")
    with pytest.raises(SetupError, match="line 102: "):
        load(tmp_path, table("Acme\nDate,Close", "{day},{close}", bars))


def test_a_very_wide_row_stays_small_in_memory(tmp_path):
    text = table("Date,Close", "{day},{close}", walk()) + "2025-01-02,1.5" + "," * 120_000 + "\n"
    tracemalloc.start()
    load(tmp_path, text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # a cell for each row and column takes 240 MB


CELLS = st.text('0123456789.,-/ "$eKMar:()\x00\n', max_size=14) | st.sampled_from(
    ["2024-03-14", "2024-03-15", "1.5", "1e308", "4:1 Split", "1e-320"]
)


@given(st.lists(st.lists(CELLS, max_size=4).map(";".join), max_size=4))
def test_any_rows_give_bars_or_a_plain_error(rows):
    text = "\n".join(["Date;Close;Volume;Splits", *rows])
    try:
        bars = Bars(read_price_file(text, "X.csv", Entry("X", NEW_YORK)).columns)
    except SetupError as error:
        assert "X.csv" in str(error)
    else:
        json.dumps([bar[1:] for bar in bars], allow_nan=False)


@given(
    st.lists(st.integers(1, 10**10), min_size=1, max_size=4),
    st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]),
)
def test_prices_with_cents_are_read_in_any_locale(cents, marks):
    spell = str.maketrans(",.", marks)
    rows = [
        f"{PI_DAY + n * DAY};{f'{one / 100:,.2f}'.translate(spell)}\n"
        for n, one in enumerate(cents)
    ]
    file = read_price_file(
        "".join(["Date;Close\n", *rows]), "X", Entry("X-KRW", exchange_of("X-KRW"))
    )
    assert file.columns.close == [one / 100 for one in cents]
