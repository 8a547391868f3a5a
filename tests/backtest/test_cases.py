import json
from collections import Counter
from contextlib import suppress
from datetime import datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight.backtest.cases import read_cases
from mechsight_core.errors import BadRequest

OURS = {"question": "Will the bridge open?", "as_of": "2026-03-15", "outcome": True}
LOGGED = {
    "row_id": "r1",
    "market_id": "0xabc",
    "platform": "omen",
    "question_text": "Will the bridge open?",
    "p_yes": 0.97,
    "prediction_parse_status": "valid",
    "market_prob_at_prediction": 0.4,
    "market_liquidity_at_prediction": 12.5,
    "market_spread_at_prediction": None,
    "market_close_at": "2026-03-20T00:00:00Z",
    "final_outcome": False,
    "requested_at": "2026-03-15T10:00:00Z",
    "predicted_at": "2026-03-15T10:01:00Z",
    "resolved_at": "2026-03-22T00:00:00Z",
}


@pytest.fixture
def read(tmp_path):
    def read_rows(*rows):
        path = tmp_path / "cases.jsonl"
        path.write_text("\n".join(json.dumps(row) for row in rows))
        return read_cases(path)

    return read_rows


def test_a_row_of_the_production_log_becomes_the_traders_request(read):
    (case,) = read(LOGGED).cases

    assert (case.outcome, case.logged_p_yes) == (False, 0.97)
    assert case.as_of == datetime(2026, 3, 15, 10, tzinfo=timezone.utc)
    assert case.context == {
        "market_id": "0xabc",
        "type": "omen",
        "market_prob": 0.4,
        "market_liquidity_usd": 12.5,
        "market_close_at": "2026-03-20T00:00:00+00:00",
    }


def test_forecastbench_blanks_are_not_sent(read):
    row = {**OURS, "id": "K8", "description": "", "market_close_at": "N/A", "market_prob": 0}
    assert read(row).cases[0].context == {"market_prob": 0}


def test_other_spellings_give_the_same_case(read):
    retyped = {
        "Question ": OURS["question"],
        "AS_OF": "2026-03-16T01:59:59+02:00",
        "Outcome": "Yes",
    }
    assert read({**retyped, "market_prob": "0.40"}) == read({**OURS, "market_prob": 0.4})


@pytest.mark.parametrize("day", ["2026/03/15", "15 Mar 2026", "March 15, 2026", "15.03.2026"])
def test_a_day_that_reads_one_way_may_be_spelt_any_way(read, day):
    assert read({**OURS, "as_of": day}) == read(OURS)


def test_a_markets_rows_share_its_event(read):
    later = {**LOGGED, "requested_at": "2026-03-16"}
    sibling = {**LOGGED, "market_id": "0xdef", "event_id": 7}
    cases = read({**LOGGED, "event_id": 7}, later, sibling, {**OURS, "question": "Rain?"}).cases

    assert sorted(Counter(case.event for case in cases).values()) == [1, 3]


def test_rows_that_cannot_be_scored_are_counted(read):
    late = {**LOGGED, "requested_at": "2026-03-23T00:00:00Z"}
    file = read(LOGGED, LOGGED, late, {**LOGGED, "final_outcome": None}, {**OURS, "question": ""})

    assert len(file.cases) == 1
    assert file.skipped == {
        "repeating an earlier row": 1,
        "asked after they resolved": 1,
        "unresolved": 1,
        "with a blank question": 1,
    }


def test_a_market_is_known_by_its_id_or_else_by_its_wording(read):
    reworded = {**LOGGED, "question_text": "Bridge open by Friday?"}
    unnamed = {**OURS, "question": "will the  bridge open?"}
    others = [{**OURS, "question": "Will it rain?", "as_of": f"2026-03-0{day}"} for day in (1, 2)]

    markets = [case.market for case in read(LOGGED, reworded, unnamed, *others).cases]

    assert (markets.count("0xabc"), len(set(markets))) == (3, 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"as_of": "03/04/2026"}, "as_of is '03/04/2026'. Write it as 2026-03-15"),
        ({"as_of": "March 2026"}, "as_of is 'March 2026'"),
        ({"as_of": None}, "it has no as_of"),
        ({"as_of": "2150-01-01"}, "as_of is 2150-01-01, in the future"),
        ({"market_prob": 40}, "market_prob is '40'. Write it as a plain number from 0 to 1"),
        ({"market_liquidity_usd": "1,200"}, "market_liquidity_usd is '1,200'"),
        ({"outcome": 0.5}, "outcome is '0.5'"),
        ({"outcome": False}, "an earlier line gives it the other outcome"),
        ({"source_content": "a page"}, "source_content must be an object"),
    ],
)
def test_a_bad_row_is_named_by_its_line(read, change, message):
    with pytest.raises(BadRequest, match=f"cases.jsonl, line 2: {message}"):
        read(OURS, {**OURS, **change})


@given(
    name=st.sampled_from([*LOGGED, "source_content", "description"]),
    value=st.none() | st.floats() | st.integers() | st.text() | st.lists(st.integers()),
)
def test_any_value_is_read_or_refused_plainly(read, name, value):
    with suppress(BadRequest):
        assert len(read({**LOGGED, name: value}).cases) == 1
