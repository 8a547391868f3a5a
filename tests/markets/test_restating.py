"""Prices come out as traded, whatever the source did about splits and dividends."""

from datetime import date

import pytest

from mechsight_core.markets.bars import Bar
from mechsight_core.markets.history import NoData, Split
from support.price_files import closes, load, scaled, table, walk

FULL = "Date,Open,High,Low,Close,Volume", "{day},{open},{high},{low},{close},{volume}"
CLOSES = "Date,Close", "{day},{close}"
MARCH, SPLIT_DAY, END = date(2024, 3, 4), date(2024, 6, 10), date(2024, 12, 31)
RESTATED = walk()


def same_prices(history, bars):
    return [bar.close for bar in history.bars] == pytest.approx(
        [bar.close for bar in bars], abs=1e-3
    )


def test_splits_are_undone_in_prices_volume_and_dividends(tmp_path):
    header = "Date,Close,Adj Close,Volume,Dividends,Stock Splits\n"
    loaded = load(tmp_path, header + "2020-08-28,124.8075,1,400,0.205,0\n2020-08-31,129,1,9,0,4\n")
    assert closes(loaded) == [499.23, 129]
    assert (loaded.bars[0].volume, loaded.dividends[0].amount, loaded.caveats) == (100, 0.82, ())


@pytest.mark.parametrize("recorded", [0.52, 0.392749])
def test_a_dividend_comes_out_as_paid_whether_or_not_a_spin_off_restated_it(recorded, tmp_path):
    text = f"Date,Close,Dividends,Splits\n2022-01-07,20,{recorded},0\n2022-04-11,20,0,1.324\n"
    assert load(tmp_path, text).dividends[0].amount == pytest.approx(0.52, abs=1e-5)


FAULTS = {
    "applied": lambda ratio: RESTATED,
    "not applied": lambda ratio: scaled(RESTATED, ratio, before=SPLIT_DAY),
    "applied twice": lambda ratio: scaled(RESTATED, 1 / ratio, before=SPLIT_DAY),
    "only to the last months": lambda ratio: scaled(RESTATED, ratio, before=MARCH),
    "not to the last months": lambda ratio: scaled(RESTATED, ratio, MARCH, SPLIT_DAY),
    "twice to the first months": lambda ratio: scaled(RESTATED, 1 / ratio, before=MARCH),
    "but for one day": lambda ratio: scaled(RESTATED, ratio, MARCH, date(2024, 3, 5)),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("ratio", [1.5, 2, 10, 1 / 8])
def test_a_recorded_split_is_mended_however_it_was_applied(fault, ratio, tmp_path):
    loaded = load(tmp_path, table(*FULL, FAULTS[fault](ratio)), splits={str(SPLIT_DAY): ratio})
    assert same_prices(loaded, scaled(RESTATED, ratio, before=SPLIT_DAY))
    assert not loaded.jumps


def test_alpha_vantages_closes_are_as_traded_even_across_a_small_split(tmp_path):
    text = "timestamp,close,adjusted_close,split_coefficient\n"
    text += "2024-06-10,100,100,1.05\n2024-06-07,105,100,1.0\n"
    loaded = load(tmp_path, text)
    assert (closes(loaded), loaded.splits) == ([105, 100], (Split(SPLIT_DAY, 1.05),))


@pytest.mark.parametrize("form", [FULL, CLOSES])
@pytest.mark.parametrize("ratio", [1.5, 2, 2.5, 3, 4, 10, 1 / 2, 1 / 20])
def test_no_figure_is_given_across_a_lost_split(form, ratio, tmp_path):
    loaded = load(tmp_path, table(*form, scaled(RESTATED, ratio, before=SPLIT_DAY)), splits={})
    with pytest.raises(NoData, match=r"10 June 2024.*split"):
        loaded.require_comparable(MARCH, END)
    loaded.require_comparable(SPLIT_DAY, END)


@pytest.mark.parametrize(("ratio", "rush"), [(1.25, 1), (4 / 3, 1), (1.72, 1), (0.6, 1), (7, 5)])
def test_a_quiet_day_gives_away_a_small_split_or_a_spin_off(ratio, rush, tmp_path):
    bars = scaled(RESTATED, ratio, before=SPLIT_DAY)
    bars = [bar.scaled(1, rush) if bar.day == SPLIT_DAY else bar for bar in bars]
    assert [jump.day for jump in load(tmp_path, table(*FULL, bars)).jumps] == [SPLIT_DAY]


def downloaded(bars, digits=6):
    """Yahoo's own download, which is restated for splits but records none."""
    rows = [
        Bar(bar.day, *(round(price, digits) for price in (*bar[1:5], 0.9871 * bar.close)))
        for bar in bars
    ]
    return table("Date,Open,High,Low,Close,Adj Close", FULL[1], rows)


@pytest.mark.parametrize("ratios", [(4, 3), (5, 10), (3, 20)])
def test_fractions_of_a_cent_give_back_the_splits_that_a_file_was_restated_for(ratios, tmp_path):
    traded = RESTATED
    for day, ratio in zip((MARCH, SPLIT_DAY), ratios, strict=True):
        traded = [bar.scaled(ratio * 1.00123, 1) if bar.day < day else bar for bar in traded]
    traded = restated = [Bar(bar.day, *(round(one, 2) for one in bar[1:])) for bar in traded]
    for day, ratio in zip((MARCH, SPLIT_DAY), ratios, strict=True):
        restated = scaled(restated, 1 / ratio, before=day)
    loaded = load(tmp_path, downloaded(restated))
    assert loaded.splits == tuple(map(Split, (MARCH, SPLIT_DAY), ratios))
    assert same_prices(loaded, traded)


@pytest.mark.parametrize(("ratio", "digits"), [(2, 6), (1.054, 6), (3, 3), (4, 2)])
def test_no_split_is_made_up_where_the_cents_leave_a_doubt(ratio, digits, tmp_path):
    small = [bar.scaled(1 / ratio, 1) for bar in RESTATED]
    whole = [Bar(bar.day, *(round(one, 2) for one in bar[1:])) for bar in small]
    loaded = load(tmp_path, downloaded(small[:99] + whole[99:], digits))
    assert loaded.splits is None
    assert "records no splits" in loaded.caveats[0]


def test_three_decimals_of_a_dividend_adjustment_are_no_ten_for_one_split(tmp_path):
    bars = [Bar(bar.day, *(round(0.9871 * one, 3) for one in bar[1:])) for bar in RESTATED[:99]]
    assert load(tmp_path, table(*FULL, bars + RESTATED[99:])).splits is None


def test_a_fall_by_a_special_dividend_is_no_split(tmp_path):
    bars = scaled(RESTATED, 2, before=SPLIT_DAY)
    bars = [bar._replace(open=bar.close * (bar.day == SPLIT_DAY)) for bar in bars]
    assert not load(tmp_path, table("Date,Close,Dividends", "{day},{close},{open}", bars)).jumps


def test_the_operator_can_vouch_for_a_real_halving(tmp_path):
    text = table(*CLOSES, scaled(RESTATED, 2, before=MARCH))
    loaded = load(tmp_path, text, splits={str(MARCH): 1})
    assert (loaded.jumps, loaded.splits) == ((), ())


def test_a_lost_split_is_recovered_from_the_adjusted_close(tmp_path):
    traded = scaled(RESTATED, 4, before=SPLIT_DAY)
    rows = [bar._replace(open=new.close * 0.97) for bar, new in zip(traded, RESTATED, strict=True)]
    loaded = load(tmp_path, table("Date,Close,Adj Close", "{day},{close},{open}", rows))
    assert (loaded.splits, loaded.jumps) == ((Split(SPLIT_DAY, 4),), ())
    assert same_prices(loaded, traded)


@pytest.mark.parametrize(
    ("symbol", "ratio", "sign"),
    [
        ("ACME", 2, lambda bar: bar._replace(volume=20 * bar.volume, high=1.1 * bar.high)),
        ("ACME", 2, lambda bar: bar._replace(open=1.9 * bar.open, high=1.9 * bar.high)),
        ("ACME", 2.3, lambda bar: bar._replace(high=1.2 * bar.high)),
        ("ACME", 1.25, lambda bar: bar._replace(volume=4 * bar.volume)),
        ("ACME", 1.25, lambda bar: bar._replace(low=bar.close)),
        ("LUNA-USD", 2, lambda bar: bar),
    ],
)
def test_a_real_crash_is_left_alone(symbol, ratio, sign, tmp_path):
    bars = [bar.scaled(ratio, 1) if bar.day < MARCH else bar for bar in RESTATED]
    bars = [sign(bar) if bar.day == MARCH else bar for bar in bars]
    splits = {str(SPLIT_DAY): 2} if symbol == "ACME" else {}
    loaded = load(tmp_path, table(*FULL, bars), symbol, splits=splits)
    assert not loaded.jumps
    assert [bar.close for bar in loaded.adjusted()] == pytest.approx([bar.close for bar in bars])


def test_a_halving_long_before_a_split_is_not_mended_on_closes_alone(tmp_path):
    text = table(*CLOSES, scaled(RESTATED, 2, before=MARCH))
    assert [jump.day for jump in load(tmp_path, text, splits={str(SPLIT_DAY): 2}).jumps] == [MARCH]


PAID = {MARCH: 0.81, date(2024, 9, 3): 0.85}


def adjusted_for_dividends():
    """As Yahoo does it. Each bar's open holds its dividend."""
    bars = [bar._replace(open=0) for bar in RESTATED]
    for day, amount in PAID.items():
        before = max(bar for bar in RESTATED if bar.day < day)
        bars = scaled(bars, 1 - amount / before.close, before=day)
    return [bar._replace(open=PAID.get(bar.day, 0)) for bar in bars]


YFINANCE = "Date,Close,Dividends,Stock Splits", "{day},{close},{open},0"


def test_yfinances_default_adjustment_is_undone(tmp_path):
    loaded = load(tmp_path, table(*YFINANCE, adjusted_for_dividends()))
    assert same_prices(loaded, RESTATED)
    assert (loaded.dividend_adjusted, loaded.caveats) == (False, ())


@pytest.mark.parametrize(
    "text",
    [
        table(*YFINANCE, adjusted_for_dividends()[:120]),  # it lacks a later dividend
        table("Price,Close,Volume\nTicker,ACME,ACME", "{day},{close},9", adjusted_for_dividends()),
        table(*CLOSES, adjusted_for_dividends()),
        table(*CLOSES, adjusted_for_dividends()[:30]),
    ],
    ids=["cut", "download", "bare", "bare, and never in cents"],
)
def test_an_adjustment_that_cannot_be_undone_travels_with_the_history(text, tmp_path):
    loaded = load(tmp_path, text)
    assert loaded.dividend_adjusted
    assert "auto_adjust=False" in loaded.caveats[-1]
    assert not load(tmp_path, text, prices="traded").dividend_adjusted


@pytest.mark.parametrize(
    "text",
    [
        table(
            "Date,Close,Dividends",
            "{day},{close},{open}",
            [bar._replace(open=PAID.get(bar.day, 0)) for bar in RESTATED],
        ),
        table(
            *CLOSES,
            [
                bar._replace(close=round(bar.close * 4.01, 2) / 4) if bar.day < SPLIT_DAY else bar
                for bar in RESTATED
            ],
        ),
        table("Date,Close", "{day},{close:.4f}", scaled(walk(), 1 / 28)),
        table("Date,NAV", "{day},{close}", walk(digits=6)),
        table("Date,Close (EUR)", "{day},{close}", walk(digits=6)),
    ],
    ids=["typed", "restated for a split", "for later splits", "a valuation", "converted"],
)
def test_traded_prices_are_not_taken_for_adjusted_ones(text, tmp_path):
    assert not load(tmp_path, text).dividend_adjusted


@pytest.mark.parametrize("is_adjusted", [True, False])
def test_closes_rounded_to_cents_are_judged_by_their_fall_on_ex_dividend_days(
    is_adjusted, tmp_path
):
    bars = [bar._replace(open=0) for bar in RESTATED]
    for row in range(20, 240, 20):
        bars = bars if is_adjusted else scaled(bars, 0.97, first=bars[row].day)
        bars[row] = bars[row]._replace(open=0.03 * bars[row - 1].close)
    loaded = load(tmp_path, table(YFINANCE[0], "{day},{close:.2f},{open},0", bars))
    assert loaded.dividend_adjusted == is_adjusted
    assert "auto_adjust=False" in loaded.caveats[-1]


def test_whole_yen_were_never_adjusted(tmp_path):
    bars = [bar._replace(open=30 * (bar.day == MARCH)) for bar in walk("7203.T", 2024, 3000, 0)]
    assert load(tmp_path, table(*YFINANCE, bars), "7203.T").caveats == ()
