import subprocess
import sys

import pytest

from mechsight_core.deadline import Deadline
from mechsight_core.errors import DeadlineExceeded, SetupError
from mechsight_core.settings import Settings
from stock_price_chat.action import Action, Decline
from stock_price_chat.local import at_hand, local_planner, model_sentence

pytest.importorskip("peft")

QUESTION = "Settling a bet here: where did Nike finish on 5 May 2022?"
ACTION = Action(("Nike",), "close", "5 May 2022")
KNOWLEDGE = "symbol,date,metric,value,currency\nNKE,2022-05-05,close,118.63,USD\n"
SENTENCE = "Nike, Inc. (NKE) closed at $118.63 on Thursday 5 May 2022."


@pytest.fixture(scope="module")
def untaught(tiny_config, tmp_path_factory):
    from mechsight.training.train import train

    folder = tmp_path_factory.mktemp("adapter")
    train(tiny_config(tied=True, steps=1), folder)
    return Settings({"stock_adapter": str(folder)}, on_mech=True)


def test_importing_the_planner_does_not_import_torch():
    code = "import sys, stock_price_chat.local; sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_mech_has_the_model_only_if_its_operator_points_at_an_adapter(untaught):
    assert at_hand(untaught)
    assert not at_hand(Settings(on_mech=True))
    with pytest.raises(SetupError, match="stock_adapter"):
        local_planner(Settings(on_mech=True), Deadline(60))(QUESTION, ())


def test_a_folder_that_is_no_adapter_is_reported_without_its_path(tmp_path):
    with pytest.raises(SetupError, match="incomplete or damaged") as raised:
        local_planner(Settings({"stock_adapter": str(tmp_path)}), Deadline(60))(QUESTION, ())

    assert tmp_path.name not in str(raised.value)


@pytest.mark.parametrize("question", [QUESTION, "Nike " * 400], ids=["doubt", "too long"])
def test_what_the_model_cannot_read_becomes_a_question_back(untaught, question):
    assert local_planner(untaught, Deadline(60))(question, ()) == Decline("unsure")


def test_planning_keeps_to_the_deadline(untaught):
    with pytest.raises(DeadlineExceeded):
        local_planner(untaught, Deadline(0))(QUESTION, ())


@pytest.mark.parametrize(
    ("question", "seconds"),
    [(QUESTION, 60), ("And the close?", 60), (QUESTION, 0)],
    ids=["nonsense", "follow-up", "no time"],
)
def test_the_computed_sentence_stands_unless_the_model_matches_it(untaught, question, seconds):
    assert (
        model_sentence(question, ACTION, KNOWLEDGE, SENTENCE, untaught, Deadline(seconds)) is None
    )


@pytest.mark.downloads
def test_the_shipped_adapter_reads_declines_and_answers():
    settings, deadline = Settings(), Deadline(600)
    plan = local_planner(settings, deadline)

    assert plan(QUESTION, ()) == ACTION
    assert plan("and the volume?", (QUESTION,)) == Action(("Nike",), "volume", "5 May 2022")
    assert plan("Should I sell my Nike shares?", ()) == Decline("advice")
    assert model_sentence(QUESTION, ACTION, KNOWLEDGE, SENTENCE, settings, deadline) == (
        "Nike (NKE) closed at 118.63 USD on May 5, 2022."
    )
