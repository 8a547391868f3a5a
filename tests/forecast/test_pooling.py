import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import SetupError
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pooling import pool, pool_forecasts
from prediction_sentence_embedding.pooling.calibration import SHIPPED, Calibration, load_calibration

probabilities = st.floats(0, 1)
calibrations = st.builds(Calibration, st.floats(0, 3), st.floats(-5, 5), st.floats(0, 1))
markets = st.fixed_dictionaries(
    {"liquidity_usd": st.none() | st.floats(0, 1e9), "spread": st.none() | probabilities}
)
# As `mechsight calibrate` wrote it in release 0.1.0. Operators keep such files: never edit this.
VERSION_1 = (
    '{"format": "mechsight-calibration", "version": 1, "slope": 0.3, "intercept": -1.5, '
    '"model_weight": 0.2, "fitted_on": {"model": "gpt-6-luna", "forecasts": 900}}'
)


@given(
    st.lists(probabilities, min_size=1),
    calibrations,
    st.none() | probabilities,
    st.none() | probabilities,
    markets,
)
def test_no_forecast_is_certain(samples, calibration, price, prior, market):
    pooled = pool(samples, calibration=calibration, market_prob=price, price_prior=prior, **market)
    assert 0.005 <= pooled.p_yes <= 0.995
    assert json.loads(json.dumps(pooled.parts(), allow_nan=False))["p_yes"] == pooled.p_yes


@given(st.floats(0.02, 0.98), st.floats(-0.009, 0.009), calibrations, markets)
def test_agreement_is_delivered_whatever_the_calibration_or_depth(price, gap, calibration, market):
    def delivered(sample):
        return pool([sample] * 3, calibration=calibration, market_prob=price, **market).p_yes

    assert delivered(price) == pytest.approx(price, abs=1e-5)
    assert abs(delivered(price + gap) - price) < 0.03


@given(probabilities, probabilities, st.none() | probabilities)
def test_a_higher_sample_never_lowers_the_forecast_by_enough_to_bet_on(one, other, price):
    low, high = sorted([one, other])
    # Calibration can carry a sample just across the price, which exact agreement is pinned to.
    dip = 1e-5 if price is None else 0.01
    assert pool_forecasts([low], price) <= pool_forecasts([high], price) + dip


def test_samples_are_averaged_in_log_odds():
    assert pool([0.5, 0.9]).model == 0.75


@pytest.mark.parametrize("price", [0.05, 0.2, 0.8, 0.97])
@pytest.mark.parametrize("sample", [0.47, 0.5, 0.53])
def test_an_unsure_model_opens_no_bet_against_a_liquid_market(price, sample):
    assert abs(pool([sample], market_prob=price, liquidity_usd=20_000).p_yes - price) < 0.02


def test_a_sure_model_moves_a_liquid_market():
    assert 0.4 < pool_forecasts([0.9], market_prob=0.3) < 0.7
    assert 0.1 < pool_forecasts([0.05], market_prob=0.3) < 0.2


@pytest.mark.parametrize(
    "market",
    [
        {"market_prob": 0.8, "liquidity_usd": 10},
        {"market_prob": 0.8, "liquidity_usd": 50_000, "spread": 0.5},
        {"market_prob": 0.5},
    ],
)
def test_a_thin_wide_or_new_market_counts_for_little(market):
    assert pool([0.2], **market).p_yes == pytest.approx(pool([0.2]).p_yes, abs=0.03)


def test_a_price_prior_outweighs_the_model():
    assert pool([0.5], price_prior=0.03).p_yes == 0.03
    assert pool([0.9], price_prior=0.03).p_yes < 0.06
    assert pool([0.6], price_prior=1.0, market_prob=0.6).p_yes > 0.9


@pytest.mark.parametrize("samples", [[], [1.2], [float("nan")]])
def test_what_is_no_probability_is_refused(samples):
    with pytest.raises(ValueError, match="from 0 to 1"):
        pool_forecasts(samples)


def test_a_version_1_calibration_opens_from_a_path_or_as_text(tmp_path):
    file = tmp_path / "calibration.json"
    file.write_text(VERSION_1, encoding="utf-8-sig")

    for value in (VERSION_1, str(file)):
        assert load_calibration(Settings({"calibration": value})) == Calibration(0.3, -1.5, 0.2)
    assert load_calibration(Settings()) == SHIPPED


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("/secret/folder/secret.json", "cannot be read"),
        ("secret\0", "cannot be read"),
        ("~secret/file.json", "cannot be read"),
        (VERSION_1[:40], "not valid JSON"),
        ('{"openai": "secret"}', "other kind"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "upgrade"),
        (VERSION_1.replace("0.3", "NaN"), "slope"),
        (VERSION_1.replace("0.2", '"0.2"'), "model_weight"),
    ],
)
def test_a_bad_calibration_is_named_without_repeating_it(value, cause):
    with pytest.raises(SetupError, match=cause) as caught:
        load_calibration(Settings({"calibration": value}))
    assert "secret" not in str(caught.value)
