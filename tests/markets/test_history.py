from dataclasses import replace
from datetime import date, datetime, timezone

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.markets.exchanges import NEW_YORK, exchange_of
from mechsight_core.markets.history import History, Live, Split
from support.price_files import walk

BARS = tuple(walk())
SPLITS = Split(date(2024, 3, 4), 2), Split(date(2024, 6, 10), 0.1)
SOUND = History("ACME", NEW_YORK, "USD", BARS, SPLITS, ())
DAYS = st.dates(date(2023, 12, 1), date(2025, 1, 31))


def rows(arrays):
    return list(zip(*(column.tolist() for column in arrays), strict=True))


@given(DAYS, DAYS, DAYS)
def test_arrays_hold_what_the_bars_do(first, last, today):
    known = SOUND.known_at(datetime.combine(today, datetime.min.time(), timezone.utc))
    assert rows(known.arrays(first, last, traded=True)) == list(known.between(first, last))
    adjusted = known.adjusted(first, last)
    assert known.arrays(first, last).close == pytest.approx([bar.close for bar in adjusted])
    assert known.arrays(first, last).volume == pytest.approx([bar.volume for bar in adjusted])


@given(st.slices(30), st.slices(30), DAYS, DAYS)
def test_bars_are_cut_as_a_tuple_is(one, two, first, last):
    assert SOUND.bars[:30][one][two] == BARS[:30][one][two]
    assert SOUND.between(first, last) == tuple(bar for bar in BARS if first <= bar.day <= last)


def test_arrays_are_the_callers_own_and_can_end_on_the_running_day():
    SOUND.arrays().close[:] = 0
    running = BARS[-1]._replace(day=date(2025, 1, 2), high=None)
    live = replace(SOUND, live=Live(running, datetime.now(timezone.utc))).with_live_bar().arrays()
    assert live.close.all()
    assert (live.days[-1], np.isnan(live.high[-1])) == (np.datetime64("2025-01-02"), True)


def test_a_trading_day_with_no_bar_is_a_gap():
    assert SOUND.gaps() == []
    assert replace(SOUND, bars=BARS[:50] + BARS[51:]).gaps() == [BARS[50].day]


@pytest.mark.parametrize(
    ("symbol", "day", "reason"),
    [
        ("2222.SR", "2025-03-09", None),
        ("2222.SR", "2025-03-07", "a Friday"),
        ("TEVA.TA", "2025-06-15", None),
        ("TEVA.TA", "2026-02-01", "a Sunday"),
        ("TEVA.TA", "2026-01-30", None),
        ("EMAAR.AE", "2021-06-04", "a Friday"),
        ("BTC-USD", "2025-03-09", None),
    ],
)
def test_exchanges_keep_their_own_weekends(symbol, day, reason):
    assert exchange_of(symbol).day_off(date.fromisoformat(day)) == reason


@pytest.mark.parametrize(
    ("symbol", "moment", "has_closed"),
    [
        ("AAPL", "2024-11-29T13:30-05:00", True),
        ("AAPL", "2024-11-27T13:30-05:00", False),
        ("MC.PA", "2024-12-24T14:30+01:00", True),
        ("MC.PA", "2024-12-23T14:30+01:00", False),
        ("VOD.L", "2024-12-31T13:00+00:00", True),
        ("TEVA.TA", "2026-01-30T14:30+02:00", True),
    ],
)
def test_exchanges_keep_their_own_half_days(symbol, moment, has_closed):
    at = datetime.fromisoformat(moment)
    assert exchange_of(symbol).has_closed(at.date(), at) == has_closed
