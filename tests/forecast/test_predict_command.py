import json

import pytest

from mechsight.cli import main
from support.forecast_replies import forecast_reply
from support.forecasting import QUESTION
from support.loopback import serve
from support.openai_server import openai_settings
from support.web_server import STORIES


@pytest.fixture
def predict(tmp_path, capsys):
    """Run the command on one saved page, and return its exit code, stdout and stderr."""
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/bridge.html").write_text(STORIES[0].html)

    def run(*arguments):
        files = ["--keys", str(tmp_path / "keys.json"), "--pages-dir", str(tmp_path / "pages")]
        with serve(forecast_reply) as server, pytest.raises(SystemExit) as stop:
            (tmp_path / "keys.json").write_text(json.dumps(openai_settings(server)))
            main(["predict", *arguments, *files])
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_answer_and_its_dated_sources_go_to_stdout_and_progress_to_stderr(predict):
    code, out, err = predict(QUESTION, "--market-prob", "0.3")
    assert code == 0
    assert out.startswith("Yes 30.0%")
    assert "2026-03-01  Port Avel bridge nears completion" in out
    assert "Selecting evidence" in err
    assert "Selecting evidence" not in out


def test_a_date_hides_later_pages(predict):
    assert "No evidence was found." in predict(QUESTION, "--date", "2026-02-01")[1]


def test_json_holds_the_forecast_and_the_metadata(predict):
    _, out, _ = predict(*QUESTION.split(), "--json", "--variant", "strong", "--rules", "Cars only.")
    answer = json.loads(out)
    assert answer["p_yes"] + answer["p_no"] == 1
    assert (answer["metadata"]["question"], len(answer["metadata"]["samples"])) == (QUESTION, 5)


def test_a_failure_exits_with_its_reason(predict):
    code, out, _ = predict("Who will win?")
    assert ("Yes/No questions" in code, out) == (True, "")
    assert "--date" in predict(QUESTION, "--date", "soon")[0]
