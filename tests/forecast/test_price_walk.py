import math
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.markets.bars import Bar
from mechsight_core.markets.exchanges import exchange_of
from prediction_sentence_embedding.specialists.prices.sessions import Sessions
from prediction_sentence_embedding.specialists.prices.volatility import Volatility
from prediction_sentence_embedding.specialists.prices.walk import Coefficients, Walk

PLAIN = Coefficients(scale=1, recent_weight=0, uncertainty=0, drift=1.5, skew=0, gap=0)
WALK = Walk(Volatility(0.02, 0.02), days=20, coefficients=PLAIN)
STEPS_A_DAY = 200


@pytest.fixture(scope="module")
def paths():
    step = 1 / STEPS_A_DAY
    noise = np.random.default_rng(0).standard_normal((4000, 20 * STEPS_A_DAY), dtype=np.float32)
    return np.cumsum(0.02 * (1.5 / math.sqrt(250) * step + math.sqrt(step) * noise), axis=1)


def test_the_formulas_agree_with_a_simulation(paths):
    closes, late = paths[:, STEPS_A_DAY - 1 :: STEPS_A_DAY], paths[:, 15 * STEPS_A_DAY :]
    pairs = [
        (WALK.ends_above(0.05), paths[:, -1] > 0.05),
        (WALK.touches(0.08, upward=True), paths.max(axis=1) >= 0.08),
        (WALK.touches(-0.05, upward=False), paths.min(axis=1) <= -0.05),
        (WALK.touches(0.08, upward=True, wait=15), late.max(axis=1) >= 0.08),
        (WALK.touches(-0.02, upward=False, closes_only=True, wait=1), closes.min(axis=1) <= -0.02),
    ]
    assert [p for p, _ in pairs] == pytest.approx([hits.mean() for _, hits in pairs], abs=0.025)


def test_a_leap_agrees_with_a_simulation(paths):
    leapt = paths[:, : 5 * STEPS_A_DAY].copy()
    leapt[:, 2 * STEPS_A_DAY :] += np.random.default_rng(2).normal(0, 0.02 * 3, (len(paths), 1))
    walk = Walk(WALK.volatility, days=5 + 9, coefficients=PLAIN)
    found = [walk.touches(level, upward=True, leap=9) for level in (0.06, 0.12)]
    assert found == pytest.approx(
        [(leapt.max(axis=1) >= at).mean() for at in (0.06, 0.12)], abs=0.05
    )


@pytest.mark.parametrize("apart", [1, 7])
def test_volatility_is_recovered_from_closes(apart):
    closes = np.exp(
        np.cumsum(np.random.default_rng(1).normal(0, 0.03 * math.sqrt(min(apart, 5)), 600))
    )
    days = (date(2010, 1, 1) + timedelta(n * apart) for n in range(600))
    bars = [
        Bar(day, None, None, None, close, None) for day, close in zip(days, closes, strict=True)
    ]
    assert Volatility.of(bars).usual == pytest.approx(0.03, rel=0.1)


MOMENTS = st.datetimes(
    datetime(2026, 10, 25), datetime(2026, 12, 1), timezones=st.just(timezone.utc)
)


@given(
    st.sampled_from(
        [("KO", "stock"), ("CL=F", "commodity"), ("BTC-USD", "crypto"), ("7203.T", "stock")]
    ),
    st.lists(MOMENTS, min_size=3, max_size=3),
)
def test_trading_time_adds_up(listed, moments):
    sessions, (first, middle, last) = Sessions(exchange_of(listed[0]), listed[1]), sorted(moments)
    parts = sessions.variance(first, middle), sessions.variance(middle, last)
    assert min(parts) >= 0
    assert sum(parts) == pytest.approx(sessions.variance(first, last), abs=1e-9)


@given(st.floats(1e-4, 0.5), st.floats(0.01, 1900), st.floats(1e-6, 4), st.booleans())
def test_touching_is_at_least_as_likely_as_ending_beyond(deviation, days, distance, upward):
    walk = Walk(Volatility(deviation, deviation), days)
    beyond = walk.ends_above(distance) if upward else 1 - walk.ends_above(-distance)
    touch = walk.touches(distance if upward else -distance, upward=upward)
    assert -1e-9 <= beyond <= touch + 1e-9 <= 1.001
