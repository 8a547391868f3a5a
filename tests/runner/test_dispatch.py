import errno
import json
import os
import subprocess
import sys
import threading

import pytest

from mechsight.cli import main
from support.loopback import Response
from support.services import FORECAST, STOCK
from support.trader import bet_on

MECHSIGHT = [sys.executable, "-m", "mechsight"]


@pytest.fixture
def command(tmp_path, services):
    def write(*lines):
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / "requests.jsonl").write_text(text)
        (tmp_path / "keys.json").write_text(json.dumps(services.settings))
        return [
            *MECHSIGHT,
            "dispatch",
            tmp_path / "requests.jsonl",
            "--keys",
            tmp_path / "keys.json",
        ]

    return write


def finish(arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    return done, [json.loads(line) for line in done.stdout.splitlines()]


def stock_question(company):
    return {**STOCK, "prompt": f"{company} close on 3 March 2022"}


def test_bad_requests_get_their_error_deliveries_and_the_rest_go_on(command):
    bad = ["{not json", {"tool": "other", "prompt": "Hi"}, {**STOCK, "prompt": "x" * 100_001}]
    done, deliveries = finish(command(STOCK, *bad, STOCK))
    first, *failed, last = deliveries
    assert "499.23" in first["result"] and first["result"] == last["result"]
    assert len({delivery["requestId"] for delivery in deliveries}) == 5
    for delivery in failed:
        assert delivery["result"] == "Invalid response"
        assert set(delivery) == {"schema_version", "requestId", "result", "tool", "executed_at"}
    assert "Line 3: No tool is called 'other'" in done.stderr
    assert done.returncode == 1


def test_built_packages_deliver_with_no_cache_folder_to_write_to(command, tmp_path):
    _, [hashes] = finish([*MECHSIGHT, "package", "--out", tmp_path])
    unwritable = str(tmp_path / "metadata.json" / "cache")  # under a file, so even root fails
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TIKTOKEN_CACHE_DIR"), unwritable)
    arguments = [*command(FORECAST, STOCK), "--packages", tmp_path / "packages"]
    done, [delivery, stock] = finish(arguments, env={**os.environ, **folders})
    assert done.returncode == 0
    assert unwritable not in done.stdout + done.stderr
    assert "499.23" in stock["result"]
    assert bet_on(delivery["result"])
    assert delivery["metadata"]["tool_hash"] == hashes[FORECAST["tool"]]
    assert delivery["cost_dict"]["total_cost"] == pytest.approx(4 * 0.00015)


def test_a_request_past_the_deadline_loses_its_worker_and_the_next_gets_a_new_one(
    command, services
):
    services.faults["yahoo"] = lambda call: Response(delay_s=60)
    advice = {**STOCK, "prompt": "Should I buy Apple?"}
    done, deliveries = finish([*command(STOCK, advice), "--deadline", "3"])
    assert deliveries[0]["result"] == "Invalid response"
    assert deliveries[1]["metadata"]["params"]["status"] == "refuse"
    assert "No answer within 3 s" in done.stderr


def test_a_killed_run_keeps_its_finished_work_and_a_rerun_continues(command, services, tmp_path):
    stuck = threading.Event()

    def hang_on_tesla(call):
        if "TSLA" in call.path:
            stuck.set()
            return Response(delay_s=60)
        return None

    services.faults["yahoo"] = hang_on_tesla
    out = tmp_path / "deliveries.jsonl"
    arguments = [*command(*map(stock_question, ("Apple", "Tesla", "Nvidia"))), "--out", out]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as first:
        assert stuck.wait(60)
        first.kill()
        first.communicate(timeout=10)  # the pipe closes only once the worker has gone too
    services.faults.clear()
    services.calls.clear()

    finish(arguments)
    kept = [json.loads(line)["metadata"]["params"]["symbols"] for line in out.open()]
    assert kept == [["AAPL"], ["TSLA"], ["NVDA"]]
    assert not [call for call in services.calls if "AAPL" in call.path]


def test_a_missing_file_is_a_sentence_and_no_traceback(tmp_path):
    done, _ = finish([*MECHSIGHT, "dispatch", tmp_path / "absent.jsonl"])
    assert (done.returncode, done.stderr[:24]) == (1, "Cannot read absent.jsonl")


def test_a_rerun_tries_failed_requests_again_and_records_each_outcome_once(
    command, services, tmp_path
):
    out = tmp_path / "deliveries.jsonl"
    advice = {**STOCK, "prompt": "Should I buy Apple?"}
    arguments = [*command(STOCK, advice, "{not json"), "--out", out]
    services.faults["yahoo"] = lambda call: Response(status=500)
    finish(arguments)
    services.faults.clear()
    done, [answer, still_bad] = finish(arguments)
    assert "499.23" in answer["result"] and still_bad["result"] == "Invalid response"
    assert "1 of 3 requests are already delivered" in done.stderr
    assert [json.loads(line) for line in out.open()][3:] == [answer]


def test_a_full_disk_is_called_that_and_the_answer_is_still_shown(
    command, tmp_path, monkeypatch, capsys
):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", no_room)
    arguments = [*command("{not json")[len(MECHSIGHT) :], "--out", tmp_path / "out.jsonl"]
    with pytest.raises(SystemExit, match=r"disk is full, so .*out\.jsonl could not be written"):
        main(list(map(str, arguments)))
    assert "Invalid response" in capsys.readouterr().out


def test_escape_codes_in_names_and_data_do_not_reach_the_terminal(command, tmp_path):
    retitle = "\x1b]0;owned\x07"
    requests = STOCK, {"tool": retitle, "prompt": "Hi"}, {**STOCK, "prompt": f"{retitle} price"}
    arguments = [*command(*requests), "--brief", "--out", tmp_path / f"{retitle}.jsonl"]
    runs = arguments, arguments, [*MECHSIGHT, "dispatch", tmp_path / retitle]
    for run in runs:
        done = subprocess.run(run, capture_output=True, text=True)
        assert "owned" in done.stderr
        assert "\x1b" not in done.stdout + done.stderr
