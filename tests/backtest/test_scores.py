import random
from statistics import stdev

import pytest

from mechsight.backtest.scores import reliability, score


def simulated(count, seed=0):
    draw = random.Random(seed)
    forecasts = [round(draw.uniform(0.05, 0.95), 1) or 0.1 for _ in range(count)]
    return forecasts, [draw.random() < p for p in forecasts], [str(n) for n in range(count)]


def width(estimate):
    return estimate.high - estimate.low


def test_scores_match_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    forecasts, outcomes, markets = simulated(300)

    found = score("", forecasts, outcomes, markets)

    assert found.brier.value == pytest.approx(metrics.brier_score_loss(outcomes, forecasts))
    assert found.log_loss.value == pytest.approx(metrics.log_loss(outcomes, forecasts))
    assert found.auc.value == pytest.approx(metrics.roc_auc_score(outcomes, forecasts))


def test_an_interval_is_as_wide_as_the_standard_error_says():
    # Errors of 0.04 and 0.64 in equal numbers: a standard deviation of 0.3.
    found = score("", [0.2] * 400, [True, False] * 200, [str(n) for n in range(400)])
    assert width(found.brier) == pytest.approx(2 * 1.96 * 0.3 / 20, rel=0.1)


def test_asking_each_market_twenty_times_narrows_no_interval():
    once = simulated(100)
    often = [column * 20 for column in once]

    assert width(score("", *often).brier) == pytest.approx(width(score("", *once).brier))
    assert reliability(*often)[0].high == pytest.approx(reliability(*once)[0].high)


def test_a_gain_is_positive_where_the_reference_is_better():
    forecasts, outcomes, markets = simulated(300)
    assert score("", [0.5] * 300, outcomes, markets, reference=forecasts).gain.low > 0


def test_a_few_markets_of_one_outcome_get_no_interval_and_no_auc():
    found = score("", [0.0, 0.5], [True, True], ["a", "b"])

    assert (found.brier.value, found.brier.low, found.auc) == (0.625, None, None)
    assert found.log_loss.value < 3  # finite, though one forecast was 0


def test_reliability_sets_what_was_said_against_what_happened():
    bands = reliability([0.1, 0.14, 0.95, 1.0], [False, False, True, False], list("abcd"))

    assert [(b.rows, round(b.said, 3), b.happened) for b in bands] == [
        (2, 0.12, 0),
        (2, 0.975, 0.5),
    ]


def test_the_aucs_interval_matches_a_plain_bootstrap():
    metrics = pytest.importorskip("sklearn.metrics")
    forecasts, outcomes, markets = simulated(200)
    draw, pairs = random.Random(1), list(zip(outcomes, forecasts, strict=True))
    plain = [
        metrics.roc_auc_score(*zip(*draw.choices(pairs, k=200), strict=True)) for _ in range(150)
    ]

    found = score("", forecasts, outcomes, markets).auc
    assert width(found) == pytest.approx(2 * 1.96 * stdev(plain), rel=0.15)
