"""The examples in the manual of 0.1.0 still run, and say what it showed."""

import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mechsight.cli import app
from prediction_sentence_embedding import run

EXAMPLES = Path(__file__).parents[1] / "examples"
PRICES = "--prices-dir examples/prices"
FED = "Will the Fed cut rates by 30 June?"


@pytest.fixture(autouse=True)
def operators_machine(tmp_path, monkeypatch, services):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    for name, value in services.settings.items():
        monkeypatch.setenv(f"MECHSIGHT_{name.upper()}", value)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (
            f'stock "Apple\'s close on 25 February 2005" {PRICES}',
            "Apple (AAPL) closed at $88.99 ($44.49 adjusted for later splits) on Friday 25 Feb",
        ),
        (f'stock "IBM on 03/04/12" {PRICES}', "Do you mean 4 March 2012 or 3 April 2012?"),
        (
            f'stock "Compare Apple, Microsoft and IBM since 2010" {PRICES} --date 2013-03-01 '
            "--chart chart.html",
            "Apple (AAPL) rose 104.27%, from $210.73 on 31 December 2009 to $430.47 on 1 March",
        ),
        (
            'predict "Will the Port Avel bridge open by 31 March 2027?" '
            "--pages-dir examples/pages --date 2026-12-20",
            "https://harbour-times.example/port-avel-bridge",
        ),
        (f'predict "{FED}" --market-prob 0.4 --rules "Any cut." --variant bold --json', '"p_yes"'),
        ("backtest examples/resolved_questions.jsonl --limit 500 --max-usd 3", "Brier"),
        ("dispatch examples/stock_request.json --keys examples/api_keys.json", "schema_version"),
    ],
    ids=lambda text: text[:24],
)
def test_a_released_command_still_runs(command, shown):
    assert shown in CliRunner().invoke(app, shlex.split(command), catch_exceptions=False).stdout


def test_a_forecast_keeps_its_released_metadata():
    _, _, metadata = run(
        tool="prediction-sentence-embedding", prompt=FED, request_context={"market_prob": 0.4}
    )
    fields = "question deadline queries sources model samples base_rate rationale rationale_sources"
    assert {*fields.split(), "price_prior", "pooling", "usage", "timings"} <= set(metadata)
