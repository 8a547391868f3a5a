"""Both tools against a real llama.cpp server: `tox run -e llama`, with llama-server on the PATH.

The model is tiny, so these check the protocol and the guards, not the quality of its answers.
"""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from urllib.request import urlopen

import pytest

import prediction_sentence_embedding
import stock_price_chat
from support.loopback import closed_url
from support.services import FORECAST, STOCK
from support.trader import bet_on

CONTEXT_TOKENS = 4096
SERVER_KEY = "llama-loopback-secret"


@pytest.fixture(scope="module")
def llama_url():
    program = shutil.which("llama-server")
    assert program, "Install llama.cpp, as from conda-forge, and put llama-server on the PATH."
    url = closed_url()
    options = {
        "--model": os.environ["LLAMA_GGUF"],
        "--port": url.rpartition(":")[2],
        "--ctx-size": CONTEXT_TOKENS,
        "--api-key": SERVER_KEY,
        "--threads": 1,
        "--parallel": 1,
        "--seed": 1,
    }
    words = [str(word) for pair in options.items() for word in pair]
    with subprocess.Popen([program, *words], stderr=subprocess.DEVNULL) as server:
        try:
            while not is_ready(url):
                assert server.poll() is None, "llama-server could not load the model."
                time.sleep(0.5)
            yield url
        finally:
            server.kill()


def is_ready(url):
    with suppress(OSError), urlopen(f"{url}/health", timeout=5):
        return True
    return False


@pytest.fixture
def settings(services, llama_url):
    return services.settings | {
        "openai": SERVER_KEY,
        "openai_base_url": f"{llama_url}/v1",
        "forecast_model": "smollm2",
        "context_tokens": CONTEXT_TOKENS,
        "evidence_tokens": 300,
        "samples": 1,
        "stock_planner": "openai",
        "deadline_s": 900,
    }


def test_a_whole_forecast(settings):
    result, _, metadata = prediction_sentence_embedding.run(**FORECAST, api_keys=settings)
    print(result, json.dumps(metadata, indent=1))
    assert bet_on(result) is not None, result
    assert metadata["model"] == "smollm2"
    assert any(source["quoted"] for source in metadata["sources"])


def test_a_stock_plan_gives_the_right_figure_or_none(settings):
    result, _, metadata = stock_price_chat.run(**STOCK, api_keys=settings)
    print(result, json.dumps(metadata, indent=1))
    assert metadata["status"] != "error", result
    assert metadata["planner"] == "openai" and metadata["usage"]["output_tokens"]
    assert "499.23" in result or not metadata["answers"]


def test_a_wrong_key_is_called_that(settings):
    result, _, _ = stock_price_chat.run(**STOCK, api_keys=settings | {"openai": "wrong"})
    assert "refused the key" in result


def test_a_prompt_past_the_servers_context_names_the_setting(settings):
    rules = {"description": " ".join(str(n) for n in range(2000))}
    roomy = settings | {"context_tokens": 32_000}
    result, _, _ = prediction_sentence_embedding.run(
        **FORECAST, request_context=rules, source_content={}, api_keys=roomy
    )
    assert "lower context_tokens" in result
