import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import SetupError
from mechsight_core.settings import Settings
from prediction_sentence_embedding.estimate import Estimate
from prediction_sentence_embedding.pooling import needs_no_model, pool, pool_forecasts, weigh
from prediction_sentence_embedding.pooling.calibration import SHIPPED, Calibration, load_calibration
from prediction_sentence_embedding.question import PLATFORMS, Question
from prediction_sentence_embedding.question.kinds import KINDS
from support.forecast_replies import forecast_reply
from support.forecasting import QUESTION, TOOL, forecast

probabilities = st.floats(0, 1)
calibrations = st.just(SHIPPED) | st.builds(
    Calibration, st.floats(0, 3), st.floats(-5, 5), st.floats(0, 1)
)
markets = st.fixed_dictionaries(
    {
        "liquidity_usd": st.none() | st.floats(0, 1e4),
        "spread": st.none() | probabilities,
        "platform": st.sampled_from(PLATFORMS),
        "kind": st.sampled_from(KINDS),
    }
)
# As `mechsight calibrate` wrote it in release 0.1.0. Operators keep such files: never edit this.
VERSION_1 = (
    '{"format": "mechsight-calibration", "version": 1, "slope": 0.3, "intercept": -1.5, '
    '"model_weight": 0.2, "fitted_on": {"model": "gpt-6-luna", "forecasts": 900}}'
)
VERSION_2 = (
    '{"format": "mechsight-calibration", "version": 2, "slope": 1, "intercept": 0, "model_weight": '
    '0.2, "offsets": {"omen": 0.3, "temperature": -0.4}, "fitted_on": {"model": "gpt-6-luna"}}'
)


def loaded(value, model="gpt-6-luna"):
    return load_calibration(Settings({"calibration": value}), model)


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


@given(
    st.floats(0.02, 0.98).filter(lambda price: price != 0.5),
    st.floats(-0.009, 0.009),
    calibrations,
    markets,
)
def test_agreement_is_delivered_whatever_the_calibration_or_depth(price, gap, calibration, market):
    def delivered(sample):
        return pool([sample] * 3, calibration=calibration, market_prob=price, **market).p_yes

    assert delivered(price) == pytest.approx(price, abs=1e-5)
    assert abs(delivered(price + gap) - price) < 0.03


@given(
    st.tuples(probabilities, probabilities),
    calibrations,
    st.none() | probabilities,
    st.none() | probabilities,
    probabilities,
    markets,
)
def test_a_higher_sample_never_lowers_the_forecast(pair, calibration, price, prior, trust, market):
    known = {"market_prob": price, "price_prior": prior, "prior_trust": trust, **market}
    low, high = (pool([p], calibration=calibration, **known).p_yes for p in sorted(pair))
    assert low <= high + 1e-5


@pytest.mark.parametrize("price", [0.03, 0.2, 0.5, 0.65, 0.95])
def test_the_forecast_rises_steadily_through_the_price(price):
    forecasts = [pool_forecasts([n / 500], price) for n in range(501)]
    assert forecasts == sorted(forecasts)


def test_samples_are_averaged_in_log_odds():
    assert pool([0.5, 0.9]).model == 0.75


@pytest.mark.parametrize("price", [0.05, 0.2, 0.8, 0.97])
@pytest.mark.parametrize("sample", [0.47, 0.5, 0.53])
def test_an_unsure_model_opens_no_bet_against_a_liquid_market(price, sample):
    assert abs(pool([sample], market_prob=price, liquidity_usd=20_000).p_yes - price) < 0.02


def test_a_sure_model_moves_a_liquid_market():
    assert 0.33 < pool_forecasts([0.9], market_prob=0.3) < 0.5
    assert 0.2 < pool_forecasts([0.05], market_prob=0.3) < 0.27


def delivered(p, question=QUESTION, **context):
    outcome = forecast(
        question, model_server=lambda call: forecast_reply(call, p), request_context=context
    )
    return outcome.forecast["p_yes"]


def test_the_model_counts_most_on_omens_news_and_not_at_all_on_the_weather():
    weather = "Will the highest temperature in Port Avel be between 68-69°F on March 11?"
    omen, polymarket = (delivered(0.9, type=name, market_prob=0.3) for name in PLATFORMS[:2])
    assert omen > polymarket > delivered(0.9, weather, type="polymarket", market_prob=0.3) == 0.3


@pytest.mark.parametrize("sign", [{"type": "omen"}, {"type": " Omen"}, {"amm_fee": 0.01}])
def test_an_omen_price_counts_once_anyone_has_traded(sign):
    assert delivered(0.5, market_prob=0.95, market_liquidity_usd=7, **sign) == 0.95
    assert delivered(0.2, market_prob=0.5, market_liquidity_usd=7, **sign) == delivered(0.2)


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


def test_a_prior_in_doubt_yields_to_a_sure_model_but_not_to_an_unsure_one():
    assert pool([0.5], price_prior=0.03, prior_trust=0.2).p_yes == 0.03
    assert pool([0.95], price_prior=0.03, prior_trust=0.2).p_yes > 0.2


@pytest.mark.parametrize("prior", [0.0, 0.03])
def test_a_prior_gives_way_when_the_market_and_the_model_both_contradict_it(prior):
    market = {"price_prior": prior, "market_prob": 0.93, "liquidity_usd": 20_000}
    assert pool([0.95], **market).p_yes > 0.9
    assert pool([], **market).p_yes > 0.9
    assert pool([0.03], **market).p_yes < 0.5
    assert pool([0.95], **market, spread=0.6).p_yes < 0.1


def prior_of(p_yes, trust=1.0):
    return [Estimate("price_prior", "specialist", p_yes, trust)]


def test_a_prior_or_a_price_is_enough_without_a_model():
    priced = Question("Up?", market_prob=0.6)
    assert weigh(prior_of(0.7), Question("Up?"), SHIPPED).p_yes == 0.7
    assert weigh(prior_of(0.7), priced, SHIPPED).p_yes == 0.65
    assert weigh([], priced, SHIPPED).p_yes == 0.6


@pytest.mark.parametrize(
    ("estimates", "price", "expected"),
    [
        (prior_of(0.92), 0.97, True),
        (prior_of(0.7), 0.97, False),
        (prior_of(0.92, trust=0.6), 0.97, False),
        (prior_of(0.52), 0.5, False),
        (prior_of(0.92), None, False),
        ([], 0.97, False),
    ],
)
def test_only_a_sound_prior_near_a_traded_price_needs_no_model(estimates, price, expected):
    assert needs_no_model(estimates, Question("Up?", market_prob=price)) == expected


@pytest.mark.parametrize("samples", [[], [1.2], [float("nan")]])
def test_what_is_no_probability_is_refused(samples):
    with pytest.raises(ValueError, match="from 0 to 1"):
        pool_forecasts(samples)


def test_a_version_1_calibration_opens_from_a_path_or_as_text(tmp_path):
    file = tmp_path / "calibration.json"
    file.write_text(VERSION_1, encoding="utf-8-sig")

    for value in (VERSION_1, str(file)):
        assert loaded(value) == Calibration(0.3, -1.5, 0.2)
    assert loaded(VERSION_1).weight("omen", "price") == 0.2
    assert loaded("") == SHIPPED


def test_a_version_2_calibration_keeps_its_offsets():
    calibration = loaded(VERSION_2)
    assert calibration.weight("omen", "event") == 0.5
    assert calibration.weight("polymarket", "temperature") == 0
    assert loaded(calibration.to_json({"model": "gpt-6-luna"})) == calibration


def test_a_calibration_applies_only_to_the_model_it_was_fitted_on():
    def answer(tool, **more):
        settings = {"calibration": VERSION_1, "strong_model": "large", "allowed_models": "large"}
        return forecast(tool=tool, settings=settings, **more).forecast["p_yes"]

    assert answer(TOOL) < 0.2
    assert answer(f"{TOOL}-strong") == answer(TOOL, model="large") == forecast().forecast["p_yes"]


def test_a_calibration_that_names_no_model_is_for_the_usual_one():
    unnamed = VERSION_1.replace('"gpt-6-luna"', "null")
    assert (loaded(unnamed).slope, loaded(unnamed, "large")) == (0.3, SHIPPED)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("/secret/folder/secret.json", "cannot be read"),
        ("secret\0", "cannot be read"),
        ("~secret/file.json", "cannot be read"),
        (VERSION_1[:40], "not valid JSON"),
        ('{"openai": "secret"}', "other kind"),
        (VERSION_1.replace('"version": 1', '"version": 3'), "upgrade"),
        (VERSION_2.replace("omen", "secret"), "offsets"),
        (VERSION_2.replace("0.3", "30"), "offset for omen"),
        (VERSION_1.replace("0.3", "NaN"), "slope"),
        (VERSION_1.replace("0.2", '"0.2"'), "model_weight"),
    ],
)
def test_a_bad_calibration_is_named_without_repeating_it(value, cause):
    with pytest.raises(SetupError, match=cause) as caught:
        loaded(value)
    assert "secret" not in str(caught.value)
