import json
import logging
import shutil
import subprocess
import sys
import time

import pytest

from mechsight_core.deadline import Deadline
from mechsight_core.errors import DeadlineExceeded, SetupError
from mechsight_core.settings import Settings
from stock_price_chat.local import at_hand, local_planner, model_sentence, preload
from stock_price_chat.local.model import is_loaded
from stock_price_chat.local.protocol import MARKERS, MARKERS_FILE
from stock_price_chat.planners.reading import Decline

pytest.importorskip("peft")

QUESTION = "Settling a bet here: where did Nike finish on 5 May 2022?"
KNOWLEDGE = "symbol,date,metric,value,currency\nNKE,2022-05-05,close,118.63,USD\n"
SENTENCE = "Nike, Inc. (NKE) closed at $118.63 on Thursday 5 May 2022."


@pytest.fixture(scope="module")
def untaught(tiny_config, tmp_path_factory):
    from mechsight.training.train import train

    folder = tmp_path_factory.mktemp("adapter")
    train(tiny_config(tied=True, steps=1), folder)
    return Settings({"stock_adapter": str(folder)}, on_mech=True)


@pytest.fixture
def copied(untaught, tmp_path):
    return shutil.copytree(untaught.folder("stock_adapter"), tmp_path / "adapter")


def test_importing_the_planner_does_not_import_torch():
    code = "import sys, stock_price_chat.local; sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_mech_has_the_model_only_if_its_operator_points_at_an_adapter(untaught):
    assert at_hand(untaught)
    assert not at_hand(Settings(on_mech=True))
    with pytest.raises(SetupError, match="stock_adapter"):
        local_planner(Settings(on_mech=True), Deadline(60))(QUESTION)


def test_a_folder_that_is_no_adapter_is_reported_without_its_path(tmp_path):
    with pytest.raises(SetupError, match="incomplete or damaged") as raised:
        local_planner(Settings({"stock_adapter": str(tmp_path)}), Deadline(60))(QUESTION)

    assert tmp_path.name not in str(raised.value)


@pytest.mark.parametrize("markers", [None, MARKERS[::-1]], ids=["as first released", "reordered"])
def test_an_adapter_of_another_protocol_is_refused_with_the_command_that_retrains_it(
    copied, markers
):
    (copied / MARKERS_FILE).unlink()
    if markers:
        (copied / MARKERS_FILE).write_text(json.dumps(markers))

    with pytest.raises(SetupError, match="python scripts/train_stock_model"):
        local_planner(Settings({"stock_adapter": str(copied)}), Deadline(60))(QUESTION)


def test_only_a_question_that_must_wait_for_the_model_says_so(untaught, copied, caplog):
    caplog.set_level(logging.INFO, "mechsight")
    settings, patience = Settings({"stock_adapter": str(copied)}), Deadline(60)

    preload(settings)
    while not is_loaded(copied):
        time.sleep(min(0.05, patience.check("preloading")))
    local_planner(settings, patience)(QUESTION)
    assert "Loading" not in caplog.text

    local_planner(untaught, patience)(QUESTION)
    assert "Loading the stock model" in caplog.text


def test_a_question_too_long_to_read_becomes_a_question_back(untaught):
    assert local_planner(untaught, Deadline(60))("Nike " * 400) == Decline("unsure")


def test_planning_keeps_to_the_deadline(untaught):
    with pytest.raises(DeadlineExceeded):
        local_planner(untaught, Deadline(0))(QUESTION)


@pytest.mark.parametrize(
    ("question", "seconds"),
    [(QUESTION, 60), ("And the close?", 60), (QUESTION, 0)],
    ids=["nonsense", "follow-up", "no time"],
)
def test_the_computed_sentence_stands_unless_the_model_matches_it(untaught, question, seconds):
    assert model_sentence(question, KNOWLEDGE, SENTENCE, untaught, Deadline(seconds)) is None


def read_by_shipped(question):
    reading = local_planner(Settings(), Deadline(600))(question)
    if isinstance(reading, Decline):
        return reading.reason
    return [(quote.role, quote.text) for quote in reading.quotes]


@pytest.mark.downloads
def test_the_shipped_adapter_reads_declines_and_answers():
    assert {("subject", "Nike"), ("when", "5 May 2022")} <= set(read_by_shipped(QUESTION))
    assert read_by_shipped("and the volume?") == [("measure", "volume")]
    assert read_by_shipped("Should I sell my Nike shares?") == "advice"
    assert model_sentence(QUESTION, KNOWLEDGE, SENTENCE, Settings(), Deadline(600)) == (
        "Nike (NKE) closed at 118.63 USD on May 5, 2022."
    )


@pytest.mark.downloads
@pytest.mark.parametrize("phrase", ["ulcer index", "Hurst exponent", "Kelly fraction"])
def test_the_shipped_adapter_quotes_a_measure_that_it_never_met(phrase):
    assert ("measure", phrase) in read_by_shipped(f"What was Nike's {phrase} in 2022?")
