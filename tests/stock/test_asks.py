"""How the parts of an ask combine: conditions, windows, tables, rankings, and new measures."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechsight.stock_view.page import chart_page
from mechsight_core.errors import BadRequest
from mechsight_core.markets.history import Jump
from mechsight_core.period import Period
from stock_price_chat.asks import Ask, Condition, Offset
from stock_price_chat.measures import MEASURES, Unfit, combine, lexicon, settled
from support.asks import answered, ask_for, holding, listing
from support.prices import day, flat, history, on, period

CLOSES = flat("2022-12-01", "2024-06-07", 200) | flat("2024-06-10", "2024-12-31", 120)
CLOSES |= {"2024-03-12": 160, "2024-03-13": 180, "2024-09-04": 150, "2024-09-05": 135}
ACME = history(CLOSES, splits={"2024-06-10": 2}, dividends={"2023-05-02": 2, "2024-05-02": 3})
STILL = history(flat("2022-12-01", "2024-12-31", 20), "STILL")
YEAR = period("2024-01-01", "2024-12-31")
LOW = ask_for("lowest", when=YEAR)


def ask(names, **fields):
    return answered(ask_for(names, **fields), ACME, STILL)


@pytest.mark.parametrize(
    ("names", "fields", "value", "found"),
    [
        ("first", {"where": Condition("above", 100)}, 120, "2024-06-10"),
        ("", {"where": Condition("below", 100)}, 180, "2024-03-13"),
        ("high last", {"where": Condition("above", 150)}, 151, "2024-09-04"),
        ("return last", {"where": Condition("above", 15), "direction": "down"}, -20, "2024-03-12"),
        ("return highest", {"direction": "either"}, 25, "2024-09-04"),
        ("streak", {"direction": "down"}, 2, "2024-09-06"),
        ("return", {"since": LOW}, 50, "2024-12-31"),
        ("return", {"since": LOW, "offset": Offset(1)}, 12.5, "2024-03-13"),
        ("return", {"since": LOW, "until": ask_for("highest")}, 87.5, "2024-09-04"),
        ("open", {"since": LOW, "until": LOW}, 159.5, "2024-03-12"),
        ("return", {"when": on("2024-08-30"), "offset": Offset(2)}, 25, "2024-09-04"),
        ("return", {"when": on("2024-08-05"), "offset": Offset(1, "month")}, 12.5, "2024-09-05"),
        ("average", {"when": on("2024-09-05"), "offset": Offset(-3)}, 135, "2024-09-05"),
        ("average", {"when": on("2024-09-05"), "lengths": (3,)}, 135, "2024-09-05"),
        ("close from_high", {"when": on("2024-09-05")}, -10, "2024-09-05"),
        ("midpoint", {"when": on("2024-09-05")}, 135, "2024-09-05"),
        ("recovery", {"when": period("2024-01-01", "2024-03-31")}, 3, "2024-03-14"),
        ("recovery", {"since": ask_for("highest")}, None, "2024-12-31"),
        ("doubling", {"since": LOW}, None, "2024-12-31"),
        ("return highest", {"step": "month", "when": period("2024-06-20")}, 0, "2024-07-31"),
        ("annual_dividend", {}, 1.5, "2024-12-31"),
    ],
)
def test_an_ask_finds_its_figure_and_its_day(names, fields, value, found):
    got = ask(names, **fields)
    assert (got.value, got.day) == (value, found)


def test_what_never_happened_is_said_with_the_nearest_miss_and_starts_no_period():
    never = ask_for("first", where=Condition("above", 500))
    got = answered(never, ACME)
    assert got.value is None and "the nearest was $150.00 on 4 September 2024" in got.text
    assert not ask("return", since=never).figures


def test_a_level_from_before_a_split_is_also_looked_for_as_traded():
    text = ask("first", where=Condition("above", 190)).text
    assert "As traded before later splits, it first did on 1 December 2022" in text


def test_a_dividend_that_comes_early_is_not_a_fifth_of_the_year():
    days = ("2023-06-15", "2023-09-14", "2023-11-30", "2024-03-14", "2024-06-13")
    payer = history(flat("2023-01-03", "2024-12-31", 100), dividends=dict.fromkeys(days, 1))
    for names in ("yield", "annual_dividend", "yield highest"):
        when = YEAR if "highest" in names else on("2024-06-13")
        assert answered(ask_for(names, when=when), payer).value == 4


def test_a_doubling_is_timed_from_the_periods_first_close():
    prices = history(flat("2024-01-02", "2024-12-31", 15) | {"2024-03-01": 10, "2024-03-11": 20})
    assert answered(ask_for("doubling", when=period("2024-03-01", None, True)), prices).value == 10


def test_a_window_that_runs_past_the_data_is_not_shortened():
    got = ask("return", when=on("2024-12-27"), offset=Offset(5))
    assert not got.figures and "only 2 trading days after" in got.text


def test_a_drawdown_names_its_peak_its_bottom_and_its_recovery():
    text = ask("drawdown", when=period("2024-01-01", "2024-05-31")).text
    assert "$200.00 on 11 March 2024 to $160.00 on 12 March 2024" in text
    assert "regained that peak on 14 March 2024" in text


def test_a_table_holds_every_row_in_text_and_in_json():
    got = ask("dividend", per="year", when=period("2023-01-01", "2024-12-31"))
    assert got.text.splitlines()[-2:] == [
        "ACME 2023 $2.00 ($1.00 split-adjusted)",
        "ACME 2024 $3.00 ($1.50 split-adjusted)",
    ]
    rows = json.loads(got.whole.as_json())["rows"]
    assert [(row["label"], row["value"]) for row in rows] == [("2023", 2), ("2024", 3)]


def test_a_row_that_cannot_be_made_is_named():
    got = ask("return", per="year")
    assert [row.label for row in got.figures[0].rows] == ["2023", "2024"]
    assert "no row for 2022" in got.text


def test_an_unfinished_month_is_marked_and_left_out_of_an_average():
    asks = [ask_for("return", per="month", when=period("2024-08-01"))]
    asks.append(ask_for("return average", step="month", when=period("2024-08-01")))
    table, average = answered(asks, ACME, at="2024-09-04").figures
    assert table.rows[-1].text == "+25.00% so far" and average.value == 0


@pytest.mark.parametrize(("rank", "first"), [("highest", "ACME"), ("lowest", "STILL")])
def test_a_ranking_puts_the_wanted_end_first(rank, first):
    asks = [ask_for("volatility", listing(symbol)) for symbol in ("STILL", "ACME")]
    assert answered(asks, ACME, STILL, rank=rank).text.startswith(first)


def test_an_index_has_no_total_return():
    ask = ask_for("return", listing(kind="index"), when=YEAR, dividends="reinvested")
    assert "fund that tracks it" in answered(ask, ACME).text


def test_the_sp_500_has_the_dividends_of_its_total_return_index():
    index, sp_500 = replace(STILL, symbol="^GSPC"), listing("^GSPC", "index")
    closes = flat("2022-12-01", "2024-06-07", 40) | flat("2024-06-10", "2024-12-31", 41)
    got = answered(ask_for("return", sp_500, when=YEAR), index, history(closes, "^SP500TR"))
    assert (got.value, got.figures[0].with_dividends) == (0, 2.5)
    assert "is an index" in answered(ask_for("yield", sp_500), index).text


def test_a_period_that_the_data_covers_in_part_is_marked_and_not_ranked():
    late = history(flat("2024-05-15", "2024-12-31", 20), "LATE")
    asks = [ask_for("average", listing(one), when=YEAR) for one in ("ACME", "LATE")]
    assert "different periods, so they are not ranked" in answered(asks, ACME, late).text
    table = answered(replace(asks[1], per="quarter"), late)
    assert "Q2 2024 $20.00 from 15 May 2024\n" in table.text


def test_a_coin_and_a_share_are_paired_from_their_last_common_close():
    closes = {str(date(2023, 12, 20) + timedelta(n)): 50 + n % 3 for n in range(378)}
    asked = ask_for("correlation", when=YEAR, against=listing("BTC-USD"))
    (figure,) = answered(asked, ACME, history(closes, "BTC-USD")).figures
    assert figure.base_day == date(2023, 12, 29)


def test_a_yield_is_also_given_without_a_special_dividend():
    paid = {"2024-02-01": 0.1, "2024-05-01": 0.1, "2024-08-01": 0.1, "2024-08-15": 2}
    got = answered(ask_for("yield"), history(flat("2023-01-03", "2024-12-31", 20), dividends=paid))
    assert got.value == 11.5 and "large payment of $2.00, that is 1.50%" in got.text


def test_dividends_are_not_added_to_prices_that_allow_for_them():
    adjusted = replace(ACME, dividend_adjusted=True)
    assert answered(ask_for("return", when=YEAR, dividends="reinvested"), adjusted).value == 20
    assert "closed at" not in answered(ask_for("close"), adjusted).text


@pytest.mark.parametrize("names", ["return", "drawdown", "close highest", "volatility", "records"])
def test_no_figure_is_made_across_a_suspect_split(names):
    suspect = replace(ACME, splits=(), jumps=(Jump(day("2024-06-10"), 2),))
    got = answered(ask_for(names, when=YEAR), suspect)
    assert not got.figures and "looks like a split" in got.text


@pytest.mark.parametrize(
    ("names", "fields"),
    [
        ("drawdown", {"where": Condition("above", 5)}),
        ("close", {"against": listing("STILL")}),
        ("volume", {"dividends": "reinvested"}),
        ("volume drawdown", {}),
        ("pe highest", {}),
        ("return", {"lengths": (5,), "when": YEAR}),
    ],
)
def test_a_part_that_no_measure_reads_is_never_dropped(names, fields):
    with pytest.raises(Unfit, match="Try, for example"):
        settled(ask_for(names, **fields))


@pytest.mark.parametrize(
    ("phrases", "slots"),
    [
        (["worst", "drawdown"], {"stat": "drawdown"}),
        (["moved", "up"], {"derive": "return", "direction": "up"}),
        (["highest", "average"], None),
    ],
)
def test_phrases_combine_unless_two_want_one_field(phrases, slots):
    assert combine(lexicon()[phrase] for phrase in phrases) == slots


def maybe(*choices):
    return st.sampled_from([None] * 2 * len(choices) + list(choices))


def names_of(role):
    return [name for name, one in MEASURES.items() if one.role == role and not one.needs_yahoo]


DATES = st.dates(date(2022, 11, 1), date(2024, 12, 31))
ASKS = st.builds(
    Ask,
    subject=st.sampled_from(
        [
            *[listing()] * 4,
            listing("STILL", "index"),
            holding({"shares": 3}),
            holding("ACME", "STILL", amount=50, every="month"),
        ]
    ),
    series=maybe(*names_of("series")),
    derive=maybe(*names_of("derive")),
    stat=st.sampled_from([None] * 10 + names_of("stat")),
    when=st.just(Period())
    | DATES.map(lambda one: Period(one, one))
    | st.builds(lambda a, b, flag: Period(*sorted((a, b)), flag), DATES, DATES, st.booleans()),
    since=maybe(None, None, LOW),
    offset=maybe(None, None, Offset(3), Offset(-1), Offset(-2, "month")),
    where=maybe(None, Condition("above", 100), Condition("below")),
    direction=maybe("up", "down", "either"),
    step=maybe(None, "day", "week", "year"),
    per=maybe(None, "day", "quarter", "year"),
    lengths=st.sampled_from([()] * 10 + [(1,), (20,), (5, 900)]),
    limit=maybe(None, None, 1, 3),
    dividends=maybe(None, "reinvested", "cash", "excluded"),
)


@settings(max_examples=5 * settings().max_examples)
@given(ASKS)
def test_any_ask_gives_a_figure_that_can_be_shown_or_a_reason(ask):
    with suppress(Unfit):
        assert settled(settled(ask)) == settled(ask)
    with suppress(BadRequest):
        got = answered(ask, ACME, STILL, replace(ACME, symbol="^GSPC"))
        assert got.text and "nan" not in got.text.lower() and "inf" not in got.text
        json.dumps(got.whole.metadata, allow_nan=False)
        got.whole.as_json()
        assert "NaN" not in chart_page(got.whole)
