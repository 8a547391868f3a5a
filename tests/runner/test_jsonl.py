import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mechsight.jsonl import Journal, read_lines
from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from support.json_values import json_values

ROWS = [{"prompt": "Nestlé’s price?", "list": [1]}, {"prompt": "And in €?"}]
CLEAN = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        json.dumps(ROWS).encode(),
        json.dumps(ROWS, indent=2).encode(),
        "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "rows.jsonl").write_bytes(data)
    assert [line.row for line in read_lines(path)] == ROWS


def test_a_bad_line_keeps_its_number_and_spoils_no_other(tmp_path):
    (path := tmp_path / "rows.jsonl").write_text("My requests\n\n" + CLEAN + "[" * 100_000)
    found = [(line.number, line.row) for line in read_lines(path)]
    assert found == [(1, None), (3, ROWS[0]), (4, ROWS[1]), (5, None)]


def rows_of(folder, text):
    (path := folder / "rows.json").write_text(text, encoding="utf-8")
    return [line.row for line in read_lines(path)]


@pytest.mark.parametrize("layout", ["[{}, {}, {}]", "[\n  {},\n  {},\n  {}\n]"])
@pytest.mark.parametrize(
    "bad", ["null", "7", '"a, {b}"', '[{"a": 1}, 2]', "oops", '{"a": 1,}', "{'a': [1, 2]}"]
)
def test_a_bad_item_in_an_array_spoils_only_itself(tmp_path, layout, bad):
    text = layout.format(json.dumps(ROWS[0]), bad, json.dumps(ROWS[1]))
    assert rows_of(tmp_path, text) == [ROWS[0], None, ROWS[1]]


@pytest.mark.parametrize(("whole", "broken"), [('"b"\n  }', '"b"'), ('"b"', '"b')])
def test_an_item_that_is_never_closed_ends_where_the_next_begins(tmp_path, whole, broken):
    text = json.dumps([ROWS[0], {"a": "b"}, ROWS[1]], indent=2).replace(whole, broken)
    assert rows_of(tmp_path, text) == [ROWS[0], None, ROWS[1]]


@given(st.lists(json_values, max_size=5), st.sampled_from([None, 0, 2, "\t"]))
@example(items=[[{}]], indent=0)
def test_any_array_gives_one_entry_for_each_item(tmp_path_factory, items, indent):
    found = rows_of(tmp_path_factory.getbasetemp(), json.dumps(items, indent=indent))
    wanted = [item if isinstance(item, dict) else None for item in items]
    assert json.dumps(found) == json.dumps(wanted)


def test_a_short_utf_8_file_is_not_taken_for_another_encoding(tmp_path):
    text = "Date,Close\n2024-03-04,$1.5\n2024-03-05,€1.4\n"
    (path := tmp_path / "prices.csv").write_bytes(text.encode())
    assert read_text(path, 100) == text


def test_the_size_limit_counts_what_a_gzip_file_unpacks_to(tmp_path):
    (path := tmp_path / "rows.gz").write_bytes(gzip.compress(b"a" * 10_000))
    assert len(read_text(path, 10_000)) == 10_000
    with pytest.raises(SetupError, match="over 9,999 bytes"):
        read_text(path, 9_999)


def test_a_row_cut_short_by_a_kill_does_not_spoil_the_next(tmp_path):
    (path := tmp_path / "journal").write_text('{"n": 1}\n{"n": ')
    journal = Journal(path)
    journal.append({"n": 3})
    assert list(journal.rows()) == [{"n": 1}, {"n": 3}]


def test_a_journal_admits_one_process_at_a_time(tmp_path):
    journal = Journal(tmp_path / "journal")
    code = "from mechsight.jsonl import Journal, Path; Journal(Path('journal').absolute())"
    second = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert b"Another run is writing" in second.stderr
    assert list(journal.rows()) == []
