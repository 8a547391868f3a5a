import json
import random
from statistics import fmean

import numpy as np
import pytest

from mechsight.backtest.fitting import fit, fit_logistic, fit_weights, held_out_fits
from mechsight.backtest.observations import Observation, read_observations
from mechsight.commands.calibrate import calibrate
from mechsight_core.errors import ToolError
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pooling import probability
from prediction_sentence_embedding.pooling.calibration import SHIPPED, load_calibration


def overconfident(count, seed):
    """Like production's tools: 15% resolve Yes, and forecasts over 0.9 come true about 30%."""
    draw = random.Random(seed)
    for number in range(count):
        hunch = draw.gauss(0, 1)
        samples = tuple(probability(3.5 * hunch - 1.2 + draw.gauss(0, 0.3)) for _ in range(3))
        outcome = draw.random() < probability(0.7 * hunch - 1.9)
        yield Observation(samples, outcome, f"market {number}")


def write(path, rows, **fields):
    lines = (
        json.dumps({"samples": r.samples, "outcome": r.outcome, "market_id": r.event, **fields})
        for r in rows
    )
    path.write_text("\n".join(lines))
    return path


def brier(rows, forecast):
    return fmean((forecast(row) - row.outcome) ** 2 for row in rows)


@pytest.mark.parametrize("market", [{}, {"market_prob": 0.5, "market_liquidity_usd": 10}])
def test_calibrating_an_overconfident_model_beats_the_base_rate_on_unseen_rows(tmp_path, market):
    out = tmp_path / "calibration.json"
    calibrate(write(tmp_path / "seen.jsonl", overconfident(800, seed=1), **market), out)
    fitted = load_calibration(Settings({"calibration": str(out)}), "gpt-6-luna")

    unseen, _ = read_observations(write(tmp_path / "new.jsonl", overconfident(3000, 2), **market))
    base_rate = fmean(row.outcome for row in unseen)
    assert 0.25 < fmean(row.outcome for row in unseen if min(row.samples) > 0.9) < 0.4
    assert brier(unseen, lambda row: row.pooled(SHIPPED)) > 0.24
    assert brier(unseen, lambda row: row.pooled(fitted)) < brier(unseen, lambda _: base_rate)


def test_a_fit_that_does_not_help_is_refused_and_the_old_file_kept(tmp_path):
    draw, out = random.Random(0), tmp_path / "calibration.json"
    out.write_text("the old one")
    odds = [draw.gauss(0, 1.5) for _ in range(400)]
    rows = [
        Observation((probability(x),), draw.random() < probability(SHIPPED.slope * x), str(x))
        for x in odds
    ]

    with pytest.raises(ToolError, match="does not clearly beat"):
        calibrate(write(tmp_path / "results.jsonl", rows), out)
    assert out.read_text() == "the old one"


def test_many_forecasts_on_few_markets_are_too_few(tmp_path):
    rows = list(overconfident(30, seed=1)) * 20
    with pytest.raises(ToolError, match="needs forecasts on 50 markets"):
        calibrate(write(tmp_path / "results.jsonl", rows), tmp_path / "calibration.json")


def test_no_row_is_forecast_by_a_fit_that_saw_its_market():
    rows = list(overconfident(40, seed=1)) * 3
    seen = held_out_fits(rows, lambda training: {row.event for row in training})

    assert all(row.event not in markets for row, markets in zip(rows, seen, strict=True))
    assert {len(markets) for markets in seen} == {32}


@pytest.mark.parametrize(("market_knows", "least", "most"), [(True, 0, 0.2), (False, 0.7, 1)])
def test_the_model_weighs_by_what_it_adds_to_the_price(market_knows, least, most):
    draw, rows = random.Random(0), []
    for number in range(500):
        truth = draw.gauss(0, 2)
        blurred = truth + draw.gauss(0, 2)
        model, price = (blurred, truth) if market_knows else (truth, blurred / 4)
        outcome = draw.random() < probability(truth)
        rows.append(Observation((probability(model),), outcome, str(number), probability(price)))

    assert least <= fit(rows).weight("other", "event") <= most


def priced(count, knows, **fields):
    """Forecasts by a model that knows either much more than the market, or nothing."""
    draw = random.Random(count)
    for number in range(count):
        truth = draw.gauss(0, 2)
        model, price = (truth, truth / 4) if knows else (draw.gauss(0, 3), truth)
        yield {
            "samples": [probability(model)],
            "outcome": draw.random() < probability(truth),
            "market_prob": probability(price),
            "event_id": f"{fields} {number}",
            "model": "mine",
            **fields,
        }


def calibrated(folder, rows):
    (folder / "results.jsonl").write_text("\n".join(map(json.dumps, rows)))
    calibrate(folder, folder / "fit.json")
    return load_calibration(Settings({"calibration": str(folder / "fit.json")}), "mine")


def test_weights_are_refitted_by_platform(tmp_path):
    rows = [*priced(900, True, platform="polymarket"), *priced(300, False, platform="omen")]
    fitted = calibrated(tmp_path, rows)
    assert fitted.weight("polymarket", "event") > fitted.weight("omen", "event") + 0.3


def test_version_1_results_are_refitted_by_the_kind_of_their_questions(tmp_path):
    games = priced(900, True, version=1, question="Rovers vs. Wanderers")
    fitted = calibrated(
        tmp_path, [*games, *priced(300, False, version=1, question="Will it open?")]
    )
    assert fitted.weight("other", "game") > fitted.weight("other", "event") + 0.3


def test_a_kind_with_few_events_stays_near_the_common_weight():
    lucky = [Observation((0.95,), True, f"game {n % 2}", 0.4, kind="game") for n in range(200)]
    fitted = fit_weights(lucky, SHIPPED)
    assert abs(fitted.offsets.get("game", 0)) <= 0.05


def test_the_logistic_fit_matches_scikit_learn():
    linear_model = pytest.importorskip("sklearn.linear_model")
    draw = np.random.default_rng(0)
    x = draw.normal(-1, 2, 500)
    y = (draw.random(500) < 1 / (1 + np.exp(1.5 - 0.3 * x))).astype(float)
    theirs = linear_model.LogisticRegression(C=1e9).fit(x[:, None], y)

    assert fit_logistic(x, y, np.ones(500)) == pytest.approx(
        (theirs.coef_[0, 0], theirs.intercept_[0]), abs=0.005
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [{"question_text": "Will it?", "p_yes": 0.9, "final_outcome": True}],
            "mechsight backtest",
        ),
        ([{"samples": [0.2], "outcome": 1, "model": name} for name in "ab"], "mixes 2 models"),
        ([{"samples": [20], "outcome": 1}], "line 1: samples is '20'"),
        ([{"samples": [0.2], "outcome": 1, "version": 99}], "Upgrade"),
    ],
)
def test_other_files_are_refused_with_the_cause(tmp_path, rows, message):
    (tmp_path / "results.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(ToolError, match=message):
        read_observations(tmp_path)
