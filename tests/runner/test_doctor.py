import json

import pytest
from typer.testing import CliRunner

from mechsight.cli import app
from support.openai_server import KEY, failure
from support.services import FORECAST, SEARCH_KEY, STOCK


@pytest.fixture
def services(services):
    services.yahoo.securities["SPY"] = services.yahoo.securities["MSFT"]
    return services


@pytest.fixture
def doctor(tmp_path):
    def run(settings, *options):
        (keys := tmp_path / "keys.json").write_text(json.dumps(settings))
        return CliRunner().invoke(app, ["doctor", "--keys", str(keys), *options])

    return run


def broken(result):
    return [line for line in result.output.splitlines() if line.startswith("BROKEN")]


def test_a_working_set_up_is_tried_and_shown_without_its_keys(doctor, services):
    result = doctor(services.settings)
    assert (result.exit_code, broken(result)) == (0, [])
    assert all(map(services.calls_to, ("model", "search", "yahoo")))
    assert "allow_private_hosts" in result.output
    assert KEY not in result.output and SEARCH_KEY not in result.output


def test_each_broken_service_gets_its_own_remedy(doctor, services):
    services.faults = {"model": lambda call: failure(401), "search": lambda call: failure(402)}
    result = doctor(services.settings)
    model, search, planner = broken(result)
    assert "check the openai key" in model and "check the openai key" in planner
    assert "top up" in search
    assert result.exit_code == 1


def test_a_misspelt_setting_is_pointed_out(doctor, services):
    [problem] = broken(doctor({**services.settings, "price_dir": "prices", "anthropic": "theirs"}))
    assert "Rename it to prices_dir" in problem


def test_a_mech_with_no_key_is_told_that_it_has_no_model(doctor, services):
    [problem] = broken(doctor({**services.settings, "openai": "", "openai_base_url": ""}, "--mech"))
    assert "No language model is set up" in problem


def test_a_mech_that_sells_only_stock_answers_needs_no_model_or_search(doctor, services):
    settings = {**services.settings, "openai": "", "openai_base_url": ""}
    result = doctor(settings, "--mech", "--tool", STOCK["tool"])
    assert (result.exit_code, services.calls_to("search")) == (0, [])


def test_the_strong_model_is_tried_only_if_it_is_sold(doctor, services):
    services.faults["model"] = lambda call: failure(404) if call.json["model"] == "dear" else None
    settings = {**services.settings, "strong_model": "dear"}
    assert broken(doctor(settings, "--tool", FORECAST["tool"])) == []
    [problem] = broken(doctor(settings))
    assert "strong_model" in problem


def test_a_slip_in_the_keys_file_is_placed_but_not_repeated(tmp_path):
    (keys := tmp_path / "keys.json").write_text(f'{{\n"openai": [{KEY}]}}')
    message = str(CliRunner().invoke(app, ["doctor", "--keys", str(keys)]).exception)
    assert "line 2, column 12" in message and KEY not in message
